//! Tests of calibrate.

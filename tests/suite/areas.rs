//! Tests of areas.

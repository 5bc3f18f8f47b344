//! Tests of charge.

//! Tests of conflicts.

//! Tests of busted.

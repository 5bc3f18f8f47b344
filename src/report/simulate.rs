//! The output of `simulate`.

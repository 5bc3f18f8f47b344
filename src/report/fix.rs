//! The output of `fix`.

//! The output of `install`.

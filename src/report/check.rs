//! The output of `check`.

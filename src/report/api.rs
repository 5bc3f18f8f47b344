//! The output of `api`.

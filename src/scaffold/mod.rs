//! The files of `new` and `init`.

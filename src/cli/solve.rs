//! The `--solve` options of `curve` and `simulate`.

//! The output of `calibrate`.

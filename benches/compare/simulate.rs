//! Benchmarks of simulate.

pub fn run(_scratch: &std::path::Path) {}

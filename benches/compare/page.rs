//! Benchmarks of page.

pub fn run(_scratch: &std::path::Path) {}

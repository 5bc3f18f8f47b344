//! Benchmarks of keystrokes.

pub fn run(_scratch: &std::path::Path) {}

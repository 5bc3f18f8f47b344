//! Recognises towerhost's own reports when they lie in a mod's folder.

use std::io::Read;
use std::path::Path;

/// The first line of each plot, and part of each page.
pub const PLOT_MARK: &str = "<!-- drawn by towerhost -->";
/// Enough to reach the mark in a page, which follows its style sheet.
const HEAD: usize = 4096;

/// Whether a file that starts with these bytes is a plot, a page, a JUnit file or an lcov file of ours.
pub fn is_report(bytes: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD)]);
    let has = |text: &str| head.contains(text);
    let is_marked = has(PLOT_MARK) || has("<testsuites name=\"towerhost\"");
    (head.starts_with('<') && is_marked) || head.starts_with("TN:\nSF:")
}

pub fn is_report_file(path: &Path) -> bool {
    let mut head = Vec::new();
    std::fs::File::open(path).and_then(|file| file.take(HEAD as u64).read_to_end(&mut head)).is_ok()
        && is_report(&head)
}

//! Recognises towerhost's own reports when they lie in a mod's folder.

/// The first line of each plot, and part of each page.
pub const PLOT_MARK: &str = "<!-- drawn by towerhost -->";
/// The plots of version 0.1.0 have no mark, and are known by their width and the size of their letters.
const UNMARKED_PLOT: [&str; 2] = ["<svg width=\"820\" ", "font-size=\"12.096774193548388\""];
/// Enough to reach the mark in a page, which follows its style sheet.
const HEAD: usize = 4096;

/// Whether a file that starts with these bytes is a plot, a page, a JUnit file or an lcov file of ours.
pub fn is_report(bytes: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD)]);
    let has = |text: &str| head.contains(text);
    let is_marked =
        has(PLOT_MARK) || has("<testsuites name=\"towerhost\"") || UNMARKED_PLOT.into_iter().all(has);
    (head.starts_with('<') && is_marked) || head.starts_with("TN:\nSF:")
}

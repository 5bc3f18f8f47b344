//! Coverage as a table, and as an lcov file.

use std::fmt::Write;

use serde_json::json;

use crate::commands::spec::FileCoverage;
use crate::frontends::report::{Report, out, style, table};

fn uncovered(file: &FileCoverage) -> Vec<u32> {
    file.hits.iter().filter(|(_, hits)| **hits == 0).map(|(line, _)| *line).collect()
}

/// Runs of uncovered lines that no covered line interrupts, as in `3-7, 12`.
fn runs(file: &FileCoverage) -> String {
    let lines: Vec<_> = file.hits.iter().collect();
    let runs = lines.chunk_by(|a, b| (*a.1 == 0) == (*b.1 == 0)).filter(|run| *run[0].1 == 0);
    let describe = |run: &[(&u32, &u64)]| {
        if let [first, .., last] = run { format!("{}-{}", first.0, last.0) } else { run[0].0.to_string() }
    };
    runs.map(describe).collect::<Vec<_>>().join(", ")
}

pub fn print(files: &[FileCoverage], report: Report) {
    let mut rows = Vec::new();
    for file in files {
        let (lines, missed) = (file.hits.len(), uncovered(file));
        let covered = lines - missed.len();
        if report.is_json() {
            out::json(
                &json!({"type": "coverage", "file": file.path.to_string_lossy(), "lines": lines, "covered": covered, "uncovered": missed}),
            );
        }
        rows.push(vec![
            style::path(&file.path),
            format!("{covered}/{lines}"),
            style::percent_of_lines(covered, lines),
            runs(file),
        ]);
    }
    if !report.is_json() {
        out::line("\nCoverage");
        table::print(&["file", "lines", "covered", "uncovered lines"], &rows);
    }
}

pub fn lcov(files: &[FileCoverage]) -> String {
    let mut text = String::new();
    for file in files {
        _ = writeln!(text, "TN:\nSF:{}", style::path(&file.path));
        file.hits.iter().for_each(|(line, hits)| _ = writeln!(text, "DA:{line},{hits}"));
        _ = writeln!(
            text,
            "LF:{}\nLH:{}\nend_of_record",
            file.hits.len(),
            file.hits.len() - uncovered(file).len()
        );
    }
    text
}

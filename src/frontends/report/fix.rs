//! What `check --fix` has mended, or with `--diff` would.

use serde_json::json;

use super::style::{self, ERROR, FAINT, GOOD, STRONG, paint, safe};
use super::{Report, out};
use crate::Finding;
use crate::base::text::count;
use crate::commands::fix::Response;

fn title(finding: &Finding) -> &str {
    finding.fix.as_ref().map_or("", |fix| &fix.title)
}

fn line_for(finding: &Finding) -> String {
    let path = finding.path.as_deref().map(style::path).unwrap_or_default();
    format!("{path}:{} {}: {}", finding.line.unwrap_or(1), finding.code, safe(title(finding)))
}

/// Each fix that was made, or the diff if none was written.
pub fn print_changes(report: Report, response: &Response, was_written: bool) {
    if report.is_json() {
        let outcome = if was_written { "written" } else { "shown" };
        let held_back = response.held_back.iter().map(|finding| (finding, "held back"));
        for (finding, outcome) in response.mended.iter().map(|finding| (finding, outcome)).chain(held_back) {
            let Finding { code, mod_id, file, line, .. } = finding;
            out::json(&json!({
                "type": "fix", "code": code, "mod": mod_id, "file": file, "line": line,
                "title": title(finding), "outcome": outcome,
            }));
        }
        for file in &response.files {
            out::json(&json!({"type": "patch", "path": file.path.to_string_lossy(), "diff": file.diff}));
        }
        return;
    }
    if was_written {
        response.mended.iter().for_each(|it| out::line(format!("{} {}", paint(GOOD, "fixed"), line_for(it))));
    } else {
        response.files.iter().for_each(|file| print_diff(&file.diff));
    }
    if !response.files.is_empty() {
        out::line("");
    }
}

fn print_diff(diff: &str) {
    for (index, line) in diff.lines().enumerate() {
        let shown = safe(line);
        out::line(match line.as_bytes().first() {
            _ if index < 2 => paint(STRONG, shown),
            Some(b'+') => paint(GOOD, shown),
            Some(b'-') => paint(ERROR, shown),
            Some(b'@') => paint(FAINT, shown),
            _ => shown.into_owned(),
        });
    }
}

pub fn print_summary(report: Report, response: &Response, was_written: bool) {
    if report.is_json() {
        return;
    }
    for finding in &response.held_back {
        out::line(format!("not fixed, since the mod then has new problems: {}", line_for(finding)));
    }
    let (findings, files) = (count(response.mended.len(), "finding"), count(response.files.len(), "file"));
    out::line(match was_written {
        _ if response.mended.is_empty() => "Nothing can be fixed for certain.".to_owned(),
        true => format!("Fixed {findings} in {files}."),
        false => format!("--fix without --diff would mend {findings} in {files}."),
    });
}

/// Tells of `--fix`, if it has something to do.
pub fn print_hint(report: Report, findings: &[Finding]) {
    let safe = findings.iter().filter(|finding| finding.fix.as_ref().is_some_and(|fix| fix.safe)).count();
    if safe > 0 && !report.is_json() {
        out::line(format!("--fix mends {}; with --diff it shows how.", count(safe, "finding")));
    }
}

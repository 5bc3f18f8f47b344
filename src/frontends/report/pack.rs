//! What `pack` prints after its findings.

use serde_json::json;

use super::style::{quote, safe_lines};
use super::{Report, Tally, out};
use crate::commands::pack::{Release, Zip};

pub fn print(release: &Release, zip: Option<&Zip>, report: Report) {
    match zip {
        None => report.notice(&format!("{} isn't packed: fix what is listed above.", release.id)),
        Some(_) if report.is_json() => {}
        Some(Zip { path, names }) => {
            out::line(safe_lines("  ", &names.join("\n")));
            let quoted = quote(&path.to_string_lossy());
            report.notice(&format!(
                "Wrote {}. To see it stand alone: towerhost run --as-game {quoted}",
                path.display()
            ));
            if let Some(tag) = release.tag() {
                report.notice(&format!(
                    "To publish it, attach the zip to a release with the tag {tag}, by which the community mod manager finds it."
                ));
            }
        }
    }
    if report.is_json() {
        let written = zip
            .map(|zip| json!({"zip": zip.path.to_string_lossy(), "files": zip.names, "tag": release.tag()}));
        Tally::of(release.findings.clone()).print_summary(written.unwrap_or_default());
    }
}

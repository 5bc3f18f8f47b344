//! What `pack` prints after its findings.

use serde_json::json;

use super::style::{quote, safe_lines};
use super::{Report, Tally, out};
use crate::commands::pack::{Release, Zip};

pub fn print(release: &Release, zip: Option<&Zip>, report: Report) {
    let Some(zip) = zip else {
        return report.notice(&format!("{} isn't packed: fix what is listed above.", release.id));
    };
    if report.is_json() {
        let mut record = json!({"type": "release", "mod": release.id, "untouched": release.untouched});
        facts(release, zip).into_iter().for_each(|(name, value)| record[name] = value);
        return out::json(&record);
    }
    out::line(safe_lines("  ", &zip.names.join("\n")));
    if !release.untouched.is_empty() {
        let names = crate::base::text::some_listed(&release.untouched, 12);
        report.notice(&format!(
            "The mod never names {names}. To leave a file out, list it in .towerhostignore."
        ));
    }
    let quoted = quote(&zip.path.to_string_lossy());
    report.notice(&format!(
        "Wrote {}. To see it stand alone: towerhost run --as-game {quoted}",
        zip.path.display()
    ));
    report.notice(&match &release.tag {
        Some(tag) => format!("The community mod manager lists only the releases of its own repository, where this one's tag would be {tag}."),
        None => "The community mod manager lists only versions of three plain numbers, such as 1.0.0.".into(),
    });
}

fn facts(release: &Release, zip: &Zip) -> [(&'static str, serde_json::Value); 3] {
    [("zip", json!(zip.path.to_string_lossy())), ("files", json!(zip.names)), ("tag", json!(release.tag))]
}

pub fn print_summary(packed: &[(Release, Option<Zip>)], report: Report) {
    if report.is_json() {
        let only = if let [(release, Some(zip))] = packed {
            facts(release, zip).into_iter().collect()
        } else {
            json!(null)
        };
        Tally::of(
            packed.iter().flat_map(|(release, _)| crate::commands::check::fold(&release.findings)).collect(),
        )
        .print_summary(only);
    }
}

//! What `install` and `watch --install` print.

use serde_json::json;

use super::{Report, Tally, out};
use crate::Severity;
use crate::commands::install::{Outcome, Response};

pub fn print(response: &Response, report: Report) {
    crate::commands::check::fold(&response.findings).iter().for_each(|finding| report.finding(finding));
    outcome(response, report);
    if report.is_json() {
        Tally::of(crate::commands::check::fold(&response.findings)).print_summary(serde_json::Value::Null);
    }
}

/// After a save only what keeps the mod out is listed, since `watch` prints findings of its own.
pub fn print_after_save(response: &Response, report: Report) {
    let is_in_the_way = |severity| severity == Severity::Error || report.deny_warnings;
    if response.outcome == Outcome::Held {
        response.findings.iter().filter(|it| is_in_the_way(it.severity)).for_each(|it| report.finding(it));
    }
    outcome(response, report);
}

fn outcome(response: &Response, report: Report) {
    if report.is_json() {
        return out::json(&json!({
            "type": "install", "mod": response.id, "outcome": response.outcome,
            "folder": response.folder.to_string_lossy(),
            "kept": response.kept.as_ref().map(|kept| kept.to_string_lossy()),
            "advice": response.advice(),
        }));
    }
    report.notice(&response.summary());
    response.advice().iter().for_each(|sentence| report.notice(sentence));
}

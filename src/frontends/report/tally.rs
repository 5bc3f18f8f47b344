//! Counting findings, printing them in the chosen format, and the exit status that follows.

use std::collections::{BTreeMap, HashSet};

use serde_json::json;

use super::records::FindingRecord;
use super::style::{ERROR, FAINT, GOOD, STRONG, WARNING, paint, safe, safe_lines};
use super::{Format, diagnostics, out};
use crate::base::finding::Identity;
use crate::base::text::count;
use crate::{Event, Finding, Severity};

/// How a command reports.
#[derive(Clone, Copy)]
pub struct Report {
    pub format: Format,
    pub deny_warnings: bool,
}

impl Report {
    pub fn is_json(self) -> bool {
        self.format == Format::Json
    }

    pub fn finding(self, finding: &Finding) {
        if self.is_json() {
            return out::json(&FindingRecord::of(finding));
        }
        out::line(diagnostics::render(finding) + "\n");
        if self.format == Format::Github {
            out::workflow_command(diagnostics::annotation(finding, finding.code.name()));
        }
    }

    /// For people, changes and findings are left out: the caller shows those in its own way.
    pub fn event(self, event: &Event) {
        match event {
            Event::Finding(finding) if self.is_json() => self.finding(finding),
            _ if self.is_json() => out::json(event),
            Event::Start { game, seed, mods, reason } => {
                let loaded =
                    if let [only] = &mods[..] { safe(only).into_owned() } else { count(mods.len(), "mod") };
                out::line(format!(
                    "{} ({}), seed {seed}: {loaded}\n",
                    paint(STRONG, format!("game {}", safe(game))),
                    safe(reason)
                ));
            }
            Event::Print { mod_id: Some(id), text } => {
                out::line(safe_lines(&paint(FAINT, format!("{} | ", safe(id))), text))
            }
            Event::Print { mod_id: None, text } => out::line(safe_lines("", text)),
            Event::Reload { mod_id, ok: true } => {
                out::line(format!("{} {}", paint(GOOD, "reloaded"), safe(mod_id)))
            }
            Event::Reload { mod_id, ok: false } => {
                out::line(format!(
                    "{} {}; the last good version, if there is one, keeps running",
                    paint(ERROR, "couldn't load"),
                    safe(mod_id)
                ));
            }
            Event::Unload { mod_id } => out::line(format!("{} {}", paint(WARNING, "unloaded"), safe(mod_id))),
            Event::Change(_) | Event::Finding(_) => {}
        }
    }

    /// A sentence of the command's own.
    pub fn notice(self, text: &str) {
        if self.is_json() {
            out::json(&json!({"type": "notice", "text": text}))
        } else {
            out::line(safe(text))
        }
    }
}

#[derive(Default)]
pub struct Tally {
    pub findings: Vec<Finding>,
    seen: HashSet<Identity>,
}

impl Tally {
    /// Of findings that hold no repeats.
    pub fn of(findings: Vec<Finding>) -> Self {
        Self { seen: findings.iter().map(Finding::identity).collect(), findings }
    }

    /// False for a repeat.
    pub fn add(&mut self, finding: &Finding) -> bool {
        let is_new = self.seen.insert(finding.identity());
        self.findings.extend(is_new.then(|| finding.clone()));
        is_new
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn fails(&self, report: Report) -> bool {
        self.count(Severity::Error) > 0 || (report.deny_warnings && self.count(Severity::Warning) > 0)
    }

    /// For people: the warnings, then the errors, then the notes folded into one line.
    pub fn print_folded(&self, report: Report) {
        for severity in [Severity::Warning, Severity::Error] {
            self.findings
                .iter()
                .filter(|finding| finding.severity == severity)
                .for_each(|finding| report.finding(finding));
        }
        self.print_note_line();
    }

    /// For people, below a command's result: the findings and their counts, or one line if all are notes.
    pub fn print_below_result(&self, report: Report) {
        if self.findings.iter().any(|finding| finding.severity > Severity::Note) {
            out::line("");
            self.print_folded(report);
            self.print_counts(report, "");
        } else {
            self.print_note_line();
        }
    }

    /// Leaves out `host-only`, which says nothing about a run here. It matters to `check` and `pack`.
    pub fn print_note_line(&self) {
        let mut kinds = BTreeMap::<_, usize>::new();
        self.findings
            .iter()
            .filter(|it| it.severity == Severity::Note && it.code != crate::Code::HOST_ONLY)
            .for_each(|note| *kinds.entry(note.code.name()).or_default() += 1);
        if !kinds.is_empty() {
            let notes = count(kinds.values().sum(), "note");
            let kinds: Vec<String> = kinds.iter().map(|(code, times)| format!("{times} {code}")).collect();
            out::line(paint(
                FAINT,
                format!("{notes} ({}); `towerhost check` or --format json lists them", kinds.join(", ")),
            ));
        }
    }

    pub fn print_counts(&self, report: Report, after: &str) {
        let (errors, warnings) = (self.count(Severity::Error), self.count(Severity::Warning));
        let style = if self.fails(report) {
            ERROR
        } else if warnings > 0 {
            WARNING
        } else {
            GOOD
        };
        out::line(
            paint(style, format!("{}, {}", count(errors, "error"), count(warnings, "warning"))) + after,
        );
    }

    /// The last line of JSON, with the command's own counts added.
    pub fn print_summary(&self, more: serde_json::Value) {
        let mut summary = json!({
            "type": "summary",
            "errors": self.count(Severity::Error),
            "warnings": self.count(Severity::Warning),
            "notes": self.count(Severity::Note),
        });
        if let (Some(summary), serde_json::Value::Object(more)) = (summary.as_object_mut(), more) {
            summary.extend(more);
        }
        out::json(&summary);
    }
}

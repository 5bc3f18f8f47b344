//! What `watch` prints: everything as it happens, and what an edit changed.

use serde_json::json;

use super::changes::{cell, place};
use super::records::FindingRecord;
use super::run::Banner;
use super::style::{FAINT, paint, safe};
use super::{Report, Tally, out};
use crate::commands::diff::Difference;
use crate::commands::live::Update;
use crate::{Event, Severity};

const MOST_LISTED: usize = 25;

pub struct LiveReport {
    report: Report,
    banner: Banner,
    /// Those of this step, which are folded into a line at its end.
    notes: Tally,
}

impl LiveReport {
    pub fn new(report: Report, quiet: bool) -> Self {
        Self { report, banner: Banner::new(report, quiet), notes: Tally::default() }
    }

    pub fn update(&mut self, update: &Update) {
        match update {
            Update::Event(event) => self.event(event),
            Update::StepEnded => std::mem::take(&mut self.notes).print_note_line(),
            Update::Reminder(_) if self.report.is_json() => {}
            Update::Notice(text) | Update::Reminder(text) => self.report.notice(text),
            Update::Difference(changed) => difference(changed, self.report),
            Update::Ended(problem) => out::problem(problem),
        }
    }

    fn event(&mut self, event: &Event) {
        match event {
            _ if self.banner.is_needless(event) => {}
            _ if self.report.is_json() => self.report.event(event),
            Event::Finding(note) if note.severity == Severity::Note => _ = self.notes.add(note),
            Event::Finding(finding) => self.report.finding(finding),
            Event::Change(change) => {
                let floor = change.floor.map(|floor| format!(" on floor {floor}")).unwrap_or_default();
                let place = place(change).map(|place| format!(" ({place})")).unwrap_or_default();
                let text = format!(
                    "{} > {}{floor}: {} {} -> {}{place}",
                    change.mod_id,
                    change.label,
                    change.property,
                    cell(&change.from),
                    cell(&change.to)
                );
                out::line(paint(FAINT, safe(&text)));
            }
            _ => self.report.event(event),
        }
    }
}

fn difference(difference: &Difference, report: Report) {
    let scenario = &difference.scenario;
    if report.is_json() {
        let Difference { changes, came, went, income, log, .. } = difference;
        let [came, went] =
            [came, went].map(|findings| Vec::from_iter(findings.iter().map(FindingRecord::of)));
        let income = income.map(|(from, to)| json!({"from": from as f64, "to": to as f64}));
        return out::json(
            &json!({"type": "diff", "changes": changes, "came": came, "went": went, "income": income, "log_lines": log.len()}),
        );
    }
    let lines = super::diff::lines(difference, MOST_LISTED);
    if lines.is_empty() {
        return out::line(format!("no change in {}", safe(scenario)));
    }
    out::line(format!("what the edit changed in {}:\n  {}", safe(scenario), lines.join("\n  ")));
}

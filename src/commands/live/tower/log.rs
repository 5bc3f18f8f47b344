//! The latest of what happened in a tower, as lines of text.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::survey::shown;
use crate::base::text::excerpt;
use crate::{Event, Finding};

const MOST_LINES: usize = 1_000;
const MOST_BYTES: usize = 256 << 10;
const LONGEST_LINE: usize = 20_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Line {
    /// `input`, `print`, `change`, or a finding's severity.
    kind: String,
    #[serde(rename = "mod")]
    mod_id: Option<String>,
    text: String,
}

#[derive(Default)]
pub struct Log {
    lines: VecDeque<Line>,
    bytes: usize,
    dropped: usize,
    /// The opening's changes are left out, since the survey shows them all.
    has_had_input: bool,
}

impl Log {
    pub fn lines(&self) -> (Vec<Line>, usize) {
        (self.lines.iter().cloned().collect(), self.dropped)
    }

    pub fn add_input(&mut self, lua: &str) {
        self.has_had_input = true;
        self.add("input", None, lua);
    }

    pub fn add_event(&mut self, event: &Event) {
        match event {
            Event::Print { mod_id, text } => self.add("print", mod_id.as_deref(), text),
            Event::Finding(finding) => {
                self.add(&finding.severity.to_string(), finding.mod_id.as_deref(), &in_brief(finding))
            }
            Event::Change(change) if self.has_had_input => {
                let floor = change.floor.map(|floor| format!(" on floor {floor}")).unwrap_or_default();
                let (from, to) = (shown(&change.from), shown(&change.to));
                let text = format!("{}{floor}: {} {from} → {to}", change.label, change.property);
                self.add("change", Some(&change.mod_id), &text);
            }
            Event::Reload { mod_id, ok: true } => self.add("change", Some(mod_id), "reloaded"),
            Event::Reload { mod_id, ok: false } => {
                self.add("change", Some(mod_id), "not reloaded; its old code runs")
            }
            _ => {}
        }
    }

    fn add(&mut self, kind: &str, mod_id: Option<&str>, text: &str) {
        let line =
            Line { kind: kind.into(), mod_id: mod_id.map(Into::into), text: excerpt(text, LONGEST_LINE) };
        self.bytes += line.text.len();
        self.lines.push_back(line);
        while self.lines.len() > MOST_LINES || self.bytes > MOST_BYTES {
            self.bytes -= self.lines.pop_front().map_or(0, |line| line.text.len());
            self.dropped += 1;
        }
    }
}

fn in_brief(finding: &Finding) -> String {
    let place = finding.file.as_ref().zip(finding.line).filter(|_| finding.mod_id.is_some());
    let place = place.map(|(file, line)| format!("{file}:{line}: ")).unwrap_or_default();
    let help = finding.help.as_ref().map(|help| format!("\n  {help}")).unwrap_or_default();
    format!("{place}{}{help}", finding.message)
}

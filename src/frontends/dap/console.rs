//! What the debuggee shows in the editor's debug console.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::json;

use super::debuggee::Reply;
use super::source::{self, Counting};
use crate::base::escape::safe;
use crate::base::finding::Identity;
use crate::base::text::excerpt;
use crate::base::threads::locked;
use crate::commands::spec::{Outcome, Status};
use crate::commands::worker::Replier;
use crate::{Event, Finding, Severity};

const LONGEST_VALUE: usize = 200;

pub struct Console {
    pub replier: Replier<Reply>,
    pub counting: Counting,
    shown: Mutex<HashSet<Identity>>,
    has_shown_an_error: AtomicBool,
}

impl Console {
    pub fn new(replier: Replier<Reply>, counting: Counting) -> Self {
        Self { replier, counting, shown: Mutex::default(), has_shown_an_error: AtomicBool::new(false) }
    }

    /// An editor links the text to its `place`. Its console obeys a terminal's escapes, so those are spelled out.
    pub fn write(&self, category: &str, text: &str, place: Option<(&Path, u32)>) {
        let output: String = text.split('\n').map(|line| format!("{}\n", safe(line))).collect();
        let mut body = json!({"category": category, "output": output});
        if let Some((source, line)) = place.and_then(|(path, line)| Some((source::on_disk(path)?, line))) {
            (body["source"], body["line"]) = (source, self.counting.client_line(line).into());
        }
        self.replier.send(&Reply::Output(body));
    }

    pub fn note(&self, text: &str) {
        self.write("console", text, None);
    }

    pub fn problem(&self, text: &str) {
        self.write("important", text, None);
    }

    pub fn event(&self, event: &Event) {
        match event {
            Event::Start { game, seed, mods, .. } => {
                self.note(&format!("game {game}, seed {seed}: {}", mods.join(", ")));
            }
            Event::Print { text, .. } => self.write("stdout", text, None),
            Event::Change(change) => {
                let [from, to] =
                    [&change.from, &change.to].map(|value| excerpt(&value.to_string(), LONGEST_VALUE));
                self.note(&format!("{} of {}: {from} -> {to}", change.property, change.label));
            }
            Event::Finding(finding) => self.finding(finding),
            Event::Reload { mod_id, ok: true, .. } => self.note(&format!("reloaded {mod_id}")),
            _ => {}
        }
    }

    /// Shows it unless it is a repeat, as each restart makes.
    pub fn finding(&self, finding: &Finding) {
        self.has_shown_an_error.fetch_or(finding.severity == Severity::Error, Relaxed);
        if locked(&self.shown).insert(finding.identity()) {
            self.explain(&format!("{}[{}]: ", finding.severity, finding.code), finding);
        }
    }

    fn explain(&self, prefix: &str, finding: &Finding) {
        let category = if finding.severity == Severity::Note { "console" } else { "stderr" };
        let place = finding.file.as_ref().zip(finding.line).map(|(file, line)| format!("{file}:{line}: "));
        let help = finding.help.as_ref().map(|help| format!("\n  help: {help}"));
        let text =
            format!("{prefix}{}{}{}", place.unwrap_or_default(), finding.message, help.unwrap_or_default());
        self.write(category, &text, finding.path.as_deref().zip(finding.line));
    }

    pub fn outcome(&self, outcome: &Outcome) {
        let category = if outcome.status == Status::Failed { "stderr" } else { "console" };
        let mark = outcome.status.mark();
        self.write(category, &format!("{mark} {}", outcome.name), Some(&*outcome.path).zip(outcome.line));
        outcome.failures.iter().for_each(|failure| self.explain("  ", failure));
    }

    pub fn has_shown_an_error(&self) -> bool {
        self.has_shown_an_error.load(Relaxed)
    }

    pub fn finish(&self, failed: bool) {
        self.replier.send(&Reply::Finished { failed });
    }
}

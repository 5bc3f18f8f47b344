//! Follows the errors of one hook call, to tell which were hidden and which aren't the mod's fault.

use super::state::Place;
use super::{Exit, Stack, State};
use crate::text::excerpt;
use crate::{Code, Finding, Severity};

/// More than this in one call are repeats, or noise.
const MOST_FOLLOWED: usize = 32;

#[derive(Default)]
pub struct Mishaps {
    caught: Vec<Caught>,
    /// Where the host gave nil for something that it doesn't simulate.
    gaps: Vec<(String, Place)>,
    /// The message of the last error that has a finding of its own, and that finding's severity.
    explained: Option<(String, Severity)>,
    /// The error that is leaving the call, and where it was raised.
    pub failure: Option<(String, super::state::Trace)>,
}

struct Caught {
    message: String,
    place: Option<Place>,
    logged: bool,
}

impl State {
    /// A Lua error that `finding` accounts for, so that catching it is no second finding.
    pub(super) fn explained_error(&self, stack: &Stack, finding: Finding, message: &str) -> Exit {
        self.explain(stack, finding, message);
        Exit::Error(message.into())
    }

    pub(super) fn explain(&self, stack: &Stack, finding: Finding, message: &str) {
        self.mishaps.borrow_mut().explained = Some((message.to_owned(), finding.severity));
        self.report(finding, self.here(stack));
    }

    pub(super) fn explanation(&self, message: &str) -> Option<Severity> {
        self.mishaps
            .borrow()
            .explained
            .as_ref()
            .filter(|(known, _)| message.ends_with(known))
            .map(|(_, severity)| *severity)
    }

    pub(super) fn note_gap(&self, what: String, place: Option<Place>) {
        let gaps = &mut self.mishaps.borrow_mut().gaps;
        if let Some(gap) =
            place.map(|place| (what, place)).filter(|gap| gaps.len() < MOST_FOLLOWED && !gaps.contains(gap))
        {
            gaps.push(gap);
        }
    }

    /// The gap whose nil caused this error: one on the same line, or on a line that names the variable.
    pub(super) fn gap_behind(&self, message: &str, place: Option<Place>) -> Option<String> {
        let variable = message.split('\'').nth(1).filter(|_| message.contains("(a nil value)"));
        let names_it = |gap: Place| {
            let file = self.file_at(gap);
            let assigned =
                file.line(gap.line).and_then(|line| line.rsplit_once('=')).map_or("", |(targets, _)| targets);
            assigned
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .any(|word| Some(word) == variable)
        };
        let gaps = &self.mishaps.borrow().gaps;
        let cause =
            gaps.iter().rfind(|(_, gap)| message.contains("nil") && (Some(*gap) == place || names_it(*gap)));
        cause.map(|(what, _)| what.clone())
    }

    pub(super) fn note_caught(&self, stack: &Stack, text: &str) {
        let (place, message) =
            self.place_in(text).map_or_else(|| (self.here(stack), text), |(place, rest)| (Some(place), rest));
        if self.explanation(message).is_some() || self.gap_behind(message, place).is_some() {
            return;
        }
        // An error that is caught and raised again, inside a longer message, is one error.
        if self.mishaps.borrow().caught.iter().all(|known| known.message != message) {
            self.note_shown(message.as_bytes());
        }
        let caught = &mut self.mishaps.borrow_mut().caught;
        if caught.len() < MOST_FOLLOWED && caught.iter().all(|known| known.place != place) {
            caught.push(Caught { message: excerpt(message, 200), place, logged: false });
        } else if let Some(known) = caught.iter_mut().find(|known| known.place == place) {
            known.logged = false;
        }
    }

    /// The mod has printed `text` or handed it to the game.
    #[inline]
    pub(super) fn note_shown(&self, text: &[u8]) {
        for caught in &mut self.mishaps.borrow_mut().caught {
            caught.logged |=
                memchr::memmem::find(text, caught.message.trim_end_matches("...").as_bytes()).is_some();
        }
    }

    /// Reports the errors that the call caught, and starts afresh.
    #[inline]
    pub(super) fn report_swallowed(&self) {
        let mut mishaps = self.mishaps.borrow_mut();
        if mishaps.caught.is_empty() && mishaps.gaps.is_empty() && mishaps.explained.is_none() {
            return;
        }
        let caught = std::mem::take(&mut *mishaps).caught;
        drop(mishaps);
        for Caught { message, place, logged } in caught {
            let finding = match logged {
                true => Finding::new(
                    Code::SWALLOWED_ERROR,
                    format!("a pcall caught this error, and the mod logged it: {message}"),
                )
                .about("logged"),
                false => Finding::new(Code::SWALLOWED_ERROR, format!("a pcall hid this error: {message}")),
            };
            self.report(
                finding.help("fix the cause, or print the error that pcall returns").note_if(logged),
                place,
            );
        }
    }
}

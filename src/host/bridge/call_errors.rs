//! Follows the errors of one hook call, to tell which were hidden and which aren't the mod's fault.

use super::state::Place;
use super::{Exit, SandboxState, Stack};
use crate::base::text::excerpt;
use crate::game::api::Member;
use crate::{Code, Finding, Severity};

/// The types of what a mod gets for a gap. A member of a class that the table lacks is a Callable.
const STAND_INS: [&str; 2] = ["nil", "userdata"];
/// More than this in one call are repeats, or noise.
const MOST_FOLLOWED: usize = 32;

#[derive(Default)]
pub struct CallErrors {
    caught: Vec<Caught>,
    /// Where the host gave nil for something that it doesn't simulate.
    gaps: Vec<(String, Place)>,
    /// Where it gave a placeholder.
    placeholders: Vec<(&'static Member, Place)>,
    /// The message of the last error that has a finding of its own, and that finding's severity.
    explained: Option<(String, Severity)>,
    /// The error that is leaving the call, and where it was raised.
    pub failure: Option<(String, super::state::Trace)>,
}

struct Caught {
    message: String,
    place: Option<Place>,
    logged: bool,
    by: &'static str,
}

/// The variable that one of Lua's errors says is nil.
pub(super) fn nil_variable(message: &str) -> Option<&str> {
    message
        .split('\'')
        .nth(1)
        .filter(|_| STAND_INS.iter().any(|ty| message.contains(&format!("(a {ty} value)"))))
}

impl SandboxState {
    /// A Lua error that `finding` accounts for, so that catching it is no second finding.
    pub(super) fn explained_error(&self, stack: &Stack, finding: Finding, message: &str) -> Exit {
        self.explain(stack, finding, message);
        Exit::Error(message.into())
    }

    pub(super) fn explain(&self, stack: &Stack, finding: Finding, message: &str) {
        self.errors.borrow_mut().explained = Some((message.to_owned(), finding.severity));
        self.report(finding, self.here(stack));
    }

    pub(super) fn explanation(&self, message: &str) -> Option<Severity> {
        self.errors
            .borrow()
            .explained
            .as_ref()
            .filter(|(known, _)| message.ends_with(known))
            .map(|(_, severity)| *severity)
    }

    pub(super) fn note_gap(&self, what: String, place: Option<Place>) {
        let gaps = &mut self.errors.borrow_mut().gaps;
        if let Some(gap) =
            place.map(|place| (what, place)).filter(|gap| gaps.len() < MOST_FOLLOWED && !gaps.contains(gap))
        {
            gaps.push(gap);
        }
    }

    /// The gap whose nil caused this error: one on the same line, or on a line that names the variable.
    pub(super) fn gap_behind(&self, message: &str, place: Option<Place>) -> Option<String> {
        let variable = nil_variable(message);
        let names_it =
            |gap: Place| self.variables_set_at(gap).iter().any(|word| Some(word.as_str()) == variable);
        let gaps = &self.errors.borrow().gaps;
        let names_stand_in = STAND_INS.iter().any(|ty| message.contains(ty));
        let cause = gaps.iter().rfind(|(_, gap)| names_stand_in && (Some(*gap) == place || names_it(*gap)));
        cause.map(|(what, _)| what.clone())
    }

    fn variables_set_at(&self, place: Place) -> Vec<String> {
        let file = self.file_at(place);
        let (Ok(syntax), Some(line)) = (file.syntax(), file.line_span(place.line)) else { return Vec::new() };
        syntax.variables_set_in(line).into_iter().map(str::to_owned).collect()
    }

    pub(super) fn note_placeholder(&self, field: &'static Member, place: Option<Place>) {
        self.judge_once(place, Code::UNMODELLED, field.name.as_bytes(), || {
            let finding = crate::analysis::wording::unmodelled(&format!("{}.{}", field.owner, field.name));
            Some(finding.help(
                "the mod reads a placeholder here, and the game's value may differ; a scenario can set it",
            ))
        });
        let placeholders = &mut self.errors.borrow_mut().placeholders;
        placeholders.extend(place.filter(|_| placeholders.len() < MOST_FOLLOWED).map(|place| (field, place)));
    }

    /// Turns a `bad-number` into a note if its line uses a placeholder, directly or through a variable.
    pub(super) fn excused(&self, finding: Finding, place: Option<Place>) -> Finding {
        let Some(place) = place.filter(|_| finding.code == Code::BAD_NUMBER) else { return finding };
        let file = self.file_at(place);
        let used = file.syntax().ok().zip(file.line_span(place.line));
        let used = used.map(|(syntax, line)| syntax.variables_used_in(line)).unwrap_or_default();
        let uses = |variable: &String| used.contains(&variable.as_str());
        let placeholders = &self.errors.borrow().placeholders;
        match placeholders
            .iter()
            .find(|(_, read)| *read == place || self.variables_set_at(*read).iter().any(uses))
        {
            Some((field, _)) => {
                let what =
                    format!("{}.{}, whose value is made up: {}", field.owner, field.name, finding.message);
                crate::analysis::wording::unmodelled(&what)
                    .help("this is the host's gap; set the property in a scenario")
            }
            None => finding,
        }
    }

    pub(super) fn note_caught(&self, stack: &Stack, text: &str, by: &'static str) {
        let (place, message) =
            self.place_in(text).map_or_else(|| (self.here(stack), text), |(place, rest)| (Some(place), rest));
        if self.explanation(message).is_some() || self.gap_behind(message, place).is_some() {
            return;
        }
        // An error that is caught and raised again, inside a longer message, is one error.
        if self.errors.borrow().caught.iter().all(|known| known.message != message) {
            self.note_shown(message.as_bytes());
        }
        let caught = &mut self.errors.borrow_mut().caught;
        if caught.len() < MOST_FOLLOWED && caught.iter().all(|known| known.place != place) {
            caught.push(Caught { message: excerpt(message, 200), place, logged: false, by });
        } else if let Some(known) = caught.iter_mut().find(|known| known.place == place) {
            known.logged = false;
        }
    }

    /// The mod has printed `text` or handed it to the game.
    #[inline]
    pub(super) fn note_shown(&self, text: &[u8]) {
        for caught in &mut self.errors.borrow_mut().caught {
            caught.logged |=
                memchr::memmem::find(text, caught.message.trim_end_matches("...").as_bytes()).is_some();
        }
    }

    /// Reports the errors that the call caught, and starts afresh.
    #[inline]
    pub(super) fn report_swallowed(&self) {
        let mut errors = self.errors.borrow_mut();
        if errors.caught.is_empty()
            && errors.gaps.is_empty()
            && errors.placeholders.is_empty()
            && errors.explained.is_none()
        {
            return;
        }
        let caught = std::mem::take(&mut *errors).caught;
        drop(errors);
        for Caught { message, place, logged, by } in caught {
            let finding = match logged {
                true => Finding::new(
                    Code::SWALLOWED_ERROR,
                    format!("{by} caught this error, and the mod logged it: {message}"),
                )
                .about("logged"),
                false => Finding::new(Code::SWALLOWED_ERROR, format!("{by} hid this error: {message}")),
            };
            self.report(
                finding.help("fix the cause, or print the error that it returns").note_if(logged),
                place,
            );
        }
    }
}

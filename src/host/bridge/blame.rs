//! Which line is to blame when a helper does something wrong with what its caller has passed.

use super::state::Place;
use super::state::Trace;
use super::{SandboxState, Stack};
use crate::base::text::words;
use crate::{Code, Finding};

/// How many calls a key is followed back through.
const MOST_FRAMES: usize = 8;

impl SandboxState {
    /// Moves a finding about a write to the caller that chose the member or passed the value.
    pub(super) fn blaming_caller(&self, stack: &Stack, finding: Finding, here: Place) -> (Finding, Place) {
        if ![Code::IGNORED_WRITE, Code::BAD_NUMBER].contains(&finding.code) {
            return (finding, here);
        }
        let named = self
            .naming(stack, finding.subject.rsplit('.').next().unwrap_or_default())
            .filter(|it| *it != here);
        match named.or_else(|| self.passing(&self.trace(stack), None)) {
            Some(caller) => (self.by_way_of(finding, here), caller),
            None => (finding, here),
        }
    }

    /// The caller, if the innermost line is in a helper with several callers and fails on one of its parameters: the
    /// one called `variable`, or else one that the line assigns.
    pub(super) fn passing(&self, trace: &Trace, variable: Option<&str>) -> Option<Place> {
        let [(here, Some(helper)), (caller, _), ..] = &trace[..] else { return None };
        let file = self.file_at(*here);
        let uses = self
            .loaded_files()
            .iter()
            .map(|file| words(&file.text).filter(|word| word == helper).count())
            .sum::<usize>();
        (uses > 2 && file.syntax().ok()?.takes_from_caller(file.line_span(here.line)?, variable))
            .then_some(*caller)
    }

    pub(super) fn by_way_of(&self, finding: Finding, helper: Place) -> Finding {
        finding.related(&self.file_at(helper).name, helper.line, "it goes wrong here, in the helper")
    }

    /// The line that names the member: the one that is running, or the caller's that handed it to a helper.
    pub fn naming(&self, stack: &Stack, name: &str) -> Option<Place> {
        let here = self.here(stack)?;
        let in_helper = |syntax: &crate::package::syntax::Syntax| syntax.accessors().cover(here.line);
        let file = self.file_at(here);
        // A comment in the helper allows the finding for every caller.
        if !file.syntax().is_ok_and(in_helper) || file.allows(crate::Code::UNKNOWN_MEMBER, here.line) {
            return Some(here);
        }
        let frames = (0..MOST_FRAMES).map_while(|level| stack.frame(level, false));
        let places: Vec<Place> = frames.filter_map(|frame| self.place_of(&frame)).collect();
        let passing = places.iter().find_map(|&(mut place)| {
            place.line = self.file_at(place).syntax().ok()?.accessors().line_passing(name, place.line)?;
            Some(place)
        });
        // If no caller spells the name out, as when it loops over a list, blame the first line outside the helper.
        let is_outside = |place: &Place| {
            self.file_at(*place).syntax().is_ok_and(|syntax| !syntax.accessors().cover(place.line))
        };
        passing.or_else(|| places.into_iter().find(is_outside)).or(Some(here))
    }
}

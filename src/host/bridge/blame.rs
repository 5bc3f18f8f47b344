//! Which line is to blame for an unknown member, when a generic helper does `object[key]` for its caller.

use super::state::Place;
use super::{SandboxState, Stack};

/// How many calls a key is followed back through.
const MOST_FRAMES: usize = 8;

impl SandboxState {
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
        let mut places = frames.filter_map(|frame| self.place_of(&frame));
        let caller = places.find_map(|mut place| {
            place.line = self.file_at(place).syntax().ok()?.accessors().line_passing(name, place.line)?;
            Some(place)
        });
        caller.or(Some(here))
    }
}

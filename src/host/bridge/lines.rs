//! The line hook: it counts the lines of mods for coverage, and tells a debugger of each.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{SandboxState, Stack};
use crate::package::File;

/// How often each line of each file ran, by the file's address.
pub type Coverage = FxHashMap<usize, (Arc<File>, BTreeMap<u32, u64>)>;

/// One file's counts, by line number.
pub type Hits = Rc<[Cell<u64>]>;

/// The lines that have run in one host, over all its restarts.
pub struct LineCounts {
    /// If not, a line is counted once and then costs next to nothing.
    counts_repeats: bool,
    files: RefCell<FxHashMap<usize, (Arc<File>, Hits)>>,
    reached: Cell<usize>,
}

impl LineCounts {
    pub fn new(counts_repeats: bool) -> Self {
        Self { counts_repeats, files: RefCell::default(), reached: Cell::new(0) }
    }

    /// How many different lines have run.
    pub fn reached(&self) -> usize {
        self.reached.get()
    }

    pub fn coverage(&self) -> Coverage {
        let ran = |hits: &Hits| (0..).zip(hits.iter().map(Cell::get)).filter(|(_, hits)| *hits > 0).collect();
        self.files
            .borrow()
            .iter()
            .map(|(address, (file, hits))| (*address, (file.clone(), ran(hits))))
            .collect()
    }

    /// Gives the counts, and starts them again from 0.
    pub fn take(&self) -> Coverage {
        if self.reached.take() == 0 {
            return Coverage::default();
        }
        let coverage = self.coverage();
        self.files.borrow().values().flat_map(|(_, hits)| hits.iter()).for_each(|hits| hits.set(0));
        coverage
    }

    pub(super) fn hits_of(&self, file: &Arc<File>) -> Hits {
        // Lua also ends a line at a lone CR.
        let most_lines = || memchr::memchr2_iter(b'\n', b'\r', file.text.as_bytes()).count() + 1;
        let mut files = self.files.borrow_mut();
        let entry = files.entry(Arc::as_ptr(file) as usize);
        entry.or_insert_with(|| (file.clone(), vec![Cell::new(0); most_lines() + 1].into())).1.clone()
    }
}

impl SandboxState {
    /// False if nothing can come of this line, whichever file it is in. Finding the file is the slow part.
    #[inline]
    pub(super) fn wants_line(&self, line: usize) -> bool {
        self.shared.debugging.is_some()
            || self.shared.lines.as_ref().is_some_and(|lines| lines.counts_repeats)
            || self.chunks.borrow().may_be_unreached(line)
    }

    pub(super) fn on_line(&self, stack: &mut Stack) {
        let Some(place) = stack.frame(0, false).and_then(|frame| self.place_of(&frame)) else { return };
        if let Some(lines) = &self.shared.lines
            && let Some(hits) = self.chunks.borrow().hits_at(place)
        {
            lines.reached.set(lines.reached.get() + usize::from(hits.get() == 0));
            hits.set(if lines.counts_repeats { hits.get() + 1 } else { 1 });
        }
        self.observe_line(stack, place);
    }
}

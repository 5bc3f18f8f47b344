//! What `--profile` and `--coverage` collect.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{SandboxState, Stack};
use crate::package::File;

/// By mod and hook.
pub type Profile = BTreeMap<(String, String), HookProfile>;

#[derive(Clone, Copy, Default)]
pub struct HookProfile {
    pub calls: u64,
    pub time: Duration,
    pub instructions: u64,
    pub bridge_calls: u64,
    /// Bytes, garbage included.
    pub heap_growth: i64,
}

/// How often each line of each file ran, by the file's address.
pub type Coverage = FxHashMap<usize, (Arc<File>, BTreeMap<u32, u64>)>;

impl SandboxState {
    pub(super) fn cover_line(&self, stack: &Stack) {
        let place = stack.frame(0, false).and_then(|frame| self.place_of(&frame));
        if let (Some(place), Some(coverage)) = (place, &self.shared.coverage) {
            let file = self.file_at(place);
            let mut coverage = coverage.borrow_mut();
            let (_, lines) =
                coverage.entry(Arc::as_ptr(&file) as usize).or_insert_with(|| (file, BTreeMap::new()));
            *lines.entry(place.line).or_default() += 1;
        }
    }

    /// The counters as they stand, for a profile to take differences of.
    pub(super) fn counters(&self) -> HookProfile {
        HookProfile {
            instructions: self.meter.instructions.get(),
            bridge_calls: self.bridge_calls.get(),
            heap_growth: self.meter.used.get() as i64,
            ..HookProfile::default()
        }
    }
}

impl HookProfile {
    pub(super) fn add_call(&mut self, before: Self, after: Self, time: Duration) {
        self.calls += 1;
        self.time += time;
        self.instructions += after.instructions - before.instructions;
        self.bridge_calls += after.bridge_calls - before.bridge_calls;
        // A collection in the middle of a call frees other calls' garbage, which says nothing about this one.
        self.heap_growth += (after.heap_growth - before.heap_growth).max(0);
    }
}

//! What `--profile` collects.

use std::collections::BTreeMap;
use std::time::Duration;

use super::SandboxState;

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

impl SandboxState {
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

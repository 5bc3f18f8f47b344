//! What `--profile` collects.

use std::collections::BTreeMap;
use std::time::Duration;

use super::SandboxState;
use super::game_cost::budget_share;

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
    /// The costliest call's part of the game's time limit, where 1 is all of it.
    pub budget_share: f64,
}

/// A state's running totals.
#[derive(Clone, Copy)]
pub(super) struct Counters {
    instructions: u64,
    bridge_calls: u64,
    heap: usize,
    game_cost: u64,
}

impl SandboxState {
    pub(super) fn counters(&self) -> Counters {
        Counters {
            instructions: self.meter.instructions.get(),
            bridge_calls: self.bridge_calls.get(),
            heap: self.meter.used.get(),
            game_cost: self.game_cost(),
        }
    }

    pub(super) fn add_to_profile(&self, label: &str, before: Counters, time: Duration) {
        let (Some(profile), Some(mod_id)) = (&self.shared.profile, &self.mod_id) else { return };
        let (mut profile, after) = (profile.borrow_mut(), self.counters());
        let hook = profile.entry((mod_id.to_string(), label.to_owned())).or_default();
        hook.calls += 1;
        hook.time += time;
        hook.instructions += after.instructions - before.instructions;
        hook.bridge_calls += after.bridge_calls - before.bridge_calls;
        // A collection in the middle of a call frees other calls' garbage, which says nothing about this one.
        hook.heap_growth += after.heap.saturating_sub(before.heap) as i64;
        hook.budget_share = hook.budget_share.max(budget_share(before.game_cost, after.game_cost));
    }
}

//! How much a mod or a script may use.

use std::time::Duration;

/// The sandbox's limits. Start from [`Limits::default`] and set the fields to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Limits {
    /// Lua instructions for one hook call. A call into the game counts as 100 or more.
    pub instructions: u64,
    /// Bytes for one mod's Lua state, and as many again for the strings and arrays that it puts in the world.
    pub memory: usize,
    /// Bytes of native stack for calls nested through `gsub`, `sort`, coroutines and the like.
    pub nesting: usize,
    /// Bytes that one hook call may print. A line counts as at least 64.
    pub output: usize,
    /// Objects that one mod may have created and not freed.
    pub objects: usize,
    /// Wall-clock time for one hook call.
    pub time: Duration,
    /// Lua instructions for a scenario, a test or a console line, without those of the hooks it fires.
    pub script_instructions: u64,
    /// Bytes for a scenario's, a spec file's or the console's Lua state.
    pub script_memory: usize,
}

impl Limits {
    pub(crate) const DEFAULT: Self = Self {
        instructions: 50_000_000,
        memory: 64 << 20,
        nesting: 2 << 20,
        output: 2 << 20,
        objects: 50_000,
        time: Duration::from_secs(10),
        script_instructions: 1_000_000_000,
        script_memory: 1 << 30,
    };
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

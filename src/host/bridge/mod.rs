//! One sandboxed Lua state for each mod or script: its globals, wrappers, marshalling and limits.

mod acting;
mod blame;
mod call_errors;
mod callbacks;
mod calls;
mod chunks;
mod debugging;
mod failure;
mod functions;
mod game_cost;
mod history;
mod library;
mod lines;
mod marshal;
mod measure;
mod memory;
mod meter;
mod output;
pub mod plain;
mod raw;
mod sandbox;
mod shared;
mod state;
mod watchdog;
mod wrappers;

pub use debugging::{Observer, Paused, Scope, Variable};
pub use lines::Coverage;
pub use measure::Profile;
pub use raw::{Exit, Lua, Native, Reply, Slot, Stack, Wrapper};
pub use sandbox::{Label, Payload, Sandbox};
pub use shared::{Dispatch, LineRecording, Recording, SharedState, Stub, StubTarget};
pub use state::{Role, SandboxState, raise};
pub use watchdog::{OnStuck, Pulse, Stuck, Watchdog};
pub use wrappers::Kind;

/// The name and the bytecode of one of the host's own Lua chunks, which every state loads.
pub type Compiled = std::sync::OnceLock<(String, Vec<u8>)>;

//! One sandboxed Lua state for each mod or script: its globals, wrappers, marshalling and limits.

mod acting;
mod call_errors;
mod callbacks;
mod compile;
mod failure;
mod library;
mod marshal;
mod measure;
mod meter;
pub mod plain;
mod raw;
mod sandbox;
mod shared;
mod state;
mod watchdog;
mod wrappers;

#[cfg(feature = "cli")]
pub use compile::{check_syntax, lines_with_code};
pub use measure::{Coverage, Profile};
pub use raw::{Exit, Lua, Native, Reply, Slot, Stack, Wrapper};
pub use sandbox::{Label, Payload, Sandbox};
pub use shared::{Dispatch, Options, SharedState, Stub};
pub use state::{Role, SandboxState, raise};
pub use watchdog::{OnStuck, Pulse, Stuck, Watchdog};
pub use wrappers::Kind;

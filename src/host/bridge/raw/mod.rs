//! The library's only unsafe code: a thin, checked layer over Lua's C API.
//!
//! Game objects go through it because a hook costs several times as much through mlua's `UserData`.
//! Everything here rests on three invariants.
//!
//! 1. **No Lua error unwinds through Rust code that owns anything.** While Rust runs, the allocator refuses
//!    nothing, pushes are checked for room, and only raw, non-raising calls are made. Errors are raised by
//!    the trampolines in `entry`, whose frames hold nothing to drop, and Lua code runs only under `lua_pcall`
//!    or from those same frames.
//! 2. **No Rust panic unwinds into Lua.** The trampolines catch it and stop the hook.
//! 3. **The context outlives its use.** It is found through the state's allocator, and `Vm`'s destructor takes
//!    that allocator out before the context goes. A native that runs after that finds none, and raises.
#![allow(unsafe_code)]

mod code;
mod entry;
mod stack;
mod values;
mod vm;

pub use entry::{Exit, Native, Reply};
pub use stack::{Stack, StackFull};
pub use values::{Frame, Lua, Ref, Slot, Wrapper};
pub use vm::Vm;

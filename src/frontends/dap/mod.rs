//! `towerhost dap`: a debugger for editors, speaking the Debug Adapter Protocol on standard input and output.
//!
//! The adapter runs no Lua, so it answers whatever the mod does. The mod runs in a worker, the [`Debuggee`].

mod adapter;
mod breakpoints;
mod console;
mod debuggee;
mod inspect;
mod launch;
mod source;
mod statements;
mod stops;
mod wire;

pub use adapter::serve;
pub use debuggee::Debuggee;

//! `towerhost watch`, in two processes. The supervisor owns the console and standard output. The worker owns the
//! world, and is replaced when Lua code gets stuck where nothing can interrupt it.

mod console;
mod evaluate;
mod protocol;
pub mod replay;
mod supervisor;
mod worker;

pub use console::supervise;
pub use protocol::Hold;
pub use worker::{Plan, work};

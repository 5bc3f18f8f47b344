//! Running Lua in a child process, which can be killed and started again.
//!
//! Nothing inside a process can end a stuck pattern match, so every long-running command runs Lua through here.
//!
//! | To run | Use |
//! |---|---|
//! | a request that ends, such as `check` | a [`Worker`] of its [`Job`] |
//! | a world that lives on | [`Live`] |
//! | any other conversation | a [`Process`] of its [`Service`] |

mod job;
mod jobs;
mod live;
mod process;

pub use job::{Failure, Job, Stopper, Worker};
pub use live::Live;
pub use process::{Process, Replier, Replies, Service, serve};

pub use process::note_program;

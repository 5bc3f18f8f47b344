//! The terminal, the editor and the page. Each takes a question, calls a command, and shows its answer.

pub mod cli;
pub mod dap;
mod framing;
pub mod lsp;
pub mod report;
pub mod ui;
pub mod watch;

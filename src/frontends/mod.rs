//! The terminal, the editor and the page. Each takes a question, calls a command, and shows its answer.

pub mod cli;
pub mod dap;
pub mod lsp;
pub mod report;
pub mod ui;
pub mod watch;

//! Everything that the command prints, apart from the protocols of `lsp`, `dap` and `worker`.

pub mod api;
pub mod calibrate;
mod changes;
pub mod chart;
pub mod check;
pub mod config;
pub mod curve;
pub mod diagnostics;
pub mod diff;
pub mod drops;
pub mod fix;
pub mod install;
pub mod out;
pub mod pack;
mod profile;
mod progress;
mod records;
mod run;
pub mod simulate;
pub mod solve;
pub mod style;
mod table;
mod tally;
pub mod tests;
pub mod watch;

pub use changes::Changes;
pub use progress::Progress;
pub use run::RunReport;
pub use tally::{Report, Tally};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    Human,
    /// JSON Lines: one object a line
    Json,
    /// For people, with GitHub Actions annotations; the default on GitHub Actions
    Github,
}

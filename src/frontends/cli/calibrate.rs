//! `towerhost calibrate`.

use std::path::PathBuf;

use super::options::{Output, exiting_when_stuck};
use crate::commands::calibrate;
use crate::frontends::report;
use crate::{Game, Result};

#[derive(clap::Args)]
pub struct Calibrate {
    /// The game's log of a run with the probe
    #[arg(value_name = "LOG", required_unless_present = "probe")]
    log: Option<PathBuf>,
    /// Write the probe, a mod to run in the real game, into this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["log", "game"])]
    probe: Option<PathBuf>,
    /// The version to compare the log with [default: the nearest to the one that it names]
    #[arg(long, value_name = "VERSION")]
    game: Option<String>,
    #[command(flatten)]
    output: Output,
}

impl Calibrate {
    pub fn execute(self) -> Result<bool> {
        let report = self.output.report();
        if let Some(folder) = self.probe {
            calibrate::write_probe(&folder)?;
            report::calibrate::probe_written(&folder, report);
        }
        if let Some(log) = self.log {
            let request =
                calibrate::Request { log, game: self.game.as_deref().map(Game::named).transpose()? };
            report::calibrate::comparison(&calibrate::run(&request, &exiting_when_stuck(report))?, report);
        }
        Ok(false)
    }
}

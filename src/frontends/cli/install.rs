//! `towerhost install`.

use std::path::PathBuf;

use super::options::{Output, Simulation, exiting_when_stuck, mods_folder};
use crate::Result;
use crate::commands::install::{self, Outcome};
use crate::commands::pack;
use crate::frontends::report::{self};

#[derive(clap::Args)]
pub struct Install {
    /// A mod folder or a release zip
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The mods folder [default: the game's own]
    #[arg(long, value_name = "DIR")]
    to: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    simulation: Simulation,
}

impl Install {
    pub fn execute(self) -> Result<bool> {
        let report = self.output.report();
        let pack = pack::Request {
            path: self.path,
            setup: self.simulation.setup()?,
            deny_warnings: report.deny_warnings,
        };
        let request = install::Request { pack, to: self.to.map_or_else(mods_folder, Ok)? };
        let response = install::run(&request, &exiting_when_stuck(report), |event| report.event(event))?;
        report::install::print(&response, report);
        Ok(response.outcome == Outcome::Held)
    }
}

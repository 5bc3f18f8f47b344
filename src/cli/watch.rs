//! `towerhost watch`.

use std::path::PathBuf;

use super::options::{Mods, Output, Script, Simulation, data_folder, mods_folder};
use crate::Result;
use crate::host::Setup;
use crate::live::Plan;

#[derive(clap::Args)]
pub struct Watch {
    #[command(flatten)]
    mods: Mods,
    #[command(flatten)]
    script: Script,
    /// Compare the files regularly, for drives that send no events
    #[arg(long)]
    poll: bool,
    /// Install the mods after each good save [default: in the game's own folder]
    #[arg(long, value_name = "DIR", require_equals = true)]
    install: Option<Option<PathBuf>>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    simulation: Simulation,
}

impl Watch {
    pub fn execute(self) -> Result<bool> {
        let plan = Plan {
            paths: self.mods.paths()?,
            setup: Setup { quiet: self.output.quiet, history: true, ..self.simulation.setup()? },
            scenario: self.script.source(),
            poll: self.poll,
            ..Plan::default()
        };
        if let Some(to) = self.install {
            crate::watch::install::after_each_save(
                &plan,
                to.map_or_else(mods_folder, Ok)?,
                self.output.report(),
            )?;
        }
        let history = data_folder().map(|data| data.join("towerhost").join("history"));
        crate::watch::run(plan, self.output.report(), history.as_deref()).map(|()| false)
    }
}

//! `towerhost watch`.

use super::options::{Mods, Output, Script, Simulation, data_folder};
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
        let history = data_folder().map(|data| data.join("towerhost").join("history"));
        crate::watch::run(plan, self.output.report(), history.as_deref()).map(|()| false)
    }
}

//! `towerhost watch`.

use super::options::{Mods, Output, Script, Simulation, data_folder};
use crate::Result;
use crate::host::Setup;
use crate::watch::{Hold, Plan, supervise, work};

#[derive(clap::Args)]
pub struct Watch {
    #[command(flatten)]
    mods: Mods,
    #[command(flatten)]
    script: Script,
    /// Compare the files regularly, for drives that send no events
    #[arg(long)]
    poll: bool,
    /// Marks the process that holds the world, and lists what must stay out of it
    #[arg(long, hide = true)]
    worker: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    simulation: Simulation,
}

impl Watch {
    pub fn execute(self) -> Result<bool> {
        let report = self.output.report();
        match self.worker.as_deref().map(serde_json::from_str::<Vec<Hold>>) {
            None => {
                supervise(report, data_folder().map(|data| data.join("towerhost").join("history")).as_deref())
            }
            Some(holds) => work(Plan {
                paths: self.mods.paths()?,
                setup: Setup { quiet: self.output.quiet, ..self.simulation.setup()? },
                scenario: self.script.read()?,
                scenario_path: self.script.scenario,
                monitor: Default::default(),
                poll: self.poll,
                report,
                holds: holds.unwrap_or_default(),
            }),
        }
        .map(|()| false)
    }
}

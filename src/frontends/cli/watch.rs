//! `towerhost watch`.

use std::path::PathBuf;

use super::options::{Mods, Output, Script, Simulation, data_folder, mods_folder};
use crate::Result;
use crate::base::error::refuse;
use crate::commands::live::Plan;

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
            setup: self.simulation.setup_for(&self.mods)?,
            quiet: self.output.quiet,
            scenario: self.script.source(),
            poll: self.poll,
            ..Plan::default()
        };
        if let Some(to) = self.install {
            if to.is_none() {
                refuse_a_folder_after_the_flag(&self.mods.paths)?;
            }
            crate::frontends::watch::install::after_each_save(
                &plan,
                to.map_or_else(mods_folder, Ok)?,
                self.output.report(),
            )?;
        }
        crate::frontends::report::out::end_with_reader();
        let history = data_folder().map(|data| data.join("towerhost").join("history"));
        crate::frontends::watch::run(plan, self.output.report(), history.as_deref()).map(|()| false)
    }
}

/// `watch my-mod --install DIR` would take `DIR` for more mods, and install into the game's own folder.
fn refuse_a_folder_after_the_flag(paths: &[PathBuf]) -> Result<()> {
    let next = std::env::args_os().skip_while(|argument| argument != "--install").nth(1).map(PathBuf::from);
    if let Some(next) = next.filter(|next| paths.len() > 1 && paths.contains(next)) {
        refuse!("write --install={} to install there, or put --install after the mods", next.display());
    }
    Ok(())
}

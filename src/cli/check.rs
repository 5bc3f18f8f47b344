//! `towerhost check`.

use super::options::{Mods, Output, Simulation, exiting_when_stuck};
use super::rerun::once_or_on_save;
use crate::Result;
use crate::check::{self, Versions};
use crate::report::check::Layout;
use crate::report::{self, Progress, out};
use crate::world::WorldKind;

#[derive(clap::Args)]
#[command(mut_arg("game", |game| game.help(
    "0.10.0, 0.10.11, 0.12.7, 0.13.4 or all [default: each that the mod accepts]"
)))]
pub struct Check {
    #[command(flatten)]
    mods: Mods,
    /// Only read the mods, and run none of their code
    #[arg(long)]
    no_play: bool,
    /// Explain every finding, even when several mods have many
    #[arg(long)]
    full: bool,
    /// Check again after each save
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    simulation: Simulation,
}

impl Check {
    fn request(&mut self) -> Result<check::Request> {
        let versions = match self.simulation.game.take_if(|game| game.trim().eq_ignore_ascii_case("all")) {
            Some(_) => Versions::All,
            // A player has one version of the game.
            None if self.mods.installed => Versions::One,
            None => Versions::Claimed,
        };
        let (sources, setup) = (self.mods.sources()?, self.simulation.setup()?);
        if versions == Versions::All && setup.game.is_some() {
            crate::error::refuse!("--typings describes one version, so it can't go with --game all");
        }
        if self.simulation.world == Some(WorldKind::Sample) {
            crate::error::refuse!("check always plays the real world; leave out --world");
        }
        Ok(check::Request { sources, setup, versions, play: !self.no_play })
    }

    pub fn execute(mut self) -> Result<bool> {
        let (request, report) = (self.request()?, self.output.report());
        let layout = Layout { full: self.full, for_player: self.mods.installed };
        if !self.watch {
            out::outlast_reader();
        }
        once_or_on_save(self.watch, &request.sources.paths, report, |runner| {
            let monitor = exiting_when_stuck(report);
            let progress = Progress::of(&monitor, "finished", "check");
            let response = runner.run(&request, &monitor, |event| report.event(&event))?;
            drop(progress);
            Ok(report::check::print(report, &response, layout))
        })
    }
}

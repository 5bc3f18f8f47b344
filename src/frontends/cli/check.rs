//! `towerhost check`.

use super::options::{Mods, Output, Simulation, exiting_when_stuck};
use super::rerun::once_or_on_save;
use crate::Result;
use crate::commands::check::{self, Versions};
use crate::commands::fix;
use crate::commands::revision::Revision;
use crate::frontends::report::check::Layout;
use crate::frontends::report::{self, Progress, Report, Tally};
use crate::host::Setup;
use crate::package::settings;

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
    /// Check each mod alone, as a repository of unrelated mods needs
    #[arg(long)]
    each: bool,
    /// Report only the findings that this git revision didn't have
    #[arg(long, value_name = "REV", conflicts_with_all = ["fix", "diff", "installed"])]
    against: Option<String>,
    /// Apply the fixes that are certain, and check again
    #[arg(long, conflicts_with = "watch")]
    fix: bool,
    /// Show what --fix would change, and write nothing
    #[arg(long, conflicts_with = "watch")]
    diff: bool,
    /// Explain every finding by itself, even when there are many, or many with one cause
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
        let versions = match self.simulation.take_all_games()? {
            true => Versions::All,
            // A player has one version of the game.
            false if self.mods.installed => Versions::One,
            false => Versions::Claimed,
        };
        let (sources, setup) = (self.mods.sources()?, self.simulation.setup_for(&self.mods)?);

        Ok(check::Request { sources, setup, versions, play: !self.no_play, each: self.each })
    }

    pub fn execute(mut self) -> Result<bool> {
        let (request, report) = (self.request()?, self.output.report());
        let layout = Layout { full: self.full, for_player: self.mods.installed };
        if self.fix || self.diff {
            return fix(&fix::Request { check: request, only: None, write: !self.diff }, report, layout);
        }
        let earlier = self
            .against
            .as_ref()
            .map(|revision| {
                let revision = Revision::of(&request.sources.paths, revision)?;
                let mods = revision.sources.discover()?;
                let setup = Setup {
                    overrides: settings::relevant(&mods.packages, &request.setup.overrides),
                    ..request.setup.clone()
                };
                check::run_on(
                    &mods,
                    &check::Request { setup, ..request.clone() },
                    &exiting_when_stuck(report),
                    |_| {},
                )
            })
            .transpose()?;
        once_or_on_save(self.watch, &request.sources.paths, report, |runner| {
            let monitor = exiting_when_stuck(report);
            let progress = Progress::of(&monitor, "finished", "check");
            let mut response = runner.run(&request, &monitor, |event| report.event(&event))?;
            drop(progress);
            if let Some((earlier, revision)) = earlier.as_ref().zip(self.against.as_ref()) {
                let all = response.findings.len();
                response.keep_new(earlier);
                report.notice(&format!(
                    "Left out: {} that {revision} had too.",
                    crate::base::text::count(all - response.findings.len(), "finding")
                ));
            }
            let fails = report::check::print(report, &response, layout);
            if !layout.for_player {
                report::fix::print_hint(report, &response.findings);
            }
            Ok(fails)
        })
    }
}

fn fix(request: &fix::Request, report: Report, layout: Layout) -> Result<bool> {
    let monitor = exiting_when_stuck(report);
    let progress = Progress::of(&monitor, "finished", "check");
    let response = fix::run(request, &monitor, |event| report.event(event))?;
    drop(progress);
    report::fix::print_changes(report, &response, request.write);
    let fails = match request.write || report.is_json() {
        true => report::check::print(report, &response.check, layout),
        false => Tally::of(response.check.findings.clone()).fails(report),
    };
    report::fix::print_summary(report, &response, request.write);
    Ok(fails)
}

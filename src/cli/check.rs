//! `towerhost check`.

use super::options::{Mods, Output, Simulation, exiting_when_stuck};
use crate::report::{Progress, Tally, out};
use crate::text::count;
use crate::{Result, Severity, check};

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    mods: Mods,
    /// Only read the mods, and run none of their code
    #[arg(long)]
    no_play: bool,
    /// Check again after each save
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    simulation: Simulation,
}

impl Check {
    pub fn execute(self) -> Result<bool> {
        let (sources, report) = (self.mods.sources()?, self.output.report());
        let request = check::Request { sources, setup: self.simulation.setup()?, play: !self.no_play };
        if self.watch {
            return super::rerun::in_child(&request.sources.paths, report);
        }
        out::outlast_reader();
        let monitor = exiting_when_stuck(report);
        let progress = Progress::of(&monitor, "checked", "mod");
        let check::Response { mods, findings } = check::run(&request, &monitor, |event| report.event(event))?;
        drop(progress);
        let tally = Tally::of(findings);
        tally.findings.iter().for_each(|finding| report.finding(finding));
        match report.is_json() {
            true => tally.print_summary(serde_json::json!({"mods": mods})),
            false => tally.print_counts(
                report,
                &format!(", {} in {}", count(tally.count(Severity::Note), "note"), count(mods, "mod")),
            ),
        }
        Ok(tally.fails(report))
    }
}

//! `towerhost drops`.

use std::path::PathBuf;

use super::curve::ChartFlags;
use super::options::{Simulation, exiting_when_stuck};
use super::ranges;
use crate::base::error::refuse;
use crate::commands::curve::drops;
use crate::frontends::report::{self, Tally};
use crate::{Result, Severity};

#[derive(clap::Args)]
pub struct Drops {
    /// An EWP rule file. A mod beside it is loaded, for the functions that it registers
    #[arg(value_name = "RULES.yaml")]
    rules: PathBuf,
    /// The creature that is destroyed
    #[arg(long, value_name = "NAME")]
    prefab: String,
    /// The creature's levels
    #[arg(long, value_name = "A..B,...", default_value = "1..5")]
    levels: String,
    /// How many players stand beside it
    #[arg(long, value_name = "A..B,...", default_value = "1..3")]
    players: String,
    #[command(flatten)]
    chart: ChartFlags,
    #[command(flatten)]
    simulation: Simulation,
}

impl Drops {
    pub fn execute(self) -> Result<bool> {
        let request = drops::Request {
            levels: ranges::parse("--levels", &self.levels, 1..=1_000_000, 1_000)?,
            players: ranges::parse("--players", &self.players, 0..=1_000, 100)?,
            setup: self.simulation.setup()?,
            rules: self.rules,
            prefab: self.prefab,
        };
        let (report, outputs) =
            (self.chart.report(), self.chart.outputs(std::slice::from_ref(&request.rules))?);
        let response = drops::run(&request, &exiting_when_stuck(report))?;
        let tally = Tally::of(response.findings.clone());
        if response.dropped.iter().any(|stacks| !stacks.is_empty()) {
            report::drops::chart(&request, &response).deliver(&outputs, &tally, report)?;
            return Ok(tally.fails(report));
        }
        if tally.count(Severity::Error) == 0 {
            tally.findings.iter().for_each(|finding| report.finding(finding));
            refuse!(
                "no rule in {} that can be simulated makes a `{}` drop anything",
                response.file,
                request.prefab
            );
        }
        outputs.deliver_nothing(&tally, report);
        Ok(true)
    }
}

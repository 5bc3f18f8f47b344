//! `towerhost diff`.

use std::path::PathBuf;

use super::curve::ChartFlags;
use super::options::{Simulation, exiting_when_stuck};
use crate::Result;
use crate::base::error::refuse;
use crate::commands::diff;
use crate::commands::revision::Revision;
use crate::frontends::report::{self, Progress};
use crate::package::Sources;

#[derive(clap::Args)]
pub struct Diff {
    /// OLD and NEW, each a mod folder, a folder of them or a zip; with --against, one folder [default: .]
    #[arg(value_name = "PATH", num_args = 0..=2)]
    paths: Vec<PathBuf>,
    /// Compare with this git revision, such as HEAD or main
    #[arg(long, value_name = "REV")]
    against: Option<String>,
    /// The days of the playthrough
    #[arg(long, value_name = "N", default_value_t = diff::DEFAULT_DAYS)]
    days: u32,
    /// Its towers
    #[arg(long, value_name = "N", default_value_t = diff::DEFAULT_RUNS)]
    runs: u32,
    #[command(flatten)]
    chart: ChartFlags,
    #[command(flatten)]
    simulation: Simulation,
}

impl Diff {
    pub fn execute(self) -> Result<bool> {
        let new = Sources::on_disk(vec![self.paths.last().cloned().unwrap_or(".".into())]);
        let (report, outputs) =
            (self.chart.report(), self.chart.outputs(&[&self.paths[..], &new.paths].concat())?);
        let revision = self
            .against
            .as_ref()
            .filter(|_| self.paths.len() < 2)
            .map(|it| Revision::of(&new.paths, it))
            .transpose()?;
        let old = match (&revision, &self.paths[..]) {
            (Some(revision), _) => revision.sources.clone(),
            (None, [old, _]) if self.against.is_none() => Sources::on_disk(vec![old.clone()]),
            _ => refuse!(
                "give two paths, as in `diff old new`, or one with --against, as in `diff my-mod --against HEAD`"
            ),
        };
        let request =
            diff::Request { old, new, setup: self.simulation.setup()?, days: self.days, runs: self.runs };
        let progress = Progress::start(|| "playing both sides".into());
        let response = diff::run(&request, &exiting_when_stuck(report))?;
        drop(progress);
        report::diff::deliver(&request, &response, &outputs, report)
    }
}

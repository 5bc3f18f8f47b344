//! `towerhost simulate`.

use std::path::PathBuf;

use super::curve::ChartFlags;
use super::options::{Mods, Simulation, exiting_when_stuck};
use super::rerun::once_or_on_save;
use super::solve::SolveFlags;
use crate::commands::simulate::{self, DEFAULT_DAYS, DEFAULT_RUNS, Series};
use crate::commands::solve::Goal;
use crate::commands::solve::Target;
use crate::frontends::report::chart::{ChartFormat, Outputs};
use crate::frontends::report::{self, Progress, Report, Tally};
use crate::host::Player;
use crate::package::settings::Override;
use crate::{Event, Result, Severity};

#[derive(clap::Args)]
pub struct Simulate {
    #[command(flatten)]
    mods: Mods,
    /// The days that each tower is played, up to 1000
    #[arg(long, value_name = "N", default_value_t = DEFAULT_DAYS)]
    days: u32,
    /// The towers in each series, up to 10000
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RUNS)]
    runs: u32,
    /// The days from one new floor to the next
    #[arg(long, value_name = "DAYS", default_value_t = Player::DEFAULT.floor_every)]
    floor_every: u32,
    /// Devices bought at random for each new floor, besides those that the network needs
    #[arg(long, value_name = "N", default_value_t = Player::DEFAULT.buys)]
    buys: u32,
    /// Cut a day into this many frames, which is quicker and less exact [default: as the game's 36000]
    #[arg(long, value_name = "N")]
    frames: Option<u32>,
    /// Your own player: Lua that runs once a day, with `game`, and the day in `...`
    #[arg(long, value_name = "FILE")]
    each_day: Option<PathBuf>,
    /// A series for each value of a configuration key; given again, for each combination
    #[arg(long, value_name = "KEY=A,B,...")]
    compare: Vec<Override>,
    /// Play again after each save, beside the previous result
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    chart: ChartFlags,
    #[command(flatten)]
    solve: SolveFlags,
    /// The figure that --solve aims at
    #[arg(long = "for", value_enum, ignore_case = true, default_value = "income", requires = "solve")]
    goal: Goal,
    #[command(flatten)]
    simulation: Simulation,
}

impl Simulate {
    pub fn execute(self) -> Result<bool> {
        let setup = self.simulation.setup_for(&self.mods)?;
        let request = simulate::Request {
            days: self.days,
            runs: self.runs,
            pace: Player { floor_every: self.floor_every, buys: self.buys, frames: self.frames },
            each_day: self.each_day,
            compare: self.compare,
            ..simulate::Request::new(self.mods.sources()?, setup)
        };
        let report = self.chart.report();
        if self.solve.is_asked() {
            return self.solve.execute(Target::Played(request, self.goal), self.chart.report_of_one_value()?);
        }
        let inputs: Vec<PathBuf> = request.sources.paths.iter().chain(&request.each_day).cloned().collect();
        let (outputs, mut previous) = (self.chart.outputs(&inputs)?, Vec::new());
        once_or_on_save(self.watch, &inputs, report, |runner| {
            let monitor = exiting_when_stuck(report);
            let progress = Progress::of(&monitor, "played", "day");
            let response = runner.run(&request, &monitor, drop)?;
            drop(progress);
            show(response, &mut previous, &outputs, report)
        })
    }
}

/// `previous` holds the series before the last save, and gets these.
fn show(
    mut response: simulate::Response,
    previous: &mut Vec<Series>,
    outputs: &Outputs,
    report: Report,
) -> Result<bool> {
    if matches!(outputs.format, ChartFormat::Human | ChartFormat::Json) {
        report.event(&response.start);
        response.prints.drain(..).for_each(|text| report.event(&Event::Print { mod_id: None, text }));
    }
    let tally = Tally::of(std::mem::take(&mut response.findings));
    if response.series.is_empty() {
        outputs.deliver_nothing(&tally, report);
        return Ok(true);
    }
    report::simulate::chart(&response, previous).deliver(outputs, &tally, report)?;
    // A save that breaks the mod isn't what the next one should be compared with.
    if tally.count(Severity::Error) == 0 {
        *previous = response.series;
    }
    Ok(tally.fails(report))
}

//! `towerhost curve`.

use std::path::PathBuf;

use super::options::{Mods, Simulation, exiting_when_stuck, output_file};
use super::ranges;
use super::rerun::once_or_on_save;
use super::solve::SolveFlags;
use crate::base::error::refuse;
use crate::commands::curve::{self, Grid, Series};
use crate::commands::solve::Target;
use crate::commands::writing::Guard;
use crate::frontends::report::chart::{ChartFormat, Outputs};
use crate::frontends::report::{self, Format, Report, Tally};
use crate::game::content::Profile;
use crate::package::Sources;
use crate::package::settings::Override;
use crate::{Result, Severity};

const MOST_FLOORS: usize = 100_000;

#[derive(clap::Args)]
pub struct ChartFlags {
    #[arg(long, value_enum, ignore_case = true, default_value = "human")]
    format: ChartFormat,
    /// Write the plot as SVG
    #[arg(long, value_name = "FILE", value_parser = output_file)]
    svg: Option<PathBuf>,
    /// Write one page with the plot, the table and the configuration
    #[arg(long, value_name = "FILE", value_parser = output_file)]
    html: Option<PathBuf>,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Accepted as elsewhere; the mods' prints are never shown here
    #[arg(long, short, hide = true)]
    quiet: bool,
}

impl ChartFlags {
    pub fn report(&self) -> Report {
        Report {
            format: if self.format == ChartFormat::Json { Format::Json } else { Format::Human },
            deny_warnings: self.deny_warnings,
        }
    }

    /// For `--solve`, whose answer is no table.
    pub fn report_of_one_value(&self) -> Result<Report> {
        if !matches!(self.format, ChartFormat::Human | ChartFormat::Json) {
            refuse!("--solve gives one value and no table; leave out --format, or use --format json");
        }
        Ok(self.report())
    }

    /// Refuses, before any work is done, a file that would replace one of the command's `inputs`.
    pub fn outputs(&self, inputs: &[PathBuf]) -> Result<Outputs> {
        let guard = Guard::sparing(inputs);
        guard.check(&self.svg.iter().chain(&self.html).map(PathBuf::as_path).collect::<Vec<_>>())?;
        Ok(Outputs { format: self.format, svg: self.svg.clone(), html: self.html.clone(), guard })
    }
}

#[derive(clap::Args)]
pub struct Curve {
    #[command(flatten)]
    mods: Mods,
    /// A multiplier in Lua, with `floor`, `base` and `scaling` in scope; repeat it for several
    #[arg(long, value_name = "LUA", allow_hyphen_values = true)]
    expr: Vec<String>,
    /// Ranges, which include both ends, and single floors
    #[arg(long, value_name = "A..B,...", default_value = "0..20", allow_hyphen_values = true)]
    floors: String,
    /// The daily rates that users start with
    #[arg(long, value_name = "RATE,...", default_value = "400", allow_hyphen_values = true)]
    base: String,
    /// The kind of user that is measured
    #[arg(long, value_name = "NAME", default_value = curve::DEFAULT_PROFILE)]
    profile: String,
    /// A series for each value of a configuration key
    #[arg(long, value_name = "KEY=A,B,...")]
    compare: Option<Override>,
    /// Users for each point of a random curve
    #[arg(long, value_name = "N", default_value_t = curve::DEFAULT_SAMPLES, value_parser = clap::value_parser!(u16).range(1..))]
    samples: u16,
    /// Draw again after each save, beside the previous curve
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    chart: ChartFlags,
    #[command(flatten)]
    solve: SolveFlags,
    #[command(flatten)]
    simulation: Simulation,
}

impl Curve {
    pub fn execute(self) -> Result<bool> {
        let mut floors =
            ranges::parse("--floors", &self.floors, -1_000_000_000..=1_000_000_000, MOST_FLOORS)?;
        floors.sort_unstable();
        let grid = Grid {
            floors,
            bases: ranges::parse("--base", &self.base, 1..=1_000_000_000, 100)?,
            samples: self.samples.into(),
            profile: Profile::named(&self.profile)?.name.into(),
            looks_further: true,
        };
        let setup = self.simulation.setup_for(&self.mods)?;
        let has_mods = self.expr.is_empty() || self.mods.is_given();
        let paths = if has_mods { self.mods.paths()? } else { Vec::new() };
        if paths.is_empty() && (self.watch || self.compare.is_some() || !setup.overrides.is_empty()) {
            refuse!("--watch, --compare and --set need a mod's path");
        }
        let (report, outputs) = (self.chart.report(), self.chart.outputs(&paths)?);
        let sources = Sources::on_disk(paths);
        if self.solve.is_asked() {
            let ([_], [_], []) = (&grid.floors[..], &grid.bases[..], &self.expr[..]) else {
                refuse!("--solve needs a mod, one floor and one base, as in --floors 6 --base 400");
            };
            return self
                .solve
                .execute(Target::Rate { sources, setup, grid }, self.chart.report_of_one_value()?);
        }
        let request = curve::Request { sources, setup, grid, compare: self.compare, expressions: self.expr };
        let mut previous = Vec::new();
        once_or_on_save(self.watch, &request.sources.paths, report, |runner| {
            let response = runner.run(&request, &exiting_when_stuck(report), drop)?;
            show(response, &request.grid, &mut previous, &outputs, report)
        })
    }
}

/// `previous` holds the series before the last save, and gets these.
fn show(
    response: curve::Response,
    grid: &Grid,
    previous: &mut Vec<Series>,
    outputs: &Outputs,
    report: Report,
) -> Result<bool> {
    let curve::Response { start, series, findings, configuration } = response;
    if matches!(outputs.format, ChartFormat::Human | ChartFormat::Json) {
        start.inspect(|start| report.event(start));
    }
    let tally = Tally::of(findings);
    if series.is_empty() {
        outputs.deliver_nothing(&tally, report);
        return Ok(true);
    }
    report::curve::chart(&series, previous, grid, configuration).deliver(outputs, &tally, report)?;
    // A save that breaks the mod isn't what the next one should be compared with.
    if tally.count(Severity::Error) == 0 {
        *previous = series;
    }
    Ok(tally.fails(report))
}

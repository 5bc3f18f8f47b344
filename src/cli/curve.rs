//! `towerhost curve`.

use std::path::PathBuf;

use super::options::{Mods, Simulation, output_file};
use super::ranges;
use crate::curve::{self, Grid, Series};
use crate::error::refuse;
use crate::host::Setup;
use crate::package::settings::{self, Override};
use crate::package::{Collection, choose_game, discover};
use crate::report::chart::{ChartFormat, Outputs};
use crate::report::{Format, Report, Tally};
use crate::{Code, Event, Result};

const MOST_FLOORS: usize = 100_000;
const MOST_POINTS: usize = 1_000_000;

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

    pub fn outputs(&self) -> Outputs {
        Outputs { format: self.format, svg: self.svg.clone(), html: self.html.clone() }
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
    /// A series for each value of a configuration key
    #[arg(long, value_name = "KEY=A,B,...")]
    compare: Option<Override>,
    /// Users for each point of a random curve
    #[arg(long, value_name = "N", default_value_t = 201, value_parser = clap::value_parser!(u16).range(1..))]
    samples: u16,
    /// Draw again after each save, beside the previous curve
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    chart: ChartFlags,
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
        };
        let report = self.chart.report();
        let setup = Setup { quiet: true, ..self.simulation.setup()? };
        let has_mods = self.expr.is_empty() || self.mods.installed || !self.mods.paths.is_empty();
        let paths = if has_mods { self.mods.paths()? } else { Vec::new() };
        if paths.is_empty() && (self.watch || self.compare.is_some() || !setup.overrides.is_empty()) {
            refuse!("--watch, --compare and --set need a mod's path");
        }
        let mut previous = Vec::new();
        let mut draw = || self.draw(&paths, &setup, &grid, &mut previous);
        if self.watch { super::rerun::on_save(&paths, report, || draw().map(drop)) } else { draw() }
    }

    /// Each series of the mods: its name, unless it is the only one, and what it overrides.
    fn variants(&self) -> Result<Vec<Option<Override>>> {
        let Some(compare @ Override { value: values, .. }) = &self.compare else { return Ok(vec![None]) };
        let mut seen = std::collections::HashSet::new();
        if let Some(value) = values.split(',').find(|value| !seen.insert(value.trim())) {
            refuse!("--compare lists `{value}` twice; commas part the values, and decimals use a period");
        }
        Ok(values
            .split(',')
            .map(|value| Some(Override { value: value.trim().to_owned(), ..compare.clone() }))
            .collect())
    }

    fn draw(
        &self,
        paths: &[PathBuf],
        setup: &Setup,
        grid: &Grid,
        previous: &mut Vec<Series>,
    ) -> Result<bool> {
        let (collection, report) = (discover(paths)?, self.chart.report());
        let variants = if paths.is_empty() { Vec::new() } else { self.variants()? };
        if (variants.len() + self.expr.len()) * grid.floors.len() * grid.bases.len() > MOST_POINTS {
            refuse!("that is too many points; the limit for all series, floors and bases is {MOST_POINTS}");
        }
        let (game, reason) = choose_game(setup.game, &collection.packages);
        let (mut series, mut tally, mut mods) = (Vec::new(), Tally::default(), Vec::new());
        for variant in variants {
            let overrides = setup.overrides.iter().cloned().chain(variant.clone()).collect();
            let host = Setup { overrides, ..setup.clone() }
                .builder(&super::options::exiting_when_stuck(report))
                .start(collection.clone(), Vec::new())?;
            mods = host.mods();
            let name = variant.map_or_else(|| mods.join(" + "), |variant| variant.to_string());
            series.push(curve::measure_mods(&host, name, grid)?);
            host.findings().iter().for_each(|finding| _ = tally.add(finding));
        }
        for expression in &self.expr {
            let host = Setup { overrides: Vec::new(), ..setup.clone() }
                .builder(&super::options::exiting_when_stuck(report))
                .start(Collection::default(), Vec::new())?;
            series.push(curve::measure_expression(&host, expression, grid)?);
        }
        let mut configuration =
            vec![("game".to_owned(), game.to_string()), ("seed".to_owned(), setup.seed.to_string())];
        for package in settings::apply(&collection.packages, &setup.overrides)? {
            for entry in package.block().map(|block| block.entries).unwrap_or_default() {
                let compared = self.compare.as_ref().filter(|it| it.key == entry.key);
                configuration.push((
                    format!("{}.{}", package.id, entry.key),
                    compared.map_or(entry.value.to_string(), |it| it.value.clone()),
                ));
            }
        }
        configuration
            .extend(self.expr.iter().map(|expression| ("expression".to_owned(), expression.clone())));
        if !paths.is_empty() && matches!(self.chart.format, ChartFormat::Human | ChartFormat::Json) {
            report.event(&Event::Start { game: game.to_string(), seed: setup.seed, mods, reason });
        }
        // The flat curve of a mod that doesn't compile would be false, and mustn't replace a good plot.
        if tally.findings.iter().any(|finding| finding.code == Code::SYNTAX_ERROR) {
            self.chart.outputs().deliver_nothing(&tally, report);
            return Ok(true);
        }
        curve::chart(&series, previous, grid, configuration).deliver(
            &self.chart.outputs(),
            &tally,
            report,
        )?;
        // A save that breaks the mod isn't what the next one should be compared with.
        if tally.count(crate::Severity::Error) == 0 {
            *previous = series;
        }
        Ok(tally.fails(report))
    }
}

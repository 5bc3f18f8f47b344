//! Measuring reward curves, and tabulating party rewards.

pub mod drops;
mod measure;
mod remarks;
mod users;

pub use measure::Grid;
use measure::{measure_expression, measure_mods};
pub use remarks::remarks;
use serde::{Deserialize, Serialize};

use crate::base::error::refuse;
use crate::host::{Monitor, Setup};
use crate::package::settings::{self, Override};
use crate::package::{Collection, Sources, choose_game};
use crate::{Code, Event, Finding, Result};

/// The users for each point of a random curve.
pub const DEFAULT_SAMPLES: u16 = 201;
/// The kind of user that is measured unless another is asked for. It pays the default base of 400.
pub const DEFAULT_PROFILE: &str = "Blogger Hub";
const MOST_POINTS: usize = 1_000_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    /// With no paths, only the expressions are measured.
    pub sources: Sources,
    pub setup: Setup,
    pub grid: Grid,
    /// A key with comma-separated values. Each gives a series.
    pub compare: Option<Override>,
    /// Multipliers in Lua. Each gives a series.
    pub expressions: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    /// Which game version was used, if there are mods.
    pub start: Option<Event>,
    /// Empty if a mod doesn't compile, since its flat curve would be false.
    pub series: Vec<Series>,
    pub findings: Vec<Finding>,
    /// What was measured, as names and values.
    pub configuration: Vec<(String, String)>,
}

pub fn run(request: &Request, monitor: &Monitor) -> Result<Response> {
    run_on(Some(&request.sources.discover()?).filter(|_| !request.sources.paths.is_empty()), request, monitor)
}

/// As [`run`], with these mods in place of the request's sources.
pub fn run_on(mods: Option<&Collection>, request: &Request, monitor: &Monitor) -> Result<Response> {
    let Request { setup, grid, compare, expressions, .. } = request;
    let (has_mods, collection) = (mods.is_some(), mods.cloned().unwrap_or_default());
    let variants = if has_mods { settings::variants(compare.as_slice())? } else { Vec::new() };
    if (variants.len() + expressions.len()) * grid.floors.len() * grid.bases.len() > MOST_POINTS {
        refuse!("that is too many points; the limit for all series, floors and bases is {MOST_POINTS}");
    }
    let (mut series, mut findings, mut mods) = (Vec::new(), Vec::new(), Vec::new());
    for variant in variants {
        let overrides = setup.overrides.iter().cloned().chain(variant.clone()).collect();
        let host = Setup { overrides, ..setup.clone() }
            .builder(monitor)
            .quiet(true)
            .start(collection.clone(), Vec::new())?;
        mods = host.mods();
        let name = settings::series_name(&variant, &mods);
        let (measured, found) = measure_mods(&host, name, grid)?;
        series.push(measured);
        findings.extend(found);
    }
    for expression in expressions {
        let without_mods = Setup { overrides: Vec::new(), ..setup.clone() };
        let host = without_mods.builder(monitor).start(Collection::default(), Vec::new())?;
        series.push(measure_expression(&host, expression, grid)?);
    }
    let mut seen = std::collections::HashSet::new();
    findings.retain(|finding| seen.insert(finding.identity()));
    if findings.iter().any(|finding| finding.code == Code::SYNTAX_ERROR) {
        series.clear();
    }
    let (game, reason) = choose_game(setup.game, &collection.packages);
    let mut configuration = vec![("game".into(), game.to_string()), ("seed".into(), setup.seed.to_string())];
    configuration.extend(has_mods.then(|| ("profile".into(), grid.profile.clone())));
    configuration.extend(settings::in_effect(&collection.packages, &setup.overrides, compare.as_slice())?);
    configuration.extend(expressions.iter().map(|expression| ("expression".into(), expression.clone())));
    let start = has_mods.then(|| Event::Start { game: game.to_string(), seed: setup.seed, mods, reason });
    Ok(Response { start, series, findings, configuration })
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Series {
    pub name: String,
    /// By floor, then by base.
    pub points: Vec<Point>,
    /// How many users each point is the median of.
    pub samples: usize,
    /// What else the rate depends on.
    pub caveats: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub floor: i64,
    pub base: i64,
    /// NaN where the curve gives no number, and so is the rate.
    pub multiplier: f64,
    pub rate: f64,
    /// The 5th and 95th percentile of the rate, if it varies.
    pub band: Option<(f64, f64)>,
    /// The mean rate, if the samples differ at all. A rare prize shows only here.
    pub mean: Option<f64>,
}

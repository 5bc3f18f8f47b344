//! Finding the value of a setting that gives a wanted daily rate, or a wanted figure of a playthrough.

mod search;

use search::Search;
use serde::{Deserialize, Serialize};

use crate::base::error::refuse;
use crate::base::text::choices;
use crate::commands::curve::{self, Grid};
use crate::commands::simulate;
use crate::host::{Monitor, Setup};
use crate::package::block::Setting;
use crate::package::metadata::ParameterType;
use crate::package::settings::Override;
use crate::package::{Package, Sources};
use crate::{Finding, Result, Severity};

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    /// `KEY` or `MOD.KEY`.
    pub key: String,
    pub wanted: f64,
    pub target: Target,
}

/// The figure that is to be `wanted`.
#[derive(Clone, Serialize, Deserialize)]
pub enum Target {
    /// The daily rate at the one point of a grid.
    Rate { sources: Sources, setup: Setup, grid: Grid },
    /// A figure of the last day.
    Played(simulate::Request, Goal),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// The income, as a multiple of that with no mods
    Income,
    /// The day's income less its spending
    Profit,
    /// The balance
    Cash,
    /// The share of the towers that isn't lost, from 0 to 1
    Survival,
}

impl Goal {
    fn of(self, day: &simulate::Day) -> f64 {
        match self {
            Self::Income => day.ratio.unwrap_or(f64::NAN),
            Self::Profit => day.profit,
            Self::Cash => day.cash,
            Self::Survival => day.alive,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    pub mod_id: String,
    pub name: String,
    /// The value that comes nearest.
    pub value: f64,
    /// What that value gives. NaN if the mod gives no number, or can't run.
    pub got: f64,
    pub wanted: f64,
    pub reached: bool,
    /// False if every value that was tried gave the same.
    pub has_effect: bool,
    /// The lowest and the highest value that were tried.
    pub tried: (f64, f64),
    pub tries: usize,
    /// `got` is the median of random samples.
    pub is_estimate: bool,
    /// What the mods wrote or called that the figure doesn't depend on.
    pub uncounted: Vec<simulate::Uncounted>,
    /// Those of a run with `value`.
    pub findings: Vec<Finding>,
}

#[derive(Default)]
struct Measured {
    /// `None` if the mods can't run.
    got: Option<f64>,
    is_estimate: bool,
    uncounted: Vec<simulate::Uncounted>,
    findings: Vec<Finding>,
}

impl Target {
    pub fn mods(&self) -> (&Sources, &Setup) {
        match self {
            Self::Rate { sources, setup, .. } | Self::Played(simulate::Request { sources, setup, .. }, _) => {
                (sources, setup)
            }
        }
    }

    /// How near the search tries to come, and how near is enough when no value does.
    fn tolerances(&self, wanted: f64) -> (f64, f64) {
        match self {
            Self::Rate { .. } => (0.5, (wanted.abs() * 1e-4).max(0.5)),
            Self::Played(_, Goal::Income) => (wanted.abs() * 5e-4, wanted.abs() * 5e-3),
            Self::Played(request, Goal::Survival) => [0.5001 / f64::from(request.runs); 2].into(),
            Self::Played(..) => [5e-4, 5e-3].map(|share| (wanted.abs() * share).max(0.5)).into(),
        }
    }

    fn measure(&self, setting: Override, monitor: &Monitor) -> Result<Measured> {
        let mut setup = self.mods().1.clone();
        setup.overrides.push(setting);
        Ok(match self {
            Self::Rate { sources, grid, .. } => {
                let grid = Grid { looks_further: false, ..grid.clone() };
                let (sources, expressions) = (sources.clone(), Vec::new());
                let response = curve::run(
                    &curve::Request { sources, setup, grid, compare: None, expressions },
                    monitor,
                )?;
                let point = response.series.first().map(|series| series.points[0]);
                Measured {
                    got: point.map(|it| it.rate),
                    is_estimate: point.is_some_and(|it| it.mean.is_some()),
                    uncounted: Vec::new(),
                    findings: response.findings,
                }
            }
            Self::Played(request, goal) => {
                let request =
                    simulate::Request { setup, compare: Vec::new(), finds_keys: false, ..request.clone() };
                let mut response = simulate::run(&request, monitor)?;
                let series = response.series.pop();
                Measured {
                    got: series.as_ref().and_then(|it| it.days.last()).map(|day| goal.of(day)),
                    is_estimate: false,
                    uncounted: series.map(|it| it.uncounted).unwrap_or_default(),
                    findings: response.findings,
                }
            }
        })
    }
}

/// Changes no file.
pub fn run(request: &Request, monitor: &Monitor) -> Result<Response> {
    let Request { key, wanted, target } = request;
    if !wanted.is_finite() {
        refuse!("the wanted figure must be a number, not {wanted}");
    }
    if matches!(target, Target::Played(_, Goal::Survival)) && !(0.0..=1.0).contains(wanted) {
        refuse!("survival is a share from 0 to 1, not {wanted}");
    }
    let (collection, named) = (target.mods().0.discover()?, Override::new(key, ""));
    let package = owner(&collection.packages, &named)?;
    let (aim, enough) = target.tolerances(*wanted);
    // A point of a curve costs far less than a playthrough.
    let most_parts = if matches!(target, Target::Rate { .. }) { 1024 } else { 16 };
    let search = Search { most_parts, ..search_for(package, &named.key, *wanted, aim)? };
    let mut measured: Vec<(f64, Measured)> = Vec::new();
    let tried = search.run(|value| {
        let setting =
            Override { owner: Some(package.id.clone()), key: named.key.clone(), value: value.to_string() };
        let result = target.measure(setting, monitor)?;
        let got = result.got;
        // A mod that can't run at its present value, which is tried first, would fail at every other too.
        let goes_on = got.is_some() || !measured.is_empty();
        measured.push((value, result));
        Ok(goes_on.then_some(got.unwrap_or(f64::NAN)))
    })?;
    let (value, got) = tried.best;
    let tries = measured.len();
    let Measured { is_estimate, uncounted, findings, .. } =
        measured.into_iter().find(|(known, _)| *known == value).unwrap_or_default().1;
    let fails = has_failed(&findings);
    Ok(Response {
        mod_id: package.id.clone(),
        name: named.key,
        value,
        got,
        wanted: *wanted,
        reached: (got - wanted).abs() <= enough && !fails,
        has_effect: tried.has_effect,
        tried: tried.range,
        tries,
        is_estimate,
        uncounted,
        findings,
    })
}

/// Whether a mod's code met an error, which leaves its figures in doubt.
pub fn has_failed(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.severity == Severity::Error && finding.hook.is_some())
}

/// The one mod that has the key.
fn owner<'a>(packages: &'a [Package], named: &Override) -> Result<&'a Package> {
    let (meant, key): (Vec<_>, _) = (packages.iter().filter(|it| named.is_for(it)).collect(), &named.key);
    if let Some(owner) = named.owner.as_ref().filter(|_| meant.is_empty()) {
        refuse!("no mod is called `{owner}`; {}", choices(owner, packages.iter().map(|it| it.id.as_str())));
    }
    if let [only] = meant[..] {
        only.block()?;
    }
    match meant.iter().filter(|package| package.keys().contains(key)).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => {
            let keys: Vec<String> = meant.iter().flat_map(|package| package.keys()).collect();
            refuse!("unknown configuration key `{key}`; {}", choices(key, keys.iter().map(String::as_str)))
        }
        [first, ..] => refuse!("several mods have `{key}`; name one, as in {}.{key}", first.id),
    }
}

fn search_for(package: &Package, key: &str, wanted: f64, tolerance: f64) -> Result<Search> {
    let (block, parameter) = (package.block()?, package.parameter(key));
    let present = block.entry(key).map(|entry| &entry.value).or(parameter.and_then(|it| it.default.as_ref()));
    let declared = parameter.and_then(|it| it.ty);
    let start = match present {
        Some(Setting::Number(number)) => *number,
        None if matches!(declared, Some(ParameterType::Number | ParameterType::Integer)) => 0.0,
        _ => {
            refuse!("`{key}` isn't a number, so it can't be solved for; --compare {key}=A,B tries its values")
        }
    };
    let (min, max) = parameter.map_or((None, None), |it| (it.min, it.max));
    if min.zip(max).is_some_and(|(min, max)| min > max) {
        refuse!("metadata.yaml gives `{key}` a Min above its Max");
    }
    let options =
        parameter.iter().flat_map(|it| &it.options).filter_map(|option| option.parse().ok()).collect();
    Ok(Search {
        start,
        min,
        max,
        options,
        is_whole: declared == Some(ParameterType::Integer),
        wanted,
        tolerance,
        most_parts: 0,
    })
}

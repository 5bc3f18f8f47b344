//! Playing many towers for many days, with the mods and without. Every series plays the same towers.

mod figures;
mod impact;
mod remarks;
mod tower;

use std::collections::HashSet;
use std::path::PathBuf;

pub use figures::Day;
use serde::{Deserialize, Serialize};
use tower::{Played, SeriesSetup};

use crate::base::error::refuse;
use crate::base::text::count;
use crate::base::threads;
use crate::game::content;
use crate::host::driver::Scenario;
use crate::host::{Monitor, Pace, Setup};
use crate::package::settings::{self, Override};
use crate::package::{Collection, Sources, choose_game, load_order};
use crate::{Event, Finding, Result};

pub const NO_MODS: &str = "no mods";
pub const DEFAULT_DAYS: u32 = 60;
pub const DEFAULT_RUNS: u32 = 20;
const MOST_RUNS: u32 = 10_000;
/// Days times runs times series. Each keeps its figures until the medians are taken.
const MOST_PLAYED_DAYS: u64 = 2_000_000;
/// The runs that are played before their results are folded together, which bounds the memory.
const BATCH: u32 = 128;
/// From one run's seed to the next. The gap keeps `--seed 1` from sharing towers with `--seed 0`.
const SEED_STEP: u64 = 1000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub sources: Sources,
    pub setup: Setup,
    pub days: u32,
    pub runs: u32,
    pub pace: Pace,
    /// A Lua file that runs once a day, with `game`.
    pub each_day: Option<PathBuf>,
    /// A key with comma-separated values. Each gives a series.
    pub compare: Option<Override>,
}

impl Request {
    pub fn new(sources: Sources, setup: Setup) -> Self {
        let (days, runs, pace) = (DEFAULT_DAYS, DEFAULT_RUNS, Pace::DEFAULT);
        Self { sources, setup, days, runs, pace, each_day: None, compare: None }
    }

    fn check(&self, series: usize) -> Result<()> {
        if !(1..=Pace::MOST_DAYS).contains(&self.days) {
            refuse!("the number of days is 1 to {}, not {}", Pace::MOST_DAYS, self.days);
        }
        if !(1..=MOST_RUNS).contains(&self.runs) {
            refuse!("the number of runs is 1 to {MOST_RUNS}, not {}", self.runs);
        }
        let played = u64::from(self.days) * u64::from(self.runs) * series as u64;
        if played > MOST_PLAYED_DAYS {
            refuse!(
                "that is {played} days to play; the limit for days x runs x series, with the one of no mods, is {MOST_PLAYED_DAYS}"
            );
        }
        self.pace.check(self.days)
    }

    fn seed(&self, run: u32) -> u64 {
        self.setup.seed.wrapping_add(u64::from(run) * SEED_STEP)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    /// Which game version was used.
    pub start: Event,
    /// The one with no mods comes first. Empty if a mod or the player can't run, since the figures would be false.
    pub series: Vec<Series>,
    /// How many towers each series played.
    pub runs: u32,
    /// One line on what the model assumes.
    pub assumptions: String,
    /// Each once, with a `scenario` that repeats it.
    pub findings: Vec<Finding>,
    /// What the `each_day` file printed in the first tower with mods.
    pub prints: Vec<String>,
    /// What was measured, as names and values.
    pub configuration: Vec<(String, String)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Series {
    pub name: String,
    pub days: Vec<Day>,
    /// What the figures mean, in sentences that each follow the series' name.
    pub remarks: Vec<String>,
}

pub fn run(request: &Request, monitor: &Monitor) -> Result<Response> {
    let overrides = settings::variants(request.compare.as_ref())?;
    request.check(overrides.len() + 1)?;
    let collection = request.sources.discover()?;
    let player = request.each_day.as_deref().map(Scenario::read).transpose()?;
    let (game, reason) = choose_game(request.setup.game, &collection.packages);
    let mods: Vec<String> = load_order(&collection.packages, game).0.into_iter().map(|it| it.id).collect();

    let setup = Setup { game: Some(game), overrides: Vec::new(), ..request.setup.clone() };
    let series_setup =
        |name, mods, compared| SeriesSetup { name, mods, compared, setup: &setup, player: player.as_ref() };
    let mut setups = vec![series_setup(NO_MODS.into(), Collection::default(), None)];
    for compared in overrides {
        // Applied once here, so that all runs share the compiled entry file.
        let all: Vec<Override> = request.setup.overrides.iter().cloned().chain(compared.clone()).collect();
        let configured =
            Collection { packages: settings::apply(&collection.packages, &all)?, ..collection.clone() };
        let name = compared.as_ref().map_or_else(|| mods.join(" + "), Override::to_string);
        setups.push(series_setup(name, configured, compared));
    }
    let results = play_all(request, &setups, monitor)?;

    let mut configuration = vec![
        ("game".into(), game.to_string()),
        ("seed".into(), setup.seed.to_string()),
        ("days".into(), request.days.to_string()),
        ("runs".into(), request.runs.to_string()),
    ];
    configuration.extend(request.each_day.iter().map(|path| ("each day".into(), path.display().to_string())));
    configuration.extend(settings::in_effect(
        &collection.packages,
        &request.setup.overrides,
        request.compare.as_ref(),
    )?);
    Ok(Response {
        start: Event::Start { game: game.to_string(), seed: setup.seed, mods, reason },
        series: if results.is_broken { Vec::new() } else { results.series(&setups) },
        runs: request.runs,
        assumptions: assumptions(request, results.uses_frames),
        findings: results.findings,
        prints: results.prints,
        configuration,
    })
}

/// What the runs so far have given, with an entry for each series.
#[derive(Default)]
struct Results {
    figures: Vec<figures::Runs>,
    impact: Vec<impact::Impact>,
    findings: Vec<Finding>,
    seen: HashSet<crate::base::finding::Identity>,
    prints: Vec<String>,
    uses_frames: bool,
    is_broken: bool,
}

/// Results are folded in the order of the runs, so the number of cores changes nothing.
fn play_all(request: &Request, setups: &[SeriesSetup], monitor: &Monitor) -> Result<Results> {
    let mut results = Results::default();
    results.figures.resize_with(setups.len(), Default::default);
    results.impact.resize_with(setups.len(), Default::default);
    monitor.add_steps(request.runs as usize * setups.len());
    // The first run is a batch of its own, so that a mod that can't run costs only that one.
    let later = (1..request.runs).step_by(BATCH as usize).map(|first| first..request.runs.min(first + BATCH));
    for runs in std::iter::once(0..1).chain(later) {
        let jobs: Vec<(u32, usize)> =
            runs.flat_map(|run| (0..setups.len()).map(move |index| (run, index))).collect();
        let played = threads::map_largest_first(
            &jobs,
            |(_, index)| setups[*index].mods.packages.len(),
            |&(run, index)| setups[index].play(request, run, monitor).inspect(|_| monitor.finish_step()),
        );
        for (&(run, index), played) in jobs.iter().zip(played) {
            results.add(run, index, played?);
        }
        if results.is_broken {
            break;
        }
    }
    Ok(results)
}

impl Results {
    fn add(&mut self, run: u32, index: usize, played: Played) {
        self.findings.extend(played.findings.into_iter().filter(|it| self.seen.insert(it.identity())));
        if (run, index) == (0, 1) {
            self.prints = played.prints;
        }
        self.uses_frames |= played.uses_frames;
        self.is_broken |= played.is_broken;
        self.figures[index].add(played.figures);
        self.impact[index].merge(played.impact);
    }

    fn series(&self, setups: &[SeriesSetup]) -> Vec<Series> {
        let plain = &self.figures[0];
        let mut series: Vec<Series> = Vec::new();
        for ((series_setup, runs), impact) in setups.iter().zip(&self.figures).zip(&self.impact) {
            let days = runs.days(plain);
            let remarks = series.first().map_or(Vec::new(), |first| {
                remarks::remarks(&remarks::Outcome {
                    days: &days,
                    runs,
                    plain_days: &first.days,
                    plain,
                    impact,
                })
            });
            series.push(Series { name: series_setup.name.clone(), days, remarks });
        }
        series
    }
}

fn assumptions(request: &Request, uses_frames: bool) -> String {
    let Pace { floor_every, buys, frames } = request.pace;
    let every = if floor_every == 1 { "day".into() } else { count(floor_every as usize, "day") };
    let frames =
        if uses_frames { format!(", {} a day", count(frames as usize, "frame")) } else { String::new() };
    format!(
        "The model assumes game {}'s content, 10000 to start with, a new floor every {every}, {} bought for each, \
         every user paying in full, no running costs{frames}. Trust the ratios more than the amounts.",
        content::VERSION,
        count(buys as usize, "device"),
    )
}

//! Playing many towers for many days, with the mods and without. Every series plays the same towers.

mod figures;
mod frames;
mod impact;
mod omissions;
mod rates;
mod remarks;
mod tower;

use std::collections::HashSet;
use std::path::PathBuf;

pub use figures::Day;
pub use frames::COARSE;
use frames::{TRIAL_RUNS, Vouched};
pub use omissions::Uncounted;
use serde::{Deserialize, Serialize};
use tower::{Played, SeriesSetup};

use crate::base::error::refuse;
use crate::base::text::count;
use crate::base::threads;
use crate::game::content;
use crate::host::driver::Scenario;
use crate::host::{Monitor, Player, Setup};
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
    pub pace: Player,
    /// A Lua file that runs once a day, with `game`.
    pub each_day: Option<PathBuf>,
    /// Keys with comma-separated values. Each combination gives a series.
    pub compare: Vec<Override>,
    /// Whether to look for keys that the mods answer and nobody pressed, which costs a `check`.
    pub finds_keys: bool,
}

impl Request {
    pub fn new(sources: Sources, setup: Setup) -> Self {
        let (days, runs, pace) = (DEFAULT_DAYS, DEFAULT_RUNS, Player::DEFAULT);
        Self { sources, setup, days, runs, pace, each_day: None, compare: Vec::new(), finds_keys: true }
    }

    fn check(&self, series: usize) -> Result<()> {
        if !(1..=Player::MOST_DAYS).contains(&self.days) {
            refuse!("the number of days is 1 to {}, not {}", Player::MOST_DAYS, self.days);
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
    /// Frames or timers reach a mod, so coarse frames could give other figures.
    pub uses_frames: bool,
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
    /// Each item with its median total, which is negative for a cost.
    pub ledger: Vec<(String, f64)>,
    pub uncounted: Vec<Uncounted>,
    /// What the figures mean, in sentences that each follow the series' name.
    pub remarks: Vec<String>,
}

pub fn run(request: &Request, monitor: &Monitor) -> Result<Response> {
    run_on(&request.sources.discover()?, request, monitor)
}

/// As [`run`], with these mods in place of the request's sources.
pub fn run_on(collection: &Collection, request: &Request, monitor: &Monitor) -> Result<Response> {
    let overrides = settings::variants(&request.compare)?;
    request.check(overrides.len() + 1)?;

    let player = request.each_day.as_deref().map(Scenario::read).transpose()?;
    let (game, reason) = choose_game(request.setup.game, &collection.packages);
    let mods: Vec<String> = load_order(&collection.packages, game).0.into_iter().map(|it| it.id).collect();

    let setup = Setup { game: Some(game), overrides: Vec::new(), ..request.setup.clone() };
    let series_setup =
        |name, mods, compared| SeriesSetup { name, mods, compared, setup: &setup, player: player.as_ref() };
    let mut setups = vec![series_setup(NO_MODS.into(), Collection::default(), Vec::new())];
    for compared in overrides {
        // Applied once here, so that all runs share the compiled entry file.
        let all: Vec<Override> = request.setup.overrides.iter().cloned().chain(compared.clone()).collect();
        let configured =
            Collection { packages: settings::apply(&collection.packages, &all)?, ..collection.clone() };
        let name = settings::series_name(&compared, &mods);
        setups.push(series_setup(name, configured, compared));
    }
    let mut results = play_all(request, &setups, monitor)?;
    for (omissions, series) in
        results.omissions.iter_mut().zip(&setups).filter(|_| request.finds_keys && !results.is_broken)
    {
        omissions.find_keys(&series.mods, &setup, monitor)?;
    }

    let mut configuration = vec![
        ("game".into(), game.to_string()),
        ("seed".into(), setup.seed.to_string()),
        ("days".into(), request.days.to_string()),
        ("runs".into(), request.runs.to_string()),
    ];
    configuration.extend(setup.assumptions.iter().map(|it| ("assumed".into(), it.to_string())));
    configuration.extend(request.each_day.iter().map(|path| ("each day".into(), path.display().to_string())));
    configuration.extend(settings::in_effect(
        &collection.packages,
        &request.setup.overrides,
        &request.compare,
    )?);
    Ok(Response {
        start: Event::Start { game: game.to_string(), seed: setup.seed, mods, reason },
        series: if results.is_broken { Vec::new() } else { results.series(&setups) },
        runs: request.runs,
        assumptions: assumptions(request, &results),
        uses_frames: results.uses_frames,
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
    omissions: Vec<omissions::Omissions>,
    vouched: Vec<Option<Vouched>>,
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
    results.omissions.resize_with(setups.len(), Default::default);
    results.vouched.resize_with(setups.len(), Default::default);
    monitor.add_steps((request.runs * request.days) as usize * setups.len());
    // The trial runs go first, so a mod that can't run is noticed before the rest are played.
    let later = (TRIAL_RUNS..request.runs)
        .step_by(BATCH as usize)
        .map(|first| first..request.runs.min(first + BATCH));
    for runs in std::iter::once(0..TRIAL_RUNS.min(request.runs)).chain(later) {
        let jobs: Vec<(u32, usize)> =
            runs.clone().flat_map(|run| (0..setups.len()).map(move |index| (run, index))).collect();
        let play = |&(run, index): &(u32, usize)| match &results.vouched[index] {
            Some(vouched) => vouched.play(&setups[index], request, run, monitor),
            None => setups[index].play(request, run, false, monitor),
        };
        let played = threads::map_largest_first(&jobs, |(_, index)| setups[*index].mods.packages.len(), play);
        let played = played.into_iter().collect::<Result<Vec<_>>>()?;
        for (index, series) in
            setups.iter().enumerate().filter(|_| runs.start == 0 && !played.iter().any(|it| it.is_broken))
        {
            let trials: Vec<&Played> = played.iter().skip(index).step_by(setups.len()).collect();
            results.vouched[index] = Vouched::by(&trials, series, request, monitor)?;
        }
        jobs.iter().zip(played).for_each(|(&(run, index), played)| results.add(run, index, played));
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
        self.figures[index].0.push(played.figures);
        self.omissions[index].merge(played.omissions);
        self.impact[index].merge(played.impact);
    }

    fn series(&self, setups: &[SeriesSetup]) -> Vec<Series> {
        let plain = &self.figures[0];
        let mut series: Vec<Series> = Vec::new();
        for (index, series_setup) in setups.iter().enumerate() {
            let (runs, impact, omissions) =
                (&self.figures[index], &self.impact[index], &self.omissions[index]);
            let days = runs.days(plain);
            let remarks = series.first().map_or(Vec::new(), |first| {
                remarks::remarks(&remarks::Outcome {
                    days: &days,
                    runs,
                    plain_days: &first.days,
                    plain,
                    impact,
                    omissions,
                })
            });
            let uncounted = omissions.uncounted.iter().cloned().collect();
            series.push(Series {
                name: series_setup.name.clone(),
                days,
                ledger: runs.ledger(),
                uncounted,
                remarks,
            });
        }
        series
    }
}

fn assumptions(request: &Request, results: &Results) -> String {
    let Player { floor_every, frames, .. } = request.pace;
    let every = if floor_every == 1 { "day".into() } else { count(floor_every as usize, "day") };
    let frames = match frames {
        Some(frames) if results.uses_frames => format!(", {} a day", count(frames as usize, "frame")),
        None if results.vouched.iter().any(Option::is_some) => format!(
            ", {COARSE} frames a day after {TRIAL_RUNS} towers came out the same with the game's 36000"
        ),
        _ => String::new(),
    };
    format!(
        "The model assumes game {}'s content, 10000 to start with, a new floor every {every}, a player who keeps the \
         network ahead of its traffic{frames}. It is coarse, and its bills are guesses, so trust the ratios more than the amounts.",
        content::VERSION
    )
}

//! `towerhost check`: reading and playing each mod in each of its game versions, and merging what that finds.

mod conflicts;
mod folding;
mod play;
mod recorder;
mod results;
mod step;
mod stock_steps;
mod trace;
mod versions;
mod waking;

use serde::{Deserialize, Serialize};

pub use folding::fold;
pub use results::{Checked, Example, Lines, Response, Verdict};
pub use stock_steps::life_with;
pub use versions::Versions;

use crate::Severity;
use crate::base::threads;
use crate::host::{Monitor, Setup};
use crate::package::{Collection, Package, Sources, choose_game, load_order, settings};
use crate::{Code, Event, Finding, Game, Result, analysis};
use conflicts::Party;
use play::Played;
use step::Step;

/// How many dependencies in a row a mod is first played with. Without a bound, a chain of mods costs its square.
const NEAR_DEPENDENCIES: usize = 3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Request {
    pub sources: Sources,
    pub setup: Setup,
    pub versions: Versions,
    /// Without it, no code of the mods runs.
    pub play: bool,
    /// Each mod is checked alone, with only the mods that it needs.
    pub each: bool,
}

/// One mod in one game version.
struct Trial<'a> {
    package: &'a Package,
    game: Game,
    findings: Vec<Finding>,
    played: Option<Played>,
}

/// `emit` hears which game version the mods are checked for, before the work starts.
pub fn run(request: &Request, monitor: &Monitor, emit: impl FnMut(&Event)) -> Result<Response> {
    run_on(&request.sources.discover()?, request, monitor, emit)
}

/// As [`run`], with these mods in place of the request's sources.
pub fn run_on(
    collection: &Collection,
    request: &Request,
    monitor: &Monitor,
    mut emit: impl FnMut(&Event),
) -> Result<Response> {
    let (packages, setup) = (&collection.packages, &request.setup);
    settings::apply(packages, &setup.overrides)?;
    let (usual, reason) = choose_game(setup.game, packages);
    let wanted: Vec<(&Package, Game)> = packages
        .iter()
        .flat_map(|package| {
            request
                .games_for(
                    package,
                    if request.each {
                        choose_game(setup.game, std::slice::from_ref(package)).0
                    } else {
                        usual
                    },
                )
                .into_iter()
                .map(move |game| (package, game))
        })
        .collect();
    emit(&Event::Start {
        game: usual.version().into(),
        seed: setup.seed,
        mods: load_order(packages, usual).0.into_iter().map(|package| package.id).collect(),
        reason: reason + &versions::besides(usual, wanted.iter().map(|(_, game)| *game)),
    });
    monitor.add_steps(wanted.len());
    let job = Job { request, collection, monitor };
    let trials = threads::map_largest_first(
        &wanted,
        |(package, _)| package.entry.bytes.len(),
        |&(package, game)| job.trial(package, game).inspect(|_| monitor.finish_step()),
    );
    let mut trials = trials.into_iter().collect::<Result<Vec<_>>>()?;
    for game in versions::distinct(wanted.iter().map(|(_, game)| *game).filter(|_| !request.each)) {
        let between_mods = job.between_mods(&trials, game)?;
        for trial in trials.iter_mut().filter(|trial| trial.game == game) {
            trial.findings.extend(between_mods.iter().filter(|it| is_about(it, trial.package)).cloned());
        }
    }
    Ok(Response::of(trials))
}

struct Job<'a> {
    request: &'a Request,
    collection: &'a Collection,
    monitor: &'a Monitor,
}

impl Job<'_> {
    fn setup(&self, game: Game) -> Setup {
        Setup { game: Some(game), ..self.request.setup.clone() }
    }

    /// A scenario names its game version, unless `run` with the same paths and flags would choose that one.
    fn preamble(&self, game: Game) -> Vec<Step> {
        let is_usual = game == choose_game(self.request.setup.game, &self.collection.packages).0;
        Vec::from_iter((!is_usual).then(|| Step::Start(format!("game = \"{game}\""))))
    }

    fn trial<'a>(&self, package: &'a Package, game: Game) -> Result<Trial<'a>> {
        let alone = self.request.each.then(|| self.collection.needed_by(package));
        let mut findings = analysis::read(
            package,
            alone.as_ref().unwrap_or(self.collection),
            game,
            &self.request.setup.extension_names(),
        )?;
        if !package.loadable || !self.request.play {
            return Ok(Trial { package, game, findings, played: None });
        }
        let setup = self.setup(game);
        let play = |mods: &Collection, earlier: Option<&Played>| {
            play::play(mods, &setup, &self.preamble(game), earlier, self.monitor)
        };
        let mut mods = self.collection.needed_within(package, NEAR_DEPENDENCIES);
        let mut played = play(&mods, None)?;
        // A farther dependency may be what the mod lacked, so a problem must show with all of them.
        if played.findings.iter().any(|finding| finding.severity > Severity::Note)
            && let all = self.collection.needed_by(package)
            && all.packages.len() > mods.packages.len()
        {
            (played, mods) = (play(&all, None)?, all);
        }
        if let Some(with_optional) = mods.with_optional(self.collection) {
            played.add(play(&with_optional, Some(&played))?);
        }
        let unreached = play::unreached::notes(&played, &package.sources()?);
        findings.extend(unreached.into_iter().filter_map(|note| package.attribute_unless_allowed(note)));
        waking::vouch(&mut findings, &mods, &setup, &played.lives, self.monitor)?;
        for finding in played.findings.drain(..) {
            findings.push(placed_by_reading(finding, &findings));
        }
        Ok(Trial { package, game, findings, played: Some(played) })
    }

    /// Duplicate ids, dependency cycles and conflicts.
    fn between_mods(&self, trials: &[Trial], game: Game) -> Result<Vec<Finding>> {
        let (ordered, mut findings) = load_order(&self.collection.packages, game);
        let party = |package: &Package| {
            let trial =
                trials.iter().find(|it| it.game == game && it.package.files.root == package.files.root)?;
            Some(Party { package: trial.package, footprint: &trial.played.as_ref()?.footprint })
        };
        let parties: Vec<Party> = ordered.iter().filter_map(party).collect();
        let (setup, preamble) = (self.setup(game), self.preamble(game));
        findings.extend(conflicts::find(&parties, self.collection, &setup, &preamble, self.monitor)?);
        Ok(findings)
    }
}

/// The path tells two copies of a mod apart, which have one id.
fn is_about(finding: &Finding, package: &Package) -> bool {
    finding.mod_id.as_ref() == Some(&package.id)
        && finding.path.as_ref().is_none_or(|path| path.starts_with(&package.files.root))
}

/// A `require` in a tail call leaves only its caller's line, and reading has found the right one.
fn placed_by_reading(played: Finding, known: &[Finding]) -> Finding {
    let is_astray = played.code == Code::MISSING_MODULE
        && played.source_line.as_ref().is_some_and(|line| !line.contains(&played.subject));
    match known.iter().find(|read| is_astray && read.code == played.code && read.subject == played.subject) {
        Some(read) => Finding { scenario: played.scenario, ..read.clone() },
        None => played,
    }
}

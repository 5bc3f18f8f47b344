//! `towerhost check`: reading and playing each mod in each of its game versions, and merging what that finds.

mod explore;
mod results;
mod threads;
mod versions;

use serde::{Deserialize, Serialize};

pub use results::{Checked, Lines, Response, Verdict, Write};
pub use versions::Versions;

use crate::host::{Monitor, Setup};
use crate::package::{Collection, Package, Sources, choose_game, load_order, settings};
use crate::{Code, Event, Finding, Game, Result, analysis};
use explore::Played;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Request {
    pub sources: Sources,
    pub setup: Setup,
    pub versions: Versions,
    /// Without it, no code of the mods runs.
    pub play: bool,
}

/// One mod in one game version.
struct Trial<'a> {
    package: &'a Package,
    game: Game,
    findings: Vec<Finding>,
    played: Option<Played>,
}

/// `emit` hears which game version the mods are checked for, before the work starts.
pub fn run(request: &Request, monitor: &Monitor, mut emit: impl FnMut(&Event)) -> Result<Response> {
    let (collection, setup) = (request.sources.discover()?, &request.setup);
    let packages = &collection.packages;
    settings::apply(packages, &setup.overrides)?;
    let (usual, reason) = choose_game(setup.game, packages);
    let wanted: Vec<(&Package, Game)> = packages
        .iter()
        .flat_map(|package| request.games_for(package, usual).into_iter().map(move |game| (package, game)))
        .collect();
    emit(&Event::Start {
        game: usual.version().into(),
        seed: setup.seed,
        mods: load_order(packages, usual).0.into_iter().map(|package| package.id).collect(),
        reason: reason + &versions::besides(usual, wanted.iter().map(|(_, game)| *game)),
    });
    monitor.add_steps(wanted.len());
    let trials = threads::map_largest_first(
        &wanted,
        |(package, _)| package.entry.bytes.len(),
        |&(package, game)| {
            trial(package, game, &collection, request, monitor).inspect(|_| monitor.finish_step())
        },
    );
    let mut trials = trials.into_iter().collect::<Result<Vec<_>>>()?;
    for game in versions::distinct(wanted.iter().map(|(_, game)| *game)) {
        let between_mods = load_order(packages, game).1;
        for trial in trials.iter_mut().filter(|trial| trial.game == game) {
            trial.findings.extend(between_mods.iter().filter(|it| is_about(it, trial.package)).cloned());
        }
    }
    Ok(Response::of(trials))
}

fn trial<'a>(
    package: &'a Package,
    game: Game,
    collection: &Collection,
    request: &Request,
    monitor: &Monitor,
) -> Result<Trial<'a>> {
    let mut findings = analysis::read(package, collection, game, request.setup.as_game)?;
    let mut played = (package.loadable && request.play)
        .then(|| explore::explore(package, collection.needed_by(package), &request.setup, game, monitor))
        .transpose()?;
    for finding in played.iter_mut().flat_map(|played| played.findings.drain(..)) {
        findings.push(placed_by_reading(finding, &findings));
    }
    Ok(Trial { package, game, findings, played })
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

//! `towerhost check`: reading a mod, playing it, and merging what both find.

mod explore;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use crate::host::{Monitor, Setup};
use crate::package::{Collection, Package, Sources, choose_game, load_order, settings};
use crate::syntax::on_deep_stack;
use crate::{Code, Event, Finding, Game, Result, analysis};

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub sources: Sources,
    pub setup: Setup,
    /// Without it, no code of the mods runs.
    pub play: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    pub mods: usize,
    /// By mod, file and line.
    pub findings: Vec<Finding>,
}

/// `emit` hears which game version the mods are checked for, before the work starts.
pub fn run(request: &Request, monitor: &Monitor, mut emit: impl FnMut(&Event)) -> Result<Response> {
    let (collection, setup) = (request.sources.discover()?, &request.setup);
    let (game, reason) = choose_game(setup.game, &collection.packages);
    settings::apply(&collection.packages, &setup.overrides)?;
    let mods = load_order(&collection.packages, game).0.into_iter().map(|package| package.id).collect();
    emit(&Event::Start { game: game.version().into(), seed: setup.seed, mods, reason });
    monitor.add_steps(collection.packages.len());
    Ok(Response {
        mods: collection.packages.len(),
        findings: check_all(&collection, request, game, monitor)?,
    })
}

fn check_all(
    collection: &Collection,
    request: &Request,
    game: Game,
    monitor: &Monitor,
) -> Result<Vec<Finding>> {
    let packages = &collection.packages;
    let next = AtomicUsize::new(0);
    let work = || {
        let mine = std::iter::from_fn(|| packages.get(next.fetch_add(1, Relaxed)));
        mine.map(|package| {
            check_one(package, collection, request, game, monitor).inspect(|_| monitor.finish_step())
        })
        .collect::<Result<Vec<_>>>()
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(packages.len());
    let found: Result<Vec<_>> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(|| on_deep_stack(work))).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    let mut merged = BTreeMap::new();
    for finding in found?.into_iter().flatten().flatten().chain(load_order(packages, game).1) {
        let known = merged
            .entry((finding.mod_id.clone(), finding.path.clone(), finding.identity()))
            .or_insert_with(|| finding.clone());
        known.severity = known.severity.max(finding.severity);
        known.scenario = known.scenario.take().or(finding.scenario);
    }
    Ok(merged.into_values().collect())
}

fn check_one(
    package: &Package,
    collection: &Collection,
    request: &Request,
    game: Game,
    monitor: &Monitor,
) -> Result<Vec<Finding>> {
    let mut findings = analysis::read(package, collection, game, request.setup.as_game)?;
    if package.loadable && request.play {
        for played in explore::explore(package, collection.needed_by(package), &request.setup, game, monitor)?
        {
            findings.push(placed_by_reading(played, &findings));
        }
    }
    Ok(findings)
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

//! `towerhost check`: reading a mod, playing it, and merging what both find.

mod explore;
mod infer;
mod reach;
mod rules;
mod shape;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::bridge::check_syntax;
use crate::host::Setup;
use crate::package::{Collection, File, Package, dependency_findings, load_order};
use crate::syntax::{Syntax, on_deep_stack};
use crate::{Code, Finding, Game, Result};

/// A mod, parsed and typed, as each rule sees it.
pub struct Analysis<'a> {
    game: Game,
    package: &'a Package,
    /// The files that parse, the entry file first if it does.
    files: Vec<Arc<File>>,
    /// Those that don't, about which nothing is known.
    unread: Vec<Arc<File>>,
    types: infer::Types,
    /// The names of the native modules that a mod can require.
    native_modules: Vec<String>,
}

fn syntax(file: &File) -> &Syntax {
    file.syntax().expect("only files that parse are analysed")
}

/// Every finding about every mod, by mod, file and line.
pub fn check(
    collection: &Collection,
    setup: &Setup,
    game: Game,
    checked: &AtomicUsize,
) -> Result<Vec<Finding>> {
    let packages = &collection.packages;
    let next = AtomicUsize::new(0);
    let work = || {
        let mine = std::iter::from_fn(|| packages.get(next.fetch_add(1, Relaxed)));
        mine.map(|package| {
            check_one(package, collection, setup, game).inspect(|_| _ = checked.fetch_add(1, Relaxed))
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

fn check_one(package: &Package, collection: &Collection, setup: &Setup, game: Game) -> Result<Vec<Finding>> {
    let mut findings = package.problems.clone();
    findings.extend(dependency_findings(package, &collection.packages, &collection.native, game));
    let (mut files, mut unread) = (Vec::new(), Vec::new());
    for file in package.sources()? {
        let problem = check_syntax(&file).or_else(|| unparsable(&file));
        if problem.is_some() { &mut unread } else { &mut files }.push(file);
        findings.extend(problem);
    }
    let native_modules = crate::extensions::bundled()
        .iter()
        .filter(|_| !setup.as_game)
        .map(|it| format!("towerhost.{}", it.name()))
        .collect();
    let types = infer::Types::of(game, &files);
    let unreached = reach::unreached(&[&files[..], &unread].concat());
    let read = rules::run(&Analysis { game, package, files, unread, types, native_modules });
    findings.extend(read.into_iter().map(|finding| {
        let never_runs = finding.file.as_ref().is_some_and(|file| unreached.contains(file));
        finding.note_if(never_runs)
    }));
    let mut findings: Vec<_> = findings.into_iter().filter_map(|finding| package.claim(finding)).collect();
    if package.loadable {
        for played in explore::explore(package, collection.needed_by(package), setup, game)? {
            findings.push(placed_by_reading(played, &findings));
        }
    }
    Ok(findings)
}

/// Why a file that LuaJIT compiles can't be analysed, if it can't.
fn unparsable(file: &File) -> Option<Finding> {
    let refusal = file.syntax().err()?;
    let finding = if file.line(refusal.line).is_some_and(|line| line.contains('\u{a0}')) {
        let message = "this line has a no-break space, which Lua reads as a letter of a name";
        Finding::new(Code::UNDEFINED_GLOBAL, message).help(crate::diagnosis::NO_BREAK_SPACE)
    } else {
        let message = format!("{} can't be analysed: {}", file.name, refusal.reason);
        Finding::new(Code::UNMODELLED, message).help("split the expression, so that it can be checked")
    };
    Some(finding.at(&file.name, refusal.line))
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

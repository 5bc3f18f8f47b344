//! Reading a mod for what would go wrong. Nothing here runs the mod's code.

mod infer;
mod reach;
mod rules;
mod shape;

use std::sync::Arc;

pub use infer::Types;
pub use shape::Shape;

use crate::bridge::check_syntax;
use crate::package::{Collection, File, Package, dependency_findings};
use crate::syntax::Syntax;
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

/// What reading finds in one of the collection's mods. `as_game` leaves out the `towerhost.*` modules.
pub fn read(package: &Package, collection: &Collection, game: Game, as_game: bool) -> Result<Vec<Finding>> {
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
        .filter(|_| !as_game)
        .map(|it| format!("towerhost.{}", it.name()))
        .collect();
    let types = infer::Types::of(game, &files);
    let unreached = reach::unreached(&[&files[..], &unread].concat());
    let read = rules::run(&Analysis { game, package, files, unread, types, native_modules });
    findings.extend(read.into_iter().map(|finding| {
        let never_runs = finding.file.as_ref().is_some_and(|file| unreached.contains(file));
        finding.note_if(never_runs)
    }));
    Ok(findings.into_iter().filter_map(|finding| package.attribute_unless_allowed(finding)).collect())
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

//! Reads of a global, and calls of a library's function, that neither the game nor the mod defines.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Analysis, Source};
use crate::analysis::wording;
use crate::package::syntax::Expr;
use crate::{Finding, Game};

/// How many of the locals before a name are tried as what it was meant to be.
const MOST_LOCALS: usize = 400;

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let globals = || analysis.sources.iter().map(|source| &source.syntax.globals);
    if globals().any(|globals| globals.dynamic) {
        return Vec::new();
    }
    let assigned: BTreeSet<&str> = globals().flat_map(|it| it.assigned.keys()).map(String::as_str).collect();
    let mut judged = FxHashMap::default();
    analysis.each_expr(|source, expr| {
        if let Some((callee, ..)) = expr.as_call()
            && let Some((library, name)) = callee.as_member()
        {
            let library = library.as_global().filter(|library| !assigned.contains(library))?;
            let judge = || wording::missing_function(library, name).filter(|_| !may_add(analysis, library));
            let finding = judged.entry((library, name)).or_insert_with(judge).clone()?;
            return (!source.syntax.guards().expects_absence(name, callee.focus.start)).then_some(finding);
        }
        let name = expr.as_global().filter(|name| !assigned.contains(name))?;
        let judge = || {
            let finding = wording::never_defined(analysis.game, name, &assigned)?;
            analysis.unread.iter().all(|file| !file.text.contains(name)).then_some(finding)
        };
        let finding = judged.entry(("_G", name)).or_insert_with(judge).clone()?;
        let local = nearest_local(source, expr, name);
        let finding = match local {
            Some(local) => finding.meaning(local),
            None => finding,
        };
        let is_typo = local.is_some_and(|local| is_surely_mistyped(name, local));
        Some(finding.note_if(!is_typo && is_expected(analysis, source, expr, name)))
    })
}

/// Whether the mod could have added functions to a library.
fn may_add(analysis: &Analysis, library: &str) -> bool {
    // Each use of the library counts up, and each plain read of a member down again.
    let uses = analysis.expressions().map(|(_, expr)| {
        let is_read = expr.as_member().is_some_and(|(table, _)| table.as_global() == Some(library));
        // `getmetatable("").__index` is the string library too.
        let may_be_it = library == "string" && expr.as_call_of("getmetatable").is_some();
        i32::from(may_be_it || expr.as_global() == Some(library)) - i32::from(is_read)
    });
    uses.sum::<i32>() > 0 || !analysis.unread.is_empty()
}

/// A module that uses the name may be required only after another file's test.
fn is_expected(analysis: &Analysis, source: &Source, read: &Expr, name: &str) -> bool {
    let tests_it = |other: &Source| {
        other.syntax.globals.mentioned.contains(name) && other.syntax.guards().tests_anywhere(name)
    };
    match tests_it(source) {
        true => source.syntax.guards().expects_absence(name, read.focus.start),
        false => analysis.sources.iter().any(tests_it),
    }
}

/// Whether a test of `name`, which is one slip from `local`, can't be a look for a global that may exist elsewhere.
fn is_surely_mistyped(name: &str, local: &str) -> bool {
    const SHORTEST_NAME: usize = 5;
    name.len() >= SHORTEST_NAME
        && wording::letters(name) != wording::letters(local)
        && !Game::known().any(|game| game.global(name).is_some())
}

fn nearest_local<'a>(source: &Source<'a>, read: &Expr, name: &str) -> Option<&'a str> {
    let (locals, at) = (&source.syntax.locals, read.focus.start);
    let before = &locals[..locals.partition_point(|local| local.span.start < at)];
    let visible = before.iter().rev().take(MOST_LOCALS).filter(|local| local.scope.contains(at));
    visible
        .map(|local| local.name.as_str())
        .find(|local| local.len() > 2 && crate::base::text::is_slip(name, local))
}

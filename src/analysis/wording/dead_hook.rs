//! `dead-hook`: a global `on_*` function that nothing calls.

use std::sync::Arc;

use super::guess::guess;
use super::versions_with;
use crate::game::api::Hook;
use crate::package::syntax::{Expr, Node, Syntax, walk};
use crate::package::{File, Package};
use crate::{Code, Finding, Game};

/// Judges the global function `name` of a mod that is made of `files`. The finding has its place.
pub fn dead_hook(game: Game, name: &str, package: &Package, files: &[Arc<File>]) -> Option<Finding> {
    if !name.starts_with("on_") || Hook::named(name).is_some_and(|hook| game.calls(hook)) {
        return None;
    }
    let parsed = files.iter().map(|file| Some((file, file.syntax().ok()?))).collect::<Option<Vec<_>>>()?;
    let substitute = Hook::substitute_for(name).map(|hook| match Hook::substitute_for(hook.name) {
        Some(older) if !game.calls(hook) => older,
        _ => hook,
    });
    let may_call_by_name = parsed.iter().any(|(_, syntax)| syntax.globals.dynamic)
        && (substitute.is_none() || parsed.iter().any(|(_, syntax)| could_compute(syntax, name)));
    if may_call_by_name || parsed.iter().any(|(_, syntax)| syntax.globals.mentioned.contains(name)) {
        return None;
    }
    let defines = |name: &str| {
        parsed.iter().find_map(|(file, syntax)| Some((file, syntax, *syntax.globals.assigned.get(name)?)))
    };
    let (file, syntax, span) = defines(name)?;

    let callers = Hook::named(name).and_then(|hook| versions_with(|other| other.calls(hook)));
    let instead = substitute.map(|hook| hook.name).or_else(|| {
        guess(&name["on_".len()..], game.hooks().map(|hook| &hook.name["on_".len()..]))
            .and_then(|near| Hook::named(&format!("on_{near}")))
            .map(|hook| hook.name)
            .filter(|_| callers.is_none())
    });
    let live = instead.and_then(defines).map(|(file, _, span)| (file, file.position(span.start).0));
    let help = match (instead, &callers) {
        (Some(instead), _) if let Some((file, line)) = live => {
            format!("move its code into {instead}, at {}:{line}; renaming it would replace that", file.name)
        }
        (Some(instead), Some(callers)) => format!("use {instead}; only {callers} called {name}"),
        (Some(instead), None) => format!("use {instead}"),
        (None, Some(callers)) => format!("only {callers} call it"),
        (None, None) => {
            format!("the hooks are {}", game.hooks().map(|hook| hook.name).collect::<Vec<_>>().join(", "))
        }
    };
    // A mod for several versions may define each version's hooks.
    let serves_another = Hook::named(name)
        .is_some_and(|hook| Game::known().any(|other| other.calls(hook) && package.accepts(other)))
        && live.is_some();
    let finding =
        Finding::new(Code::DEAD_HOOK, format!("game {game} never calls `{name}`")).help(help).about(name);
    let finding = Finding { meant: instead.filter(|_| live.is_none()).map(Into::into), ..finding };
    Some(file.place(finding, span).note_if(serves_another || syntax.only_prints(name)))
}

/// Whether the file has `name` as a string that could become a key of `_G`, which one that is only printed can't.
fn could_compute(syntax: &Syntax, name: &str) -> bool {
    let count = |exprs: &[Expr]| exprs.iter().filter(|it| it.as_string() == Some(name)).count() as i32;
    let mut unprinted = 0;
    walk(&syntax.chunk.body, &mut |node| {
        if let Node::Expr(expr) = node {
            unprinted +=
                count(std::slice::from_ref(expr)) - count(expr.as_call_of("print").unwrap_or_default());
        }
    });
    unprinted > 0
}

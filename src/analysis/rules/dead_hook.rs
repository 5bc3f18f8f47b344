//! `on_*` functions that nothing calls.

use std::collections::HashSet;

use super::{Analysis, place};
use crate::api::Hook;
use crate::package::File;
use crate::syntax::{Expr, ExprKind, Node, Statement, walk};
use crate::{Code, Finding, diagnosis};

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let extensions = crate::extensions::bundled();
    let is_fired = |name: &str| {
        !analysis.native_modules.is_empty()
            && extensions.iter().any(|extension| extension.hooks().contains(&name))
    };
    let mut names = std::collections::BTreeSet::new();
    analysis.each_node(|_, node| {
        if let Node::Statement(Statement::Assign { targets, values, .. }) = node {
            let functions = targets.iter().zip(values).filter(|(_, value)| {
                matches!(value.kind, ExprKind::Function(_))
                    || matches!(analysis.types.shape(value), super::super::shape::Shape::Function(_))
            });
            names.extend(functions.filter_map(|(target, _)| target.as_any_global()));
        }
    });
    names.retain(|name| !is_fired(name) && analysis.unread.iter().all(|file| !file.text.contains(*name)));
    names
        .into_iter()
        .filter_map(|name| diagnosis::dead_hook(analysis.game, name, analysis.package, &analysis.files))
        .chain(analysis.files.iter().flat_map(|file| local_hooks(analysis, file)))
        .collect()
}

/// Hooks that are declared `local` and never used, which the game can't see.
fn local_hooks(analysis: &Analysis, file: &File) -> Vec<Finding> {
    let (body, mut used) = (&super::super::syntax(file).chunk.body, HashSet::new());
    walk(body, &mut |node| {
        if let Node::Expr(Expr { kind: ExprKind::Local(local), .. }) = node {
            used.insert(*local);
        }
    });
    let judge = |statement: &Statement| {
        let Statement::Assign { targets, values, .. } = statement else { return None };
        let ([target], [Expr { kind: ExprKind::Function(_), .. }]) = (&targets[..], &values[..]) else {
            return None;
        };
        if !matches!(target.kind, ExprKind::Local(local) if !used.contains(&local)) {
            return None;
        }
        let name = &file.text[target.focus.range()];
        Hook::named(name).filter(|hook| analysis.game.calls(hook))?;
        let finding =
            Finding::new(Code::DEAD_HOOK, format!("the game can't call `{name}`, because it is local"));
        Some(place(finding.help("take out the `local`").about(name), file, target))
    };
    body.iter().filter_map(judge).collect()
}

//! Tells a function that only logs from one that does work, which decides what a dead hook costs.

use std::collections::{HashMap, HashSet};

use super::tree::{Expr, ExprKind, Function, LocalId, Node, Statement, walk};

#[derive(PartialEq, Eq, Hash)]
enum Name<'a> {
    Local(LocalId),
    Global(&'a str),
}

fn name_of(expr: &Expr) -> Option<Name<'_>> {
    match &expr.kind {
        ExprKind::Local(id) => Some(Name::Local(*id)),
        ExprKind::Global(name) => Some(Name::Global(name)),
        _ => None,
    }
}

/// Whether the global function `name`, and all that it calls in this file, changes nothing but its own locals.
pub fn only_prints(chunk: &Function, name: &str) -> bool {
    let mut functions = HashMap::new();
    walk(&chunk.body, &mut |node| {
        if let Node::Statement(Statement::Assign { targets, values, .. }) = node {
            for (target, value) in targets.iter().zip(values) {
                if let (Some(name), ExprKind::Function(function)) = (name_of(target), &value.kind) {
                    functions.insert(name, &**function);
                }
            }
        }
    });
    let Some(first) = functions.get(&Name::Global(name)) else { return false };
    let (mut waiting, mut seen, mut harmless) = (vec![*first], HashSet::from([first.id]), true);
    while let Some(function) = waiting.pop() {
        walk(&function.body, &mut |node| match node {
            Node::Statement(Statement::Assign { targets, .. }) => {
                harmless &= targets.iter().all(|target| is_own(function, target));
            }
            Node::Expr(Expr { kind: ExprKind::Call { callee, arguments, .. }, .. }) => {
                let protected = matches!(callee.as_global(), Some("pcall" | "xpcall"));
                let callee = arguments.first().filter(|_| protected).unwrap_or(callee);
                match name_of(callee).and_then(|name| functions.get(&name)) {
                    Some(called) if seen.insert(called.id) => waiting.push(called),
                    Some(_) => {}
                    None => harmless &= is_harmless_call(function, callee, arguments),
                }
            }
            _ => {}
        });
    }
    harmless
}

/// A local of the function, or an item appended to one. A named field could be a game object's.
fn is_own(function: &Function, target: &Expr) -> bool {
    match &target.kind {
        ExprKind::Local(id) => function.locals.contains(id),
        ExprKind::Index(table, key) => key.as_string().is_none() && is_own(function, table),
        _ => false,
    }
}

fn is_harmless_call(function: &Function, callee: &Expr, arguments: &[Expr]) -> bool {
    match &callee.kind {
        ExprKind::Function(_) => true,
        ExprKind::Global(name) => {
            matches!(
                name.as_str(),
                "print" | "tostring" | "tonumber" | "type" | "pairs" | "ipairs" | "select" | "unpack"
            )
        }
        ExprKind::Index(library, key) => match (library.as_global(), key.as_string().unwrap_or_default()) {
            (_, "randomseed") => false,
            (Some("string" | "math" | "os"), _) => true,
            (Some("table"), "insert") => arguments.first().is_some_and(|table| is_own(function, table)),
            (_, "sanity" | "concat" | "format" | "size" | "rep" | "sub" | "upper" | "lower" | "mod_log") => {
                true
            }
            (_, method) => ["get_", "is_", "has_"].iter().any(|prefix| method.starts_with(prefix)),
        },
        _ => false,
    }
}

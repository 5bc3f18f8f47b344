//! Tells a function that only logs from one that does work, which decides what a dead hook costs.

use std::collections::{HashMap, HashSet};

use super::Syntax;
use super::tree::{Expr, ExprKind, Function, LocalId, Node, Statement, walk};
use super::variables::{Variable, variable};

type Locals = std::ops::Range<LocalId>;

impl Syntax {
    /// Whether the global function `name`, and all that it calls in this file, changes nothing but its own locals.
    pub fn only_prints(&self, hook: &str) -> bool {
        let all = self.printing_hooks.get_or_init(|| {
            let functions = functions_of(&self.chunk);
            let prints = |name: &&String| {
                functions
                    .get(&Variable::Global(name))
                    .is_some_and(|it| is_harmless(&functions, &it.locals, &it.body))
            };
            self.globals
                .assigned
                .keys()
                .filter(|name| name.starts_with("on"))
                .filter(prints)
                .cloned()
                .collect()
        });
        all.contains(hook)
    }
}

/// As [`Syntax::only_prints`], for any statement of the file. Assigning a local counts as a change there.
pub fn printing_test<'a>(chunk: &'a Function) -> impl Fn(&'a Statement) -> bool {
    let functions = functions_of(chunk);
    move |statement| is_harmless(&functions, &(0..0), std::slice::from_ref(statement))
}

/// Whether a game method of this name changes nothing, going by the name.
pub fn is_getter(method: &str) -> bool {
    matches!(method, "sanity" | "mod_log") || ["get_", "is_", "has_"].iter().any(|it| method.starts_with(it))
}

fn functions_of(chunk: &Function) -> HashMap<Variable<'_>, &Function> {
    let mut functions = HashMap::new();
    walk(&chunk.body, &mut |node| {
        if let Node::Statement(Statement::Assign { targets, values, .. }) = node {
            for (target, value) in targets.iter().zip(values) {
                if let (Some(name), ExprKind::Function(function)) = (variable(target), &value.kind) {
                    functions.insert(name, &**function);
                }
            }
        }
    });
    functions
}

fn is_harmless<'a>(
    functions: &HashMap<Variable<'a>, &'a Function>,
    own: &'a Locals,
    block: &'a [Statement],
) -> bool {
    let (mut waiting, mut seen, mut harmless) = (vec![(own, block)], HashSet::new(), true);
    let mut tables = HashSet::<LocalId>::new();
    while let Some((own, block)) = waiting.pop() {
        walk(block, &mut |node| match node {
            Node::Statement(Statement::Assign { targets, values, .. }) => {
                let made = targets.iter().zip(values).filter(|(_, it)| matches!(it.kind, ExprKind::Table(_)));
                tables.extend(made.filter_map(|(target, _)| target.as_local()));
                harmless &= targets.iter().all(|it| is_own(own, it) && !may_set_member(it, &tables));
            }
            Node::Expr(Expr { kind: ExprKind::Call { callee, arguments, .. }, .. }) => {
                let protected = matches!(callee.as_global(), Some("pcall" | "xpcall"));
                let callee = arguments.first().filter(|_| protected).unwrap_or(callee);
                match variable(callee).and_then(|name| functions.get(&name)) {
                    Some(called) if seen.insert(called.id) => waiting.push((&called.locals, &called.body)),
                    Some(_) => {}
                    None => harmless &= is_harmless_call(own, callee, arguments),
                }
            }
            _ => {}
        });
    }
    harmless
}

/// A local of the function, or an item appended to one. A named field could be a game object's.
fn is_own(own: &Locals, target: &Expr) -> bool {
    match &target.kind {
        ExprKind::Local(id) => own.contains(id),
        ExprKind::Index(table, key) => key.as_string().is_none() && super::with_stack(|| is_own(own, table)),
        _ => false,
    }
}

/// `object[key]`, where `key` could be a name and `object` isn't one of the locals that were given a new table.
fn may_set_member(target: &Expr, tables: &HashSet<LocalId>) -> bool {
    let ExprKind::Index(object, key) = &target.kind else { return false };
    key.as_local().is_some() && object.as_local().is_some_and(|local| !tables.contains(&local))
}

fn is_harmless_call(own: &Locals, callee: &Expr, arguments: &[Expr]) -> bool {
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
            (Some("table"), "insert") => arguments.first().is_some_and(|table| is_own(own, table)),
            (_, "concat" | "format" | "size" | "rep" | "sub" | "upper" | "lower") => true,
            (_, method) => is_getter(method),
        },
        _ => false,
    }
}

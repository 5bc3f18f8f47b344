//! How one file uses globals.

use std::collections::{BTreeMap, HashSet};

use super::{ExprKind, Function, Node, Span, Statement, walk};

#[derive(Default)]
pub struct Globals {
    /// Each assigned name, with the place of its first assignment.
    pub assigned: BTreeMap<String, Span>,
    /// The names that are read anywhere.
    pub mentioned: HashSet<String>,
    /// The file reaches globals by computed name or swaps their table, so its set of names is open.
    pub dynamic: bool,
}

impl Globals {
    pub(super) fn of(chunk: &Function) -> Self {
        let mut globals = Self::default();
        // `_G` counts as dynamic unless each use is `_G.name`.
        let mut bare_tables = 0;
        walk(&chunk.body, &mut |node| match node {
            Node::Statement(Statement::Assign { targets, .. }) => {
                for (target, name) in targets.iter().filter_map(|it| Some((it, it.as_any_global()?))) {
                    bare_tables -= i32::from(matches!(target.kind, ExprKind::Index(..)));
                    globals.assigned.entry(name.to_owned()).or_insert(target.focus);
                }
            }
            Node::Expr(expr) if let Some(name) = expr.as_any_global() => {
                bare_tables += i32::from(name == "_G") - i32::from(matches!(expr.kind, ExprKind::Index(..)));
                globals.dynamic |= matches!(name, "setfenv" | "getfenv" | "module");
                if !globals.mentioned.contains(name) {
                    globals.mentioned.insert(name.to_owned());
                }
            }
            _ => {}
        });
        globals.dynamic |= bare_tables > 0;
        globals
    }
}

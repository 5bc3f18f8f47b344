//! How one file uses globals.

use std::collections::{HashMap, HashSet};

use super::{Expr, ExprKind, Function, Id, Node, Operator, Span, Statement, walk};

#[derive(Default)]
pub struct Globals {
    /// Each assigned name, with the place of its first assignment.
    pub assigned: HashMap<String, Span>,
    /// Names that are read anywhere, or spelled in a string.
    pub mentioned: HashSet<String>,
    /// Global and member names that some condition tests, as in `if Vector2 then` or `x = x or {}`.
    pub tested: HashSet<String>,
    /// Methods that it asks for with `has_method`.
    pub asked_for: HashSet<String>,
    /// The file reaches globals by computed name or swaps their table, so its set of names is open.
    pub dynamic: bool,
    /// The member that each local was last given, so that testing the local tests that name.
    members_held: HashMap<Id, String>,
}

impl Globals {
    pub(super) fn of(chunk: &Function) -> Self {
        let mut globals = Self::default();
        // `_G` counts as dynamic unless each use is `_G.name`.
        let mut bare_tables = 0;
        // The names in `table.name = ...` are defined there, not mentioned.
        let mut defining = HashSet::new();
        walk(&chunk.body, &mut |node| match node {
            Node::Statement(Statement::Assign { targets, values, .. }) => {
                for (target, value) in targets.iter().zip(values) {
                    if let (ExprKind::Local(local), Some((_, name))) = (&target.kind, value.as_member()) {
                        globals.members_held.insert(*local, name.to_owned());
                    }
                }
                for target in targets {
                    bare_tables -= i32::from(is_field_of_globals(target));
                    if let ExprKind::Index(_, key) = &target.kind {
                        defining.insert(key.id);
                    }
                    if let Some(name) = target.as_any_global() {
                        globals.assigned.entry(name.to_owned()).or_insert(target.focus);
                    }
                }
            }
            Node::Statement(Statement::If { arms, .. }) => {
                arms.iter().for_each(|arm| globals.test(&arm.condition))
            }
            Node::Statement(Statement::While { condition, .. } | Statement::Repeat { condition, .. }) => {
                globals.test(condition)
            }
            Node::Statement(_) => {}
            Node::Expr(expr) if defining.contains(&expr.id) && expr.as_string().is_some() => {}
            Node::Expr(expr) => {
                bare_tables +=
                    i32::from(expr.as_global() == Some("_G")) - i32::from(is_field_of_globals(expr));
                globals.note(expr);
            }
        });
        globals.dynamic |= bare_tables > 0;
        globals
    }

    fn note(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Global(name) => {
                self.dynamic |= matches!(name.as_str(), "setfenv" | "getfenv" | "module");
                self.mentioned.insert(name.clone());
            }
            ExprKind::String(name) if name.starts_with("on_") => _ = self.mentioned.insert(name.clone()),
            ExprKind::Not(operand) | ExprKind::Binary(Operator::And | Operator::Or, operand, _) => {
                self.test(operand)
            }
            ExprKind::Binary(Operator::Equal | Operator::NotEqual, left, right) => {
                match (&left.kind, &right.kind) {
                    (_, ExprKind::Nil) => self.test(left),
                    (ExprKind::Nil, _) => self.test(right),
                    _ => {}
                }
            }
            ExprKind::Call { callee, arguments, .. } if callee.as_global() == Some("type") => {
                arguments.iter().for_each(|argument| self.test(argument));
            }
            ExprKind::Call { callee, arguments, .. }
                if matches!(callee.as_member(), Some((_, "has_method"))) =>
            {
                self.asked_for.extend(arguments.iter().filter_map(Expr::as_string).map(str::to_owned));
            }
            _ => {}
        }
    }

    fn test(&mut self, condition: &Expr) {
        match &condition.kind {
            ExprKind::Global(name) => _ = self.tested.insert(name.clone()),
            ExprKind::Local(local) => self.tested.extend(self.members_held.get(local).cloned()),
            ExprKind::Index(_, key) => self.tested.extend(key.as_string().map(str::to_owned)),
            ExprKind::Binary(Operator::And | Operator::Or, _, right) => self.test(right),
            _ => {}
        }
    }
}

fn is_field_of_globals(expr: &Expr) -> bool {
    expr.as_global().is_none() && expr.as_any_global().is_some()
}

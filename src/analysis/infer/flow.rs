//! What the path to a place says of the locals there: their latest assignments, and the tests that they passed.

use super::Solver;
use super::store::Holder;
use crate::analysis::shape::Shape;
use crate::package::syntax::{Expr, ExprKind, LocalId, Operator, Span, with_stack};

#[derive(Clone, Default)]
pub struct Flow {
    /// The locals of which more is known than their join. One that fails a test that it must pass is unset.
    known: Vec<(LocalId, Shape)>,
    /// After `return`, `break`, `goto` or `error()`.
    pub has_left: bool,
}

/// A local whose value tells about another.
#[derive(Clone, Copy)]
pub enum Witness {
    /// `local kind = type(other)`
    TypeOf(LocalId),
    /// `local ok, other = pcall(...)`, where `other` is the error if it fails.
    Succeeded(LocalId),
}

impl Flow {
    fn get(&self, local: LocalId) -> Option<Shape> {
        self.known.iter().find(|(known, _)| *known == local).map(|(_, shape)| *shape)
    }

    fn set(&mut self, local: LocalId, shape: Option<Shape>) {
        self.known.retain(|(known, _)| *known != local);
        self.known.extend(shape.map(|shape| (local, shape)));
    }
}

impl Solver<'_> {
    pub(super) fn local(&mut self, local: LocalId) -> Shape {
        self.flow.get(local).unwrap_or_else(|| self.store.get(Holder::Local(self.file, local)))
    }

    pub(super) fn assign_local(&mut self, id: LocalId, value: Shape) {
        let (syntax, local) = (self.syntax(), self.syntax().local(id));
        // A table is no game object, whatever the comment says.
        let annotated = self.annotated(&local.annotation).filter(|_| !matches!(value, Shape::Table(_)));
        let shape = annotated.unwrap_or(value);
        self.store.put(Holder::Local(self.file, id), shape);
        let is_followed = local.function == self.function && !local.is_written_by_closure;
        self.flow.known.retain(|(known, _)| syntax.local(*known).scope.end >= local.span.start);
        self.flow.set(id, (is_followed && !local.writes.is_empty()).then_some(shape));
    }

    /// Drops what is known of the locals that `span` assigns, since that code may have run any number of times.
    pub(super) fn forget_writes(&mut self, span: Span) {
        let syntax = self.syntax();
        self.flow.known.retain(|(local, _)| !syntax.local(*local).writes.iter().any(|at| span.contains(*at)));
    }

    /// Adds a path that leads to the same place as the present one.
    pub(super) fn merge(&mut self, other: Flow) {
        if self.flow.has_left {
            self.flow = other;
        } else if !other.has_left {
            let store = &mut self.store;
            self.flow.known.retain_mut(|(local, shape)| {
                other.get(*local).map(|other| *shape = store.join(*shape, other)).is_some()
            });
        }
    }

    /// Narrows the locals by a condition that has been walked, and has come out as `holds`.
    pub(super) fn assume(&mut self, condition: &Expr, holds: bool) {
        with_stack(|| match &condition.kind {
            ExprKind::Not(operand) => self.assume(operand, !holds),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let before = (holds != (*operator == Operator::And)).then(|| self.flow.clone());
                self.assume(left, holds);
                let by_left = before.map(|before| std::mem::replace(&mut self.flow, before));
                self.assume(right, holds);
                by_left.into_iter().for_each(|flow| self.merge(flow));
            }
            ExprKind::Binary(operator @ (Operator::Equal | Operator::NotEqual), left, right) => {
                let (asked, name) = match (left.as_string(), right.as_string()) {
                    (_, Some(name)) => (left, name),
                    (Some(name), _) => (right, name),
                    _ => return,
                };
                self.assume_answer(asked, name, holds == (*operator == Operator::Equal));
            }
            ExprKind::Local(local)
                if let Some(Witness::Succeeded(result)) = self.witness(*local)
                    && !holds =>
            {
                self.flow.set(result, Some(Shape::Unknown));
            }
            ExprKind::Call { callee, arguments, .. } if holds => {
                if let (Some((object, "is" | "is_class")), [class]) = (callee.as_member(), &arguments[..]) {
                    self.assume_class(object, class.as_string().unwrap_or_default());
                }
            }
            _ => {}
        })
    }

    fn witness(&self, local: LocalId) -> Option<Witness> {
        self.witnesses.get(&(self.file, local)).copied()
    }

    /// For `type(x) == name` and `x.get_class() == name`.
    fn assume_answer(&mut self, asked: &Expr, name: &str, is_equal: bool) {
        let typed = match (asked.as_call_of("type"), asked.as_local().and_then(|local| self.witness(local))) {
            (Some([argument]), _) => argument.as_local(),
            (_, Some(Witness::TypeOf(local))) => Some(local),
            _ => None,
        };
        if let Some(local) = typed {
            let shape = self.local(local);
            if shape == Shape::Unset || shape.lua_type().is_some_and(|actual| (actual == name) != is_equal) {
                self.flow.set(local, Some(Shape::Unset));
            } else {
                self.flow.set(local, Some(shape));
            }
        } else if let Some((object, "get_class")) =
            asked.as_call().and_then(|(callee, ..)| callee.as_member())
            && is_equal
        {
            self.assume_class(object, name);
        }
    }

    fn assume_class(&mut self, object: &Expr, name: &str) {
        let (Some(local), Some(class)) = (object.as_local(), self.game.class(name)) else { return };
        let narrowed = match self.local(local) {
            Shape::Object(known) if known.is_a(name) => return,
            Shape::Object(known) if class.is_a(known.name) => Shape::Object(class),
            Shape::Object(_) => Shape::Unset,
            Shape::Unknown if name != "Object" => Shape::Object(class),
            _ => return,
        };
        self.flow.set(local, Some(narrowed));
    }
}

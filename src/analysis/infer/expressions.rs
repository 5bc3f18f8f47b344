//! The shape of each kind of expression.

use super::Solver;
use super::store::{Holder, Key};
use crate::analysis::shape::Shape;
use crate::game::api::{Kind, Type};
use crate::package::syntax::{Expr, ExprKind, Operator, with_stack};

impl<'a> Solver<'a> {
    pub(super) fn all(&mut self, values: &'a [Expr]) {
        values.iter().for_each(|value| _ = self.expr(value));
    }

    pub(super) fn expr(&mut self, expr: &'a Expr) -> Shape {
        let shape = match &expr.kind {
            ExprKind::Nil => Shape::Unset,
            ExprKind::Bool => Shape::Plain(Type::Bool),
            ExprKind::Number(_) => Shape::NUMBER,
            ExprKind::String(_) => Shape::Plain(Type::String),
            ExprKind::Vararg => Shape::Unknown,
            ExprKind::Local(local) => self.local(*local),
            ExprKind::Global(name) => self.global(name),
            _ => with_stack(|| self.compound(expr)),
        };
        self.expressions[self.file][expr.id as usize] = shape;
        shape
    }

    fn global(&mut self, name: &'a str) -> Shape {
        Shape::global(self.game, name).unwrap_or_else(|| self.store.get(Holder::Global(name)))
    }

    fn compound(&mut self, expr: &'a Expr) -> Shape {
        match &expr.kind {
            ExprKind::Function(function) => self.function(function),
            ExprKind::Table(fields) => {
                let table = Shape::Table((self.file, expr.id));
                for (key, value) in fields {
                    let key = key.as_ref().map_or(Key::Number, |key| self.key(key));
                    let value = self.expr(value);
                    self.store.write(table, key, value);
                }
                table
            }
            ExprKind::Index(object, key) => match (self.expr(object), self.key(key), expr.as_any_global()) {
                (.., Some(name)) => self.global(name),
                (object, key, None) => self.index(object, key),
            },
            ExprKind::Call { callee, arguments, colon } => {
                self.expr(callee);
                self.all(arguments);
                self.call(callee, arguments, *colon)
            }
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right),
            ExprKind::Not(operand) => {
                self.expr(operand);
                Shape::Plain(Type::Bool)
            }
            ExprKind::Negate(operand) | ExprKind::Length(operand) => {
                self.expr(operand);
                Shape::NUMBER
            }
            _ => Shape::Unknown,
        }
    }

    pub(super) fn key(&mut self, key: &'a Expr) -> Key<'a> {
        let shape = self.expr(key);
        // A loop can get a key back out.
        self.store.escape(shape);
        Key::of(key.as_string(), shape)
    }

    fn binary(&mut self, operator: Operator, left: &'a Expr, right: &'a Expr) -> Shape {
        let first = self.expr(left);
        if matches!(operator, Operator::And | Operator::Or) {
            self.aside(|this| {
                this.assume(left, operator == Operator::And);
                this.expr(right);
            });
        } else {
            self.expr(right);
        }
        match (operator, first, self.shape(right)) {
            (Operator::And, _, second) => second,
            (Operator::Or, first, second) => self.store.join(first, second),
            (Operator::Equal | Operator::NotEqual | Operator::Order, ..) => Shape::Plain(Type::Bool),
            (Operator::Concat, ..) => Shape::Plain(Type::String),
            (Operator::Arithmetic, Shape::Plain(_), Shape::Plain(_)) => Shape::NUMBER,
            (Operator::Arithmetic, Shape::Unset, _) | (Operator::Arithmetic, _, Shape::Unset) => Shape::Unset,
            (Operator::Arithmetic, ..) => Shape::Unknown,
        }
    }

    pub(super) fn index(&mut self, object: Shape, key: Key<'a>) -> Shape {
        match (object, key) {
            (Shape::Unset, _) => Shape::Unset,
            (Shape::Object(class), Key::Name(name)) => {
                class.member(name).map_or(Shape::Unknown, |member| match member.kind {
                    Kind::Field(ty) | Kind::Constant(ty, _) => Shape::declared(self.game, ty),
                    Kind::Method(_) => Shape::Method(member),
                    Kind::Enum(_) => Shape::Unknown,
                })
            }
            (Shape::Table(table), _) => self.store.read(table, key),
            (Shape::Array(Some(class)), Key::Number | Key::Computed) => Shape::Object(class),
            _ => Shape::Unknown,
        }
    }

    /// The value at `index` of a list that has been walked, and whose last expression may give several.
    pub(super) fn nth(&mut self, values: &'a [Expr], index: usize) -> Shape {
        match (values.get(index), values.last().map(|last| &last.kind)) {
            (Some(value), _) => self.shape(value),
            (_, Some(ExprKind::Call { callee, arguments, .. })) if index == values.len() => {
                self.protected_result(callee, arguments).unwrap_or(Shape::Unknown)
            }
            (_, Some(ExprKind::Call { .. } | ExprKind::Vararg)) => Shape::Unknown,
            _ => Shape::Unset,
        }
    }
}

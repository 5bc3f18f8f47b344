//! Walks statements in the order in which they run.

use super::Solver;
use super::flow::{Flow, Witness};
use super::store::{Holder, Key};
use crate::analysis::shape::Shape;
use crate::game::api::{Hook, Type};
use crate::package::syntax::{Arm, Block, Expr, ExprKind, Function, LocalId, Statement, with_stack};

impl<'a> Solver<'a> {
    pub(super) fn function(&mut self, function: &'a Function) -> Shape {
        let site = (self.file, function.id);
        let outer = (std::mem::replace(&mut self.function, function.id), self.flow.clone());
        // It may run at any later time.
        self.forget_writes(self.syntax().chunk.span);
        self.flow.has_left = false;
        for (index, parameter) in function.parameters.iter().enumerate() {
            let argument = self.store.argument(site, index);
            self.assign_local(*parameter, argument);
        }
        self.store.declare(site, function.parameters.len(), self.annotated(&function.annotation));
        self.block(&function.body);
        (self.function, self.flow) = outer;
        Shape::Function(site)
    }

    fn block(&mut self, block: &'a Block) {
        with_stack(|| block.iter().for_each(|statement| self.statement(statement)));
    }

    fn statement(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Assign { targets, values, declares, .. } => {
                self.all(values);
                for (index, target) in targets.iter().enumerate() {
                    let shape = self.nth(values, index);
                    self.assign(target, shape);
                }
                if *declares {
                    self.note_witness(targets, values);
                }
            }
            Statement::Call(call) => {
                self.expr(call);
                if let ExprKind::Call { callee, arguments, .. } = &call.kind {
                    match (callee.as_global(), arguments.first()) {
                        (Some("error"), _) => self.flow.has_left = true,
                        (Some("assert"), Some(condition)) => self.assume(condition, true),
                        _ => {}
                    }
                }
            }
            Statement::If { arms, otherwise, .. } => self.branches(arms, otherwise.as_ref()),
            Statement::While { condition, body, span } => {
                self.forget_writes(*span);
                self.expr(condition);
                self.aside(|this| {
                    this.assume(condition, true);
                    this.block(body);
                });
            }
            Statement::Repeat { body, condition, span } => {
                self.forget_writes(*span);
                self.aside(|this| {
                    this.block(body);
                    this.expr(condition);
                });
            }
            Statement::For { locals, values, numeric, body, span } => {
                self.all(values);
                self.forget_writes(*span);
                let given = if *numeric { [Shape::NUMBER; 2] } else { self.looped_over(values) };
                self.aside(|this| {
                    for (index, local) in locals.iter().enumerate() {
                        this.assign_local(*local, given.get(index).copied().unwrap_or(Shape::Unknown));
                    }
                    this.block(body);
                });
            }
            Statement::Do(body, _) => self.block(body),
            Statement::Return(values) => {
                self.all(values);
                if let Some((first, others)) = values.split_first() {
                    self.store.give_result((self.file, self.function), self.shape(first));
                    others.iter().for_each(|other| self.store.escape(self.shape(other)));
                }
                self.flow.has_left = true;
            }
            Statement::Break | Statement::Goto => self.flow.has_left = true,
            // A jump may come from anywhere.
            Statement::Label => self.flow = Flow::default(),
        }
    }

    /// Walks code that may not run, and gives the flow at its end. The present flow stays as it is.
    pub(super) fn aside(&mut self, walk: impl FnOnce(&mut Self)) -> Flow {
        let before = self.flow.clone();
        walk(self);
        std::mem::replace(&mut self.flow, before)
    }

    fn branches(&mut self, arms: &'a [Arm], otherwise: Option<&'a Block>) {
        let mut ends = Vec::new();
        for arm in arms {
            self.expr(&arm.condition);
            ends.push(self.aside(|this| {
                this.assume(&arm.condition, true);
                this.block(&arm.body);
            }));
            self.assume(&arm.condition, false);
        }
        otherwise.into_iter().for_each(|body| self.block(body));
        ends.into_iter().for_each(|end| self.merge(end));
    }

    fn assign(&mut self, target: &'a Expr, shape: Shape) {
        if let ExprKind::Index(object, key) = &target.kind {
            let (object, key) = (self.expr(object), self.key(key));
            if target.as_any_global().is_none() {
                self.store.write(object, key, shape);
            }
        }
        if let Some(name) = target.as_any_global() {
            self.assign_global(name, shape);
        }
        target.as_local().into_iter().for_each(|local| self.assign_local(local, shape));
        self.expressions[self.file][target.id as usize] =
            target.as_local().map_or(shape, |it| self.local(it));
    }

    fn assign_global(&mut self, name: &'a str, shape: Shape) {
        let hook =
            Hook::named(name).or(Hook::substitute_for(name)).filter(|hook| hook.argument != Type::Void);
        if let (Some(hook), Shape::Function(function)) = (hook, shape) {
            self.store.call_as_hook(function, Shape::declared(self.game, hook.argument));
        }
        self.store.put(Holder::Global(name), shape);
        if self.has_dynamic_globals {
            self.store.escape(shape);
        }
    }

    fn note_witness(&mut self, targets: &[Expr], values: &[Expr]) {
        let syntax = self.syntax();
        let constant =
            |expr: &Expr| expr.as_local().filter(|it: &LocalId| syntax.local(*it).writes.is_empty());
        let [Expr { kind: ExprKind::Call { callee, arguments, .. }, .. }] = values else { return };
        let witness = match (callee.as_global(), &arguments[..], targets) {
            (Some("type"), [asked], _) => asked.as_local().map(Witness::TypeOf),
            (Some("pcall" | "xpcall"), _, [_, result, ..]) => result.as_local().map(Witness::Succeeded),
            _ => None,
        };
        if let (Some(local), Some(witness)) = (targets.first().and_then(constant), witness) {
            self.witnesses.insert((self.file, local), witness);
        }
    }

    /// The first two variables of a loop such as `for _, item in array:iter()` or `in ipairs(list)`.
    fn looped_over(&mut self, values: &'a [Expr]) -> [Shape; 2] {
        let Some(ExprKind::Call { callee, arguments, .. }) = values.first().map(|first| &first.kind) else {
            // As in `for key, value in next, list`.
            values.iter().for_each(|value| self.store.escape(self.shape(value)));
            return [Shape::Unknown; 2];
        };
        let list = arguments.first().map(|list| self.shape(list));
        match (callee.as_member(), callee.as_global(), list) {
            (Some((array, "iter")), ..) if let Shape::Array(_) | Shape::Unset = self.shape(array) => {
                [Shape::NUMBER, self.index(self.shape(array), Key::Number)]
            }
            (_, Some("pairs"), Some(Shape::Table(table))) => [Shape::Unknown, self.store.list(table)],
            (_, Some("ipairs"), Some(list)) => [Shape::NUMBER, self.index(list, Key::Number)],
            (_, Some("pairs"), Some(list)) => [Shape::Unknown, self.index(list, Key::Number)],
            _ => [Shape::Unknown; 2],
        }
    }
}

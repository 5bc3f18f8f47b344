//! Whether running a function could change the game, as opposed to the mod's own variables and its log.

use rustc_hash::FxHashSet;

use super::shape::{Shape, Site};
use super::{Analysis, Source};
use crate::package::syntax::{CHUNK, Expr, ExprKind, Function, Node, Span, Statement, is_getter, walk};

/// Standard functions that run code which can't be seen.
const UNSEEN: [&str; 4] = ["load", "loadstring", "dofile", "create_node"];

enum Effect {
    None,
    Runs(Site),
    MayChange,
}

/// Visits a function's code, less the functions that it only defines. One that it hands to a call may run at once.
fn walk_running<'a>(function: &'a Function, mut visit: impl FnMut(Node<'a>)) {
    let (mut handed, mut skipped) = (FxHashSet::default(), Span::default());
    walk(&function.body, &mut |node| match node {
        Node::Expr(expr) if skipped.contains(expr.span.start) => {}
        Node::Statement(Statement::Assign { span, .. })
            if span.start > skipped.start && skipped.contains(span.start) => {}
        Node::Expr(expr @ Expr { kind: ExprKind::Function(inner), .. }) if !handed.contains(&expr.id) => {
            skipped = Span { start: inner.body_start, end: inner.span.end };
        }
        Node::Expr(Expr { kind: ExprKind::Call { callee, arguments, .. }, .. }) => {
            handed.extend(arguments.iter().chain([&**callee]).map(|part| part.id));
            visit(node);
        }
        Node::Expr(_) | Node::Statement(Statement::Assign { .. }) => visit(node),
        Node::Statement(_) => {}
    });
}

impl Analysis<'_> {
    /// True when in doubt.
    pub(super) fn may_change_game(&self, function: Site) -> bool {
        let (mut waiting, mut seen, mut changes) = (vec![function], FxHashSet::default(), false);
        while let Some(site) = waiting.pop().filter(|_| !changes) {
            let source = &self.sources[site.0];
            let Some(function) = self.functions.get(&site).filter(|_| seen.insert(site)) else { continue };
            walk_running(function, |node| match node {
                Node::Statement(Statement::Assign { targets, .. }) => {
                    changes |= targets.iter().any(|target| self.may_write_to_game(source, target));
                }
                Node::Expr(call) if let Some((callee, arguments, _)) = call.as_call() => {
                    match self.effect_of(source, callee, arguments) {
                        Effect::None => {}
                        Effect::Runs(function) => waiting.push(function),
                        Effect::MayChange => changes = true,
                    }
                    waiting.extend(arguments.iter().filter_map(|argument| match source.shape(argument) {
                        Shape::Function(function) => Some(function),
                        _ => None,
                    }));
                }
                _ => {}
            });
        }
        changes
    }

    fn may_write_to_game(&self, source: &Source, target: &Expr) -> bool {
        let ExprKind::Index(object, _) = &target.kind else { return false };
        target.as_any_global().is_none() && !matches!(source.shape(object), Shape::Table(_))
    }

    fn effect_of(&self, source: &Source, callee: &Expr, arguments: &[Expr]) -> Effect {
        let is_harmless = match (source.shape(callee), callee.as_member(), callee.as_global()) {
            (Shape::Function(function), ..) => return Effect::Runs(function),
            (Shape::Method(method), ..) => is_getter(method.name),
            (_, _, Some("require")) => match arguments.first().and_then(Expr::as_string) {
                Some(name) if let Some(file) = self.types.module(name) => return Effect::Runs((file, CHUNK)),
                name => name.is_some_and(|name| !name.starts_with("towerhost.")) && self.unread.is_empty(),
            },
            (_, _, Some(name)) => crate::analysis::wording::is_standard(name) && !UNSEEN.contains(&name),
            (_, Some((object, name)), _) => {
                let is_library = object
                    .as_global()
                    .is_some_and(|it| it != "_G" && crate::analysis::wording::is_standard(it));
                is_library
                    || matches!(source.shape(object), Shape::Plain(_))
                    || is_getter(name)
                    || matches!(name, "size" | "iter" | "get" | "format" | "sub" | "upper" | "lower")
            }
            _ => false,
        };
        if is_harmless { Effect::None } else { Effect::MayChange }
    }
}

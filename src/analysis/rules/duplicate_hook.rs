//! A second definition of a hook that replaces the first, in one file or in a module that is loaded with it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Analysis, Source};
use crate::analysis::shape::Shape;
use crate::game::api::Hook;
use crate::package::syntax::{Block, Expr, ExprKind, Node, Statement, with_stack};
use crate::{Code, Finding};

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let mut loading = Loading { analysis, loaded: FxHashSet::from_iter([0]), findings: Vec::new() };
    if let Some(entry) = analysis.entry() {
        loading.block(entry, &entry.syntax.chunk.body, &mut Defined::default());
    }
    loading.findings
}

/// The hooks that are sure to be defined so far, and that no code has taken a copy of since.
type Defined<'a> = FxHashMap<&'a str, (&'a Source<'a>, &'a Expr, Shape)>;

/// Goes through the top level in the order in which it runs.
struct Loading<'a> {
    analysis: &'a Analysis<'a>,
    loaded: FxHashSet<usize>,
    findings: Vec<Finding>,
}

impl<'a> Loading<'a> {
    fn block(&mut self, source: &'a Source<'a>, block: &'a Block, defined: &mut Defined<'a>) {
        for statement in block {
            if let Statement::Do(body, _) = statement {
                with_stack(|| self.block(source, body, defined));
                continue;
            }
            statement.walk(&mut |node| {
                if let Node::Expr(expr) = node {
                    // As in `rawget(_G, "on_game_tick")`.
                    let quoted = expr.as_string().filter(|_| source.syntax.globals.dynamic);
                    expr.as_any_global().or(quoted).and_then(|name| defined.remove(name));
                }
            });
            match statement {
                Statement::Assign { targets, values, .. } => {
                    values.iter().for_each(|value| self.load(value, defined));
                    targets
                        .iter()
                        .zip(values)
                        .for_each(|(target, value)| self.define(source, target, value, defined));
                }
                Statement::Call(call) => self.load(call, defined),
                // Replacing a hook under a condition is done on purpose, so each branch starts with none.
                Statement::If { arms, otherwise, .. } => {
                    for body in arms.iter().map(|arm| &arm.body).chain(otherwise) {
                        with_stack(|| self.block(source, body, &mut Defined::default()));
                        // So is returning early.
                        if matches!(body.last(), Some(Statement::Return(_) | Statement::Goto)) {
                            defined.clear();
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn load(&mut self, value: &'a Expr, defined: &mut Defined<'a>) {
        let value = if let ExprKind::Index(module, _) = &value.kind { module } else { value };
        let file = value.as_require().and_then(|name| self.analysis.types.module(name));
        if let Some(module) =
            file.filter(|file| self.loaded.insert(*file)).map(|file| &self.analysis.sources[file])
        {
            with_stack(|| self.block(module, &module.syntax.chunk.body, defined));
        }
    }

    /// Whether code that stands before the first definition, or in a third file, reads the hook. It may be a
    /// function that is called between the two, to keep the first.
    fn is_read_before(&self, name: &str, second: &Source, home: &Source, first: &Expr) -> bool {
        let is_elsewhere = |source: &Source, read: &Expr| match source.index == home.index {
            true => read.span.start < first.span.start,
            false => source.index != second.index,
        };
        self.analysis
            .expressions()
            .any(|(source, it)| it.as_any_global() == Some(name) && is_elsewhere(source, it))
    }

    fn define(
        &mut self,
        source: &'a Source<'a>,
        target: &'a Expr,
        value: &'a Expr,
        defined: &mut Defined<'a>,
    ) {
        let is_hook = |name: &&str| Hook::named(name).is_some_and(|hook| self.analysis.game.calls(hook));
        let Some(name) = target.as_any_global().filter(is_hook) else { return };
        let shape @ Shape::Function(function) = source.shape(value) else {
            defined.remove(name);
            return;
        };
        let Some((first_source, first, first_shape)) = defined.insert(name, (source, target, shape)) else {
            return;
        };
        let mut calls_the_first = shape == first_shape;
        crate::package::syntax::walk(&self.analysis.functions[&function].body, &mut |node| {
            calls_the_first |=
                matches!(node, Node::Expr(it) if self.analysis.sources[function.0].shape(it) == first_shape);
        });
        let is_empty =
            matches!(first_shape, Shape::Function(it) if self.analysis.functions[&it].body.is_empty());
        if !calls_the_first && !self.is_read_before(name, source, first_source, first) {
            let finding = Finding::new(
                Code::DUPLICATE_HOOK,
                format!("this `{name}` replaces an earlier one, which never runs"),
            )
            .help("the game calls one function for each hook; move the code of both into it")
            .related(&first_source.file.name, first.line, "the one that is replaced")
            .about(name);
            self.findings.push(source.place(finding.note_if(is_empty), target));
        }
    }
}

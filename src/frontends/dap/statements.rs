//! Telling the start of a statement from its continuation.
//!
//! LuaJIT reports a line again when a call returns into it, and goes back and forth among the lines of a long
//! statement. A breakpoint is hit once for all that, and a step passes over it.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::host::bridge::Paused;
use crate::package::File;
use crate::package::syntax::{self, Expr, ExprKind, Node, Span, Statement};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    NewStatement,
    /// Another line of a statement that was noted.
    NewLine,
    SameLine,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Position {
    depth: usize,
    statement: u32,
    line: u32,
}

#[derive(Default)]
pub struct Statements {
    /// The lines that were noted and whose statements haven't ended, outermost first.
    under_way: Vec<Position>,
    first_lines: HashMap<PathBuf, HashMap<u32, u32>>,
}

impl Statements {
    /// Call it for every line.
    pub fn arrive(&mut self, at: &Paused) -> Arrival {
        let Some(innermost) = self.under_way.last() else { return Arrival::NewStatement };
        if at.depth() > innermost.depth {
            return Arrival::NewStatement;
        }
        let here = self.position(at);
        let goes_on =
            |it: &Position| (it.depth, it.statement) == (here.depth, here.statement) && !at.begins_a_call();
        self.under_way.retain(|it| it.depth < here.depth || goes_on(it));
        match self.under_way.last().filter(|it| it.depth == here.depth) {
            Some(_) if self.under_way.contains(&here) => Arrival::SameLine,
            Some(_) => Arrival::NewLine,
            None => Arrival::NewStatement,
        }
    }

    /// Notes a line that was stopped at or has a breakpoint.
    pub fn note(&mut self, at: &Paused) {
        let here = self.position(at);
        if self.under_way.last() != Some(&here) {
            self.under_way.push(here);
        }
    }

    fn position(&mut self, at: &Paused) -> Position {
        let (file, line) = (at.file(), at.line());
        let first_lines = self.first_lines.entry(file.path.clone()).or_insert_with(|| first_lines(file));
        Position { depth: at.depth(), statement: first_lines.get(&line).copied().unwrap_or(line), line }
    }
}

/// For each line of a statement or condition that spans several, the first of them.
fn first_lines(file: &File) -> HashMap<u32, u32> {
    let mut found = HashMap::new();
    let Ok(syntax) = file.syntax() else { return found };
    let lines = |span: Span| (file.position(span.start).0, file.position(span.end).0);
    let all_of = |values: &[Expr]| Some(values.first()?.span.through(values.last()?.span));
    syntax::walk(&syntax.chunk.body, &mut |node| {
        let spans = match node {
            Node::Statement(Statement::Assign { span, .. }) => vec![*span],
            Node::Statement(Statement::Call(call)) => vec![call.span],
            Node::Statement(Statement::Return(values)) => Vec::from_iter(all_of(values)),
            Node::Statement(Statement::If { arms, .. }) => {
                arms.iter().map(|arm| arm.condition.span).collect()
            }
            // The body of a function isn't part of the statement that makes it.
            Node::Expr(Expr { kind: ExprKind::Function(function), .. }) => {
                let (first, last) = lines(function.span);
                return (first + 1..last).for_each(|line| _ = found.remove(&line));
            }
            _ => return,
        };
        for (first, last) in spans.into_iter().map(lines).filter(|(first, last)| first < last) {
            found.extend((first..=last).map(|line| (line, first)));
        }
    });
    found
}

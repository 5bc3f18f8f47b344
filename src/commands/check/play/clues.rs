//! What a mod's source says is worth trying: the values that it compares against, and the names that it uses.
//! A wrong clue costs only a step, so variables are followed without regard to flow.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::commands::check::recorder::Place;
use crate::package::File;
use crate::package::syntax::{Expr, ExprKind, LocalId, Node, Operator, Statement, walk};

/// How many variables and operators a value is followed through.
const DEEPEST: usize = 5;
/// How many of a variable's values are followed.
const WIDEST: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Literal<'a> {
    Number(f64),
    Text(&'a str),
}

pub struct Comparison<'a> {
    /// The members that the compared value may come from.
    pub subjects: BTreeSet<&'a str>,
    pub value: Literal<'a>,
    /// With `<` and its kin, so the values next to it matter too.
    pub is_order: bool,
    /// The value is compared as it came, and not its type or a part of it.
    pub is_direct: bool,
    pub place: Place,
}

#[derive(Default)]
pub struct Clues<'a> {
    pub comparisons: Vec<Comparison<'a>>,
    /// Every number that has a part in a comparison, as 600 has in `frames % 600 == 0`.
    pub counts: BTreeSet<u32>,
    /// Where each member is read or called.
    pub members: FxHashMap<&'a str, Vec<(&'a str, u32)>>,
    /// The calls of `math.random`.
    pub draws: Vec<Place>,
    /// Where each literal is compared with, or given to `register_cmd`.
    used: Vec<(Literal<'a>, &'a str, u32)>,
    /// Where each literal stands in the source.
    written: Vec<(Literal<'a>, &'a str, u32)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable<'a> {
    /// With the number of its file.
    Local(usize, LocalId),
    /// A global, or a field of any table.
    Named(&'a str),
}

/// An expression, with the number of its file.
type Source<'a> = (usize, &'a Expr);

/// What each variable is ever given.
#[derive(Default)]
struct Values<'a>(FxHashMap<Variable<'a>, Vec<Source<'a>>>);

fn variable((file, expr): Source<'_>) -> Option<Variable<'_>> {
    let name = || expr.as_global().or(expr.as_member().map(|(_, name)| name));
    expr.as_local().map(|local| Variable::Local(file, local)).or_else(|| name().map(Variable::Named))
}

impl<'a> Values<'a> {
    fn add(&mut self, variable: Option<Variable<'a>>, value: Source<'a>) {
        variable.into_iter().for_each(|variable| self.0.entry(variable).or_default().push(value));
    }

    fn of(&self, source: Source<'a>) -> &[Source<'a>] {
        variable(source).and_then(|variable| self.0.get(&variable)).map_or(&[], Vec::as_slice)
    }

    fn pass_arguments(&mut self, (file, call): Source<'a>) {
        let Some((callee, arguments, colon)) = call.as_call() else { return };
        let &[(home, function)] = self.of((file, callee)) else { return };
        let parameters = function.as_function().into_iter().flat_map(|it| &it.parameters).skip(colon.into());
        for (parameter, argument) in parameters.zip(arguments) {
            self.add(Some(Variable::Local(home, *parameter)), (file, argument));
        }
    }

    /// The value of a literal, or of a variable that is given nothing else.
    fn constant(&self, source @ (file, expr): Source<'a>, depth: usize) -> Option<Literal<'a>> {
        let inner = |source| self.constant(source, depth.checked_sub(1)?);
        match (&expr.kind, self.of(source)) {
            (ExprKind::Number(number), _) => Some(Literal::Number(*number)),
            (ExprKind::String(text), _) => Some(Literal::Text(text)),
            (ExprKind::Negate(operand), _) => match inner((file, operand))? {
                Literal::Number(number) => Some(Literal::Number(-number)),
                Literal::Text(_) => None,
            },
            (ExprKind::Binary(Operator::Or, left, right), _) => inner((file, left)).or(inner((file, right))),
            (_, [only]) => inner(*only),
            _ => None,
        }
    }

    /// Visits the expressions that a value is made from.
    fn trace(&self, source @ (file, expr): Source<'a>, depth: usize, visit: &mut impl FnMut(&'a Expr)) {
        visit(expr);
        let Some(depth) = depth.checked_sub(1) else { return };
        let parts = match &expr.kind {
            ExprKind::Binary(_, left, right) => vec![(file, &**left), (file, right)],
            ExprKind::Call { arguments, .. } => arguments.iter().take(WIDEST).map(|it| (file, it)).collect(),
            _ => self.of(source).iter().take(WIDEST).copied().collect(),
        };
        parts.into_iter().for_each(|part| self.trace(part, depth, visit));
    }
}

impl<'a> Clues<'a> {
    pub fn of(files: &'a [Arc<File>]) -> Self {
        let (mut clues, mut values) = (Self::default(), Values::default());
        let (mut calls, mut comparisons) = (Vec::new(), Vec::new());
        for (number, file) in files.iter().enumerate() {
            let Ok(syntax) = file.syntax() else { continue };
            walk(&syntax.chunk.body, &mut |node| match node {
                Node::Statement(Statement::Assign { targets, values: given, .. }) => {
                    for (target, value) in targets.iter().zip(given) {
                        values.add(variable((number, target)), (number, value));
                    }
                    if let ([_, result, ..], [call]) = (&targets[..], &given[..])
                        && let Some(value) = call.as_probe()
                    {
                        values.add(variable((number, result)), (number, value));
                    }
                }
                Node::Statement(_) => {}
                Node::Expr(expr) => match &expr.kind {
                    ExprKind::Table(fields) => {
                        for (key, value) in fields {
                            values.add(
                                key.as_ref().and_then(Expr::as_string).map(Variable::Named),
                                (number, value),
                            );
                        }
                    }
                    ExprKind::Call { .. } => calls.push((number, expr)),
                    ExprKind::Binary(Operator::Equal | Operator::NotEqual | Operator::Order, ..) => {
                        comparisons.push((number, expr));
                    }
                    ExprKind::Index(_, key) if let Some(name) = key.as_string() => {
                        clues.members.entry(name).or_default().push((&file.name, expr.line));
                    }
                    ExprKind::Number(value) => {
                        clues.written.push((Literal::Number(*value), &file.name, expr.line))
                    }
                    ExprKind::String(text) => {
                        clues.written.push((Literal::Text(text), &file.name, expr.line))
                    }
                    _ => {}
                },
            });
        }
        calls.iter().for_each(|call| values.pass_arguments(*call));
        for (number, call) in calls {
            let (Some((callee, arguments, _)), file) = (call.as_call(), &files[number].name) else {
                continue;
            };
            let alias = callee.as_local().and(values.of((number, callee)).first()).map(|(_, value)| *value);
            match (alias.unwrap_or(callee).as_member(), arguments) {
                (Some((_, "register_cmd")), [name, ..]) => {
                    let name = values.constant((number, name), DEEPEST);
                    clues.used.extend(name.map(|name| (name, file.as_str(), call.line)));
                }
                (Some((library, "random")), _) if library.as_global() == Some("math") => {
                    clues.draws.push(Place { file: file.clone(), line: call.line });
                }
                _ => {}
            }
        }
        comparisons.into_iter().for_each(|source| clues.compare(source, &files[source.0].name, &values));
        clues
    }

    fn compare(&mut self, (number, expr): Source<'a>, file: &'a str, values: &Values<'a>) {
        let ExprKind::Binary(operator, left, right) = &expr.kind else { return };
        for (side, other) in [(left, right), (right, left)] {
            let (mut subjects, mut is_direct) = (BTreeSet::new(), true);
            values.trace((number, side), DEEPEST, &mut |part| match part.kind {
                ExprKind::Number(count) => _ = self.counts.insert(count.ceil() as u32),
                ExprKind::Call { .. } | ExprKind::Binary(..) => is_direct = false,
                _ => subjects.extend(part.as_member().map(|(_, name)| name)),
            });
            if let Some(value) = values.constant((number, other), DEEPEST) {
                self.used.push((value, file, expr.line));
                self.comparisons.push(Comparison {
                    subjects,
                    value,
                    is_direct,
                    is_order: *operator == Operator::Order,
                    place: Place { file: file.to_owned(), line: expr.line },
                });
            }
        }
    }

    /// The line that best shows where the mod uses a value.
    pub fn place_of(&self, value: Literal) -> Option<Place> {
        let (_, file, line) = self.used.iter().chain(&self.written).find(|(known, ..)| *known == value)?;
        Some(Place { file: (*file).to_owned(), line: *line })
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.written.iter().any(|(literal, ..)| matches!(literal, Literal::Text(text) if text.contains(word)))
    }

    pub fn numbers(&self) -> BTreeSet<i64> {
        let number = |(literal, ..): &(Literal, _, _)| {
            if let Literal::Number(it) = literal { Some(*it as i64) } else { None }
        };
        self.written.iter().filter_map(number).collect()
    }

    pub fn places_of_member(&self, name: &str) -> impl Iterator<Item = Place> {
        let places = self.members.get(name).into_iter().flatten();
        places.map(|(file, line)| Place { file: (*file).to_owned(), line: *line })
    }
}

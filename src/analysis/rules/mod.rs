//! The static checks, one to a file, each with its fix. `tests/fixtures/findings` has a wrong and a right mod for
//! each code.

mod bad_call;
mod banned_access;
mod collector_stopped;
mod config_mismatch;
mod config_unread;
mod dead_hook;
mod duplicate_hook;
mod handed_twice;
mod ignored_write;
mod manager_traps;
mod misplaced_hook;
mod missing_module;
mod truncated_module;
mod uncalled_function;
mod undefined_global;
mod unknown_member;
mod unreliable_time;

use super::{Analysis, Source};
use crate::Finding;
use crate::package::syntax::{Expr, Span};

const RULES: &[fn(&Analysis) -> Vec<Finding>] = &[
    bad_call::check,
    banned_access::check,
    collector_stopped::check,
    config_mismatch::check,
    config_unread::check,
    dead_hook::check,
    duplicate_hook::check,
    handed_twice::check,
    ignored_write::check,
    manager_traps::check,
    misplaced_hook::check,
    missing_module::check,
    truncated_module::check,
    uncalled_function::check,
    undefined_global::check,
    unknown_member::check,
    unreliable_time::check,
];

pub fn run(analysis: &Analysis) -> Vec<Finding> {
    RULES.iter().flat_map(|rule| rule(analysis)).collect()
}

impl<'a> Analysis<'a> {
    fn expressions(&self) -> impl Iterator<Item = (&Source<'a>, &'a Expr)> {
        self.sources.iter().flat_map(|source| source.expressions.iter().map(move |expr| (source, *expr)))
    }

    /// Each target, with its value if it has one of its own.
    fn assignments(&self) -> impl Iterator<Item = (&Source<'a>, &'a Expr, Option<&'a Expr>)> {
        self.sources
            .iter()
            .flat_map(|it| it.assignments.iter().map(move |(target, value)| (it, *target, *value)))
    }

    /// Asks `judge` about every expression, and places what it finds there.
    fn each_expr(&self, mut judge: impl FnMut(&Source<'a>, &'a Expr) -> Option<Finding>) -> Vec<Finding> {
        self.expressions()
            .filter_map(|(source, expr)| Some(source.place(judge(source, expr)?, expr)))
            .collect()
    }

    fn entry(&self) -> Option<&Source<'a>> {
        self.sources.first().filter(|source| source.file.name == self.package.entry.name)
    }
}

impl Source<'_> {
    /// Points at the name that the finding is about, or else at the whole call that has it as an argument. If the
    /// finding guesses the right name, the fix is to write that.
    fn place(&self, finding: Finding, expr: &Expr) -> Finding {
        let name = finding.subject.rsplit('.').next().unwrap_or_default();
        let is_named = self.text(expr.focus) == name;
        let arguments = expr.as_call().map(|(_, arguments, _)| arguments).filter(|_| !is_named);
        let span = if arguments.is_some() { expr.focus.through(expr.span) } else { expr.focus };
        let mut places = arguments.into_iter().flatten().chain([expr]).map(|it| it.focus);
        let spelled =
            places.find_map(|span| self.name_within(span, &finding.subject).or(self.name_within(span, name)));
        let finding = match (finding.meant.clone(), spelled) {
            (Some(meant), Some(spelled)) => {
                finding.offer(format!("Change to `{meant}`"), [self.file.edit(spelled, meant)])
            }
            _ => finding,
        };
        self.file.place(finding, span)
    }

    /// The span of `name` in a token that is just that name, bare or in quotes.
    fn name_within(&self, token: Span, name: &str) -> Option<Span> {
        let text = self.text(token);
        let quote = u32::from(text.starts_with(['"', '\'']));
        (text.trim_matches(['"', '\'']) == name)
            .then(|| Span { start: token.start + quote, end: token.end - quote })
    }
}

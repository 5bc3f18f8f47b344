//! Keys of the configuration block that no code reads, or that only the mod's greeting does.

use rustc_hash::FxHashSet;

use super::{Analysis, Source};
use crate::analysis::shape::Shape;
use crate::game::api::Hook;
use crate::package::syntax::{
    Block, Expr, ExprKind, Id, Node, Operator, Statement, printing_test, with_stack,
};
use crate::{Code, Finding};

/// A key with one of these in its name is meant to change only what is printed.
const ABOUT_PRINTING: [&str; 12] = [
    "debug", "log", "verbose", "quiet", "silent", "print", "show", "banner", "greet", "message", "name",
    "version",
];

/// What a key must start and end with to be the one that `key` computes, or all of it if that is known.
fn outline(key: &Expr) -> (&str, &str, bool) {
    match &key.kind {
        ExprKind::String(text) => (text, text, true),
        ExprKind::Binary(Operator::Concat, left, right) => {
            with_stack(|| (outline(left).0, outline(right).1, false))
        }
        _ => ("", "", false),
    }
}

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let (Some(entry), Ok(block)) = (analysis.entry(), analysis.package.block()) else { return Vec::new() };
    let table =
        entry.expressions.iter().find(|it| matches!(it.kind, ExprKind::Table(_)) && it.line >= block.line);
    let Some(config @ Shape::Table(site)) = table.map(|table| entry.shape(table)) else { return Vec::new() };
    if !analysis.unread.is_empty() || analysis.types.table(site).is_none_or(|table| table.is_read_whole) {
        return Vec::new();
    }
    let reads = analysis.expressions().filter_map(|(source, expr)| {
        let ExprKind::Index(table, key) = &expr.kind else { return None };
        // A value that wasn't followed could be the block after all, so a read of the name anywhere counts.
        let (shape, outline) = (source.shape(table), outline(key));
        (shape == config || (outline.2 && matches!(shape, Shape::Unknown | Shape::Unset)))
            .then_some((source, expr, outline))
    });
    let (reads, greeting): (Vec<_>, _) = (reads.collect(), greeting(entry));
    let findings =
        block.entries.iter().filter(|it| crate::base::text::is_identifier(&it.key)).filter_map(|setting| {
            let key = &setting.key;
            let mut reads = reads.iter().filter(|(_, _, (start, end, exact))| {
                if *exact { key == start } else { key.starts_with(start) && key.ends_with(end) }
            });
            let is_about_printing = ABOUT_PRINTING.iter().any(|word| key.to_lowercase().contains(word));
            let finding = match reads.clone().next() {
                None => Finding::new(
                    Code::CONFIG_UNREAD,
                    format!("no code reads `config.{key}`, so setting it changes nothing"),
                ),
                Some((_, read, _))
                    if !is_about_printing
                        && reads.all(|(it, read, _)| it.index == 0 && greeting.contains(&read.id)) =>
                {
                    Finding::new(
                        Code::CONFIG_UNREAD,
                        format!("`config.{key}` changes only what the mod prints as it loads"),
                    )
                    .related(&entry.file.name, read.line, "it is read here")
                    .note_if(true)
                }
                Some(_) => return None,
            };
            Some(
                finding
                    .at(&entry.file.name, setting.line)
                    .about(key)
                    .help("use it, or take it out of the block and the parameters"),
            )
        });
    findings.collect()
}

/// The expressions that serve only to print something while the mod loads.
fn greeting(entry: &Source) -> FxHashSet<Id> {
    let load_hooks = [Hook::MOD_LOAD, Hook::MODS_LOADED, Hook::ENGINE_LOAD].map(|hook| Some(hook.name));
    let hooks = entry.assignments.iter().filter(|(target, _)| load_hooks.contains(&target.as_any_global()));
    let bodies = hooks.filter_map(|(_, value)| Some(&(*value)?.as_function()?.body));
    let statements = bodies.chain([&entry.syntax.chunk.body]).flatten();
    let (only_prints, mut found) = (printing_test(&entry.syntax.chunk), FxHashSet::default());
    for statement in statements.filter(|it| is_only_calls(it) && only_prints(it)) {
        statement.walk(&mut |node| {
            if let Node::Expr(expr) = node {
                found.insert(expr.id);
            }
        });
    }
    found
}

/// A call, or an `if` that decides nothing but which calls are made.
fn is_only_calls(statement: &Statement) -> bool {
    let all_are = |body: &Block| with_stack(|| body.iter().all(is_only_calls));
    match statement {
        Statement::Call(_) => true,
        Statement::If { arms, otherwise, .. } => {
            arms.iter().map(|arm| &arm.body).chain(otherwise).all(all_are)
        }
        _ => false,
    }
}

//! Keys of the configuration block that no code reads.

use super::super::shape::Shape;
use super::Analysis;
use crate::syntax::{Expr, ExprKind, Node, Operator};
use crate::{Code, Finding};

/// What a key must start and end with to be the one that `key` computes, or all of it if that is known.
fn outline(key: &Expr) -> (&str, &str, bool) {
    match &key.kind {
        ExprKind::String(text) => (text, text, true),
        ExprKind::Binary(Operator::Concat, left, right) => {
            crate::syntax::with_stack(|| (outline(left).0, outline(right).1, false))
        }
        _ => ("", "", false),
    }
}

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let (entry, Ok(block)) = (&analysis.package.entry, analysis.package.block()) else { return Vec::new() };
    let mut config = None;
    analysis.each_node(|file, node| match node {
        Node::Expr(table @ Expr { kind: ExprKind::Table(..), line, .. })
            if file.name == entry.name && *line >= block.line =>
        {
            config.get_or_insert(analysis.types.shape(table));
        }
        _ => {}
    });
    let Some(config @ Shape::Table(site)) = config.filter(|_| analysis.unread.is_empty()) else {
        return Vec::new();
    };
    if analysis.types.has_escaped(site) {
        return Vec::new();
    }
    let mut reads = Vec::new();
    analysis.each_node(|_, node| {
        if let Node::Expr(Expr { kind: ExprKind::Index(table, key), .. }) = node {
            // A value that wasn't followed could be the block after all, so a read of the name anywhere counts.
            let shape = analysis.types.shape(table);
            reads.extend(
                Some(outline(key))
                    .filter(|(.., exact)| shape == config || (*exact && shape == Shape::Unknown)),
            );
        }
    });
    let is_read = |key: &str| {
        reads.iter().any(
            |&(start, end, exact)| {
                if exact { key == start } else { key.starts_with(start) && key.ends_with(end) }
            },
        )
    };
    let unread =
        block.entries.iter().filter(|entry| crate::text::is_identifier(&entry.key) && !is_read(&entry.key));
    unread
        .map(|unread| {
            Finding::new(
                Code::CONFIG_UNREAD,
                format!("no code reads `config.{}`, so setting it changes nothing", unread.key),
            )
            .at(&entry.name, unread.line)
            .about(&unread.key)
            .help("use it, or take it out of the block and the parameters")
        })
        .collect()
}

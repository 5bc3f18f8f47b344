//! Reads of a global, and calls of a library's function, that neither the game nor the mod defines.

use std::collections::HashMap;

use super::Analysis;
use crate::syntax::Node;
use crate::{Finding, diagnosis};

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let mut judged = HashMap::new();
    analysis.each_expr(|_, expr| {
        if let Some((library, name)) = expr.as_call().and_then(|(callee, ..)| callee.as_member()) {
            let library = library.as_global()?;
            let judge = || {
                diagnosis::missing_function(library, name)
                    .filter(|_| is_left_missing(analysis, library, name))
            };
            return judged.entry((library, name)).or_insert_with(judge).clone();
        }
        let name = expr.as_global()?;
        let judge = || {
            let may_be_defined = analysis.unread.iter().any(|file| file.text.contains(name));
            diagnosis::undefined_global(analysis.game, name, &analysis.files).filter(|_| !may_be_defined)
        };
        judged.entry(("_G", name)).or_insert_with(judge).clone()
    })
}

/// Whether the mod neither tests for a library's function nor could have added it.
fn is_left_missing(analysis: &Analysis, library: &str, name: &str) -> bool {
    // Each use of the library counts up, and each plain read of a member down again.
    let mut other_uses = 0;
    analysis.each_node(|_, node| match node {
        Node::Expr(expr) => {
            let is_read = expr.as_member().is_some_and(|(table, _)| table.as_global() == Some(library));
            other_uses += i32::from(expr.as_global() == Some(library)) - i32::from(is_read);
        }
        Node::Statement(_) => {}
    });
    let globals = || analysis.files.iter().map(|file| &super::super::syntax(file).globals);
    other_uses == 0
        && analysis.unread.is_empty()
        && globals().all(|it| !it.dynamic && !it.tested.contains(name) && !it.assigned.contains_key(library))
}

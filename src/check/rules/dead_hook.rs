//! Global `on_*` functions that nothing calls.

use super::Analysis;
use crate::syntax::{ExprKind, Node, Statement};
use crate::{Finding, diagnosis};

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let extensions = crate::extensions::bundled();
    let is_fired = |name: &str| {
        !analysis.native_modules.is_empty()
            && extensions.iter().any(|extension| extension.hooks().contains(&name))
    };
    let mut names = std::collections::BTreeSet::new();
    analysis.each_node(|_, node| {
        if let Node::Statement(Statement::Assign { targets, values }) = node {
            let functions = targets.iter().zip(values).filter(|(_, value)| {
                matches!(value.kind, ExprKind::Function(_))
                    || matches!(analysis.types.shape(value), super::super::shape::Shape::Function(_))
            });
            names.extend(functions.filter_map(|(target, _)| target.as_global()));
        }
    });
    names.retain(|name| !is_fired(name) && analysis.unread.iter().all(|file| !file.text.contains(*name)));
    names
        .into_iter()
        .filter_map(|name| diagnosis::dead_hook(analysis.game, name, analysis.package, &analysis.files))
        .collect()
}

//! Reads of a global that neither the game nor the mod defines.

use std::collections::HashMap;

use super::Analysis;
use crate::{Finding, diagnosis};

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let mut judged = HashMap::new();
    analysis.each_expr(|_, expr| {
        let name = expr.as_global()?;
        let judge = || {
            let may_be_defined = analysis.unread.iter().any(|file| file.text.contains(name));
            diagnosis::undefined_global(analysis.game, name, &analysis.files).filter(|_| !may_be_defined)
        };
        judged.entry(name).or_insert_with(judge).clone()
    })
}

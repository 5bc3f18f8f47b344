//! Which of a mod's files the game could ever load.

use std::collections::HashSet;
use std::sync::Arc;

use crate::package::syntax::{Node, walk};
use crate::package::{ENTRY, File};

/// Globals with which a mod can load a file whose name it doesn't spell.
const LOADERS: [&str; 5] = ["ModFileSystem", "load", "loadstring", "package", "_G"];

/// The names of the files that no chain of `require` from the entry file leads to, such as a busted suite's.
pub fn unreached(files: &[Arc<File>]) -> HashSet<String> {
    let (mut waiting, mut others): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| file.name.eq_ignore_ascii_case(ENTRY));
    while let Some(file) = waiting.pop() {
        let Some(modules) = required(file) else { return HashSet::new() };
        let wanted: HashSet<_> =
            modules.into_iter().flat_map(crate::analysis::wording::modules::file_names).collect();
        waiting.extend(others.extract_if(.., |other| wanted.contains(&other.name.to_lowercase())));
    }
    others.into_iter().map(|file| file.name.clone()).collect()
}

/// The modules that a file requires; `None` if it could be any.
fn required(file: &File) -> Option<Vec<&str>> {
    let syntax = file.syntax().ok()?;
    let (mut modules, mut uses) = (Vec::new(), 0);
    walk(&syntax.chunk.body, &mut |node| {
        if let Node::Expr(expr) = node {
            uses += usize::from(expr.as_global() == Some("require"));
            modules.extend(expr.as_require());
        }
    });
    (uses == modules.len() && LOADERS.iter().all(|name| !syntax.globals.mentioned.contains(*name)))
        .then_some(modules)
}

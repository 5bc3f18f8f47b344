//! `require` of a name that the mod has no file for.

use super::Analysis;
use crate::Finding;
use crate::diagnosis::modules;
use crate::syntax::Node;

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    // A mod that works on `package` may find modules in places of its own.
    let mut searches_elsewhere = false;
    analysis.each_node(|_, node| {
        if let Node::Statement(crate::syntax::Statement::Assign { targets, .. }) = node {
            searches_elsewhere |= targets.iter().any(|target| match &target.kind {
                crate::syntax::ExprKind::Index(table, _) => {
                    table.as_global().or(table.as_member().and_then(|(outer, _)| outer.as_global()))
                        == Some("package")
                }
                _ => false,
            });
        }
    });
    analysis.each_expr(|_, expr| {
        let name = expr.as_require().filter(|name| !modules::PRELOADED.contains(name))?;
        let files = &analysis.package.files;
        let candidates = modules::candidates(name, modules::PATH);
        let found = candidates
            .iter()
            .map(|path| path.trim_start_matches("mod://"))
            .find_map(|path| Some((path, files.get(path)?)));
        match found {
            Some((path, file)) => modules::wrong_case(name, path, &file),
            None if analysis.native_modules.iter().any(|native| native == name) => {
                Some(modules::host_only(name))
            }
            None => (!searches_elsewhere).then(|| modules::missing(name, files)),
        }
    })
}

//! `require` of a name that the mod has no file for.

use super::Analysis;
use crate::Finding;
use crate::analysis::wording::modules;
use crate::package::syntax::ExprKind;

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    // A mod that works on `package` may find modules in places of its own.
    let searches_elsewhere = analysis.assignments().any(|(_, target, _)| match &target.kind {
        ExprKind::Index(table, _) => {
            table.as_member().map_or(&**table, |(outer, _)| outer).as_global() == Some("package")
        }
        _ => false,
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
            None if analysis.extensions.modules.iter().any(|native| native == name) => {
                Some(modules::host_only(name))
            }
            None => (!searches_elsewhere).then(|| modules::missing(name, files)),
        }
    })
}

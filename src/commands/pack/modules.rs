//! The modules that a release must add or can't leave out.

use std::collections::BTreeMap;

use crate::package::syntax::{Expr, Node, walk};
use crate::package::{File, Package};
use crate::{Code, Finding, Result, Severity};

fn module_file(module: &str) -> String {
    format!("{}.lua", module.replace('.', "/"))
}

/// Visits the expressions of the mod's sources that parse.
fn each_expr(package: &Package, mut visit: impl FnMut(&File, &Expr)) -> Result<()> {
    for file in package.sources()? {
        walk(file.syntax().map_or(&[], |syntax| &syntax.chunk.body), &mut |node| {
            if let Node::Expr(expr) = node {
                visit(&file, expr);
            }
        });
    }
    Ok(())
}

/// The `towerhost.*` modules that the mod names or was seen to require, and doesn't ship; each with a file and line.
fn native(package: &Package, findings: &[Finding]) -> Result<BTreeMap<String, (String, u32)>> {
    let required = findings.iter().filter(|finding| finding.code == Code::MISSING_MODULE);
    let mut modules: BTreeMap<_, _> =
        required.filter_map(|it| Some((it.subject.clone(), it.file.clone().zip(it.line)?))).collect();
    // A comment can silence the finding, and the module is needed all the same.
    each_expr(package, |file, expr| {
        // A computed name may be that of the one module that can be shipped.
        let name = expr.as_string().map(|name| if name == "towerhost." { "towerhost.scaling" } else { name });
        if let Some(name) = name
            && name.strip_prefix("towerhost.").is_some_and(crate::base::text::is_identifier)
        {
            modules.entry(name.to_owned()).or_insert_with(|| (file.name.clone(), expr.line));
        }
    })?;
    modules
        .retain(|name, _| name.starts_with("towerhost.") && package.files.get(&module_file(name)).is_none());
    Ok(modules)
}

/// An error for each file that the `shipped` code names, and that only the `source` has.
pub fn unshipped(source: &Package, shipped: &Package) -> Result<Vec<Finding>> {
    let (mut left_out, mut findings) = (source.files.list()?, Vec::new());
    left_out.retain(|name| shipped.files.get(name).is_none());
    each_expr(shipped, |file, expr| {
        let Some(text) = expr.as_string().map(str::to_lowercase) else { return };
        let (path, module) = (text.strip_prefix("mod://"), module_file(&text));
        let is_meant = |name: &&String| {
            let name = name.to_lowercase();
            name == module
                || path.is_some_and(|path| name == path || path.ends_with('/') && name.starts_with(path))
        };
        if let Some(name) = left_out.iter().find(is_meant) {
            let finding = Finding::new(
                Code::MISSING_MODULE,
                format!("the mod needs {name}, which a release leaves out"),
            )
            .severity(Severity::Error);
            let help = format!("to ship it, add the line `!{name}` to .towerhostignore");
            findings.extend(source.attribute_unless_allowed(finding.at(&file.name, expr.line).help(help)));
        }
    })?;
    Ok(findings)
}

/// The `towerhost.*` modules that a mod needs.
pub struct Needs {
    /// The name and the source of each Lua twin's file.
    pub twins: Vec<(String, String)>,
    /// An error for each module that has no twin.
    pub refusals: Vec<Finding>,
}

impl Needs {
    /// `findings` are those of a play, which may have required modules that the source doesn't name.
    pub fn of(package: &Package, findings: &[Finding]) -> Result<Self> {
        let (extensions, mut twins, mut refusals) =
            (crate::host::extensions::bundled(), Vec::new(), Vec::new());
        for (module, (file, line)) in native(package, findings)? {
            let extension = extensions.iter().find(|it| module.strip_prefix("towerhost.") == Some(it.name()));
            if let Some(twin) = extension.and_then(|extension| extension.lua_twin()) {
                twins.push((module_file(&module), twin.to_owned()));
                continue;
            }
            let message =
                format!("the mod needs `{module}`, which has no Lua twin, so it can't run in the game");
            let refusal = Finding::new(Code::HOST_ONLY, message)
                .severity(Severity::Error)
                .at(file, line)
                .about(module)
                .help("of towerhost's modules only towerhost.scaling can be shipped");
            // No comment can allow this.
            refusals.push(package.attribute_unless_allowed(refusal.clone()).unwrap_or(refusal));
        }
        Ok(Self { twins, refusals })
    }
}

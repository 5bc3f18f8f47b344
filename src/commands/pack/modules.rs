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

/// An error for each `require` of a file that the release leaves out.
pub fn unshipped(package: &Package) -> Result<Vec<Finding>> {
    let (shipped, mut findings) = (package.shipped_files()?, Vec::new());
    each_expr(package, |file, expr| {
        if let Some(module) = expr.as_require().and_then(|name| package.files.get(&module_file(name)))
            && !shipped.contains(&module.name)
        {
            let message = format!("the mod requires {}, which a release leaves out", module.name);
            let finding = Finding::new(Code::MISSING_MODULE, message).severity(Severity::Error);
            findings.extend(package.attribute_unless_allowed(
                finding.at(&file.name, expr.line).help("move it beside entry.lua"),
            ));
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

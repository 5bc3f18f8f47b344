//! A mod's release zip, byte for byte the same from the same files.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;

use super::{File, Package};
use crate::error::refuse;
use crate::syntax::{Expr, Node, walk};
use crate::{Code, Error, Finding, Result, Severity};

fn module_file(module: &str) -> String {
    format!("{}.lua", module.replace('.', "/"))
}

fn is_portable_name(name: &str) -> bool {
    !name.starts_with('.')
        && !name.ends_with(['.', ' '])
        && !name.contains(|letter: char| letter.is_control() || "/\\:*?\"<>|".contains(letter))
}

pub fn file_name(package: &Package) -> String {
    let version = package.version().filter(|version| is_portable_name(version));
    format!("{}{}.zip", package.id, version.map(|version| format!("-{version}")).unwrap_or_default())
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
pub fn native_modules(package: &Package, findings: &[Finding]) -> Result<BTreeMap<String, (String, u32)>> {
    let required =
        findings.iter().filter(|finding| matches!(finding.code, Code::HOST_ONLY | Code::MISSING_MODULE));
    let mut modules: BTreeMap<_, _> =
        required.filter_map(|it| Some((it.subject.clone(), it.file.clone().zip(it.line)?))).collect();
    // A comment can silence the finding, and the module is needed all the same.
    each_expr(package, |file, expr| {
        // A computed name may be that of the one module that can be shipped.
        let name = expr.as_string().map(|name| if name == "towerhost." { "towerhost.scaling" } else { name });
        if let Some(name) = name
            && name.strip_prefix("towerhost.").is_some_and(crate::text::is_identifier)
        {
            modules.entry(name.to_owned()).or_insert_with(|| (file.name.clone(), expr.line));
        }
    })?;
    modules
        .retain(|name, _| name.starts_with("towerhost.") && package.files.get(&module_file(name)).is_none());
    Ok(modules)
}

/// An error for each `require` of a file that the release leaves out.
pub fn unshipped_modules(package: &Package) -> Result<Vec<Finding>> {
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

/// The zip and the names in it. `twins` are modules to add, with their source, and `out` is where the zip will go.
pub fn build(package: &Package, twins: &[(String, &str)], out: &Path) -> Result<(Vec<u8>, Vec<String>)> {
    if !is_portable_name(&package.id) {
        refuse!("the id `{}` can't be a folder's name; use letters, digits and dashes", package.id);
    }
    let mut contents: BTreeMap<String, Vec<u8>> =
        twins.iter().map(|(module, source)| (module_file(module), (*source).into())).collect();
    for name in package.shipped_files()? {
        let path = package.files.root.join(&name);
        let file = package.files.read_now(&name).map_err(Error::io(&path))?;
        if path.canonicalize().is_ok_and(|path| out.canonicalize().is_ok_and(|out| out == path)) {
            refuse!("{} is one of the mod's own files; give --out a name that ends in .zip", out.display());
        }
        // The game looks for these three in lower case.
        let known = [super::ENTRY, super::manifest::NAME, super::metadata::NAME]
            .into_iter()
            .find(|known| known.eq_ignore_ascii_case(&name));
        contents.extend(file.map(|file| (known.map_or(name, Into::into), file.bytes)));
    }
    let options = SimpleFileOptions::DEFAULT
        .system(zip::System::Unix)
        .unix_permissions(0o644)
        .last_modified_time(zip::DateTime::DEFAULT);
    let names: Vec<String> = contents.keys().map(|name| format!("{}/{name}", package.id)).collect();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let written = names.iter().zip(contents.values()).try_for_each(|(name, bytes)| {
        zip.start_file(name, options)?;
        zip.write_all(bytes)
    });
    Ok((written.and_then(|()| Ok(zip.finish()?)).map_err(Error::io(out))?.into_inner(), names))
}

//! Which files a release has: the usual ones, less what `.gitignore` and `.towerhostignore` leave out.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::base::error::refuse;
use crate::package::{ENTRY, File, Package, has_ending, manifest, metadata};
use crate::{Error, Result};

const OURS: &str = ".towerhostignore";
/// The game or the mod manager reads these, so no pattern leaves them out.
const ESSENTIAL: [&str; 3] = [ENTRY, manifest::NAME, metadata::NAME];
/// How the names start that are for people or for the mod manager.
const CUSTOMARY: [&str; 6] = ["readme", "license", "licence", "changelog", "icon.", "ui-config."];

fn read(file: PathBuf) -> Result<Option<Gitignore>> {
    let Some(folder) = file.parent().filter(|_| file.is_file()) else { return Ok(None) };
    let mut patterns = GitignoreBuilder::new(folder);
    // As on Windows, so that a release is the same on every system.
    _ = patterns.case_insensitive(true);
    for (number, line) in (1..).zip(File::read(&file)?.text.lines()) {
        if let Err(cause) = patterns.add_line(None, line) {
            refuse!("{}:{number}: {cause}", file.display());
        }
    }
    patterns.build().map(Some).or_else(|cause| refuse!("{}: {cause}", file.display()))
}

/// Whether the files leave out `name` or a folder above it, or take it back. The last file that says so decides.
fn verdict(files: &[Gitignore], root: &Path, name: &str) -> Option<bool> {
    Path::new(name).ancestors().filter(|part| *part != "").find_map(|part| {
        let path = root.join(part);
        let mut matches = files
            .iter()
            .rev()
            .filter(|it| path.starts_with(it.path()))
            .map(|it| it.matched(&path, part != name));
        matches.find(|it| !it.is_none()).map(|it| it.is_whitelist())
    })
}

pub fn files_of(package: &Package) -> Result<Vec<String>> {
    let (usual, mut names) = (package.shipped_files()?, package.files.list()?);
    if package.files.is_archive() {
        return Ok(usual);
    }
    let root = package.files.root.canonicalize().map_err(Error::io(&package.files.root))?;
    let above = root.ancestors().position(|it| it.join(".git").exists()).unwrap_or(0);
    let mut folders: Vec<PathBuf> = root.ancestors().take(above + 1).map(Path::to_owned).collect();
    folders.extend(names.iter().flat_map(|name| Path::new(name).ancestors().skip(1)).map(|it| root.join(it)));
    folders.sort();
    folders.dedup();
    let all = |name: &str| {
        folders.iter().filter_map(|it| read(it.join(name)).transpose()).collect::<Result<Vec<_>>>()
    };
    let (gits, ours) = (all(".gitignore")?, all(OURS)?);
    names.retain(|name| {
        let is_usual = || usual.binary_search(name).is_ok() && verdict(&gits, &root, name) != Some(false);
        ESSENTIAL.iter().any(|it| it.eq_ignore_ascii_case(name))
            || verdict(&ours, &root, name).unwrap_or_else(is_usual)
    });
    Ok(names)
}

/// The files that nothing in the mod refers to, apart from usual ones such as a README.
pub fn untouched(shipped: &Package) -> Result<Vec<String>> {
    let texts: Vec<(String, String)> =
        shipped.sources()?.iter().map(|it| (it.name.clone(), it.text.to_lowercase())).collect();
    let mut names = shipped.files.list()?;
    names.retain(|name| {
        let lower = name.to_lowercase();
        let last = lower.rsplit('/').next().unwrap_or_default();
        // A file in a folder that the mod names may be opened by a computed name.
        let folder = lower.split_once('/').map(|(folder, _)| folder);
        let word = if has_ending(last, "lua") { &last[..last.len() - ".lua".len()] } else { last };
        let is_named = texts.iter().any(|(own, text)| {
            own != name && [Some(word), folder].iter().flatten().any(|it| text.contains(it))
        });
        !is_named && !ESSENTIAL.contains(&&*lower) && !CUSTOMARY.iter().any(|it| lower.starts_with(it))
    });
    Ok(names)
}

//! Finds the mods under the paths that a user gives.

use std::path::{Path, PathBuf};

use super::files::{Archived, is_editor_file};
use super::manifest::{self, Manifest};
use super::{ENTRY, Files, Package, Unsaved, archive};
use crate::{Code, Error, Finding, Result};

pub const BRIDGE_ID: &str = "luajit-support";

#[derive(Clone, Default)]
pub struct Collection {
    pub packages: Vec<Package>,
    /// The ids of compiled mods, which can be depended on but not run here.
    pub native: Vec<String>,
    /// Mods that were read before and haven't changed, to be taken as they are if they are found again.
    pub unchanged: Vec<Package>,
    pub unsaved: Unsaved,
}

pub fn discover(paths: &[PathBuf]) -> Result<Collection> {
    discover_with(paths, Unsaved::default())
}

pub(super) fn discover_with(paths: &[PathBuf], unsaved: Unsaved) -> Result<Collection> {
    let mut collection = Collection { unsaved, ..Collection::default() };
    for path in paths {
        let before = collection.packages.len();
        collection.add(path)?;
        if collection.packages.len() == before && (paths.len() == 1 || collection.native.is_empty()) {
            return Err(Error::NoMod { path: path.clone(), reason: why_no_mod(path, &collection) });
        }
    }
    collection.drop_repeats();
    Ok(collection)
}

impl Collection {
    /// A mod can be named twice, as in `run mods mods/one`.
    pub fn drop_repeats(&mut self) {
        let mut seen = std::collections::HashSet::new();
        self.packages.retain(|package| {
            seen.insert(package.files.root.canonicalize().unwrap_or_else(|_| package.files.root.clone()))
        });
    }

    /// One mod, with those of the others that it depends on.
    pub fn needed_by(&self, package: &Package) -> Self {
        self.needed_within(package, usize::MAX)
    }

    /// These mods with the optional dependencies of the first, if `all` has some.
    pub fn with_optional(&self, all: &Self) -> Option<Self> {
        let wanted = &self.packages[0].manifest.as_ref()?.dependencies_optional;
        let mut mods = self.clone();
        for package in all
            .packages
            .iter()
            .filter(|it| wanted.contains_key(&it.id))
            .flat_map(|it| all.needed_by(it).packages)
        {
            mods.packages.extend(mods.packages.iter().all(|known| known.id != package.id).then_some(package));
        }
        (mods.packages.len() > self.packages.len()).then_some(mods)
    }

    /// The same mods, with another version of the first.
    pub fn with_first(&self, package: Package) -> Self {
        let mut mods = self.clone();
        mods.packages[0] = package;
        mods
    }

    /// As [`needed_by`](Self::needed_by), following at most `depth` dependencies in a row.
    pub fn needed_within(&self, package: &Package, depth: usize) -> Self {
        let (mut packages, mut depths, mut next) = (vec![package.clone()], vec![0], 0);
        while let Some(needing) = packages.get(next).filter(|_| depths[next] < depth).cloned() {
            let needed = needing.manifest.iter().flat_map(|manifest| manifest.dependencies.keys());
            for found in needed.filter_map(|id| self.packages.iter().find(|other| other.id == *id)) {
                packages.extend(packages.iter().all(|known| known.id != found.id).then(|| found.clone()));
            }
            depths.resize(packages.len(), depths[next] + 1);
            next += 1;
        }
        Self { packages, native: self.native.clone(), ..Self::default() }
    }

    /// Adds what `path` holds, which may be nothing.
    pub fn add(&mut self, path: &Path) -> Result<()> {
        if path.metadata().map_err(Error::io(path))?.is_file() {
            return match path.file_name() {
                Some(name) if name.eq_ignore_ascii_case(ENTRY) => {
                    self.add(path.parent().filter(|parent| *parent != "").unwrap_or(Path::new(".")))
                }
                _ => self.add_archive(path),
            };
        }
        if self.add_folder(path)? {
            return Ok(());
        }
        let (before, mut others) = (self.packages.len(), Vec::new());
        for folder in subfolders(path).map_err(Error::io(path))? {
            if !self.add_folder(&folder)? {
                others.push(folder);
            }
        }
        let holds_mods = self.packages.len() > before;
        others.iter().try_for_each(|outer| self.add_nested(outer, holds_mods))
    }

    /// Takes a mod that unzipping put one folder too deep. Beside other mods, only if the names show that.
    fn add_nested(&mut self, outer: &Path, beside_mods: bool) -> Result<()> {
        for inner in subfolders(outer).unwrap_or_default() {
            let unzipped = is_unzipped(outer, &inner);
            let before = self.packages.len();
            let is_added = (unzipped || !beside_mods) && self.add_folder(&inner)?;
            if is_added && unzipped {
                let message = format!(
                    "the mod is one folder too deep, inside `{}`, where the game won't find it",
                    folder_name(outer)
                );
                let help = format!("move `{}` up one level", folder_name(&inner));
                let finding = Finding::new(Code::DEPENDENCY, message).help(help).about("nested");
                self.packages[before..].iter_mut().for_each(|package| package.problems.push(finding.clone()));
            }
        }
        Ok(())
    }

    /// Returns whether the folder is a mod, Lua or native.
    fn add_folder(&mut self, path: &Path) -> Result<bool> {
        if let Some(known) = self.unchanged.iter().find(|known| known.files.root == path) {
            self.packages.push(known.clone());
            return Ok(true);
        }
        let files = Files::in_folder(path).with_unsaved(self.unsaved.clone());
        let entries = files.entries("").unwrap_or_default();
        let has = |wanted: &str| entries.iter().any(|(name, _)| name.eq_ignore_ascii_case(wanted));
        if has(ENTRY) {
            self.packages.push(Package::read(folder_name(path), files)?);
        } else if has("entry.elf") || folder_name(path) == BRIDGE_ID {
            let manifest = files.get(manifest::NAME).and_then(|file| Manifest::parse(&file, &mut Vec::new()));
            self.native.push(manifest.and_then(|manifest| manifest.id).unwrap_or_else(|| folder_name(path)));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn add_archive(&mut self, path: &Path) -> Result<()> {
        let mut files = archive::read(path)?;
        let is_entry =
            |name: &&String| name.rsplit('/').next().is_some_and(|last| last.eq_ignore_ascii_case(ENTRY));
        let wanted = files.keys().filter(is_entry).filter(|name| !name.split('/').any(is_editor_file));
        let mut prefixes: Vec<String> =
            wanted.map(|name| name[..name.len() - ENTRY.len()].to_owned()).collect();
        // Outer mods take their files first, so that an entry.lua inside one is no mod of its own.
        prefixes.sort();
        for prefix in prefixes {
            let taken = files.extract_if(.., |name, _| name.starts_with(&prefix));
            let inside: Archived =
                taken.map(|(name, bytes)| (name[prefix.len()..].to_owned(), bytes)).collect();
            if !inside.is_empty() {
                let root = path.join(prefix.trim_end_matches('/'));
                let folder = if prefix.is_empty() { path.file_stem() } else { root.file_name() };
                let folder = folder.unwrap_or_default().to_string_lossy().into_owned();
                let known = self
                    .unchanged
                    .iter()
                    .find(|known| known.files.root == root && known.files.archived.as_ref() == Some(&inside));
                self.packages.push(
                    known
                        .cloned()
                        .map_or_else(|| Package::read(folder, Files::in_archive(root, inside)), Ok)?,
                );
            }
        }
        Ok(())
    }
}

/// Whether the names are as in `my-mod-1.0/my-mod`.
fn is_unzipped(outer: &Path, inner: &Path) -> bool {
    folder_name(outer).starts_with(&folder_name(inner))
}

/// The name in a folder that is `entry.lua`, or else that and another ending, as in `entry.lua.txt`.
fn entry_like(folder: &Path) -> Option<String> {
    let names = Files::in_folder(folder).top_level_now().into_iter();
    let is_like = |name: &String| {
        name.to_lowercase().strip_prefix(ENTRY).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    names.filter(is_like).min_by_key(String::len)
}

fn is_mod(folder: &Path) -> bool {
    entry_like(folder).is_some_and(|name| name.eq_ignore_ascii_case(ENTRY))
}

fn misnamed_entry(folder: &Path) -> Option<PathBuf> {
    entry_like(folder).filter(|name| !name.eq_ignore_ascii_case(ENTRY)).map(|name| folder.join(name))
}

/// A sentence for each would-be mod that is passed over in a folder of mods.
pub fn overlooked(path: &Path) -> Vec<String> {
    let folders = if is_mod(path) { Vec::new() } else { subfolders(path).unwrap_or_default() };
    let (mods, others): (Vec<_>, Vec<_>) = folders.into_iter().partition(|folder| is_mod(folder));
    let mut sentences = Vec::new();
    for folder in others.iter().filter(|_| !mods.is_empty()) {
        sentences.extend(
            misnamed_entry(folder)
                .map(|file| format!("{} isn't loaded; rename it to {ENTRY}", file.display())),
        );
        let nested = subfolders(folder).unwrap_or_default().into_iter();
        sentences.extend(nested.filter(|inner| !is_unzipped(folder, inner) && is_mod(inner)).map(|inner| {
            format!(
                "{} isn't loaded, as it is one folder too deep; move it up, or give its path",
                inner.display()
            )
        }));
    }
    sentences
}

fn subfolders(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    let entries =
        path.read_dir()?.flatten().filter(|entry| !is_editor_file(&entry.file_name().to_string_lossy()));
    let mut folders: Vec<_> = entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    folders.sort();
    Ok(folders)
}

fn folder_name(path: &Path) -> String {
    let name = path
        .file_name()
        .map(ToOwned::to_owned)
        .or_else(|| Some(path.canonicalize().ok()?.file_name()?.to_owned()));
    name.unwrap_or_default().to_string_lossy().into_owned()
}

fn why_no_mod(path: &Path, collection: &Collection) -> String {
    let names = Files::in_folder(path).entries("").unwrap_or_default();
    let find = |wanted: fn(&str) -> bool| {
        names.iter().map(|(name, _)| name).find(|name| wanted(&name.to_lowercase()))
    };
    let hint = if !collection.native.is_empty() {
        "; it holds only native mods, which need the game".to_owned()
    } else if let Some(name) = find(|name| name.starts_with("entry.lua.")) {
        format!("; rename `{name}` to {ENTRY}")
    } else if let Some(file) = subfolders(path).unwrap_or_default().iter().find_map(|it| misnamed_entry(it)) {
        format!("; rename `{}` to {ENTRY}", file.display())
    } else if let Some(name) = find(|name| name.ends_with(".zip")) {
        format!("; to run a zip, give its path: {}", path.join(name).display())
    } else {
        String::new()
    };
    format!("no mod here: a mod is a folder that holds {ENTRY}{hint}")
}

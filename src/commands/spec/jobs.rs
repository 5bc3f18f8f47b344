//! Finding the spec files that a request names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Request, snapshots};
use crate::Result;
use crate::base::error::refuse;
use crate::package::{Collection, ENTRY, File, Package, Sources, has_ending, settings};

/// A spec file, with the mods that it runs against.
#[derive(Clone)]
pub struct Job {
    pub package: Package,
    pub mods: Collection,
    pub file: Arc<File>,
    /// A checksum of the mod's id and the file's name. The id of each test in the file starts with it.
    pub id: String,
}

impl Job {
    /// `key` is the test's full name, numbered if it repeats. So the id holds while other tests come and go.
    pub fn test_id(&self, key: &str) -> String {
        format!("{}{:06x}", self.id, crc32fast::hash(key.as_bytes()) >> 8)
    }
}

pub struct Found {
    pub jobs: Vec<Job>,
    /// The snapshot files whose spec file is gone.
    pub orphans: Vec<PathBuf>,
    /// Among several mods, those that are passed over.
    pub without_specs: Vec<String>,
}

/// The mod that holds a spec file or folder; any other path as it is.
pub fn mod_of(path: &Path) -> PathBuf {
    let spec_folder =
        path.ancestors().find(|folder| folder.ends_with("spec") && folder.with_file_name(ENTRY).is_file());
    match spec_folder.and_then(Path::parent).filter(|_| path.exists()) {
        Some(root) => if root == "" { Path::new(".") } else { root }.to_owned(),
        None => path.to_owned(),
    }
}

/// Each `spec/**/*_spec.lua` under the request's paths, in a stable order. Finding none is an error.
pub fn find(request: &Request) -> Result<Found> {
    let (given, mod_paths) = (&request.sources.paths, request.mod_paths());
    let names_whole_mods = *given == mod_paths;
    let collection = Sources { paths: mod_paths, unsaved: request.sources.unsaved.clone() }.discover()?;
    settings::apply(&collection.packages, &request.setup.overrides)?;

    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_default();
    let is_given =
        |file: &Path| names_whole_mods || given.iter().any(|path| absolute(file).starts_with(absolute(path)));
    let (mut jobs, mut orphans, mut misnamed) = (Vec::new(), Vec::new(), None);
    for package in &collection.packages {
        let (names, mods) = (package.files.list_under("spec")?, collection.needed_by(package));
        let is_spec = |name: &&String| name.to_lowercase().ends_with("_spec.lua");
        let used: HashSet<String> =
            names.iter().filter(is_spec).map(|name| snapshots::file_of(name).to_lowercase()).collect();
        for name in names.iter().filter(|name| is_given(&package.files.root.join(name))) {
            if is_spec(&name) {
                let id = format!("{:06x}", crc32fast::hash(format!("{}/{name}", package.id).as_bytes()) >> 8);
                let file = package.files.require(name)?;
                jobs.push(Job { package: package.clone(), mods: mods.clone(), file, id });
            } else if has_ending(name, "lua") {
                misnamed.get_or_insert_with(|| format!("; {name} doesn't end in _spec.lua"));
            } else if snapshots::is_file(name) && !used.contains(&name.to_lowercase()) {
                orphans.push(package.files.root.join(name));
            }
        }
    }
    let has_none = |package: &&Package| {
        names_whole_mods
            && collection.packages.len() > 1
            && jobs.iter().all(|job| job.package.id != package.id)
    };
    let without_specs: Vec<String> =
        collection.packages.iter().filter(has_none).map(|it| it.id.clone()).collect();
    if jobs.is_empty() && (without_specs.is_empty() || misnamed.is_some()) {
        let orphan = orphans.first().map(|path| format!("; {} is left from one", path.display()));
        let hint = misnamed.or(orphan).unwrap_or_default();
        refuse!("no spec found: specs are files named spec/**/*_spec.lua inside a mod{hint}");
    }
    jobs.retain(|job| request.selection.id.as_ref().is_none_or(|id| id.starts_with(&job.id)));
    Ok(Found { jobs, orphans, without_specs })
}

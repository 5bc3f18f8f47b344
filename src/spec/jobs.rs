//! Finding the spec files that a request names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Request;
use crate::Result;
use crate::error::refuse;
use crate::package::{Collection, ENTRY, File, Package, Sources, has_ending, settings};

/// A spec file, with the mods that it runs against.
#[derive(Clone)]
pub struct Job {
    pub package: Package,
    pub mods: Collection,
    pub file: Arc<File>,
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
pub fn find(request: &Request) -> Result<Vec<Job>> {
    let (given, mod_paths) = (&request.sources.paths, request.mod_paths());
    let names_whole_mods = *given == mod_paths;
    let collection = Sources { paths: mod_paths, unsaved: request.sources.unsaved.clone() }.discover()?;
    settings::apply(&collection.packages, &request.setup.overrides)?;

    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_default();
    let is_given = |file: &File| given.iter().any(|path| absolute(&file.path).starts_with(absolute(path)));
    let (mut jobs, mut misnamed) = (Vec::new(), None);
    for package in &collection.packages {
        for name in package.files.list_under("spec")? {
            if name.to_lowercase().ends_with("_spec.lua") {
                let file = package.files.require(&name)?;
                if names_whole_mods || is_given(&file) {
                    jobs.push(Job { package: package.clone(), mods: collection.needed_by(package), file });
                }
            } else if has_ending(&name, "lua") {
                misnamed.get_or_insert(name);
            }
        }
    }
    if jobs.is_empty() {
        let hint = misnamed.map(|name| format!("; {name} doesn't end in _spec.lua")).unwrap_or_default();
        refuse!("no spec found: specs are files named spec/**/*_spec.lua inside a mod{hint}");
    }
    Ok(jobs)
}

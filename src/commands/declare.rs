//! Writing a mod's configuration block into the parameters of its `metadata.yaml`.

use std::path::PathBuf;

use super::configure::configurable;
use super::writing;
use crate::Result;
use crate::base::error::refuse;
use crate::package::block::Setting;
use crate::package::metadata::NAME;
use crate::package::{File, Package, parameter_edits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job {
    /// Add a parameter for each key that has none.
    AddMissing,
    /// Make each key's value its Default.
    SetDefaults,
}

/// Each mod's id, with the keys that were written for it. If one mod can't be edited, none is.
pub fn run(paths: &[PathBuf], job: Job) -> Result<Vec<(String, Vec<String>)>> {
    let (mut written, mut files) = (Vec::new(), Vec::new());
    for package in configurable(paths)?.0 {
        if package.files.is_archive() {
            refuse!("a zip can't be edited; unpack it, or edit the mod's folder");
        }
        let old = package.files.get(NAME);
        if old.is_some() && package.metadata.is_none() {
            refuse!(
                "nothing was written, as {NAME} of {} can't be read; `towerhost check` says why",
                package.id
            );
        }
        let start = format!("ID: {0}\nName: {0}\n", serde_json::json!(package.id));
        let file = old
            .clone()
            .unwrap_or_else(|| File::new(NAME, package.files.root.join(NAME), start.into()).into());
        let (keys, new) = edited(&package, &file, job)?;
        if !keys.is_empty() {
            files.push((file.path.clone(), old.map(|it| it.bytes.clone()).unwrap_or_default(), new));
        }
        written.push((package.id, keys));
    }
    writing::replace_unchanged(&Vec::from_iter(
        files.iter().map(|(path, old, new)| (path.as_path(), &old[..], &new[..])),
    ))?;
    Ok(written)
}

fn edited(package: &Package, file: &File, job: Job) -> Result<(Vec<String>, Vec<u8>)> {
    let block = package.block()?;
    let (keys, edits): (Vec<String>, Option<Vec<_>>) = match job {
        Job::AddMissing => {
            let entries = parameter_edits::undeclared(package, &block);
            let edit = parameter_edits::new_parameters(package, file, &entries);
            (entries.iter().map(|it| it.key.clone()).collect(), edit.map(|edit| vec![edit]))
        }
        Job::SetDefaults => {
            let pairs =
                package.parameters().iter().filter_map(|it| Some((it, &block.entry(&it.name)?.value)));
            let stale = pairs.filter(|(it, value)| {
                !matches!(value, Setting::Other(_))
                    && it.default.as_ref().is_some_and(|default| default.to_string() != value.to_string())
            });
            let edits = stale.clone().map(|(it, value)| parameter_edits::new_default(package, it, value));
            (stale.map(|(it, _)| it.name.clone()).collect(), edits.collect())
        }
    };
    match edits.and_then(|edits| file.with_edits(&edits)) {
        Some(bytes) => Ok((keys, bytes)),
        None if keys.is_empty() => Ok(Default::default()),
        None => refuse!(
            "nothing was written: towerhost edits {} only if it is UTF-8, with each field of a parameter on a line of its own",
            file.path.display()
        ),
    }
}

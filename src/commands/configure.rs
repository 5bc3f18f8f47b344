//! Reading and editing the values of a mod's configuration block.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::error::refuse;
use crate::commands::writing;
use crate::package::block::{Block, Setting};
use crate::package::metadata::Parameter;
use crate::package::settings::Override;
use crate::package::{Package, discover};
use crate::{Error, Finding, Result};

#[derive(Serialize, Deserialize)]
pub struct Listing {
    pub mods: Vec<Settings>,
    /// What is wrong with their manifests.
    pub findings: Vec<Finding>,
}

#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub mod_id: String,
    pub keys: Vec<Key>,
}

#[derive(Serialize, Deserialize)]
pub struct Key {
    pub name: String,
    /// `None` if the block lacks it.
    pub value: Option<Setting>,
    /// What metadata.yaml says of it.
    pub parameter: Option<Parameter>,
}

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub paths: Vec<PathBuf>,
    /// They must all be for one mod.
    pub values: Vec<Override>,
    /// Restore the defaults of metadata.yaml first.
    pub reset: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    pub mod_id: String,
    pub edits: Vec<Edited>,
    /// The keys that a reset left as they are, for lack of a default.
    pub without_default: Vec<String>,
    /// The edited keys whose value was their default, and is no longer.
    pub left_default: Vec<String>,
    /// What is wrong with the manifests.
    pub findings: Vec<Finding>,
}

#[derive(Serialize, Deserialize)]
pub struct Edited {
    pub key: String,
    pub from: Option<Setting>,
    pub to: Setting,
}

/// Among several mods, those with no block are passed over.
pub(super) fn configurable(paths: &[PathBuf]) -> Result<(Vec<Package>, Vec<Finding>)> {
    let mut packages = discover(paths)?.packages;
    if packages.len() > 1 {
        packages.retain(|package| package.block().is_ok());
    }
    let problems = |it: &Package| -> Vec<Finding> {
        it.problems.iter().filter_map(|problem| it.attribute_unless_allowed(problem.clone())).collect()
    };
    let findings = packages.iter().flat_map(problems).collect();
    Ok((packages, findings))
}

pub fn list(paths: &[PathBuf]) -> Result<Listing> {
    let (packages, findings) = configurable(paths)?;
    if packages.is_empty() {
        refuse!("none of these mods has a configuration block");
    }
    Ok(Listing { mods: packages.iter().map(settings_of).collect::<Result<_>>()?, findings })
}

/// Fails if the mod has no configuration block.
pub fn settings_of(package: &Package) -> Result<Settings> {
    let block = package.block()?;
    let key = |name: String| Key {
        value: block.entry(&name).map(|entry| entry.value.clone()),
        parameter: package.parameter(&name).cloned(),
        name,
    };
    Ok(Settings { mod_id: package.id.clone(), keys: package.keys().into_iter().map(key).collect() })
}

/// Writes the values into the file as it is now, so that another command's edit is kept.
pub fn run(request: &Request) -> Result<Response> {
    let (packages, findings) = configurable(&request.paths)?;
    let named = |package: &&Package| request.values.iter().all(|value| value.is_for(package));
    let [package] = packages.iter().filter(named).collect::<Vec<_>>()[..] else {
        refuse!("an edit is for one mod: give its folder, or its id before each key, as in MOD.KEY=VALUE");
    };
    if package.files.is_archive() {
        refuse!("a zip can't be edited; unpack it, or override a value for one run with --set");
    }
    let (mut values, mut without_default) = (Vec::new(), Vec::new());
    for entry in package.block()?.entries.into_iter().filter(|_| request.reset) {
        match package.parameter(&entry.key).and_then(|parameter| parameter.default.as_ref()) {
            Some(default) => values.push((entry.key, default.to_string())),
            None if request.values.iter().any(|value| value.key == entry.key) => {}
            None => without_default.push(entry.key),
        }
    }
    if request.reset && values.is_empty() {
        refuse!(
            "{} has no defaults to restore: they come from the Parameters of a readable metadata.yaml",
            package.id
        );
    }
    values.extend(request.values.iter().map(|it| (it.key.clone(), it.value.clone())));
    let hides_limits = |problem: &&Finding| {
        let is_of_key =
            || values.iter().any(|(key, _)| package.parameter(key).map(|it| it.line) == problem.line);
        problem.file.as_ref().is_some_and(|file| file.to_lowercase().starts_with("metadata."))
            && (package.metadata.is_none()
                || (["Min", "Max"].contains(&problem.subject.as_str()) && is_of_key()))
    };
    if let Some(problem) = package.problems.iter().find(hides_limits) {
        refuse!("nothing was written, because the limits in metadata.yaml are unknown: {}", problem.message);
    }
    let mut edits = Vec::new();
    writing::edit(&package.entry.path, |old| {
        let new = package.edit(
            old,
            &Vec::from_iter(values.iter().map(|(key, value)| (key.as_str(), value.as_str()))),
            false,
        )?;
        edits = differences(old, &new).map_err(Error::Config)?;
        Ok(new)
    })?;
    let was_default = |edit: &&Edited| {
        package.parameter(&edit.key).is_some_and(|it| it.default.is_some() && it.default == edit.from)
    };
    let left_default = edits.iter().filter(was_default).map(|edit| edit.key.clone()).collect();
    Ok(Response { mod_id: package.id.clone(), left_default, edits, without_default, findings })
}

fn differences(old: &[u8], new: &[u8]) -> Result<Vec<Edited>, String> {
    let before = Block::find(old)?;
    let edits = Block::find(new)?.entries.into_iter().map(|entry| Edited {
        from: before.entry(&entry.key).map(|old| old.value.clone()),
        key: entry.key,
        to: entry.value,
    });
    Ok(edits.filter(|edit| edit.from.as_ref() != Some(&edit.to)).collect())
}

//! Where an installed mod came from and with which settings, so that the next install can keep the player's own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::swap::OURS;
use crate::commands::pack::Contents;
use crate::commands::writing;
use crate::package::block::Setting;
use crate::package::{ENTRY, Package, discover};

#[derive(Serialize, Deserialize)]
pub struct Origin {
    source: String,
    /// As the source had them.
    settings: BTreeMap<String, String>,
}

fn settings_of(package: &Package) -> BTreeMap<String, String> {
    let entries = package.block().map(|block| block.entries).unwrap_or_default().into_iter();
    entries
        .filter(|it| !matches!(it.value, Setting::Other(_)))
        .map(|it| (it.key, it.value.to_string()))
        .collect()
}

fn record(mods: &Path, id: &str) -> PathBuf {
    mods.join(OURS).join(format!("{id}.origin"))
}

impl Origin {
    pub fn of(package: &Package, source: &Path) -> Self {
        let real = if package.files.is_archive() { source } else { &package.files.root };
        Self {
            source: std::path::absolute(real).unwrap_or_default().display().to_string(),
            settings: settings_of(package),
        }
    }

    /// Without the record, the next install goes by the defaults in metadata.yaml.
    pub fn store(&self, mods: &Path, id: &str) {
        _ = writing::edit(&record(mods, id), |_| Ok(serde_json::to_vec(self).unwrap_or_default()));
    }

    /// Writes the settings that were changed only in the game's copy into `contents`. Gives sentences on those, and
    /// on what else the install replaces.
    pub fn carry_over(&self, package: &Package, mods: &Path, contents: &mut Contents) -> Vec<String> {
        let Some(installed) = discover(&[mods.join(&package.id)]).ok().and_then(|mut it| it.packages.pop())
        else {
            return Vec::new();
        };
        let earlier: Option<Self> =
            std::fs::read(record(mods, &package.id)).ok().and_then(|it| serde_json::from_slice(&it).ok());
        let other =
            earlier.as_ref().filter(|it| !same_file::is_same_file(&it.source, &self.source).unwrap_or(false));
        let mut told = Vec::from_iter(
            other.map(|it| format!("It replaces the {} that was installed from {}.", package.id, it.source)),
        );
        for (key, value) in settings_of(&installed) {
            let default = || Some(installed.parameter(&key)?.default.as_ref()?.to_string());
            let shipped = earlier.as_ref().map_or_else(default, |it| it.settings.get(&key).cloned());
            let Some((own, entry)) = self.settings.get(&key).zip(contents.0.get_mut(ENTRY)) else { continue };
            match (shipped, package.edit(entry, &[(&key, &value)], false)) {
                (shipped, _) if *own == value || shipped.as_ref() == Some(&value) => {}
                (Some(shipped), Ok(edited)) if shipped == *own => {
                    *entry = edited;
                    told.push(format!("The game's copy keeps its own {key} = {value}; yours has {own}."));
                }
                _ => told.push(format!("The game's copy had {key} = {value}, and now has your {own}.")),
            }
        }
        told
    }
}

//! How a job names its mods: by their paths, with any text that an editor hasn't saved yet.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Collection;
use crate::Result;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sources {
    /// Each is a mod folder, a folder of them, or a release zip.
    pub paths: Vec<PathBuf>,
    pub unsaved: Unsaved,
}

/// Files' contents by their absolute paths. Each is read in place of the file on disk, which needn't exist.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Unsaved(Arc<BTreeMap<PathBuf, Vec<u8>>>);

impl Sources {
    pub fn on_disk(paths: Vec<PathBuf>) -> Self {
        Self { paths, unsaved: Unsaved::default() }
    }

    pub fn discover(&self) -> Result<Collection> {
        super::discover::discover_with(&self.paths, self.unsaved.clone())
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

impl Unsaved {
    pub(super) fn get(&self, path: &Path) -> Option<&Vec<u8>> {
        if self.0.is_empty() { None } else { self.0.get(&absolute(path)) }
    }

    /// The names that the unsaved files add to a folder, each with whether it is a folder.
    pub(super) fn entries(&self, folder: &Path) -> Vec<(String, bool)> {
        let folder = if self.0.is_empty() { return Vec::new() } else { absolute(folder) };
        let entry = |path: &PathBuf| {
            let mut parts = path.strip_prefix(&folder).ok()?.iter();
            Some((parts.next()?.to_string_lossy().into_owned(), parts.next().is_some()))
        };
        self.0.keys().filter_map(entry).collect()
    }
}

impl<P: AsRef<Path>, B: Into<Vec<u8>>> FromIterator<(P, B)> for Unsaved {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self(Arc::new(
            files.into_iter().map(|(path, bytes)| (absolute(path.as_ref()), bytes.into())).collect(),
        ))
    }
}

//! Mod folders and zips: their files, manifests, parameters and configuration block.

mod archive;
pub mod block;
mod dependencies;
mod discover;
mod file;
mod files;
pub mod manifest;
pub mod metadata;
mod order;
pub mod settings;

use std::sync::Arc;

pub use dependencies::{choose_game, dependency_findings};
pub use discover::{Collection, discover};
pub use file::File;
pub use files::{Files, is_editor_file};
use manifest::Manifest;
use metadata::Metadata;
pub use order::load_order;

use crate::Finding;

pub const ENTRY: &str = "entry.lua";

/// One version of one mod. Each file is read once, so it stays that version whatever is saved later.
#[derive(Clone)]
pub struct Package {
    pub id: String,
    pub folder: String,
    pub files: Arc<Files>,
    /// `entry.lua`, with any overrides written into its configuration block.
    pub entry: Arc<File>,
    pub manifest: Option<Arc<Manifest>>,
    pub metadata: Option<Arc<Metadata>>,
    /// What is wrong with its manifests or its place.
    pub problems: Vec<Finding>,
    /// False when the game would skip it.
    pub loadable: bool,
}

impl Package {
    pub fn read(folder: String, files: Files) -> crate::Result<Self> {
        let entry = files.require(ENTRY)?;
        let mut problems = Vec::new();
        let manifest = files.optional(manifest::NAME)?.map(|file| Manifest::parse(&file, &mut problems));
        let metadata = files.optional(metadata::NAME)?.and_then(|file| Metadata::parse(&file, &mut problems));
        let loadable = !matches!(manifest, Some(None));
        let manifest = manifest.flatten();
        let stated = manifest.as_ref().and_then(|it| it.id.clone()).or_else(|| metadata.as_ref()?.id.clone());
        Ok(Self {
            id: stated.filter(|id| !id.trim().is_empty()).unwrap_or_else(|| folder.clone()),
            folder,
            files: Arc::new(files),
            entry,
            manifest: manifest.map(Arc::new),
            metadata: metadata.map(Arc::new),
            problems,
            loadable,
        })
    }

    pub fn version(&self) -> Option<&str> {
        self.manifest.as_ref().and_then(|it| it.version.as_deref()).or(self.metadata.as_ref().and_then(|it| it.version.as_deref()))
    }

    pub fn parameters(&self) -> &[metadata::Parameter] {
        self.metadata.as_ref().map_or(&[], |metadata| &metadata.parameters)
    }

    /// Whether a user who types `name` means this mod.
    pub fn is_called(&self, name: &str) -> bool {
        self.id == name || self.folder == name
    }

    /// Makes a finding this mod's and quotes its line. `None` if a comment there allows it.
    pub fn claim(&self, finding: Finding) -> Option<Finding> {
        self.files.quote(Finding { mod_id: Some(self.id.clone()), ..finding })
    }
}

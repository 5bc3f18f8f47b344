//! Mod folders and zips: their files, manifests, parameters and configuration block.

pub mod archive;
pub mod block;
mod dependencies;
mod discover;
mod file;
mod files;
mod manager;
pub mod manifest;
mod memo;
pub mod metadata;
mod order;
pub mod parameter_edits;
mod reports;
pub mod settings;
mod sources;
pub mod syntax;
mod yaml;

use std::sync::Arc;

pub use dependencies::{choose_game, dependency_findings};
pub use discover::{BRIDGE_ID, Collection, discover, overlooked};
pub use file::File;
pub use files::{Files, is_editor_file};
use manifest::Manifest;
use memo::Memo;
use metadata::Metadata;
pub use order::load_order;
pub use reports::{PLOT_MARK, is_report, is_report_file};
pub use sources::{Sources, Unsaved};

use crate::Edit;
use crate::{Code, Finding, Game, Severity};

pub const ENTRY: &str = "entry.lua";

/// The `dead-hook` of a function, by the game, the function's name and the names of the files that were loaded.
type DeadHooks = Memo<(Game, String, Vec<String>), Option<Finding>>;
/// The entry file with one more override, by its bytes before, the key and the value. `None` if that is refused.
type ConfiguredEntries = Memo<(Vec<u8>, String, String), Option<Arc<File>>>;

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
    pub dead_hooks: Arc<DeadHooks>,
    configured_entries: Arc<ConfiguredEntries>,
}

impl Package {
    pub fn read(folder: String, files: Files) -> crate::Result<Self> {
        let entry = files.require(ENTRY)?;
        let mut problems = Vec::new();
        let manifest = files.optional(manifest::NAME)?.map(|file| Manifest::parse(&file, &mut problems));
        let metadata = files.optional(metadata::NAME)?.and_then(|file| Metadata::parse(&file, &mut problems));
        problems.extend(misnamed_manifests(&files));
        let loadable = !matches!(manifest, Some(None));
        let manifest = manifest.flatten();
        problems.extend(
            manifest
                .as_ref()
                .zip(metadata.as_ref())
                .into_iter()
                .flat_map(|(manifest, metadata)| disagreements(manifest, metadata)),
        );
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
            dead_hooks: Arc::new(Memo::new()),
            configured_entries: Arc::new(Memo::new()),
        })
    }

    pub fn version(&self) -> Option<&str> {
        self.manifest
            .as_ref()
            .and_then(|it| it.version.as_deref())
            .or(self.metadata.as_ref().and_then(|it| it.version.as_deref()))
    }

    pub fn parameters(&self) -> &[metadata::Parameter] {
        self.metadata.as_ref().map_or(&[], |metadata| &metadata.parameters)
    }

    /// Whether a user who types `name` means this mod.
    pub fn is_called(&self, name: &str) -> bool {
        self.id == name || self.folder == name
    }

    /// The files that go into the mod's release, unless an ignore file says otherwise: all but specs, editor types
    /// and other zips.
    pub fn shipped_files(&self) -> crate::Result<Vec<String>> {
        let is_editor_types = |name: &str| {
            has_ending(name, "lua")
                && self.files.get(name).is_some_and(|file| file.text.starts_with("---@meta"))
        };
        let mut names = self.files.list()?;
        names.retain(|name| !is_spec(name) && !has_ending(name, "zip") && !is_editor_types(name));
        Ok(names)
    }

    /// The Lua files among them that can be read, the entry file first.
    pub fn sources(&self) -> crate::Result<Vec<Arc<File>>> {
        let modules = self
            .shipped_files()?
            .into_iter()
            .filter(|name| has_ending(name, "lua") && *name != self.entry.name);
        Ok(std::iter::once(self.entry.clone())
            .chain(modules.filter_map(|name| self.files.get(&name)))
            .collect())
    }

    /// The modules whose text holds `word`. Looking doesn't make a save of them reload the mod.
    pub fn modules_naming(&self, word: &str) -> Vec<Arc<File>> {
        let names = self.files.list().unwrap_or_default();
        let modules = names
            .iter()
            .filter(|name| has_ending(name, "lua") && !is_spec(name) && **name != self.entry.name);
        modules
            .filter_map(|name| self.files.read_now(name).ok()?)
            .filter(|file| file.text.contains(word))
            .map(Arc::new)
            .collect()
    }

    /// This mod with edits made, in memory. `None` if two of them overlap.
    pub fn with_edits(&self, edits: &[Edit]) -> Option<Self> {
        let edited = |name: String| {
            let file = self.files.get(&name)?;
            let own: Vec<&Edit> = edits.iter().filter(|edit| edit.file == name).collect();
            Some((name, if own.is_empty() { file.bytes.clone() } else { file.with_edits(own)? }))
        };
        let files = self.shipped_files().ok()?.into_iter().map(edited).collect::<Option<_>>()?;
        Self::read(self.folder.clone(), Files::in_archive(self.files.root.clone(), files)).ok()
    }

    /// Makes a finding this mod's and quotes its line. `None` if a comment there allows it.
    pub fn attribute_unless_allowed(&self, finding: Finding) -> Option<Finding> {
        self.files.locate_unless_allowed(Finding { mod_id: Some(self.id.clone()), ..finding })
    }
}

fn is_spec(name: &str) -> bool {
    name.to_lowercase().starts_with("spec/")
}

fn disagreements(manifest: &Manifest, metadata: &Metadata) -> impl Iterator<Item = Finding> {
    let pairs = [("id", &manifest.id, &metadata.id), ("version", &manifest.version, &metadata.version)];
    pairs.into_iter().filter_map(|(key, ours, theirs)| {
        let (ours, theirs) = ours.as_ref().zip(theirs.as_ref()).filter(|(ours, theirs)| ours.trim() != *theirs)?;
        let message = format!("the {key} is `{ours}` here and `{theirs}` in {}, so the game and the mod manager name different ones", metadata::NAME);
        Some(manifest.place(key, Finding::new(Code::BAD_MANIFEST, message).severity(Severity::Warning).help("write the same in both")))
    })
}

/// Manifests under the names that editors and hidden extensions give them, which nothing reads.
fn misnamed_manifests(files: &Files) -> Vec<Finding> {
    let names = files.top_level();
    let find = |wanted: &str| names.iter().find(|name| name.eq_ignore_ascii_case(wanted));
    let misnamed = |(right, short): (&str, &str)| {
        let wrong = find(short).or(find(&format!("{right}.txt"))).filter(|_| find(right).is_none())?;
        let finding = Finding::new(Code::BAD_MANIFEST, format!("nothing reads {wrong}")).at(wrong, 1);
        Some(finding.severity(Severity::Warning).help(format!("rename it to {right}")))
    };
    [(manifest::NAME, "mod.json"), (metadata::NAME, "metadata.yml")]
        .into_iter()
        .filter_map(misnamed)
        .collect()
}

/// Whether a file's name has that extension, in any letter case.
pub fn has_ending(name: impl AsRef<std::path::Path>, ending: &str) -> bool {
    name.as_ref().extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}

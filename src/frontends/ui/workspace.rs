//! What the author has opened and chosen. Every part's request is made from this.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::base::error::refuse;
use crate::commands::configure::{self, Key};
use crate::commands::curve::Series;
use crate::commands::live::{ModsOnDisk, source_of};
use crate::commands::simulate;
use crate::host::Setup;
use crate::package::Unsaved;
use crate::package::settings::{self, Override};
use crate::package::{Package, Sources};
use crate::package::{choose_game, load_order};
use crate::package::{manifest, metadata};

#[derive(Clone, Default)]
pub struct Workspace {
    pub paths: Vec<PathBuf>,
    /// As they were when they could last be read.
    pub mods: Vec<OpenMod>,
    /// The sources of the mods that are switched off.
    off: BTreeSet<PathBuf>,
    /// The values that are being tried, by each mod's root and key.
    drafts: BTreeMap<(PathBuf, String), String>,
    /// Without overrides.
    pub setup: Setup,
    pub range: Range,
    pub steps: Vec<String>,
    pub pins: Vec<Series>,
    /// The `stamp` at which the author removed the curve from before the last save.
    pub dismissed_save: Option<u64>,
    /// The [`ModsOnDisk::stamp`] of the files as they were last read.
    pub files_stamp: u64,
    /// Grows when other mods or another game version are chosen. Older results are then no basis for a comparison.
    pub selection_revision: u64,
    /// Grows with each change that a running mod could notice.
    pub input_revision: u64,
    pub revisions: Revisions,
    /// The mods are a player's: they run as in the game, and in one version of it.
    pub is_player: bool,
    /// The text of the mods' sources and manifests, now and before the last save that changed it.
    files: Unsaved,
    pub files_before_save: Option<Unsaved>,
}

#[derive(Clone)]
pub struct OpenMod {
    pub package: Package,
    pub source: PathBuf,
    pub keys: Arc<[Key]>,
}

/// Each grows when that part's result may have changed.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Revisions {
    pub curve: u64,
    pub playthrough: u64,
    pub tower: u64,
    pub findings: u64,
    pub changes: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub first_floor: i64,
    pub last_floor: i64,
    pub base: i64,
    pub days: i64,
    pub runs: i64,
}

impl Default for Range {
    fn default() -> Self {
        Self {
            first_floor: 0,
            last_floor: 20,
            base: 400,
            days: simulate::DEFAULT_DAYS.into(),
            runs: simulate::DEFAULT_RUNS.into(),
        }
    }
}

impl Workspace {
    /// Starts over with other mods. The setup's overrides become the first drafts.
    pub fn open(&mut self, paths: Vec<PathBuf>, on_disk: ModsOnDisk) -> Result<()> {
        let overrides = std::mem::take(&mut self.setup.overrides);
        settings::apply(&on_disk.packages, &overrides)?;
        let Self { setup, range, selection_revision, input_revision, revisions, .. } = std::mem::take(self);
        *self = Self {
            paths,
            setup,
            range,
            selection_revision: selection_revision + 1,
            input_revision,
            revisions,
            ..Self::default()
        };
        self.take_files(on_disk);
        for open in self.mods.clone() {
            for given in settings::relevant(std::slice::from_ref(&open.package), &overrides) {
                self.draft(&open, &given.key, Some(&given.value))?;
            }
        }
        Ok(())
    }

    /// Follows a save. Drafts stay, except those that the file now equals or no longer allows.
    pub fn take_files(&mut self, on_disk: ModsOnDisk) {
        if std::mem::replace(&mut self.files_stamp, on_disk.stamp) == on_disk.stamp {
            return;
        }
        self.touch_all();
        if on_disk.packages.is_empty() {
            return;
        }
        let texts = on_disk.packages.iter().filter(|it| !it.files.is_archive()).flat_map(|package| {
            let manifests =
                [manifest::NAME, metadata::NAME].into_iter().filter_map(|name| package.files.get(name));
            package
                .sources()
                .unwrap_or_default()
                .into_iter()
                .chain(manifests)
                .map(|file| (file.path.clone(), file.bytes.clone()))
        });
        let earlier = std::mem::replace(&mut self.files, texts.collect());
        if earlier != self.files {
            self.files_before_save = Some(earlier).filter(|_| !self.mods.is_empty());
            self.revisions.changes += 1;
        }
        let before = std::mem::take(&mut self.mods);
        for package in on_disk.packages {
            let keys = configure::settings_of(&package).map(|it| it.keys).unwrap_or_default();
            let mut open = OpenMod { source: source_of(&package), keys: keys.into(), package };
            match before.iter().find(|old| old.root() == open.root()) {
                // A file that doesn't parse, or has lost its block in the middle of an edit, hides its keys. They will be back.
                Some(old)
                    if !old.has_values_of(&open)
                        && (open.package.entry.syntax().is_err()
                            || open.package.block().is_err() && self.drafts_of(old).next().is_some()) =>
                {
                    open.keys = old.keys.clone()
                }
                _ => self.drafts.retain(|(root, key), value| {
                    root != open.root() || open.unlike_file(key, value).is_ok_and(|it| it.is_some())
                }),
            }
            self.mods.push(open);
        }
        if self.running().next().is_none() {
            self.off.clear();
        }
    }

    pub fn touch_all(&mut self) {
        let Revisions { curve, playthrough, tower, findings, .. } = &mut self.revisions;
        [&mut self.input_revision, curve, playthrough, tower, findings].into_iter().for_each(|it| *it += 1);
    }

    pub fn is_on(&self, open: &OpenMod) -> bool {
        !self.off.contains(&open.source)
    }

    pub fn running(&self) -> impl Iterator<Item = &OpenMod> {
        self.mods.iter().filter(|open| self.is_on(open))
    }

    /// False if it is switched off, or the game would take another mod of its id in its place.
    pub fn is_loaded(&self, open: &OpenMod) -> bool {
        let namesakes: Vec<Package> = self
            .running()
            .filter(|it| it.package.id == open.package.id)
            .map(|it| it.package.clone())
            .collect();
        let winner = || load_order(&namesakes, choose_game(self.setup.game, &namesakes).0).0.pop();
        self.is_on(open) && (namesakes.len() == 1 || winner().is_some_and(|it| it.files.root == open.root()))
    }

    /// An opened mod by its path, as the page was told it.
    pub fn mod_at(&self, path: &str) -> Result<OpenMod> {
        match self.mods.iter().find(|open| open.root().to_string_lossy() == path) {
            Some(open) => Ok(open.clone()),
            None => refuse!("no mod at {path} is open"),
        }
    }

    pub fn switch(&mut self, open: &OpenMod, on: bool) -> Result<()> {
        if on {
            self.off.remove(&open.source);
        } else if self.running().all(|other| other.source == open.source) {
            refuse!("one mod must stay on");
        } else {
            self.off.insert(open.source.clone());
        }
        self.selection_revision += 1;
        self.touch_all();
        Ok(())
    }

    /// Tries a value without saving it. `None` goes back to the file's.
    pub fn draft(&mut self, open: &OpenMod, key: &str, value: Option<&str>) -> Result<()> {
        let place = (open.root().to_owned(), key.to_owned());
        let judged = value.map(|value| open.unlike_file(key, value)).transpose();
        // A refused value drops the draft too. Otherwise typing a refused 10 would leave its first key, 1, to be saved.
        match &judged {
            Ok(Some(Some(value))) => self.drafts.insert(place, value.clone()),
            _ => self.drafts.remove(&place),
        };
        self.touch_all();
        judged.map(drop)
    }

    pub fn drop_drafts(&mut self) {
        self.drafts.clear();
        self.touch_all();
    }

    pub fn drafts_of<'a>(&'a self, open: &'a OpenMod) -> impl Iterator<Item = Override> + 'a {
        self.drafts.iter().filter(|((root, _), _)| root == open.root()).map(|((_, key), value)| Override {
            owner: Some(open.package.folder.clone()),
            key: key.clone(),
            value: value.clone(),
        })
    }

    pub fn set_range(&mut self, new: Range) -> Result<()> {
        let limits = [
            ("a floor's number", new.first_floor, -1_000_000..=1_000_000),
            ("the last floor", new.last_floor, new.first_floor..=new.first_floor.saturating_add(1_000)),
            ("the base rate", new.base, 1..=1_000_000_000),
            ("the number of days", new.days, 1..=1_000),
            ("the number of towers", new.runs, 1..=1_000),
        ];
        if let Some((what, given, allowed)) =
            limits.iter().find(|(_, given, allowed)| !allowed.contains(given))
        {
            refuse!("{what} can be {} to {}, not {given}", allowed.start(), allowed.end());
        }
        let old = std::mem::replace(&mut self.range, new);

        self.revisions.curve += 1;
        self.revisions.playthrough += u64::from((old.days, old.runs) != (new.days, new.runs));
        Ok(())
    }

    /// The mods that are switched on.
    pub fn sources(&self) -> Sources {
        let each = || self.running().map(|open| open.source.clone()).collect();
        let has_all = self.paths.len() == 1
            || self.paths.iter().all(|path| self.mods.iter().any(|it| it.root().starts_with(path)));
        Sources::on_disk(if self.off.is_empty() && has_all { self.paths.clone() } else { each() })
    }

    /// The setup with the drafts as its overrides.
    pub fn tuned_setup(&self) -> Setup {
        let applicable = |open: &OpenMod| {
            settings::relevant(std::slice::from_ref(&open.package), &self.drafts_of(open).collect::<Vec<_>>())
        };
        Setup {
            overrides: self.running().flat_map(applicable).collect(),
            as_game: self.setup.as_game || self.is_player,
            ..self.setup.clone()
        }
    }
}

impl OpenMod {
    pub fn root(&self) -> &Path {
        &self.package.files.root
    }

    fn has_values_of(&self, other: &Self) -> bool {
        self.keys
            .iter()
            .map(|key| (&key.name, &key.value))
            .eq(other.keys.iter().map(|key| (&key.name, &key.value)))
    }

    /// The value as the file would hold it, or `None` if it holds it already. Fails if the value isn't allowed.
    fn unlike_file(&self, key: &str, text: &str) -> Result<Option<String>> {
        let source = &self.package.entry.bytes;
        let edited = self.package.edit(source, &[(key, text)], true)?;
        let block = crate::package::block::Block::find(&edited).ok().filter(|_| edited != *source);
        Ok(block.and_then(|block| Some(block.entry(key)?.value.to_string())))
    }
}

//! Noticing that mods were saved, without running them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::Result;
use crate::host::{Saves, Wake, is_source};
use crate::package::{Package, discover};

/// The mods under some paths, as they are at one moment.
#[derive(Default)]
pub struct Edition {
    pub packages: Vec<Package>,
    /// It differs once a file that a mod ships has been saved, added or removed.
    pub stamp: u64,
}

impl Edition {
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let (packages, mut hasher) = (discover(paths)?.packages, DefaultHasher::new());
        let size_and_time = |path: &PathBuf| path.metadata().ok().map(|it| (it.len(), it.modified().ok()));
        for package in &packages {
            let root = &package.files.root;
            (root, &package.entry.bytes).hash(&mut hasher);
            let files = package.shipped_files().unwrap_or_default().into_iter().map(|name| root.join(name));
            for path in files.filter(|path| !is_our_output(path)) {
                (size_and_time(&path), path).hash(&mut hasher);
            }
        }
        paths.iter().filter(|path| path.is_file()).for_each(|zip| size_and_time(zip).hash(&mut hasher));
        Ok(Self { packages, stamp: hasher.finish() })
    }

    /// Calls back with each later edition, from another thread, until the result is dropped. While the mods can't be
    /// read, the edition is empty.
    pub fn follow(
        &self,
        paths: Vec<PathBuf>,
        poll: bool,
        mut saved: impl FnMut(Self) + Send + 'static,
    ) -> Result<Saves> {
        let roots = self.packages.iter().map(|package| package.files.root.clone());
        let watched: Vec<PathBuf> = paths.iter().cloned().chain(roots).collect();
        let (mut told, mut last_seen) = (self.stamp, self.stamp);
        let mut saves = Saves::start(poll, move |wake| {
            let edition = Self::read(&paths).unwrap_or_default();
            // A poll may fall in the middle of a save, so a change counts once two polls agree.
            let is_whole =
                std::mem::replace(&mut last_seen, edition.stamp) == edition.stamp || wake == Wake::Saved;
            if is_whole && std::mem::replace(&mut told, edition.stamp) != edition.stamp {
                saved(edition);
            }
            true
        })?;
        saves.follow(watched);
        Ok(saves)
    }
}

/// If output is sent to a file in the mod, telling of one save mustn't count as the next.
fn is_our_output(path: &Path) -> bool {
    let is_output = |file: Handle| Handle::stdout().is_ok_and(|output| output == file);
    !is_source(path) && path.is_file() && Handle::from_path(path).is_ok_and(is_output)
}

/// The path that gives this mod alone: its folder, or the zip that holds it.
pub fn source_of(package: &Package) -> PathBuf {
    let root = &package.files.root;
    root.ancestors().find(|path| package.files.is_archive() && path.is_file()).unwrap_or(root).to_owned()
}

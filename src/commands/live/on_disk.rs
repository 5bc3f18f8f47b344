//! Noticing that mods were saved, without running them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::Result;
use crate::host::{Saves, Wake};
use crate::package::{Files, has_ending, is_report_file};
use crate::package::{Package, discover};

/// The mods under some paths, as they are at one moment.
#[derive(Default)]
pub struct ModsOnDisk {
    pub packages: Vec<Package>,
    /// It differs once one of the mods' files has been saved, added or removed. Our own outputs don't count.
    pub stamp: u64,
}

impl ModsOnDisk {
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        // One of several that is gone mustn't end the following of the others.
        let readable: Vec<PathBuf> = paths
            .iter()
            .filter(|it| paths.len() > 1 && discover(std::slice::from_ref(it)).is_ok())
            .cloned()
            .collect();
        let packages = discover(if readable.is_empty() { paths } else { &readable })?.packages;
        Ok(Self { stamp: stamp(paths, &packages), packages })
    }

    /// Calls back after each later save, from another thread, until the result is dropped. While the mods can't be
    /// read, it gives none.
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
            let on_disk = Self::read(&paths).unwrap_or_default();
            // A poll may fall in the middle of a save, so a change counts once two polls agree.
            let is_whole =
                std::mem::replace(&mut last_seen, on_disk.stamp) == on_disk.stamp || wake == Wake::Saved;
            if is_whole && std::mem::replace(&mut told, on_disk.stamp) != on_disk.stamp {
                saved(on_disk);
            }
            true
        })?;
        saves.follow(watched);
        Ok(saves)
    }
}

/// A hash of the name, size and time of each file of the mods, and of each of `paths` that is a file.
pub fn stamp(paths: &[PathBuf], packages: &[Package]) -> u64 {
    let mut hasher = DefaultHasher::new();
    // An editor can save twice within the clock's step, and `entry.lua` is read already.
    packages.iter().for_each(|package| package.entry.bytes.hash(&mut hasher));
    let inside = |files: &Files| {
        files.list().unwrap_or_default().into_iter().map(|name| files.root.join(name)).collect::<Vec<_>>()
    };
    let files = packages.iter().flat_map(|package| inside(&package.files));
    for path in
        files.chain(paths.iter().filter(|path| path.is_file()).cloned()).filter(|path| !is_our_output(path))
    {
        (path.metadata().ok().map(|it| (it.len(), it.modified().ok())), path).hash(&mut hasher);
    }
    hasher.finish()
}

/// A snapshot, a report, or the file that our output is sent to. Writing one mustn't count as the next save.
fn is_our_output(path: &Path) -> bool {
    let is_stream =
        |file: Handle| [Handle::stdout(), Handle::stderr()].into_iter().flatten().any(|it| it == file);
    let may_be_output =
        path.is_file() && !["lua", "jsonc", "yaml"].iter().any(|ending| has_ending(path, ending));
    may_be_output
        && (has_ending(path, "snap") || Handle::from_path(path).is_ok_and(is_stream) || is_report_file(path))
}

/// The path that gives this mod alone: its folder, or the zip that holds it.
pub fn source_of(package: &Package) -> PathBuf {
    let root = &package.files.root;
    root.ancestors().find(|path| package.files.is_archive() && path.is_file()).unwrap_or(root).to_owned()
}

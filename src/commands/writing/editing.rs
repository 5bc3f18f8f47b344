//! Changing a mod's own files, so that of two commands that do it at once neither undoes the other.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::whole::{failure, folder_of, replace_all, resolved};
use crate::base::error::refuse;
use crate::{Error, Result};

/// Replaces a file by what `change` makes of its bytes as they are now. A missing file counts as empty, and is made
/// with its folder.
pub fn edit(path: &Path, change: impl FnOnce(&[u8]) -> Result<Vec<u8>>) -> Result<()> {
    std::fs::create_dir_all(folder_of(path)).map_err(failure(path))?;
    let _lock = FolderLock::take(folder_of(&resolved(path))).map_err(failure(path))?;
    let old = read(path)?;
    let new = change(&old)?;
    if new == old { Ok(()) } else { replace_unchanged_locked(&[(path, &old, &new)]) }
}

/// Each entry is a path, the bytes that were read from it, and its new bytes. If any file has changed since it was
/// read, none is written.
pub fn replace_unchanged(files: &[(&Path, &[u8], &[u8])]) -> Result<()> {
    // Locking in sorted order keeps two commands from waiting for each other.
    let folders: BTreeSet<PathBuf> =
        files.iter().map(|(path, ..)| folder_of(&resolved(path)).to_owned()).collect();
    let _locks = folders
        .iter()
        .map(|folder| FolderLock::take(folder).map_err(failure(folder)))
        .collect::<Result<Vec<_>>>()?;
    replace_unchanged_locked(files)
}

/// An editor takes no lock, so the files are compared once more just before they are replaced.
fn replace_unchanged_locked(files: &[(&Path, &[u8], &[u8])]) -> Result<()> {
    let are_unchanged = || {
        for (path, old, _) in files {
            if read(path)? != *old {
                refuse!(
                    "{} has changed since it was read, so nothing was written; try again",
                    path.display()
                );
            }
        }
        Ok(())
    };
    replace_all(&files.iter().map(|&(path, _, new)| (path, new)).collect::<Vec<_>>(), are_unchanged)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        result => result.map_err(Error::io(path)),
    }
}

/// A locked file in the folder. The edited file itself can't serve, since each edit puts a new file in its place.
struct FolderLock {
    path: PathBuf,
    _locked: Handle,
}

impl FolderLock {
    fn take(folder: &Path) -> io::Result<Self> {
        let path = folder.join(".towerhost.lock");
        loop {
            let file = File::options().create(true).truncate(false).read(true).write(true).open(&path)?;
            file.lock()?;
            let locked = Handle::from_file(file)?;
            // The holder before us removes the file, and a lock on a removed file keeps no one out.
            if Handle::from_path(&path).is_ok_and(|current| current == locked) {
                return Ok(Self { path, _locked: locked });
            }
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.path);
    }
}

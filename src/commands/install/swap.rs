//! Replacing a mod's folder whole or not at all, and never losing what someone else put there.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use super::Outcome;
use crate::commands::pack::Contents;
use crate::commands::writing;
use crate::{Error, Result};

/// Our folder among the mods. The game looks only one level deep, so it loads nothing that is kept in here.
pub const OURS: &str = ".towerhost";

/// Makes `mods/id` hold the contents. Also gives where the old folder was kept, unless we had installed it so.
pub fn put(contents: &Contents, mods: &Path, id: &str) -> Result<(Outcome, Option<PathBuf>)> {
    let (folder, ours) = (mods.join(id), mods.join(OURS));
    let (staged, record) = (ours.join("staged"), ours.join(format!("{id}.installed")));
    fs::create_dir_all(&ours).map_err(Error::io(mods))?;
    let lock = File::create(ours.join("lock")).map_err(Error::io(mods))?;
    lock.lock().map_err(Error::io(mods))?;

    let new = digest(&contents.0.iter().map(|(name, bytes)| (name.clone(), hash(bytes))).collect());
    if digest_of_folder(&folder).as_ref() == Some(&new) {
        return Ok((Outcome::Unchanged, None));
    }

    // An install that was cut off may have left its files here.
    _ = fs::remove_dir_all(&staged);
    writing::create_all(
        &contents.0.iter().map(|(name, bytes)| (staged.join(name), bytes)).collect::<Vec<_>>(),
    )?;
    let link_target =
        folder.read_link().ok().filter(|it| it.is_relative()).and_then(|_| folder.canonicalize().ok());
    let aside = folder.symlink_metadata().is_ok().then(|| free_name(&ours.join("kept"), id)).transpose()?;
    exchange(&staged, &folder, aside.as_deref()).map_err(|cause| {
        _ = fs::remove_dir_all(&staged);
        let advice = "it can't be replaced, and is as it was; close any program that has it open";
        Error::io(&folder)(io::Error::new(cause.kind(), format!("{advice} ({cause})")))
    })?;
    link_target.iter().zip(&aside).for_each(|(target, link)| _ = relink(link, target));
    // The old folder is judged only now, when no one can edit it any more.
    let old = aside.as_deref().and_then(digest_of_folder);
    let is_as_installed = old.is_some() && fs::read_to_string(&record).ok() == old;
    // Without the record, the next install keeps one copy too many, which does no harm.
    _ = writing::edit(&record, |_| Ok(new.into_bytes()));
    Ok(match aside {
        None => (Outcome::Added, None),
        Some(aside) if is_as_installed => {
            _ = fs::remove_dir_all(aside);
            (Outcome::Replaced, None)
        }
        kept => (Outcome::Replaced, kept),
    })
}

/// Moves `folder` aside and `staged` into its place. If the second move fails, the first is undone.
fn exchange(staged: &Path, folder: &Path, aside: Option<&Path>) -> io::Result<()> {
    let rename = |from: &Path, to: &Path| patiently(|| fs::rename(from, to));
    aside.map_or(Ok(()), |aside| rename(folder, aside))?;
    rename(staged, folder).inspect_err(|_| _ = aside.map(|aside| rename(aside, folder)))
}

/// Windows' virus scanner holds new files for a moment.
fn patiently(mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    [20, 80, 200, 400].into_iter().fold(attempt(), |result, pause| {
        result.or_else(|_| {
            std::thread::sleep(std::time::Duration::from_millis(pause));
            attempt()
        })
    })
}

/// A relative link that was moved would lead nowhere.
fn relink(link: &Path, target: &Path) -> io::Result<()> {
    let new = link.with_extension("link");
    #[cfg(unix)]
    std::os::unix::fs::symlink(target, &new)?;
    #[cfg(windows)]
    std::os::windows::fs::symlink_dir(target, &new).and_then(|()| fs::remove_dir(link))?;
    fs::rename(new, link)
}

fn free_name(kept: &Path, id: &str) -> Result<PathBuf> {
    fs::create_dir_all(kept).map_err(Error::io(kept))?;
    let mut names = (1..=u32::MAX).map(|number| kept.join(format!("{id}-{number}")));
    names
        .find(|path| path.symlink_metadata().is_err())
        .ok_or_else(|| Error::io(kept)(io::ErrorKind::StorageFull.into()))
}

/// A later Rust may hash in another way. A folder then counts as edited, and is kept.
fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn digest(hashes_by_name: &BTreeMap<String, u64>) -> String {
    format!("{:016x}", hash(hashes_by_name))
}

/// `None` unless it is a folder of plain files that can all be read.
fn digest_of_folder(folder: &Path) -> Option<String> {
    let (mut hashes, mut waiting) = (BTreeMap::new(), vec![(folder.to_owned(), String::new())]);
    folder.symlink_metadata().ok().filter(fs::Metadata::is_dir)?;
    while let Some((folder, prefix)) = waiting.pop() {
        for entry in folder.read_dir().ok()? {
            let entry = entry.ok()?;
            let name = format!("{prefix}{}", entry.file_name().to_str()?);
            match entry.file_type().ok()? {
                kind if kind.is_dir() => waiting.push((entry.path(), name + "/")),
                kind if kind.is_file() => _ = hashes.insert(name, hash(&fs::read(entry.path()).ok()?)),
                _ => return None,
            }
        }
    }
    Some(digest(&hashes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_that_fails_twice_is_tried_again() {
        let mut failures = 0..2;
        assert!(
            patiently(|| failures.next().map_or(Ok(()), |_| Err(io::ErrorKind::PermissionDenied.into())))
                .is_ok()
        );
    }

    #[test]
    fn a_failed_move_puts_the_old_folder_back() {
        let scratch = tempfile::tempdir().unwrap();
        let [missing, folder, aside] = ["missing", "mod", "aside"].map(|name| scratch.path().join(name));
        writing::create_all(&[(folder.join("entry.lua"), "old")]).unwrap();
        assert!(exchange(&missing, &folder, Some(&aside)).is_err());
        assert_eq!(fs::read_to_string(folder.join("entry.lua")).unwrap(), "old");
        assert!(!aside.exists());
    }
}

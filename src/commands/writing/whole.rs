//! Writing files so that a failure, such as a full disk, leaves everything as it was.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::base::error::{describe, refuse};
use crate::{Error, Result};

/// How a temporary file's name starts. Six letters and digits follow.
const TEMPORARY: &str = ".towerhost";

/// Writes each file to a temporary one first. Once all of those are written and `may_go_on` agrees, it replaces the files.
pub(super) fn replace_all(files: &[(&Path, &[u8])], may_go_on: impl FnOnce() -> Result<()>) -> Result<()> {
    let staged: Result<Vec<_>> =
        files.iter().map(|(path, bytes)| stage(path, bytes).map_err(failure(path))).collect();
    let (staged, mut done) = (staged?, Vec::new());
    may_go_on()?;
    for ((path, _), staged) in files.iter().zip(staged) {
        match staged.map(|(file, target)| file.persist(target)) {
            Some(Err(error)) if done.is_empty() => return Err(failure(path)(error.error)),
            Some(Err(error)) => refuse!(
                "{}. Written before that: {}. Run it again to finish",
                failure(path)(error.error),
                done.join(", ")
            ),
            _ => done.push(path.display().to_string()),
        }
    }
    Ok(())
}

/// Makes new files, with the folders that they need. If one exists or can't be written, none is left.
/// Files that a killed run made already are taken as they are.
pub fn create_all(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<()> {
    let is_made = |(path, bytes): &&(PathBuf, _)| {
        std::fs::read(path).is_ok_and(|old| old == AsRef::<[u8]>::as_ref(bytes))
    };
    let is_resumed = !files.iter().all(|file| is_made(&file));
    let files: Vec<_> = files.iter().filter(|file| !is_resumed || !is_made(file)).collect();
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        refuse!("{} exists already, so nothing was written", taken.display());
    }
    let mut made = Vec::new();
    let result = files
        .iter()
        .try_for_each(|(path, bytes)| create(path, bytes.as_ref(), &mut made).map_err(failure(path)));
    if result.is_err() {
        for path in made.iter().rev() {
            _ = if path.is_dir() { std::fs::remove_dir(path) } else { std::fs::remove_file(path) };
        }
    }
    result
}

/// Adds each folder and file that it makes to `made`.
fn create(path: &Path, bytes: &[u8], made: &mut Vec<PathBuf>) -> io::Result<()> {
    let missing: Vec<&Path> =
        path.ancestors().skip(1).take_while(|folder| *folder != "" && !folder.exists()).collect();
    for folder in missing.into_iter().rev().filter(|folder| !folder.exists()) {
        std::fs::create_dir(folder)?;
        made.push(folder.to_owned());
    }
    temporary_beside(path, bytes)?.persist_noclobber(path)?;
    made.push(path.to_owned());
    Ok(())
}

/// Words the error anew, because the library's own message names the temporary file.
pub(super) fn failure(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "its folder doesn't exist".to_owned(),
            kind => describe(kind),
        };
        Error::io(path)(io::Error::new(error.kind(), format!("it can't be written: {cause}")))
    }
}

/// A finished file beside its target, unless the bytes went straight there.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let old = path.metadata().ok();
    match &old {
        Some(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Some(old) if old.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
        // A device or a pipe, such as /dev/stdout, mustn't be replaced.
        Some(old) if !old.is_file() => return std::fs::write(path, bytes).map(|()| None),
        _ => {}
    }
    let target = resolved(path);
    let file = temporary_beside(&target, bytes)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(Some((file, target)))
}

fn temporary_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // tempfile's own way of creating would let only this user read the result.
    let create = |temporary: &Path| std::fs::File::create_new(temporary);
    remove_strays(folder_of(path));
    let mut file = tempfile::Builder::new().prefix(TEMPORARY).make_in(folder_of(path), create)?;
    // `remove_strays` deletes only files that it can lock, so this lock protects ours. Without locks it deletes none.
    _ = file.as_file().try_lock();
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Removes the temporary files that a killed command has left.
fn remove_strays(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let random = name.to_str().and_then(|name| name.strip_prefix(TEMPORARY));
        if random.is_some_and(|it| it.len() == 6 && it.bytes().all(|byte| byte.is_ascii_alphanumeric()))
            && std::fs::File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            _ = std::fs::remove_file(entry.path());
        }
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// The file that a write to `path` would change, with links and `..` followed. It needn't exist.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let in_real_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

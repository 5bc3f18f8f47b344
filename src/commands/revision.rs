//! A folder as it was in a git revision. Git only reads here, so the work tree and the index stay as they are.

use std::io::{Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use crate::base::error::refuse;
use crate::package::{ENTRY, Sources, discover};
use crate::{Error, Result};

/// Larger files, such as programs beside the mods, aren't copied.
const LARGEST_FILE: usize = 16 << 20;

/// Copies that last until this is dropped.
pub struct Revision {
    /// Without the paths that held no mod then.
    pub sources: Sources,
    _folder: tempfile::TempDir,
}

/// The output, or else git's first line of complaint.
fn git(folder: &Path, arguments: &[&str], input: Stdio) -> Result<Result<Vec<u8>, String>> {
    match Command::new("git").arg("-C").arg(folder).args(arguments).stdin(input).output() {
        Ok(output) if output.status.success() => Ok(Ok(output.stdout)),
        Ok(output) => {
            Ok(Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned()))
        }
        Err(error) => refuse!("--against needs git, which can't be started: {error}"),
    }
}

impl Revision {
    pub fn of(paths: &[PathBuf], revision: &str) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(Error::io(std::env::temp_dir()))?;
        let mut copies = Vec::new();
        for (index, path) in paths.iter().enumerate() {
            let real = path.canonicalize().map_err(Error::io(path))?;
            let real = if real.ends_with(ENTRY) { real.parent().unwrap_or(&real) } else { &real };
            if !real.is_dir() {
                refuse!("--against needs a folder in a git repository, and {} is a file", path.display());
            }
            let copy = folder.path().join(index.to_string()).join(real.file_name().unwrap_or_default());
            copy_out(if path.is_dir() { path } else { real }, revision, &copy)?;
            match discover(std::slice::from_ref(&copy)) {
                Err(Error::NoMod { .. }) => {}
                _ => copies.push(copy),
            }
        }
        Ok(Self { sources: Sources::on_disk(copies), _folder: folder })
    }
}

fn copy_out(path: &Path, revision: &str, copy: &Path) -> Result<()> {
    let read = |arguments: &[&str], input| -> Result<Vec<u8>> {
        git(path, arguments, input)?.or_else(|cause| refuse!("git can't read {}: {cause}", path.display()))
    };
    read(&["rev-parse", "--git-dir"], Stdio::null())?;
    let Ok(commit) = git(
        path,
        &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")],
        Stdio::null(),
    )?
    else {
        refuse!("git knows no revision `{revision}` in {}; a shallow clone may lack it", path.display());
    };
    let listing =
        read(&["ls-tree", "-r", "-l", "-z", String::from_utf8_lossy(&commit).trim()], Stdio::null())?;
    let listing = String::from_utf8_lossy(&listing);
    let files: Vec<(&str, usize, &str)> = listing.split('\0').filter_map(plain_file).collect();

    let mut ids = tempfile::tempfile().map_err(Error::io(copy))?;
    files
        .iter()
        .try_for_each(|(id, ..)| writeln!(ids, "{id}"))
        .and_then(|()| ids.rewind())
        .map_err(Error::io(copy))?;
    let blobs = read(&["cat-file", "--batch=", "--buffer"], ids.into())?;
    std::fs::create_dir_all(copy).map_err(Error::io(copy))?;
    let mut rest = &blobs[..];
    for (_, size, name) in files {
        // Each blob stands between two line breaks.
        let Some((blob, later)) = rest.split_at_checked(size + 2) else {
            refuse!("git gave too little of {name}")
        };
        let file = copy.join(name);
        std::fs::create_dir_all(file.parent().unwrap_or(copy))
            .and_then(|()| std::fs::write(&file, &blob[1..=size]))
            .map_err(Error::io(name))?;
        rest = later;
    }
    Ok(())
}

/// The id, the size and the name in a line of `ls-tree -l`.
fn plain_file(line: &str) -> Option<(&str, usize, &str)> {
    let (facts, name) = line.split_once('\t')?;
    let ["100644" | "100755", _, id, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let stays_inside = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
    Some((id, size.parse().ok().filter(|size| *size <= LARGEST_FILE && stays_inside)?, name))
}

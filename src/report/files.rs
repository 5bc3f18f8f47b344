//! Writing a file so that a failure leaves the old one whole.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_all([(path, bytes)])
}

/// Replaces none of the files before each could be written.
pub fn write_all<'a>(files: impl IntoIterator<Item = (&'a Path, impl AsRef<[u8]>)>) -> Result<()> {
    let stage =
        |(path, bytes): (&'a Path, _)| Ok((path, stage(path, AsRef::as_ref(&bytes)).map_err(failure(path))?));
    for (path, staged) in files.into_iter().map(stage).collect::<Result<Vec<_>>>()? {
        if let Some((file, target)) = staged {
            file.persist(target).map_err(|error| failure(path)(error.error))?;
        }
    }
    Ok(())
}

/// The library's own message names the temporary file.
fn failure(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "its folder doesn't exist".to_owned(),
            kind => kind.to_string(),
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
    // Through a link, it is the file behind it that changes.
    let path = path.canonicalize().unwrap_or_else(|_| Path::new(".").join(path));
    let create = |temporary: &Path| std::fs::File::create_new(temporary);
    let mut file =
        tempfile::Builder::new().prefix(".towerhost").make_in(path.parent().unwrap_or(&path), create)?;
    file.write_all(bytes)?;
    old.map(|old| file.as_file().set_permissions(old.permissions())).transpose()?;
    file.as_file().sync_all()?;
    Ok(Some((file, path)))
}

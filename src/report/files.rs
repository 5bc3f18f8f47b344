//! Writing a file so that a failure leaves the old one whole.

use std::io::{self, Write};
use std::path::Path;

use crate::{Error, Result};

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    replace(path, bytes.as_ref()).map_err(|cause| {
        // The library's own message names the temporary file.
        Error::io(path)(io::Error::new(cause.kind(), format!("it can't be written: {}", cause.kind())))
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = path.metadata().ok();
    match &old {
        Some(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Some(old) if old.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
        // A device or a pipe, such as /dev/stdout, mustn't be replaced.
        Some(old) if !old.is_file() => return std::fs::write(path, bytes),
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
    file.persist(&path)?;
    Ok(())
}

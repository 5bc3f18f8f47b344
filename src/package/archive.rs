//! Reads a release zip into memory, within limits.

use std::io::{BufReader, Read};
use std::path::Path;

use super::files::{Archived, LARGEST_FILE};
use crate::{Error, Result};

const LARGEST_TOTAL: u64 = 64 << 20;
const MOST_ENTRIES: usize = 5_000;
const LONGEST_NAME: usize = 260;

pub fn read(path: &Path) -> Result<Archived> {
    let refuse = |reason: String| Error::NoMod { path: path.to_owned(), reason };
    let too_large =
        |what: &str, limit: u64| refuse(format!("{what} is larger than the limit of {} MiB", limit >> 20));
    let file = std::fs::File::open(path).map_err(Error::io(path))?;
    if file.metadata().map_err(Error::io(path))?.len() > LARGEST_TOTAL {
        return Err(too_large("the zip", LARGEST_TOTAL));
    }
    let unreadable =
        |cause: &dyn std::fmt::Display| refuse(format!("isn't a mod folder or a readable zip: {cause}"));
    let mut zip = zip::ZipArchive::new(BufReader::new(file)).map_err(|cause| unreadable(&cause))?;
    if zip.len() > MOST_ENTRIES {
        return Err(refuse(format!("the zip has {} entries, past the limit of {MOST_ENTRIES}", zip.len())));
    }
    let (mut files, mut total) = (Archived::new(), 0);
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(|cause| unreadable(&cause))?;
        // Windows PowerShell writes backslashes.
        let name = entry.name().map_err(|cause| unreadable(&cause))?.replace('\\', "/");
        let escapes = name.starts_with('/') || name.contains(':') || name.split('/').any(|part| part == "..");
        if escapes || entry.is_symlink() || name.len() > LONGEST_NAME {
            let name = crate::text::excerpt(&name, 80);
            return Err(refuse(format!(
                "the entry `{name}` is a link, leads outside the zip, or has too long a path"
            )));
        }
        if name.ends_with('/') {
            continue;
        }
        let mut bytes = Vec::new();
        // The stated size can lie, so count what comes out.
        let size =
            entry.take(LARGEST_FILE + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(&cause))? as u64;
        total += size;
        if size > LARGEST_FILE {
            return Err(too_large(&format!("the entry `{name}`"), LARGEST_FILE));
        }
        if total > LARGEST_TOTAL {
            return Err(too_large("the unpacked zip", LARGEST_TOTAL));
        }
        files.insert(name.trim_start_matches("./").to_owned(), bytes);
    }
    Ok(files)
}

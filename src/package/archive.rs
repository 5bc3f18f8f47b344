//! The limits of a release zip, and reading one into memory.

use std::io::{BufReader, Read};
use std::path::Path;

use super::files::{Archived, LARGEST_FILE};
use crate::{Error, Result};

const LARGEST_TOTAL: u64 = 64 << 20;
const MOST_ENTRIES: usize = 5_000;
const LONGEST_NAME: usize = 260;

/// Counts a zip's entries against its limits, for one that is read and for one that is made.
#[derive(Default)]
pub struct Allowance {
    entries: usize,
    bytes: u64,
}

impl Allowance {
    /// An error is the reason to refuse the zip.
    pub fn take(&mut self, name: &str, size: u64) -> Result<(), String> {
        (self.entries, self.bytes) = (self.entries + 1, self.bytes + size);
        let shown = || crate::base::text::excerpt(name, 80);
        if name.starts_with('/') || name.contains(':') || name.split('/').any(|part| part == "..") {
            return Err(format!("the entry `{}` leads outside the zip", shown()));
        }
        if name.len() > LONGEST_NAME {
            return Err(format!(
                "the entry `{}` has too long a path; the limit is {LONGEST_NAME} bytes",
                shown()
            ));
        }
        if size > LARGEST_FILE {
            return Err(too_large(&format!("the entry `{}`", shown()), LARGEST_FILE));
        }
        allow_entries(self.entries).and_then(|()| allow_size("the unpacked zip", self.bytes))
    }
}

fn too_large(what: &str, limit: u64) -> String {
    format!("{what} is larger than the limit of {} MiB", limit >> 20)
}

pub fn allow_size(what: &str, size: u64) -> Result<(), String> {
    if size > LARGEST_TOTAL { Err(too_large(what, LARGEST_TOTAL)) } else { Ok(()) }
}

fn allow_entries(entries: usize) -> Result<(), String> {
    if entries > MOST_ENTRIES {
        Err(format!("the zip has {entries} entries, past the limit of {MOST_ENTRIES}"))
    } else {
        Ok(())
    }
}

pub(super) fn read(path: &Path) -> Result<Archived> {
    let refuse = |reason: String| Error::NoMod { path: path.to_owned(), reason };
    let file = std::fs::File::open(path).map_err(Error::io(path))?;
    allow_size("the zip", file.metadata().map_err(Error::io(path))?.len()).map_err(refuse)?;
    let unreadable =
        |cause: &dyn std::fmt::Display| refuse(format!("isn't a mod folder or a readable zip: {cause}"));
    let mut zip = zip::ZipArchive::new(BufReader::new(file)).map_err(|cause| unreadable(&cause))?;
    allow_entries(zip.len()).map_err(refuse)?;
    let (mut files, mut allowance) = (Archived::new(), Allowance::default());
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(|cause| unreadable(&cause))?;
        // Windows PowerShell writes backslashes.
        let name = entry.name().map_err(|cause| unreadable(&cause))?.replace('\\', "/");
        if entry.is_symlink() {
            let name = crate::base::text::excerpt(&name, 80);
            return Err(refuse(format!("the entry `{name}` is a link, which may lead outside the zip")));
        }
        let mut bytes = Vec::new();
        // The stated size can lie, so count what comes out.
        let size =
            entry.take(LARGEST_FILE + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(&cause))?;
        allowance.take(&name, size as u64).map_err(refuse)?;
        if !name.ends_with('/') {
            files.insert(name.trim_start_matches("./").to_owned(), bytes);
        }
    }
    Ok(files)
}

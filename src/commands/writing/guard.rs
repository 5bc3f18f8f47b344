//! Refusing an output's path when writing there would cost the user a file.

use std::path::{Path, PathBuf, is_separator};

use same_file::is_same_file;

use super::whole::{folder_of, replace_all, resolved};
use crate::Result;
use crate::base::error::refuse;
use crate::package::is_report_file;
use crate::package::{ENTRY, Files, has_ending};

/// The endings of sources, manifests, rule files and snapshots.
const SOURCE_ENDINGS: [&str; 6] = ["lua", "jsonc", "yaml", "yml", "ps1", "snap"];

/// Writes a command's outputs, knowing what that command reads.
pub struct Guard {
    /// Files, and folders of mods.
    inputs: Vec<PathBuf>,
}

impl Guard {
    pub fn sparing(inputs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { inputs: inputs.into_iter().map(Into::into).collect() }
    }

    /// Refuses what [`write`](Self::write) would, so that a command can stop before it does its work.
    pub fn check(&self, outputs: &[&Path]) -> Result<()> {
        if let Some(folder) = outputs.iter().find(|path| path.to_string_lossy().ends_with(is_separator)) {
            refuse!("{} names a folder; add the name of the file to write", folder.display());
        }
        // A device or a pipe, such as /dev/null, holds nothing to lose.
        let files: Vec<&Path> =
            outputs.iter().copied().filter(|path| !path.exists() || path.is_file()).collect();
        for (index, path) in files.iter().enumerate() {
            if files[..index].iter().any(|earlier| is_same_place(earlier, path)) {
                refuse!("{} is given for two outputs; give each its own file", path.display());
            }
            if let Some(what) = self.what_would_be_lost(path) {
                refuse!("{} is {what}; give the output another name", path.display());
            }
        }
        Ok(())
    }

    /// Writes all of the files, or none.
    pub fn write(&self, files: &[(&Path, &[u8])]) -> Result<()> {
        self.check(&files.iter().map(|(path, _)| *path).collect::<Vec<_>>())?;
        replace_all(files, || Ok(()))
    }

    fn what_would_be_lost(&self, path: &Path) -> Option<&'static str> {
        let target = resolved(path);
        let is_same = |other: &Path| is_same_file(other, path).unwrap_or(false);
        if self.inputs.iter().any(|input| input.is_file() && is_same(input)) {
            return Some("an input of this command");
        }
        let is_in_a_mod = target.ancestors().skip(1).any(is_mod_folder);
        // A hard link has a path of its own, outside the mod.
        let is_linked_from = |folder: &PathBuf| {
            let names = Files::in_folder(folder).list().unwrap_or_default();
            names
                .iter()
                .any(|name| is_same(&folder.join(name)) && folder.join(name).ancestors().any(is_mod_folder))
        };
        let is_source =
            SOURCE_ENDINGS.iter().any(|ending| has_ending(path, ending) || has_ending(&target, ending));
        let would_be_missed = path.exists() && (is_source || !is_replaceable(&target));
        if would_be_missed && (is_in_a_mod || self.inputs.iter().any(is_linked_from)) {
            return Some("one of the mod's own files");
        }
        is_source.then_some("the name of a mod's source or snapshot")
    }
}

/// Windows and macOS take names that differ only in letter case for one file.
fn is_same_place(a: &Path, b: &Path) -> bool {
    let spelling = |path| resolved(path).to_string_lossy().to_lowercase();
    spelling(a) == spelling(b) || is_same_file(a, b).unwrap_or(false)
}

fn is_mod_folder(folder: &Path) -> bool {
    let folder = if folder == "" { folder_of(folder) } else { folder };
    folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .any(|entry| entry.file_name().eq_ignore_ascii_case(ENTRY))
}

/// An empty file, or what an earlier command may have written.
fn is_replaceable(path: &Path) -> bool {
    let is_release = || has_ending(path, "zip") && crate::package::discover(&[path.to_owned()]).is_ok();
    is_release() || path.metadata().is_ok_and(|it| it.len() == 0) || is_report_file(path)
}

//! The mods' Lua files and parameters in memory, where fixes are tried before anything is written.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::Changed;
use crate::base::error::refuse;
use crate::commands::{check, writing};
use crate::package::{File, Sources, metadata};
use crate::{Edit, Finding, Result};

/// By path. Each check reads these in place of the disk, so a save meanwhile can't shift an edit.
#[derive(Clone)]
pub struct Draft(BTreeMap<PathBuf, Arc<File>>);

impl Draft {
    pub fn of(sources: &Sources) -> Result<Self> {
        let mut files = BTreeMap::new();
        for package in sources.discover()?.packages {
            if package.files.is_archive() {
                refuse!(
                    "{} is in a zip, which can't be fixed; unpack it, or fix the mod's folder",
                    package.id
                );
            }
            files.extend(
                package
                    .sources()?
                    .into_iter()
                    .chain(package.files.get(metadata::NAME))
                    .map(|file| (file.path.clone(), file)),
            );
        }
        Ok(Self(files))
    }

    pub fn request(&self, like: &check::Request) -> check::Request {
        let unsaved = self.0.iter().map(|(path, file)| (path, file.bytes.clone())).collect();
        check::Request { sources: Sources { paths: like.sources.paths.clone(), unsaved }, ..like.clone() }
    }

    /// The file that an edit of the finding's fix is for.
    fn target(&self, finding: &Finding, edit: &Edit) -> Option<&Arc<File>> {
        let depth = finding.file.as_ref()?.split('/').count();
        let root = finding.path.as_ref()?.ancestors().nth(depth)?;
        self.0.get(&root.join(&edit.file)).filter(|file| !file.is_utf16)
    }

    /// The draft with the findings' fixes, and those findings. A fix that overlaps an earlier one is left out.
    pub fn with_fixes<'a>(&self, findings: &[&'a Finding]) -> (Self, Vec<&'a Finding>) {
        let span = |edit: &Edit| ((edit.line, edit.column), (edit.end_line, edit.end_column));
        let (mut edits, mut applied) = (BTreeMap::<&PathBuf, BTreeMap<_, &Edit>>::new(), Vec::new());
        for finding in findings {
            let own = finding.fix.iter().flat_map(|fix| &fix.edits).map(|edit| {
                let (path, (start, end)) = (&self.target(finding, edit)?.path, span(edit));
                let previous = edits.get(path).and_then(|taken| taken.range(..=end).next_back());
                previous.is_none_or(|(_, other)| span(other).1 < start).then_some((path, start, edit))
            });
            let Some(own) = own.collect::<Option<Vec<_>>>() else { continue };
            for (path, start, edit) in own {
                edits.entry(path).or_default().insert(start, edit);
            }
            applied.push(*finding);
        }
        let mut draft = self.clone();
        for (path, edits) in edits {
            let file = &self.0[path];
            let edited = file.with_edits(edits.into_values()).map(|bytes| File::new(&file.name, path, bytes));
            draft.0.extend(edited.map(|edited| (path.clone(), Arc::new(edited))));
        }
        (draft, applied)
    }

    fn changed<'a>(&'a self, original: &'a Self) -> impl Iterator<Item = (&'a Arc<File>, &'a Arc<File>)> {
        original.0.values().zip(self.0.values()).filter(|(old, new)| old.bytes != new.bytes)
    }

    pub fn changes_from(&self, original: &Self) -> Vec<Changed> {
        let change = |(old, new): (&Arc<File>, &Arc<File>)| {
            let name = old.path.strip_prefix(".").unwrap_or(&old.path).to_string_lossy().replace('\\', "/");
            let patch = diffy::create_patch(&old.text, &new.text).to_string();
            // Its first two lines name placeholders for the files.
            let hunks = patch.splitn(3, '\n').last().unwrap_or_default();
            Changed { path: old.path.clone(), diff: format!("--- {name}\n+++ {name}\n{hunks}") }
        };
        self.changed(original).map(change).collect()
    }

    /// Writes all the changed files, or none if one of them is no longer as `original` has it.
    pub fn write_over(&self, original: &Self) -> Result<()> {
        let files =
            self.changed(original).map(|(old, new)| (old.path.as_path(), &old.bytes[..], &new.bytes[..]));
        writing::replace_unchanged(&files.collect::<Vec<_>>())
    }
}

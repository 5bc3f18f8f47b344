//! The files of a release, and their zip, byte for byte the same from the same files.

use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Write};

use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;

use crate::base::error::refuse;
use crate::base::text::excerpt;
use crate::package::Files;
use crate::package::archive::{self, Allowance};
use crate::package::{ENTRY, Package, is_report, manifest, metadata};
use crate::{Error, Result};

/// Each file's bytes, by its name inside the mod, with `/` between folders.
#[derive(Serialize, Deserialize)]
pub struct Contents(pub BTreeMap<String, Vec<u8>>);

/// Whether Windows allows it as the name of a file or folder.
pub fn is_portable_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
    );
    !is_device
        && !name.starts_with('.')
        && !name.ends_with(['.', ' '])
        && !name.contains(|letter: char| letter.is_control() || "/\\:*?\"<>|".contains(letter))
}

impl Contents {
    /// `twins` are files to add, with their source. Refuses what `run` would refuse in a zip, or Windows on a disk.
    pub(super) fn of(package: &Package, names: &[String], twins: &[(String, String)]) -> Result<Self> {
        let id = &package.id;
        if !is_portable_name(id) {
            refuse!("the id `{id}` can't be a folder's name; use letters, digits and dashes");
        }
        let (mut files, mut allowance, mut spellings) =
            (BTreeMap::new(), Allowance::default(), HashMap::new());
        let mut add = |name: String, bytes: Vec<u8>| -> Result<()> {
            if !name.split('/').all(is_portable_name) {
                refuse!(
                    "{id} can't be released: Windows allows no file called `{}`; rename it",
                    excerpt(&name, 80)
                );
            }
            if let Some(other) = spellings.insert(name.to_lowercase(), name.clone()) {
                refuse!(
                    "{id} can't be released: Windows takes `{other}` and `{name}` for one file; rename one"
                );
            }
            if let Err(reason) = allowance.take(&format!("{id}/{name}"), bytes.len() as u64) {
                refuse!("{id} can't be released, since its zip would be refused: {reason}");
            }
            files.insert(name, bytes);
            Ok(())
        };
        for name in names.iter().cloned() {
            let path = package.files.root.join(&name);
            let file = package.files.read_now(&name).map_err(Error::io(&path))?;
            // The game looks for these three in lower case.
            let known =
                [ENTRY, manifest::NAME, metadata::NAME].into_iter().find(|it| it.eq_ignore_ascii_case(&name));
            if let Some(file) = file.filter(|file| !is_report(&file.bytes)) {
                add(known.map_or(name, Into::into), file.bytes)?;
            }
        }
        twins.iter().try_for_each(|(name, source)| add(name.clone(), source.clone().into()))?;
        Ok(Self(files))
    }

    /// The mod that these files make. Its findings point into the folder of `source`.
    pub(super) fn as_package(&self, source: &Package) -> Result<Package> {
        Package::read(source.folder.clone(), Files::in_archive(source.files.root.clone(), self.0.clone()))
    }

    pub(super) fn names_under(&self, folder: &str) -> impl Iterator<Item = String> {
        self.0.keys().map(move |name| format!("{folder}/{name}"))
    }

    pub(super) fn zip(&self, id: &str) -> Result<Vec<u8>> {
        let options = SimpleFileOptions::DEFAULT
            .system(zip::System::Unix)
            .unix_permissions(0o644)
            .last_modified_time(zip::DateTime::DEFAULT);
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let written = self.names_under(id).zip(self.0.values()).try_for_each(|(name, bytes)| {
            zip.start_file(name, options)?;
            zip.write_all(bytes)
        });
        let bytes = written.and_then(|()| Ok(zip.finish()?)).map_err(Error::io(id))?.into_inner();
        if let Err(reason) = archive::allow_size("the zip", bytes.len() as u64) {
            refuse!("{id} can't be released: {reason}");
        }
        Ok(bytes)
    }
}

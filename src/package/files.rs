//! Read access to the files inside one folder or zip, and to nothing outside it.

use std::collections::{BTreeMap, HashMap};
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use cap_std::fs::Dir;
use rustc_hash::FxHasher;

use super::{File, Unsaved};
use crate::{Error, Finding, Result};

pub const LARGEST_FILE: u64 = 16 << 20;
const MOST_FILES: usize = 10_000;
const MOST_READ: usize = 128 << 20;
const LONGEST_REMEMBERED_NAME: usize = 4096;
const DEEPEST_FOLDER: usize = 32;

pub type Archived = BTreeMap<String, Vec<u8>>;

pub struct Files {
    pub root: PathBuf,
    pub(super) archived: Option<Archived>,
    unsaved: Unsaved,
    read: Mutex<Remembered>,
    top_level: OnceLock<Vec<String>>,
    /// Each folder that was listed, so that reading its files doesn't list it for each.
    spellings: Mutex<HashMap<String, Spellings>>,
}

/// The names in a folder, by their lower case.
type Spellings = HashMap<String, Vec<String>>;

#[derive(Default)]
struct Remembered {
    /// Each name that was asked for, found or not: a save matters exactly when it changes one of these.
    files: BTreeMap<String, Option<Arc<File>>>,
    bytes: usize,
}

/// Files of editors, version control and package managers, which are never part of a mod.
pub fn is_editor_file(name: &str) -> bool {
    const ENDINGS: &[&str] =
        &["~", ".swp", ".swo", ".swx", ".bak", ".tmp", ".orig", "___jb_tmp___", "___jb_old___"];
    let name = name.to_lowercase();
    name.starts_with(['.', '#'])
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || matches!(
            name.as_str(),
            "4913" | "mod.managed" | "node_modules" | "thumbs.db" | "desktop.ini" | "__macosx"
        )
}

impl Files {
    pub fn in_folder(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            archived: None,
            unsaved: Unsaved::default(),
            read: Mutex::default(),
            top_level: OnceLock::new(),
            spellings: Mutex::default(),
        }
    }

    pub fn in_archive(root: PathBuf, files: Archived) -> Self {
        Self { archived: Some(files), ..Self::in_folder(root) }
    }

    pub fn with_unsaved(self, unsaved: Unsaved) -> Self {
        Self { unsaved, ..self }
    }

    pub fn is_archive(&self) -> bool {
        self.archived.is_some()
    }

    fn remembered(&self) -> MutexGuard<'_, Remembered> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn spellings(&self) -> MutexGuard<'_, HashMap<String, Spellings>> {
        self.spellings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The file as it was when it was first asked for; `None` if it is missing or out of reach.
    pub fn get(&self, name: &str) -> Option<Arc<File>> {
        self.optional(name).ok().flatten()
    }

    pub fn require(&self, name: &str) -> Result<Arc<File>> {
        self.optional(name)?.ok_or_else(|| Error::io(self.root.join(name))(io::ErrorKind::NotFound.into()))
    }

    pub fn optional(&self, name: &str) -> Result<Option<Arc<File>>> {
        let mut remembered = self.remembered();
        if let Some(known) = remembered.files.get(name) {
            return Ok(known.clone());
        }
        let file = self.read_now(name).map_err(Error::io(self.root.join(name)))?.map(Arc::new);
        let size = file.as_ref().map_or(0, |file| file.bytes.len());
        if remembered.bytes + size > MOST_READ {
            let reason =
                format!("with it, the mod would have read more than the limit of {} MiB", MOST_READ >> 20);
            return Err(Error::io(self.root.join(name))(io::Error::new(io::ErrorKind::FileTooLarge, reason)));
        }
        remembered.bytes += size;
        if remembered.files.len() < MOST_FILES && name.len() <= LONGEST_REMEMBERED_NAME {
            remembered.files.insert(name.to_owned(), file.clone());
        }
        Ok(file)
    }

    pub fn is_gone(&self, name: &str) -> bool {
        self.spellings().clear();
        !self.is_archive() && !self.root.join(name).exists() && matches!(self.resolve(name), Ok(None))
    }

    /// A hash of the files that were asked for, as they were then.
    pub fn fingerprint(&self) -> u64 {
        self.hash_with(|_, known, hasher| stamp(known).hash(hasher))
    }

    /// The same hash as they are now. It differs once one has been saved, added or removed.
    pub fn fingerprint_now(&self) -> u64 {
        self.spellings().clear();
        self.hash_with(|name, _, hasher| stamp(self.read_now(name).ok().flatten().as_ref()).hash(hasher))
    }

    fn hash_with(&self, add: impl Fn(&str, Option<&File>, &mut FxHasher)) -> u64 {
        let mut hasher = FxHasher::default();
        self.remembered().files.iter().for_each(|(name, known)| add(name, known.as_deref(), &mut hasher));
        hasher.finish()
    }

    /// The names of the files beside `entry.lua`, as they were when first asked for.
    pub fn top_level(&self) -> &[String] {
        self.top_level.get_or_init(|| self.top_level_now())
    }

    pub fn top_level_now(&self) -> Vec<String> {
        let entries = self.entries("").unwrap_or_default().into_iter();
        entries
            .filter(|(name, is_folder)| !is_folder && !is_editor_file(name))
            .map(|(name, _)| name)
            .collect()
    }

    /// Reads what another version of the mod has read, so that a save of any of it is noticed.
    pub fn follow(&self, earlier: &Self) {
        let names: Vec<String> = earlier.remembered().files.keys().cloned().collect();
        names.iter().for_each(|name| drop(self.get(name)));
    }

    /// See [`File::locate_unless_allowed`].
    pub fn locate_unless_allowed(&self, finding: Finding) -> Option<Finding> {
        match finding.file.as_deref().and_then(|name| self.get(name)) {
            Some(file) => file.locate_unless_allowed(finding),
            None => Some(finding),
        }
    }

    /// Every file's name, sorted, without editors' files.
    pub fn list(&self) -> Result<Vec<String>> {
        self.list_under("")
    }

    pub fn list_under(&self, folder: &str) -> Result<Vec<String>> {
        let start = self.resolve(folder).map_err(Error::io(&self.root))?;
        let (mut names, mut folders, mut seen) = (Vec::new(), Vec::from_iter(start), 0);
        while let Some(folder) = folders.pop() {
            for (name, is_folder) in self.entries(&folder).map_err(Error::io(self.root.join(&folder)))? {
                seen += 1;
                if seen > MOST_FILES || folder.matches('/').count() > DEEPEST_FOLDER {
                    let reason =
                        format!("holds more than {MOST_FILES} files or {DEEPEST_FOLDER} levels of folders");
                    return Err(Error::NoMod { path: self.root.clone(), reason });
                }
                if !is_editor_file(&name) {
                    if is_folder { &mut folders } else { &mut names }.push(join(&folder, &name));
                }
            }
        }
        names.sort();
        Ok(names)
    }

    /// The names in one folder, sorted, each with whether it is a folder.
    pub fn entries(&self, folder: &str) -> io::Result<Vec<(String, bool)>> {
        let mut entries = Vec::new();
        if let Some(archived) = &self.archived {
            let prefix = join(folder, "");
            let inside = archived.range(prefix.clone()..).map_while(|(name, _)| name.strip_prefix(&prefix));
            entries.extend(
                inside.map(|rest| (rest.split('/').next().unwrap_or(rest).to_owned(), rest.contains('/'))),
            );
        } else {
            entries = self.unsaved.entries(&self.root.join(folder));
            let on_disk = match self.open()?.read_dir(Path::new(".").join(folder)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound && !entries.is_empty() => None,
                listing => Some(listing?),
            };
            for entry in on_disk.into_iter().flatten() {
                let entry = entry?;
                entries.push((entry.file_name().to_string_lossy().into_owned(), entry.file_type()?.is_dir()));
            }
        }
        entries.sort();
        entries.dedup();
        Ok(entries)
    }

    /// Opened anew each time: on Windows an open folder can't be renamed.
    fn open(&self) -> io::Result<Dir> {
        Dir::open_ambient_dir(&self.root, cap_std::ambient_authority())
    }

    /// The name as it is spelled on disk. Letter case is ignored on every system, as it is on Windows.
    fn resolve(&self, name: &str) -> io::Result<Option<String>> {
        let mut parts = Vec::new();
        for part in name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." {
                if parts.pop().is_none() {
                    return Ok(None);
                }
                continue;
            }
            let Some(found) = self.spelling_in(&parts.join("/"), part)? else { return Ok(None) };
            parts.push(found);
        }
        Ok(Some(parts.join("/")))
    }

    fn spelling_in(&self, folder: &str, name: &str) -> io::Result<Option<String>> {
        let find = |listed: &Spellings| {
            listed.get(&name.to_lowercase())?.iter().max_by_key(|it| *it == name).cloned()
        };
        let mut spellings = self.spellings();
        match spellings.get(folder).map(find) {
            Some(Some(found)) => return Ok(Some(found)),
            // List the folder again only for a file that was made since.
            Some(None) if !self.open().is_ok_and(|root| root.exists(join(folder, name))) => return Ok(None),
            _ => {}
        }
        let entries = match self.entries(folder) {
            Err(error) if is_missing(&error) => return Ok(None),
            entries => entries?,
        };
        let mut listed = Spellings::new();
        entries.into_iter().for_each(|(name, _)| listed.entry(name.to_lowercase()).or_default().push(name));
        let found = find(&listed);
        spellings.insert(folder.to_owned(), listed);
        Ok(found)
    }

    /// The file as it is now, without remembering it.
    pub fn read_now(&self, name: &str) -> io::Result<Option<File>> {
        let Some(name) = self.resolve(name)?.filter(|name| !name.is_empty()) else { return Ok(None) };
        let path = name.split('/').fold(self.root.clone(), |path, part| path.join(part));
        if let Some(archived) = &self.archived {
            return Ok(archived.get(&name).map(|bytes| File::new(name.clone(), path, bytes.clone())));
        }
        if let Some(bytes) = self.unsaved.get(&path) {
            return Ok(Some(File::new(name, path, bytes.clone())));
        }
        let (metadata, folder) = match self.open().and_then(|folder| Ok((folder.metadata(&name)?, folder))) {
            Ok(found) => found,
            Err(error) if is_missing(&error) => return Ok(None),
            // An error with no OS code is cap-std's refusal to leave the folder.
            Err(error) if error.raw_os_error().is_none() => {
                let reason = "it is a link that leads out of the mod's folder; copy the file in, or link the whole folder";
                return Err(io::Error::new(error.kind(), reason));
            }
            Err(error) => return Err(error),
        };
        // Opening a pipe or a device could block for ever.
        if !metadata.is_file() {
            return Ok(None);
        }
        if metadata.len() > LARGEST_FILE {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        folder.open(&name)?.take(LARGEST_FILE).read_to_end(&mut bytes)?;
        let mut file = File::new(name, path, bytes);
        file.modified = metadata.modified().ok().map(cap_std::time::SystemTime::into_std);
        Ok(Some(file))
    }
}

pub fn too_large() -> io::Error {
    let reason = format!("it is larger than the limit of {} MiB", LARGEST_FILE >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, reason)
}

fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

fn stamp(file: Option<&File>) -> impl Hash {
    file.map(|file| (file.modified, &file.bytes))
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

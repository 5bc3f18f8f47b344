//! The editor's open documents, and the mods that they belong to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use lsp_types::{InitializeParams, Uri};

use super::Options;
use super::open_mod::OpenMod;
use super::places::{Document, path_of};
use super::play::Finished;
use super::play::Input;
use crate::package::{ENTRY, File, Files, Package, Unsaved};
use lsp_types::MarkupKind;

pub struct Workspace {
    pub options: Options,
    /// The folders that the editor has open.
    pub folders: Vec<PathBuf>,
    pub takes_snippets: bool,
    pub hover_format: MarkupKind,
    /// Each with the folder of its mod, if it is in one.
    documents: BTreeMap<PathBuf, (Document, Option<PathBuf>)>,
    /// By their folders.
    pub mods: BTreeMap<PathBuf, OpenMod>,
    /// For each mod, the files whose findings the editor shows.
    pub published: BTreeMap<PathBuf, Vec<Uri>>,
}

impl Workspace {
    pub fn new(options: Options, hello: &InitializeParams) -> Self {
        let hover = hello.capabilities.text_document.as_ref().and_then(|it| it.hover.as_ref());
        let completion = hello.capabilities.text_document.as_ref().and_then(|it| it.completion.as_ref());
        Self {
            options,
            folders: hello.workspace_folders.iter().flatten().filter_map(|it| path_of(&it.uri)).collect(),
            takes_snippets: completion.and_then(|it| it.completion_item.as_ref()?.snippet_support)
                == Some(true),
            hover_format: hover
                .and_then(|it| it.content_format.as_ref()?.first().cloned())
                .unwrap_or(MarkupKind::PlainText),
            documents: BTreeMap::new(),
            mods: BTreeMap::new(),
            published: BTreeMap::new(),
        }
    }

    /// An open document, and its mod.
    pub fn find(&self, uri: &Uri) -> Option<(&Document, Option<&OpenMod>)> {
        let (document, root) = self.documents.get(&path_of(uri)?)?;
        Some((document, root.as_ref().and_then(|root| self.mods.get(root))))
    }

    /// One of a mod's files, open or not.
    pub fn document_in(&self, package: &Package, name: &str) -> Option<Document> {
        let file = package.files.get(name)?;
        Some(self.documents.get(&file.path).map_or_else(|| Document::closed(file), |(open, _)| open.clone()))
    }

    pub fn documents_of<'a>(&'a self, root: &'a Path) -> impl Iterator<Item = &'a Document> {
        self.documents
            .values()
            .filter(move |(_, own)| own.as_deref() == Some(root))
            .map(|(document, _)| document)
    }

    pub fn open(&mut self, uri: Uri, version: i32, text: String) -> Option<()> {
        let path = path_of(&uri)?;
        let root = mod_folder(&path);
        let inside = root.as_ref().and_then(|root| path.strip_prefix(root).ok()).unwrap_or(&path);
        let name = inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        if let Some(root) = &root {
            self.mods.entry(root.clone()).or_insert_with(|| OpenMod::new(root));
        }
        self.note_edit(&path);
        self.documents.insert(path.clone(), (Document::open(uri, version, &name, &path, text), root));
        Some(())
    }

    pub fn change(&mut self, uri: Uri, version: i32, text: String) -> Option<()> {
        let path = path_of(&uri)?;
        let (document, _) = self.documents.get_mut(&path)?;
        *document = Document::open(uri, version, &document.file.name, &path, text);
        self.note_edit(&path);
        Some(())
    }

    pub fn close(&mut self, uri: &Uri) -> Option<()> {
        let path = path_of(uri)?;
        self.documents.remove(&path)?;
        self.note_edit(&path);
        Some(())
    }

    fn mods_reading<'a>(&'a mut self, path: &'a Path) -> impl Iterator<Item = &'a mut OpenMod> {
        self.mods.values_mut().filter(move |open| open.reads(path))
    }

    fn note_edit(&mut self, path: &Path) {
        self.mods_reading(path).for_each(OpenMod::note_edit);
    }

    pub fn note_save(&mut self, path: &Path) {
        // A new entry.lua makes a mod of the folder that it is saved in.
        let moved = self.documents.iter().filter(|(path, (_, root))| mod_folder(path) != *root);
        for document in moved.map(|(_, (document, _))| document.clone()).collect::<Vec<_>>() {
            let text = String::from_utf8_lossy(&document.file.bytes).into_owned();
            self.open(document.uri, document.version.unwrap_or_default(), text);
        }
        self.mods_reading(path).for_each(OpenMod::note_save);
    }

    /// Saving an open file also sends `didSave`, so its change on disk starts no second play.
    pub fn note_change_on_disk(&mut self, path: &Path) {
        if self.documents.contains_key(path) { self.note_edit(path) } else { self.note_save(path) }
    }

    /// Returns whether the play was still wanted.
    pub fn take_play(&mut self, finished: Finished) -> bool {
        self.mods.get_mut(&finished.root).is_some_and(|open| open.take_play(finished))
    }

    /// Reads each mod that has changed, and forgets those with no open file. Returns the folders of both.
    pub fn read_changed(&mut self, inputs: &Sender<Input>) -> Vec<PathBuf> {
        let is_open = |root: &PathBuf| self.documents.values().any(|(_, own)| own.as_ref() == Some(root));
        let mut changed: Vec<PathBuf> =
            self.mods.extract_if(.., |root, _| !is_open(root)).map(|(root, _)| root).collect();
        for (root, open) in self.mods.iter_mut().filter(|(_, open)| open.has_news()) {
            let edited =
                self.documents.iter().filter(|(path, (document, _))| open.reads(path) && !is_saved(document));
            let unsaved: Unsaved =
                edited.map(|(path, (document, _))| (path, document.file.bytes.clone())).collect();
            open.catch_up(unsaved, &self.options, inputs);
            changed.push(root.clone());
        }
        changed
    }
}

/// A saved file is read from the disk, so that a wrong encoding is found, which the editor's text doesn't show.
fn is_saved(document: &Document) -> bool {
    let path = &document.file.path;
    path.is_file() && File::read(path).is_ok_and(|saved| saved.text == document.text())
}

/// The nearest folder above a file that holds an entry file.
fn mod_folder(path: &Path) -> Option<PathBuf> {
    let is_entry = |name: &std::ffi::OsStr| name.eq_ignore_ascii_case(ENTRY);
    if path.file_name().is_some_and(is_entry) {
        return path.parent().filter(|folder| folder.is_dir()).map(Path::to_owned);
    }
    let holds_entry =
        |folder: &&Path| Files::in_folder(folder).top_level().iter().any(|it| is_entry(it.as_ref()));
    path.ancestors().skip(1).find(holds_entry).map(Path::to_owned)
}

//! The files that one Lua state has loaded, and places in them.

use std::cell::Cell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::SandboxState;
use super::lines::Hits;
use super::raw::Frame;
use crate::package::File;

/// A line of one of the state's own files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    chunk: u32,
    pub line: u32,
}

#[derive(Default)]
pub struct Chunks {
    list: Vec<Chunk>,
    by_name: FxHashMap<Vec<u8>, u32>,
}

struct Chunk {
    /// As Lua knows it, starting with `@`.
    name: String,
    file: Arc<File>,
    hits: Option<Hits>,
}

impl Chunks {
    pub fn hits_at(&self, place: Place) -> Option<&Cell<u64>> {
        self.list[place.chunk as usize].hits.as_ref()?.get(place.line as usize)
    }

    /// False if the line of this number has run in every file that has one.
    #[inline]
    pub fn may_be_unreached(&self, line: usize) -> bool {
        self.list.iter().any(|chunk| {
            chunk.hits.as_ref().and_then(|hits| hits.get(line)).is_some_and(|hits| hits.get() == 0)
        })
    }
}

impl SandboxState {
    pub(super) fn add_chunk(&self, name: &str, file: &Arc<File>) {
        let hits =
            self.shared.lines.as_ref().filter(|_| self.mod_id.is_some()).map(|lines| lines.hits_of(file));
        let chunk = Chunk { name: name.to_owned(), file: file.clone(), hits };
        let Chunks { list, by_name } = &mut *self.chunks.borrow_mut();
        let index = *by_name.entry(name.into()).or_insert(list.len() as u32);
        match list.get_mut(index as usize) {
            Some(known) => *known = chunk,
            None => list.push(chunk),
        }
    }

    pub(super) fn loaded_files(&self) -> Vec<Arc<File>> {
        self.chunks.borrow().list.iter().map(|chunk| chunk.file.clone()).collect()
    }

    pub(super) fn file_at(&self, place: Place) -> Arc<File> {
        self.chunks.borrow().list[place.chunk as usize].file.clone()
    }

    pub(super) fn place_of(&self, frame: &Frame) -> Option<Place> {
        Some(Place { line: frame.line?, chunk: *self.chunks.borrow().by_name.get(frame.source)? })
    }

    /// The place that a message such as `entry.lua:3: boom` names, and the rest of it.
    pub(super) fn place_in<'a>(&self, message: &'a str) -> Option<(Place, &'a str)> {
        let (name, line, rest) = crate::analysis::wording::split_position(message)?;
        // Lua shortens a long name from the front.
        let matches =
            |known: &str| name.strip_prefix("...").map_or(known[1..] == *name, |end| known.ends_with(end));
        let chunk = self.chunks.borrow().list.iter().position(|chunk| matches(&chunk.name))?;
        Some((Place { chunk: chunk as u32, line }, rest))
    }
}

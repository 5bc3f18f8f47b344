//! A node's children. Adding one, finding one by name, and removing one from either end take constant time.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Id, World};
use crate::base::random::stable_hash;

/// With fewer children than this, a search by name reads them all.
const FEW: usize = 16;

/// Godot keeps internal children at the two ends, where most methods don't see them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    InternalFront,
    Ordinary,
    InternalBack,
}

#[derive(Default)]
pub struct Children {
    pub order: VecDeque<Id>,
    internal_front: usize,
    internal_back: usize,
    names: Option<Box<Names>>,
}

/// The children by the hash of their names. An entry may be out of date, so a search checks what it finds.
#[derive(Default)]
struct Names {
    hashed: FxHashMap<u64, SmallVec<[Id; 2]>>,
    /// Added or renamed since the last search.
    waiting: Vec<Id>,
    entries: usize,
}

impl Children {
    pub fn range(&self, section: Section) -> Range<usize> {
        let (start, end) = (self.internal_front, self.order.len() - self.internal_back);
        match section {
            Section::InternalFront => 0..start,
            Section::Ordinary => start..end,
            Section::InternalBack => end..self.order.len(),
        }
    }

    pub fn section_at(&self, index: usize) -> Section {
        match self.range(Section::Ordinary) {
            ordinary if index < ordinary.start => Section::InternalFront,
            ordinary if index < ordinary.end => Section::Ordinary,
            _ => Section::InternalBack,
        }
    }

    /// Searches from both ends at once.
    pub fn index_of(&self, child: Id) -> Option<usize> {
        let last = self.order.len().checked_sub(1)?;
        (0..=last / 2).flat_map(|step| [step, last - step]).find(|index| self.order[*index] == child)
    }

    /// Adds a child at the end of its section.
    #[inline]
    pub fn add(&mut self, child: Id, section: Section) {
        match self.range(section).end {
            end if end == self.order.len() => self.order.push_back(child),
            end => self.order.insert(end, child),
        }
        self.internal_front += usize::from(section == Section::InternalFront);
        self.internal_back += usize::from(section == Section::InternalBack);
        self.note_name(child);
    }

    pub fn remove(&mut self, child: Id) {
        let Some(index) = self.index_of(child) else { return };
        let section = self.section_at(index);
        self.internal_front -= usize::from(section == Section::InternalFront);
        self.internal_back -= usize::from(section == Section::InternalBack);
        self.order.remove(index);
    }

    /// Call it when a child's name has changed.
    #[inline]
    pub fn note_name(&mut self, child: Id) {
        let Some(names) = &mut self.names else { return };
        names.waiting.push(child);
        names.entries += 1;
        // Start over once most entries are out of date.
        if names.entries > 2 * self.order.len() + FEW {
            self.names = None;
        }
    }
}

impl World {
    /// The child of that name. During a reload a mod's old and new node share a name, and this gives the new one.
    pub fn child_named(&mut self, id: Id, name: &str) -> Option<Id> {
        self.make_parts(id);
        self.work += 10 + name.len() / 8;
        let candidates: SmallVec<[Id; FEW]> = match self.made_children(id) {
            few if few.len() < FEW => few.iter().copied().collect(),
            _ => self.children_hashed(id, stable_hash(name.as_bytes())),
        };
        candidates
            .into_iter()
            .rfind(|child| self.parent(*child) == Some(id) && self.name(*child).text() == name)
    }

    fn children_hashed(&mut self, id: Id, hash: u64) -> SmallVec<[Id; FEW]> {
        let Children { order, names, .. } = &mut self.extra_mut(id).children;
        let mut names = names.take().unwrap_or_else(|| {
            Box::new(Names {
                waiting: order.iter().copied().collect(),
                entries: order.len(),
                ..Names::default()
            })
        });
        for child in std::mem::take(&mut names.waiting) {
            let name = self.name(child);
            self.work += 10 + name.text().len() / 8;
            names.hashed.entry(stable_hash(name.text().as_bytes())).or_default().push(child);
        }
        let found = names.hashed.get_mut(&hash).map(|found| {
            found.retain(|child| self.parent(*child) == Some(id));
            found.iter().copied().collect()
        });
        self.extra_mut(id).children.names = Some(names);
        found.unwrap_or_default()
    }
}

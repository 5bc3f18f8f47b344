//! The arena of objects. An object stores only the properties that were set. A freed slot is never reused, so an
//! old id can't point to a new object.

use std::num::NonZeroU32;
use std::sync::Arc;

use smallvec::SmallVec;

use super::children::Children;
use super::signals::Connection;
use super::{Dictionary, Variant, World};
use crate::game::api::{Class, Member};
use crate::package::{File, Files};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(NonZeroU32);

/// One Lua state of one mod. A reload makes a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner(pub u32);

impl Id {
    pub fn number(self) -> u32 {
        self.0.get()
    }
}

/// The first object, which is the tree's root.
impl Default for Id {
    fn default() -> Self {
        Self(NonZeroU32::MIN)
    }
}

pub(super) struct Entity {
    pub class: &'static Class,
    /// Two fit inline, so a user with only `location` and `daily_rate` needs no allocation.
    pub properties: SmallVec<[(&'static Member, Variant); 2]>,
    pub parent: Option<Id>,
    pub freed: bool,
    pub queued: bool,
    pub inside_tree: bool,
    /// Whether it has been in the tree before, so that `ready` has fired.
    pub has_left_tree: bool,
    /// Whether the child nodes that are made on first use have all been made.
    pub has_parts: bool,
    pub extra: Option<Box<Extra>>,
}

/// The entities, in pages so that growing copies none of them.
#[derive(Default)]
pub(super) struct Entities {
    pages: Vec<Vec<Entity>>,
    len: usize,
}

const PAGE: usize = 4096;

impl Entities {
    #[inline(always)]
    pub fn get(&self, number: u32) -> Option<&Entity> {
        let index = number.wrapping_sub(1) as usize;
        self.pages.get(index / PAGE)?.get(index % PAGE)
    }
}

/// The state that most objects lack, boxed to keep an [`Entity`] small.
#[derive(Default)]
pub(super) struct Extra {
    pub children: Children,
    pub connections: Vec<Connection>,
    /// Values that no class declares. Keys are Godot's paths, such as `metadata/name`, or start with `towerhost/`.
    pub loose: Option<Dictionary>,
    pub creator: Option<Owner>,
    /// A file system's folder, and the one mod state that may read it.
    pub files: Option<Arc<Files>>,
    pub reader: Option<Owner>,
    pub open_file: Option<(Arc<File>, usize)>,
}

/// Where an object of a class that the API table lacks keeps that class's name.
const CLASS_NAME: &str = "towerhost/class";

impl World {
    /// Enough for millions of users, and still within an ordinary machine's memory.
    pub const MOST_OBJECTS: usize = 10_000_000;

    pub fn create(&mut self, class_name: &str) -> Id {
        let class = self.game.class_or_unlisted(class_name);
        let id = self.create_of(class);
        if self.game.is_unlisted(class) {
            self.set_loose(id, CLASS_NAME, class_name.into());
        }
        id
    }

    #[inline]
    pub fn create_of(&mut self, class: &'static Class) -> Id {
        self.work += 100;
        let Entities { pages, len } = &mut self.entities;
        if *len == pages.len() * PAGE {
            pages.push(Vec::with_capacity(if pages.is_empty() { 32 } else { PAGE }));
        }
        pages[*len / PAGE].push(Entity {
            class,
            properties: SmallVec::new(),
            parent: None,
            freed: false,
            queued: false,
            inside_tree: false,
            has_left_tree: false,
            has_parts: false,
            extra: None,
        });
        *len += 1;
        let id = Id(NonZeroU32::new(*len as u32).expect("one was just pushed"));
        self.parts.note_created(id);
        id
    }

    /// Creates an object that counts against the acting mod's limit.
    pub fn create_owned(&mut self, class_name: &str) -> Id {
        let id = self.create(class_name);
        if let Some(actor) = self.actor {
            self.extra_mut(id).creator = Some(actor);
            match self.created.iter_mut().find(|(owner, _)| *owner == actor) {
                Some((_, count)) => *count += 1,
                None => self.created.push((actor, 1)),
            }
        }
        id
    }

    pub fn created_by(&self, owner: Owner) -> usize {
        self.created.iter().find(|(creator, _)| *creator == owner).map_or(0, |(_, count)| *count)
    }

    pub fn is_mod_made(&self, id: Id) -> bool {
        self.extra(id).is_some_and(|extra| extra.creator.is_some())
    }

    pub fn is_full(&self) -> bool {
        self.entities.len >= Self::MOST_OBJECTS
    }

    /// The object of that number, freed or not.
    pub fn id(&self, number: u32) -> Option<Id> {
        NonZeroU32::new(number).filter(|_| number as usize <= self.entities.len).map(Id)
    }

    pub fn class(&self, id: Id) -> &'static Class {
        self.entity(id).class
    }

    pub fn is_a(&self, id: Id, class: &str) -> bool {
        self.class(id).is_a(class)
    }

    pub fn is_freed(&self, id: Id) -> bool {
        self.entity(id).freed
    }

    /// What `get_class()` gives.
    pub fn engine_class_name(&self, id: Id) -> String {
        self.loose(id, CLASS_NAME)
            .map_or_else(|| self.class(id).engine_class().name.to_owned(), |name| name.text().to_owned())
    }

    pub(super) fn entity(&self, id: Id) -> &Entity {
        self.entities.get(id.number()).expect("an id is of this world")
    }

    pub(super) fn entity_mut(&mut self, id: Id) -> &mut Entity {
        let index = id.number() as usize - 1;
        &mut self.entities.pages[index / PAGE][index % PAGE]
    }

    pub(super) fn extra(&self, id: Id) -> Option<&Extra> {
        self.entity(id).extra.as_deref()
    }

    pub(super) fn extra_mut(&mut self, id: Id) -> &mut Extra {
        self.entity_mut(id).extra.get_or_insert_default()
    }

    pub(super) fn loose(&self, id: Id, path: &str) -> Option<Variant> {
        self.extra(id)?.loose.as_ref()?.get(&path.into())
    }

    /// Nil removes the value.
    pub(super) fn set_loose(&mut self, id: Id, path: &str, value: Variant) {
        let loose = self.extra_mut(id).loose.get_or_insert_default();
        let size = loose.len();
        match value {
            Variant::Nil => _ = loose.erase(&path.into()),
            value => loose.set(path.into(), value),
        }
        self.work += size;
    }

    /// The names of the loose values in a group such as `metadata/`, oldest first.
    pub(super) fn loose_names(&mut self, id: Id, group: &str) -> Vec<String> {
        let entries = self.extra(id).and_then(|extra| extra.loose.as_ref()).map(Dictionary::entries);
        let entries = entries.unwrap_or_default();
        self.work += entries.len();
        entries.iter().filter_map(|(path, _)| Some(path.text().strip_prefix(group)?.to_owned())).collect()
    }

    /// Empties one object's slot.
    pub(super) fn release(&mut self, id: Id) {
        let entity = self.entity_mut(id);
        (entity.freed, entity.inside_tree) = (true, false);
        (entity.parent, entity.properties) = (None, SmallVec::new());
        self.drop_extra(id);
    }

    /// Drops an object's connections and loose values, and takes it off its creator's count.
    pub(super) fn drop_extra(&mut self, id: Id) {
        let creator = self.entity_mut(id).extra.take().and_then(|extra| extra.creator);
        if let Some((_, count)) = self.created.iter_mut().find(|(owner, _)| Some(*owner) == creator) {
            *count -= 1;
        }
    }
}

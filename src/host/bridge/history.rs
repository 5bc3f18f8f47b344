//! The mods' latest writes to each property of each object. Every run keeps them, so adding one only appends.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Label;
use crate::package::File;
use crate::world::{Id, World};
use crate::{Change, Value};

const MOST_FOR_A_PROPERTY: usize = 32;
/// Past this, the oldest writes are forgotten until half of it is left.
const MOST_BYTES: usize = 16 << 20;

/// A [`Change`] before any text is made of it.
pub struct Write {
    pub object: Id,
    pub property: &'static str,
    pub from: Value,
    pub to: Value,
    pub mod_id: Arc<str>,
    pub hook: Label,
    /// The file and the line that was running.
    pub place: Option<(Arc<File>, u32)>,
}

impl Write {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.from.bytes() + self.to.bytes()
    }

    pub fn described(&self, world: &mut World) -> Change {
        let ((floor, label), target) = (world.describe(self.object), world.handle(self.object));
        let place = self
            .place
            .as_ref()
            .map(|(file, line)| (file.name.clone(), file.line_of_write(*line, self.property)));
        let (file, line) = place.unzip();
        let (mod_id, hook, property) =
            (self.mod_id.to_string(), self.hook.to_string(), self.property.to_owned());
        let (from, to) = (self.from.clone(), self.to.clone());
        Change {
            mod_id,
            hook,
            object: target.to_string(),
            property,
            from,
            to,
            floor,
            label,
            file,
            line,
            target,
        }
    }
}

#[derive(Default)]
pub struct History {
    /// Oldest first.
    writes: Vec<Write>,
    bytes: usize,
}

impl History {
    #[inline]
    pub(super) fn add(&mut self, write: Write) {
        self.bytes += write.bytes();
        self.writes.push(write);
        if self.bytes > MOST_BYTES {
            self.forget_oldest();
        }
    }

    #[cold]
    fn forget_oldest(&mut self) {
        let mut counts = FxHashMap::<_, usize>::default();
        self.bytes = 0;
        self.writes.reverse();
        self.writes.retain(|write| {
            let is_kept = self.bytes < MOST_BYTES / 2 && {
                let count = counts.entry((write.object, write.property)).or_default();
                *count += 1;
                *count <= MOST_FOR_A_PROPERTY
            };
            self.bytes += if is_kept { write.bytes() } else { 0 };
            is_kept
        });
        self.writes.reverse();
    }

    /// Oldest first.
    pub fn of(&self, object: Id, property: &str) -> Vec<&Write> {
        latest(self.writes.iter().filter(|it| it.object == object && it.property == property).collect())
    }

    /// The writes to each property, in the order of their first.
    pub fn all(&self) -> Vec<Vec<&Write>> {
        let (mut all, mut index) = (Vec::<Vec<&Write>>::new(), FxHashMap::default());
        for write in &self.writes {
            let at = *index.entry((write.object, write.property)).or_insert(all.len());
            match all.get_mut(at) {
                Some(writes) => writes.push(write),
                None => all.push(vec![write]),
            }
        }
        all.into_iter().map(latest).collect()
    }
}

fn latest(mut writes: Vec<&Write>) -> Vec<&Write> {
    writes.split_off(writes.len().saturating_sub(MOST_FOR_A_PROPERTY))
}

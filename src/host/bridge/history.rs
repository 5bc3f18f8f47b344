//! The mods' latest writes to each property of each object.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::Change;
use crate::world::Id;

const MOST_FOR_A_PROPERTY: usize = 32;
/// Past this, the properties that were first written longest ago are forgotten.
const MOST_BYTES: usize = 16 << 20;

type Key = (Id, &'static str);

#[derive(Default)]
pub struct History {
    writes: FxHashMap<Key, VecDeque<Change>>,
    /// By each property's first write.
    order: VecDeque<Key>,
    bytes: usize,
}

/// Roughly, with what the map and the allocator add.
fn bytes_of(change: &Change) -> usize {
    2 * size_of::<Change>() + change.hook.len() + change.label.len() + change.from.bytes() + change.to.bytes()
}

impl History {
    pub(super) fn add(&mut self, object: Id, property: &'static str, change: Change) {
        let writes = self.writes.entry((object, property)).or_insert_with(|| {
            self.order.push_back((object, property));
            VecDeque::with_capacity(1)
        });
        self.bytes += bytes_of(&change);
        if writes.len() == MOST_FOR_A_PROPERTY {
            self.bytes -= writes.pop_front().as_ref().map_or(0, bytes_of);
        }
        writes.push_back(change);
        while self.bytes > MOST_BYTES
            && let Some(oldest) = self.order.pop_front()
        {
            self.bytes -= self.writes.remove(&oldest).iter().flatten().map(bytes_of).sum::<usize>();
        }
    }

    /// Oldest first.
    pub fn of(&self, object: Id, property: &'static str) -> Vec<Change> {
        self.writes.get(&(object, property)).into_iter().flatten().cloned().collect()
    }

    /// The writes to each property, in the order of their first.
    pub fn all(&self) -> Vec<Vec<Change>> {
        self.order.iter().map(|(object, property)| self.of(*object, property)).collect()
    }
}

//! Objects that wait for their first use, such as a device's controllers. When that use comes mustn't show, so
//! these objects are numbered apart from the others, and stand first among a node's children.

use rustc_hash::FxHashMap;

use super::behaviours::BEHAVIOURS;
use super::children::Section;
use super::{Id, World};
use crate::base::random::stable_hash;

/// Parts' instance ids lie from here to twice this, which is above all others and exact in a Lua number.
const PART_IDS: u64 = 1 << 45;

#[derive(Default)]
pub struct Parts {
    /// Each part with its instance id and the property that made it, in the order of making.
    made: Vec<(Id, u64, &'static str)>,
    by_instance_id: FxHashMap<u64, Id>,
    /// While a first use is under way: the last instance id that it gave, and its property.
    making: Option<(u64, &'static str)>,
}

impl Parts {
    #[inline]
    pub(super) fn note_created(&mut self, id: Id) {
        if let Some((last, property)) = &mut self.making {
            *last += 1;
            self.made.push((id, *last, property));
            self.by_instance_id.insert(*last, id);
        }
    }

    fn index_of(&self, id: Id) -> Result<usize, usize> {
        self.made.binary_search_by_key(&id, |(part, ..)| *part)
    }
}

impl World {
    /// Runs the first use of `owner`'s `property`. What it creates is no mod's change.
    pub(super) fn making_parts<R>(
        &mut self,
        owner: Id,
        property: &'static str,
        make: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let hash = (stable_hash(property.as_bytes()) ^ self.instance_id(owner) as u64)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (outer, actor) =
            (self.parts.making.replace((PART_IDS + (hash >> 20), property)), self.actor.take());
        let made = make(self);
        (self.parts.making, self.actor) = (outer, actor);
        made
    }

    /// The number by which a mod knows an object.
    pub(super) fn instance_id(&self, id: Id) -> i64 {
        match self.parts.index_of(id) {
            Ok(index) => self.parts.made[index].1 as i64,
            Err(earlier_parts) => i64::from(id.number()) - earlier_parts as i64,
        }
    }

    pub(super) fn with_instance_id(&self, instance_id: i64) -> Option<Id> {
        let Ok(number) = u32::try_from(instance_id) else {
            return self.parts.by_instance_id.get(&(instance_id as u64)).copied();
        };
        // A part's number, less its index, counts the other objects before it.
        let (mut low, mut high) = (0, self.parts.made.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.parts.made[middle].0.number() - middle as u32 <= number {
                low = middle + 1
            } else {
                high = middle
            }
        }
        self.id(number.checked_add(low as u32)?)
    }

    /// Makes the child nodes that are still waiting, before a node's children are first looked at.
    pub(super) fn make_parts(&mut self, id: Id) {
        let class = self.class(id);
        if !class.script || std::mem::replace(&mut self.entity_mut(id).has_parts, true) {
            return;
        }
        for (_, make) in BEHAVIOURS.part_makers.iter().filter(|(owner, _)| class.is_a(owner)) {
            self.making_parts(id, "", |world| make(world, id));
        }
        if self.made_children(id).len() > 1 {
            let ordinary = self.extra_mut(id).children.range(Section::Ordinary);
            let mut order = std::mem::take(&mut self.extra_mut(id).children.order);
            let property =
                |child: &Id| self.parts.index_of(*child).map(|index| self.parts.made[index].2).map_err(drop);
            order.make_contiguous()[ordinary].sort_by_cached_key(property);
            self.extra_mut(id).children.order = order;
        }
    }
}

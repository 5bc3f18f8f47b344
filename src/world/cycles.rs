//! Frees the Arrays and Dictionaries that only hold each other, which counting references never would.

use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use super::{Array, Dictionary, Variant};

/// The containers that mods have handed to the game. Only a mod can make a cycle, so each has one of these in it.
#[derive(Default)]
pub struct Cycles {
    suspects: FxHashMap<usize, Suspect>,
    next_pruning: usize,
}

enum Suspect {
    Array(Weak<Array>),
    Dictionary(Weak<Dictionary>),
}

impl Suspect {
    fn upgrade(&self) -> Option<Variant> {
        match self {
            Self::Array(array) => array.upgrade().map(Variant::Array),
            Self::Dictionary(dictionary) => dictionary.upgrade().map(Variant::Dictionary),
        }
    }
}

/// A container's address, how many references it has, and its contents.
fn open(value: &Variant) -> Option<(usize, usize, &Array)> {
    match value {
        Variant::Array(array) => Some((Rc::as_ptr(array).addr(), Rc::strong_count(array), array)),
        Variant::Dictionary(it) => Some((Rc::as_ptr(it).addr(), Rc::strong_count(it), &it.0)),
        _ => None,
    }
}

fn for_each_inner(container: &Variant, mut visit: impl FnMut(usize, &Variant)) {
    let Some((.., contents)) = open(container) else { return };
    for item in contents.items().iter() {
        open(item).into_iter().for_each(|(address, ..)| visit(address, item));
    }
}

impl Cycles {
    pub fn suspect(&mut self, value: &Variant) {
        let Some((address, ..)) = open(value) else { return };
        if self.suspects.len() >= self.next_pruning {
            self.suspects.retain(|_, suspect| suspect.upgrade().is_some());
            self.next_pruning = self.suspects.len() * 2 + 64;
        }
        self.suspects.entry(address).or_insert_with(|| match value {
            Variant::Dictionary(dictionary) => Suspect::Dictionary(Rc::downgrade(dictionary)),
            Variant::Array(array) => Suspect::Array(Rc::downgrade(array)),
            _ => unreachable!("only containers open"),
        });
    }

    /// Empties each container that nothing reaches but other such containers.
    pub fn collect(&mut self) {
        // Each container that a suspect leads to, with how many references to it these containers hold.
        let mut found: FxHashMap<usize, (Variant, usize)> =
            self.suspects.iter().filter_map(|(address, it)| Some((*address, (it.upgrade()?, 0)))).collect();
        let mut waiting: Vec<usize> = found.keys().copied().collect();
        while let Some(address) = waiting.pop() {
            for_each_inner(&found[&address].0.clone(), |address, inner| {
                let unseen = || {
                    waiting.push(address);
                    (inner.clone(), 0)
                };
                found.entry(address).or_insert_with(unseen).1 += 1;
            });
        }
        // `found` holds one reference itself. Any beyond that is from the world or a call.
        let is_held_from_outside = |(container, inner): &(Variant, usize)| {
            open(container).is_some_and(|(_, all, _)| all > inner + 1)
        };
        waiting.extend(found.iter().filter(|(_, it)| is_held_from_outside(it)).map(|(address, _)| address));
        while let Some(address) = waiting.pop() {
            if let Some((reached, _)) = found.remove(&address) {
                for_each_inner(&reached, |address, _| waiting.push(address));
            }
        }
        found.values().filter_map(|(container, _)| open(container)).for_each(|(.., it)| it.edit(Vec::clear));
    }
}

impl Drop for Cycles {
    fn drop(&mut self) {
        self.collect();
    }
}

//! Godot's Dictionary and its methods.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::behaviours::Arguments;
use super::{Array, Dictionary, Variant, World};
use crate::base::random::stable_hash;

/// With fewer entries than this, a search reads them all.
const FEW: usize = 12;

/// The places of the first `covered` keys, by their hashes.
#[derive(Debug, Default)]
pub struct KeyIndex {
    places: FxHashMap<u64, SmallVec<[usize; 1]>>,
    covered: usize,
}

/// Equal keys have equal hashes.
fn hash(key: &Variant) -> u64 {
    let of_number = |number: f64| if number.is_nan() { 0 } else { (number + 0.0).to_bits() };
    match key {
        Variant::Text(_) => stable_hash(key.text().as_bytes()),
        Variant::Int(number) => *number as u64,
        Variant::Object(id) => id.number().into(),
        Variant::Vector2(x, y) => of_number((*x).into()) ^ of_number((*y).into()).rotate_left(32),
        Variant::Array(array) => Rc::as_ptr(array).addr() as u64,
        Variant::Dictionary(dictionary) => Rc::as_ptr(dictionary).addr() as u64,
        _ => of_number(key.float()),
    }
}

impl Default for Dictionary {
    fn default() -> Self {
        Self(Array::new(None, Vec::new()), RefCell::default())
    }
}

impl Dictionary {
    pub fn len(&self) -> usize {
        self.0.items().len() / 2
    }

    pub fn entries(&self) -> Vec<(Variant, Variant)> {
        self.0.items().chunks_exact(2).map(|entry| (entry[0].clone(), entry[1].clone())).collect()
    }

    fn position(&self, key: &Variant) -> Option<usize> {
        let items = self.0.items();
        if self.len() < FEW {
            return items.iter().step_by(2).position(|known| known == key).map(|entry| entry * 2);
        }
        let index = &mut *self.1.borrow_mut();
        for entry in std::mem::replace(&mut index.covered, self.len())..self.len() {
            index.places.entry(hash(&items[entry * 2])).or_default().push(entry * 2);
        }
        index.places.get(&hash(key))?.iter().copied().find(|at| items.get(*at) == Some(key))
    }

    pub fn get(&self, key: &Variant) -> Option<Variant> {
        self.position(key).map(|at| self.0.items()[at + 1].clone())
    }

    pub fn set(&self, key: Variant, value: Variant) {
        match self.position(&key) {
            Some(at) => self.0.edit(|items| items[at + 1] = value),
            None => self.0.edit(|items| items.extend([key, value])),
        }
    }

    pub fn erase(&self, key: &Variant) -> bool {
        let found = self.0.items().iter().step_by(2).position(|known| known == key);
        found.map(|entry| self.rearrange(|items| drop(items.drain(entry * 2..entry * 2 + 2)))).is_some()
    }

    /// For an edit that moves keys, which outdates the index.
    fn rearrange(&self, edit: impl FnOnce(&mut Vec<Variant>)) {
        self.1.take();
        self.0.edit(edit);
    }

    fn merge(&self, entries: Vec<(Variant, Variant)>, overwrite: bool) {
        for (key, value) in entries {
            if overwrite || self.position(&key).is_none() {
                self.set(key, value);
            }
        }
    }
}

impl World {
    pub(super) fn call_dictionary(
        &mut self,
        this: &Rc<Dictionary>,
        method: &str,
        arguments: Arguments,
    ) -> Option<Variant> {
        let key = arguments.at(0);
        let other = match key {
            Variant::Dictionary(other) if matches!(method, "merge" | "merged" | "assign") => {
                Some(other.entries())
            }
            _ => None,
        };
        self.work += key.text().len() / 8;
        if !matches!(method, "size" | "is_empty" | "has" | "get" | "set" | "get_or_add") {
            self.work += this.len() + other.as_ref().map_or(0, Vec::len) * 10;
        }
        Some(match method {
            "size" => this.len().into(),
            "is_empty" => (this.len() == 0).into(),
            "keys" => Variant::array(None, this.entries().into_iter().map(|(key, _)| key)),
            "values" => Variant::array(None, this.entries().into_iter().map(|(_, value)| value)),
            "has" => self.note_if_missed(key, this.position(key)).is_some().into(),
            "has_all" => {
                let keys = key.items();
                self.work += keys.len() * 10;
                keys.iter().all(|key| this.position(key).is_some()).into()
            }
            "get" => self.note_if_missed(key, this.get(key)).unwrap_or_else(|| arguments.value(1)),
            "find_key" => {
                let found = this.entries().into_iter().find(|(_, value)| value == key);
                self.note_if_missed(key, found).map(|(key, _)| key).into()
            }
            "duplicate" if key.is_true() => self.deep_copy(&Variant::Dictionary(this.clone()))?,
            "duplicate" => Variant::dictionary(this.entries()),
            "erase" => this.erase(key).into(),
            "clear" => this.rearrange(Vec::clear).into(),
            "assign" => {
                let entries = other?;
                this.rearrange(Vec::clear);
                this.merge(entries, true).into()
            }
            "merge" => this.merge(other?, arguments.flag(1, false)).into(),
            "merged" => {
                let merged = Dictionary::default();
                merged.merge(this.entries(), true);
                merged.merge(other?, arguments.flag(1, false));
                Variant::Dictionary(Rc::new(merged))
            }
            "set" => {
                this.set(key.clone(), arguments.value(1));
                true.into()
            }
            "get_or_add" => this.get(key).unwrap_or_else(|| {
                this.set(key.clone(), arguments.value(1));
                arguments.value(1)
            }),
            _ => return None,
        })
    }
}

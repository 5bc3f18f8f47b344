//! Godot's Dictionary and its methods.

use super::behaviours::Arguments;
use super::{Array, Dictionary, Variant};

impl Default for Dictionary {
    fn default() -> Self {
        Self(Array::new(None, Vec::new()))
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
        self.0.items().iter().step_by(2).position(|known| known == key).map(|entry| entry * 2)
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
        self.position(key).map(|at| self.0.edit(|items| drop(items.drain(at..at + 2)))).is_some()
    }

    pub(super) fn call(&self, method: &str, arguments: Arguments) -> Option<Variant> {
        let key = arguments.at(0);
        Some(match method {
            "size" => self.len().into(),
            "is_empty" => (self.len() == 0).into(),
            "keys" => Variant::array(None, self.entries().into_iter().map(|(key, _)| key)),
            "values" => Variant::array(None, self.entries().into_iter().map(|(_, value)| value)),
            "has" => self.position(key).is_some().into(),
            "get" => self.get(key).unwrap_or_else(|| arguments.value(1)),
            "find_key" => {
                self.entries().into_iter().find(|(_, value)| value == key).map(|(key, _)| key).into()
            }
            "duplicate" => Variant::dictionary(self.entries()),
            "erase" => self.erase(key).into(),
            "clear" => self.0.edit(Vec::clear).into(),
            "set" => {
                self.set(key.clone(), arguments.value(1));
                true.into()
            }
            "get_or_add" => self.get(key).unwrap_or_else(|| {
                self.set(key.clone(), arguments.value(1));
                arguments.value(1)
            }),
            _ => return None,
        })
    }
}

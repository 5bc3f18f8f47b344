//! Counts the bytes that strings and containers hold outside Lua, so that a mod can't use the world as a heap.

use std::cell::Cell;

use super::{Array, Variant};

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
}

/// The bytes held by all worlds on this thread. Read it before and after a call to learn what that call added.
pub fn held_bytes() -> isize {
    HELD.get()
}

/// The bytes that one value adds to [`held_bytes`] until it is dropped.
#[derive(Debug, Default)]
pub struct Weight(Cell<usize>);

impl Weight {
    pub fn of(bytes: usize) -> Self {
        let weight = Self::default();
        weight.set(bytes);
        weight
    }

    pub fn set(&self, bytes: usize) {
        HELD.set(HELD.get() + bytes as isize - self.0.replace(bytes) as isize);
    }
}

impl Drop for Weight {
    fn drop(&mut self) {
        self.set(0);
    }
}

impl Variant {
    /// The bytes of a string, or of a container and the strings directly in it.
    pub(super) fn own_bytes(&self) -> usize {
        let of_items =
            |array: &Array| array.items().iter().map(|item| size_of::<Self>() + item.text().len()).sum();
        match self {
            Self::Array(array) => of_items(array),
            Self::Dictionary(dictionary) => of_items(&dictionary.0),
            _ => self.text().len(),
        }
    }
}

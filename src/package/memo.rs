//! Keeping results that each restart would work out again. Every test restarts its mods.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

const MOST_KEPT: usize = 32;

/// The latest few results of some work, by what they depend on.
pub struct Memo<K, V>(Mutex<VecDeque<(K, V)>>);

impl<K, V> Memo<K, V> {
    pub const fn new() -> Self {
        Self(Mutex::new(VecDeque::new()))
    }
}

impl<K: PartialEq, V: Clone> Memo<K, V> {
    pub fn get_or(&self, key: K, work: impl FnOnce() -> V) -> V {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = kept().iter().find(|(known, _)| *known == key) {
            return value.clone();
        }
        let (value, mut kept) = (work(), kept());
        kept.push_front((key, value.clone()));
        kept.truncate(MOST_KEPT);
        value
    }
}

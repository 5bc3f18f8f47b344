//! What a host reports as it runs.

use serde::{Deserialize, Serialize};

use crate::Object;
use crate::{Finding, Value};
use rustc_hash::FxHashMap;

/// Something that happened in a host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Event {
    /// The mods are about to load: once at first, and again at each restart.
    Start {
        /// The game version.
        game: String,
        /// The seed of every random stream.
        seed: u64,
        /// The mods' ids, in load order.
        mods: Vec<String>,
        /// Why this game version was chosen.
        reason: String,
    },
    /// A line of the game's log.
    Print {
        /// The mod that printed it; `None` for a scenario.
        #[serde(rename = "mod")]
        mod_id: Option<String>,
        /// The text as it was printed, control characters included.
        text: String,
    },
    /// A mod changed a property.
    Change(Change),
    /// Something is wrong with a mod.
    Finding(Finding),
    /// A mod was loaded again.
    Reload {
        /// The mod.
        #[serde(rename = "mod")]
        mod_id: String,
        /// False when the new code didn't load and the old code still runs.
        ok: bool,
    },
    /// A mod's folder is gone, so the mod was unloaded.
    Unload {
        /// The mod.
        #[serde(rename = "mod")]
        mod_id: String,
    },
}

/// One write by a mod that gave a property another value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The mod that wrote.
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// The hook or callback that was running.
    pub hook: String,
    /// The object's class and serial number, such as `LogicControllerUser#31`.
    pub object: String,
    /// The property's name.
    pub property: String,
    /// The value before.
    pub from: Value,
    /// The value after.
    pub to: Value,
    /// The floor that the object is on, if it is on one.
    pub floor: Option<i64>,
    /// What a player would call the object, or the user or device that it is part of.
    pub label: String,
    /// The file that wrote, inside its mod. `None` if no line of the mod's files was running.
    pub file: Option<String>,
    /// The line that wrote, from 1.
    pub line: Option<u32>,
    /// The object itself. It doesn't cross to another process.
    #[serde(skip)]
    pub(crate) target: Object,
}

/// One change for each object and property, from its first value to its last. They keep the order in which they began.
#[derive(Default)]
pub(crate) struct NetChanges {
    pub list: Vec<Change>,
    index: FxHashMap<(Object, String), usize>,
}

impl NetChanges {
    /// Once `most` are kept, a change to another property is dropped, and this gives false.
    pub fn add(&mut self, change: &Change, most: usize) -> bool {
        let key = (change.target, change.property.clone());
        // Something that appears, such as a notification, doesn't replace the one before it.
        match self.index.get(&key).filter(|_| change.from != Value::Nil) {
            Some(&at) => {
                self.list[at] = Change { from: std::mem::take(&mut self.list[at].from), ..change.clone() }
            }
            None if self.list.len() >= most => return false,
            None => {
                self.index.insert(key, self.list.len());
                self.list.push(change.clone());
            }
        }
        true
    }
}

//! What one version of the game added to the API of another, and what it took away.

use std::collections::BTreeMap;

use serde::Serialize;

use super::entry::Entry;
use super::globals;
use crate::Game;
use crate::game::api::Class;

#[derive(Serialize)]
#[serde(tag = "change", rename_all = "lowercase")]
pub enum Difference {
    Added,
    Removed,
    Changed {
        /// The earlier signature.
        before: String,
    },
}

pub struct Changes {
    /// Hooks and globals first, then by class.
    pub entries: Vec<(Difference, Entry)>,
    /// How many classes have, for one of the two versions, only an earlier version's table.
    pub uncertain_classes: usize,
}

pub fn changes(from: Game, to: Game) -> Changes {
    let (old, mut new) = (listing(from, to), listing(to, from));
    let mut entries = BTreeMap::new();
    for (key, was) in old {
        match new.remove(&key) {
            None => _ = entries.insert(key, (Difference::Removed, was)),
            Some(now) if now.signature == was.signature => {}
            Some(now) => _ = entries.insert(key, (Difference::Changed { before: was.signature }, now)),
        }
    }
    entries.extend(new.into_iter().map(|(key, entry)| (key, (Difference::Added, entry))));
    let is_uncertain =
        |class: &&Class| !class.current || from.class(class.name).is_some_and(|it| !it.current);
    Changes {
        entries: entries.into_values().collect(),
        uncertain_classes: to.classes().filter(is_uncertain).count(),
    }
}

/// An entry's class, whether it is a member, and its name.
type Key = (&'static str, bool, &'static str);

/// What `game` has that `other` may lack or spell differently. A class that `other` lacks stands for its members.
fn listing(game: Game, other: Game) -> BTreeMap<Key, Entry> {
    let top_level = game.hooks().map(|hook| globals::hook(game, hook)).chain(globals::all(game));
    let mut entries: BTreeMap<Key, Entry> = top_level.map(|entry| (("", false, entry.name), entry)).collect();
    for class in game.classes() {
        // A change of a base is listed there, and not again on each class that inherits it.
        let with_base: Vec<&str> = class.lineage().take(2).map(|class| class.name).collect();
        let heading = Entry { signature: with_base.join(" < "), ..Entry::of_class(game, class) };
        entries.insert((class.name, false, ""), heading);
        let Some(twin) = other.class(class.name) else { continue };
        for member in class.members().take_while(|member| member.owner == class.name) {
            // A member that only moved to a base is still there for a mod.
            let signature = twin.member(member.name).map(|it| Entry::declared(it).signature);
            if signature != Some(Entry::declared(member).signature) {
                entries.insert((class.name, true, member.name), Entry::of_member(game, class, member));
            }
        }
    }
    entries
}

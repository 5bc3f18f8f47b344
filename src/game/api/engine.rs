//! What Godot's class reference adds to the typings: signals, first values, and accessors with irregular names.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Class, Member};

/// The first value of a native property that doesn't start as its type's empty value.
#[derive(Clone, Copy)]
pub enum Start {
    /// A vector's or colour's parts have commas between them.
    Value(&'static str),
    /// The engine works it out.
    Unknown,
}

#[derive(Default)]
struct Facts {
    signals: FxHashMap<&'static str, &'static str>,
    starts: FxHashMap<(&'static str, &'static str), Start>,
    accessors: FxHashMap<(&'static str, &'static str), &'static str>,
}

static FACTS: LazyLock<Facts> = LazyLock::new(|| {
    let mut facts = Facts::default();
    for row in include_str!("data/engine.tsv").lines() {
        let mut columns = row.split('\t');
        let [kind, class, name, detail] = [(); 4].map(|()| columns.next().unwrap_or_default());
        match kind {
            "signals" => _ = facts.signals.insert(class, name),
            "default" => _ = facts.starts.insert((class, name), Start::Value(detail)),
            "unknown" => _ = facts.starts.insert((class, name), Start::Unknown),
            _ => _ = facts.accessors.insert((class, name), detail),
        }
    }
    facts
});

impl Class {
    /// The signals that the engine gives this class. Those of the game's own scripts aren't known.
    pub fn signals(&'static self) -> impl Iterator<Item = &'static str> {
        self.lineage().filter_map(|class| FACTS.signals.get(class.name)).flat_map(|it| it.split_whitespace())
    }

    pub fn has_signal(&'static self, name: &str) -> bool {
        self.signals().any(|signal| signal == name)
    }

    /// Whether [`signals`](Self::signals) is the whole list.
    pub fn knows_its_signals(&'static self) -> bool {
        self.lineage().all(|class| FACTS.signals.contains_key(class.name))
    }

    /// A class may override the first value of a property that it inherits.
    pub fn start_of(&'static self, field: &Member) -> Option<Start> {
        self.lineage().find_map(|class| FACTS.starts.get(&(class.name, field.name))).copied()
    }
}

impl Member {
    /// The name of the property that this method would get or set, were it a native accessor.
    pub fn accessed_name(&self) -> Option<&'static str> {
        let regular = || ["set_", "get_", "is_"].iter().find_map(|verb| self.name.strip_prefix(verb));
        FACTS.accessors.get(&(self.owner, self.name)).copied().or_else(regular)
    }
}

#[cfg(test)]
mod tests {
    use super::FACTS;
    use crate::Game;

    #[test]
    fn every_fact_is_about_a_declared_member() {
        let game = Game::named("0.10.11").unwrap();
        let accessed = FACTS.accessors.iter().map(|((class, _), property)| (*class, *property));
        for (class, name) in FACTS.starts.keys().chain(FACTS.accessors.keys()).copied().chain(accessed) {
            assert!(game.class(class).unwrap().member(name).is_some(), "{class}.{name}");
        }
    }
}

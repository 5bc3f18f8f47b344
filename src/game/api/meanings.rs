//! What a hook, a global or a member means, from `data/meanings.tsv`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Game, Kind};

#[derive(Clone, Debug, Serialize)]
pub struct Meaning {
    #[serde(rename = "meaning")]
    pub sentence: String,
    /// What it rests on: `source`, `reported` or `assumed`.
    pub grade: &'static str,
}

/// By class and name, each grade and sentence.
static ROWS: LazyLock<FxHashMap<(&str, &str), [&str; 2]>> = LazyLock::new(|| {
    let mut rows = FxHashMap::default();
    for line in include_str!("data/meanings.tsv").lines().skip(1) {
        let [classes, names, grade, sentence] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
        for class in classes.split(' ') {
            rows.extend(names.split(' ').map(|name| ((class, name), [grade, sentence])));
        }
    }
    rows
});

impl Game {
    /// `owner` is the class that declares it, `hook` or `global`.
    pub(crate) fn meaning(self, owner: &'static str, name: &'static str) -> Option<Meaning> {
        let [grade, sentence] = *ROWS.get(&(owner, name))?;
        let with_values = || {
            let (before, rest) = sentence.split_once('{')?;
            let (path, after) = rest.split_once('}')?;
            let (class, name) = path.split_once('.')?;
            let values = match self.class(class).and_then(|it| it.member(name)).map(|it| &it.kind) {
                Some(Kind::Enum(pairs)) => pairs.replace('=', " = ").replace(',', ", "),
                _ => path.to_owned(),
            };
            Some([before, &values, after].concat())
        };
        Some(Meaning { sentence: with_values().unwrap_or_else(|| sentence.to_owned()), grade })
    }
}

#[cfg(test)]
mod tests {
    use super::{Game, ROWS};

    #[test]
    fn every_row_is_about_something_that_a_game_has() {
        let has = |game: Game, owner: &str, name: &str| match owner {
            "hook" => game.hooks().any(|hook| hook.name == name),
            "global" => game.global(name).is_some(),
            _ => game.class(owner).and_then(|it| it.member(name)).is_some_and(|it| it.owner == owner),
        };
        let strays: Vec<_> =
            ROWS.keys().filter(|(owner, name)| !Game::known().any(|game| has(game, owner, name))).collect();
        assert!(strays.is_empty(), "{strays:?}");
    }
}

//! The game versions that the host knows.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use nodejs_semver::Version;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::bridge::{Bridge, Number};
use super::table::{Recipe, Table};
use super::{Class, typings};
use crate::{Error, Result};

struct Release {
    version: &'static str,
    numbers: Number,
    recipe: Recipe,
    table: OnceLock<Table>,
    /// The folder that it was read from, unless it is built in.
    typings: Option<PathBuf>,
}

const BASE: Recipe =
    Recipe { rows: include_str!("data/0.10.11.tsv"), deltas: &[], keep_dropped: false, current: None };
const TO_0_13_4: &str = include_str!("data/0.13.4.delta.tsv");
const NEWEST: Recipe = Recipe {
    deltas: &[TO_0_13_4, include_str!("data/0.13.4.bridge.delta.tsv")],
    current: Some(include_str!("data/0.13.4.unchanged.txt")),
    ..BASE
};

/// Oldest first.
static RELEASES: [Release; 4] = [
    Release::new("0.10.0", (0, 10, 0), Recipe { deltas: &[include_str!("data/0.10.0.delta.tsv")], ..BASE }),
    Release::new("0.10.11", (0, 10, 11), BASE),
    Release::new("0.12.7", (0, 12, 7), Recipe { deltas: &[TO_0_13_4], keep_dropped: true, ..NEWEST }),
    Release::new("0.13.4", (0, 13, 4), NEWEST),
];

impl Release {
    const fn new(version: &'static str, numbers: Number, recipe: Recipe) -> Self {
        Self { version, numbers, recipe, table: OnceLock::new(), typings: None }
    }
}

/// A version of the game: its classes, its hooks and the way its Lua bridge behaves.
#[derive(Clone, Copy)]
pub struct Game(&'static Release);

impl Game {
    /// The versions that are built in, oldest first.
    pub fn known() -> impl DoubleEndedIterator<Item = Self> {
        RELEASES.iter().map(Self)
    }

    /// The built-in version of that number, such as `"0.10.11"`.
    ///
    /// # Errors
    /// [`Error::Game`], listing the known versions, if there is none.
    pub fn named(version: &str) -> Result<Self> {
        let wanted = version.trim().trim_start_matches(['v', 'V']);
        Self::known().find(|game| game.version() == wanted).ok_or_else(|| {
            let known: Vec<_> = Self::known().map(|game| game.version()).collect();
            Error::Game(format!(
                "unknown game version `{version}`; choose from {}, or give that version's typings with --typings",
                known.join(", ")
            ))
        })
    }

    /// The version that the modding kit's `lua-typing` folder describes. `version` overrides the number that
    /// the typings state. Its tables stay in memory until the process ends, and equal typings share them.
    ///
    /// # Errors
    /// [`Error::Io`] if the folder can't be read, and [`Error::Game`] if it holds no typings of the game.
    pub fn from_typings(folder: impl AsRef<Path>, version: Option<&str>) -> Result<Self> {
        let typings = typings::read(folder.as_ref(), BASE.rows)?;
        let Some(version) = version.map(str::to_owned).or(typings.version) else {
            return Err(Error::Game("the typings state no game version; give one with --game".into()));
        };
        let number = Version::parse(&version)
            .map_err(|_| Error::Game(format!("`{version}` isn't a version number such as 0.13.4")))?;
        let numbers = (number.major(), number.minor(), number.patch());
        static LOADED: Mutex<Vec<&Release>> = Mutex::new(Vec::new());
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = loaded.iter().find(|it| it.version == version && it.recipe.rows == typings.rows)
        {
            return Ok(Self(known));
        }
        let release = Release::new(version.leak(), numbers, Recipe { rows: typings.rows.leak(), ..BASE });
        let release = Box::leak(Box::new(Release { typings: Some(folder.as_ref().to_owned()), ..release }));
        loaded.push(release);
        Ok(Self(release))
    }

    /// The version's number.
    pub fn version(self) -> &'static str {
        self.0.version
    }

    pub(crate) fn number(self) -> Version {
        Version::parse(self.version()).expect("a version is checked when it is made")
    }

    pub(super) fn numbers(self) -> Number {
        self.0.numbers
    }

    pub(crate) fn bridge(self) -> &'static Bridge {
        Bridge::of(self.numbers())
    }

    pub(crate) fn has_member(self, class: &str, member: &str) -> bool {
        self.class(class).is_some_and(|class| class.member(member).is_some())
    }

    /// Whether its bridge gives every object `is`, which calls the game's `Mod.is_`.
    pub(crate) fn has_object_is(self) -> bool {
        self.has_member("Mod", "is_")
    }

    fn table(self) -> &'static Table {
        self.0.table.get_or_init(|| Table::build(self.0.recipe))
    }

    pub(crate) fn class(self, name: &str) -> Option<&'static Class> {
        self.table().class(name)
    }

    /// The class of that name, or a stand-in that takes any member.
    pub(crate) fn class_or_unlisted(self, name: &str) -> &'static Class {
        self.class(name).unwrap_or(self.table().unlisted)
    }

    pub(crate) fn is_unlisted(self, class: &Class) -> bool {
        class == self.table().unlisted
    }

    pub(crate) fn classes(self) -> impl Iterator<Item = &'static Class> {
        self.table().classes()
    }

    /// Whether some class that inherits from `class` has the member.
    pub(crate) fn subclass_has(self, class: &str, member: &str) -> bool {
        self.classes().any(|other| other.is_a(class) && other.declares(member))
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

/// As its version and the folder of its typings, from which another process can load it.
impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.version(), &self.0.typings).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let game = match <(String, Option<PathBuf>)>::deserialize(deserializer)? {
            (version, Some(folder)) => Self::from_typings(folder, Some(&version)),
            (version, None) => Self::named(&version),
        };
        game.map_err(serde::de::Error::custom)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.version())
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Game({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::api::Type;

    fn has(version: &str, class: &str, member: &str) -> bool {
        Game::named(version).unwrap().class(class).unwrap().member(member).is_some()
    }

    #[test]
    fn members_are_inherited_with_their_types() {
        let user = Game::named("0.10.11").unwrap().class("LogicControllerUser").unwrap();
        assert_eq!(user.member("daily_rate").unwrap().field_type(), Some(Type::Int));
        assert_eq!(user.engine_class().name, "Node");
    }

    #[test]
    fn a_class_is_current_if_the_delta_touches_it_or_it_is_known_to_be_unchanged() {
        let current = |class| Game::named("0.13.4").unwrap().class(class).unwrap().current;
        assert_eq!(
            ["Program", "KeystoneBridgeManager", "Elevator", "TowerLink"].map(current),
            [true, true, true, false]
        );
    }

    #[test]
    fn the_version_between_takes_the_longer_of_two_signatures() {
        let most = |version| {
            let method = Game::named(version).unwrap().class("ModFileAccess").unwrap().member("get_as_text");
            method.unwrap().signature().unwrap().arity().1
        };
        assert_eq!(["0.10.11", "0.12.7", "0.13.4"].map(most), [1, 1, 0]);
    }

    #[test]
    fn deltas_drop_and_add_and_the_version_between_takes_both() {
        let versions = ["0.10.0", "0.10.11", "0.12.7", "0.13.4"];
        assert_eq!(
            versions.map(|version| has(version, "ModApiV1", "get_merchants")),
            [false, true, true, true]
        );
        assert_eq!(
            versions.map(|version| has(version, "Location", "surge_immunity")),
            [true, true, true, false]
        );
        assert_eq!(
            versions.map(|version| has(version, "Location", "power_immunity")),
            [false, false, true, true]
        );
    }
}

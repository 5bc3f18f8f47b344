//! One thing that has a name in the game's API, with its type and the versions that have it.

use serde::Serialize;

use crate::Game;
use crate::analysis::wording::builtin;
use crate::base::text::number;
use crate::game::api::Meaning;
use crate::game::api::{self, Class, Kind, Member, Type};
use crate::game::content;
use crate::world::Fidelity;
use crate::world::property_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    Hook,
    Global,
    Class,
    Property,
    Method,
    Constant,
    Enum,
    /// A call or a field of the `game` table, which only scenarios and specs have.
    Driver,
}

/// Serialises as the fields of a `member` record.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// The class that declares it; `None` for a class, a hook or a global.
    pub class: Option<&'static str>,
    pub name: &'static str,
    pub kind: EntryKind,
    /// The name with its types, such as `daily_rate: int`.
    pub signature: String,
    /// The versions that have it, oldest first.
    pub games: Vec<&'static str>,
    /// `None` where the question doesn't arise, as for a class.
    pub fidelity: Option<Fidelity>,
    #[serde(flatten)]
    pub meaning: Option<Meaning>,
    /// How to call it, or why a mod can't.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Each parameter as it stands in the signature; `None` for what can't be called.
    #[serde(skip)]
    pub parameters: Option<Vec<String>>,
}

/// The built-in versions that pass `test`, and `game` too if it was read from typings.
pub(super) fn versions(game: Game, test: impl Fn(Game) -> bool) -> Vec<&'static str> {
    let own = Some(game).filter(|game| Game::known().all(|known| known.version() != game.version()));
    let all = Game::known().map(|known| if known.version() == game.version() { game } else { known });
    all.chain(own).filter(|game| test(*game)).map(Game::version).collect()
}

impl Entry {
    pub(super) fn new(kind: EntryKind, name: &'static str, signature: String) -> Self {
        Self {
            class: None,
            name,
            kind,
            signature,
            games: Vec::new(),
            fidelity: None,
            meaning: None,
            note: None,
            parameters: None,
        }
    }

    /// `returns` is empty for a function that gives nothing.
    pub(super) fn callable(
        kind: EntryKind,
        name: &'static str,
        parameters: Vec<String>,
        returns: &str,
    ) -> Self {
        let colon = if returns.is_empty() { "" } else { ": " };
        let signature = format!("{name}({}){colon}{returns}", parameters.join(", "));
        Self { parameters: Some(parameters), ..Self::new(kind, name, signature) }
    }

    pub fn of_class(game: Game, class: &'static Class) -> Self {
        let bases: Vec<&str> = class.lineage().map(|class| class.name).collect();
        let note = (!class.current).then(|| {
            format!(
                "Its members are those of an earlier version: the table for game {game} doesn't cover it."
            )
        });
        let games = versions(game, |other| other.class(class.name).is_some());
        Self { games, note, ..Self::new(EntryKind::Class, class.name, bases.join(" < ")) }
    }

    /// `member` as an object of `class` has it.
    pub fn of_member(game: Game, class: &'static Class, member: &'static Member) -> Self {
        let has_it = |other: Game| other.has_member(class.name, member.name);

        Self {
            games: versions(game, has_it),
            fidelity: Fidelity::of(game, member),
            meaning: meaning_of(game, member),
            note: pitfall(game, class, member),
            ..Self::declared(member)
        }
    }

    /// The name and the types alone.
    pub(super) fn declared(member: &'static Member) -> Self {
        let name = member.name;
        let entry = match member.kind {
            Kind::Field(ty) => Self::new(EntryKind::Property, name, format!("{name}: {ty}")),
            Kind::Constant(ty, value) => {
                Self::new(EntryKind::Constant, name, format!("{name}: {ty} = {value}"))
            }
            Kind::Enum(pairs) => {
                let pairs = pairs.replace('=', " = ").replace(',', ", ");
                Self::new(EntryKind::Enum, name, format!("{name} {{ {pairs} }}"))
            }
            Kind::Method(signature) => {
                let parameters = signature
                    .parameters()
                    .map(|it| format!("{}{}: {}", it.name, if it.optional { "?" } else { "" }, it.ty))
                    .chain(api::is_variadic(member).then(|| "...".to_owned()));
                let returns = Some(signature.returns()).filter(|ty| *ty != Type::Void);
                let returns = returns.map(|ty| ty.to_string()).unwrap_or_default();
                Self::callable(EntryKind::Method, name, parameters.collect(), &returns)
            }
        };
        Self { class: Some(member.owner), ..entry }
    }

    /// The signature after its class, as a mod would write it: `User.daily_rate: int`, `Array:size()`.
    pub fn qualified(&self) -> String {
        match self.class {
            Some(class) if self.kind == EntryKind::Method && BUILTINS.contains(&class) => {
                format!("{class}:{}", self.signature)
            }
            Some(class) => format!("{class}.{}", self.signature),
            None => self.signature.clone(),
        }
    }

    /// Sentences on the versions that have it, and on whether it works here.
    pub fn facts(&self) -> Vec<String> {
        let games = match &self.games[..] {
            _ if self.kind == EntryKind::Driver => "Only in scenarios, specs and the console.".to_owned(),
            games => format!("In game {}.", games.join(", ")),
        };
        let simulated = self.fidelity.map(|fidelity| match fidelity {
            Fidelity::Simulated => "Simulated by towerhost.",
            Fidelity::Fixed => {
                "Not simulated: it has a first value, which towerhost neither changes nor acts on."
            }
            Fidelity::Stored => "Not simulated: it starts empty, and only holds what is written to it.",
            Fidelity::Missing => "Not simulated: a call here does nothing, and gives an empty value.",
        });
        let meaning = self.meaning.as_ref().map(|it| format!("{} (Grade: {}.)", it.sentence, it.grade));
        meaning.into_iter().chain(self.note.clone()).chain([games]).chain(simulated.map(Into::into)).collect()
    }

    pub fn is_in_every_version(&self) -> bool {
        Game::known().all(|game| self.games.contains(&game.version()))
    }
}

/// The written sentence, with the values that the game's content has. A getter or setter takes its property's.
pub fn meaning_of(game: Game, member: &'static Member) -> Option<Meaning> {
    let Some(mut meaning) = game.meaning(member.owner, member.name) else {
        let property = property_of(game.class(member.owner)?, member)?;
        let verb = if member.name.starts_with("set_") { "Sets" } else { "Gives" };
        let more = game.meaning(property.owner, property.name).map(|it| format!(" {}", it.sentence));
        let sentence = format!("{verb} `{}`.{}", property.name, more.unwrap_or_default());
        return Some(Meaning { sentence, grade: "source" });
    };
    let mut values = content::numbers_of(member);
    values.sort_by(f64::total_cmp);
    if let [least, .., most] = values[..] {
        let [least, middle, most] = [least, values[values.len() / 2], most].map(number);
        meaning.sentence += &if least == most {
            format!(" In the game's content it is always {least}.")
        } else {
            format!(" In the game's content it is {least} to {most}, and typically {middle}.")
        };
    }
    Some(meaning)
}

/// Why a mod can't use a member as its type suggests.
fn pitfall(game: Game, class: &'static Class, member: &Member) -> Option<String> {
    let given = match member.kind {
        _ if api::is_banned_member(class, member.name.as_bytes()) => {
            return Some("The game bans it: using it raises an error.".into());
        }
        Kind::Enum(_) => return Some("A mod can't reach an enum by name, so write its number.".into()),
        Kind::Field(ty) | Kind::Constant(ty, _) => ty,
        Kind::Method(signature) => signature.returns(),
    };
    let is_lost = match given {
        Type::Opaque(_) => true,
        Type::Dictionary | Type::Vector2 => !game.bridge().converts_dictionaries_and_vectors,
        _ => false,
    };
    is_lost.then(|| format!("The bridge of game {game} can't hand a {given} to Lua, so a mod gets nothing."))
}

/// The members of a class and of its bases: the nearest class first, and each class's by kind and name.
pub fn members(game: Game, class: &'static Class) -> Vec<Entry> {
    let depth = |owner: Option<&str>| class.lineage().position(|base| Some(base.name) == owner);
    let visible =
        class.members().filter(|it| class.member(it.name).is_some_and(|found| std::ptr::eq(found, *it)));
    let mut entries: Vec<Entry> = visible.map(|member| Entry::of_member(game, class, member)).collect();
    entries.sort_by_cached_key(|entry| (depth(entry.class), entry.kind, entry.name));
    entries
}

/// The value types that have methods, which the class tables don't list.
pub(super) const BUILTINS: [&str; 3] = ["Array", "Dictionary", "Vector2"];

/// The methods of `Array`, `Dictionary` or `Vector2`, of which only the numbers of arguments are known.
pub fn builtin_members(game: Game, ty: &'static str) -> Vec<Entry> {
    let games = versions(game, |other| other.global(ty).is_some());
    let method = |(name, least, most): (&'static str, usize, usize)| {
        let parameters = ('a'..).take(most).enumerate();
        let parameters =
            parameters.map(|(at, letter)| format!("{letter}{}", if at < least { "" } else { "?" }));
        Entry {
            class: Some(ty),
            games: games.clone(),
            note: Some(format!("Call it with a colon. Godot's documentation of {ty} describes it.")),
            ..Entry::callable(EntryKind::Method, name, parameters.collect(), "")
        }
    };
    let mut entries: Vec<Entry> = builtin::methods(ty).map(method).collect();
    entries.sort_by_key(|entry| entry.name);
    entries
}

#[cfg(test)]
mod tests {
    use super::{Fidelity, Game, members};

    #[test]
    fn every_simulated_member_has_a_meaning() {
        let mut lacking = std::collections::BTreeSet::new();
        for game in Game::known() {
            let hooks = game.hooks().map(|hook| super::super::globals::hook(game, hook));
            let own = game
                .classes()
                .flat_map(|class| members(game, class).into_iter().filter(|it| it.class == Some(class.name)));
            let all = own.chain(hooks).chain(super::super::globals::all(game));
            lacking.extend(
                all.filter(|it| it.fidelity == Some(Fidelity::Simulated) && it.meaning.is_none())
                    .map(|it| (it.class, it.name)),
            );
        }
        assert!(lacking.is_empty(), "add these to meanings.tsv: {lacking:?}");
    }
}

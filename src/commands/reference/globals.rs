//! The hooks that the game calls, and the globals that its bridge gives a mod.

use super::entry::{Entry, EntryKind, versions};
use crate::Game;
use crate::game::api::{Global, GlobalKind, Hook, Type};
use crate::world::Fidelity;

pub fn hook(game: Game, hook: &'static Hook) -> Entry {
    let parameters = (hook.argument != Type::Void).then(|| format!("{}: {}", hook.parameter, hook.argument));
    Entry {
        games: versions(game, |other| other.calls(hook)),
        fidelity: Some(Fidelity::Simulated),
        meaning: game.meaning("hook", hook.name),
        ..Entry::callable(EntryKind::Hook, hook.name, parameters.into_iter().collect(), "")
    }
}

/// The globals that `game` gives a mod.
pub fn all(game: Game) -> impl Iterator<Item = Entry> {
    game.globals().map(move |&Global { name, kind, .. }| {
        let entry = match kind {
            GlobalKind::Function(list, result) => {
                Entry::callable(EntryKind::Global, name, list.iter().map(|it| (*it).into()).collect(), result)
            }
            GlobalKind::Object => Entry::new(EntryKind::Global, name, format!("{name}: {name}")),
            GlobalKind::Table => Entry::new(EntryKind::Global, name, format!("{name}: table")),
        };
        Entry {
            games: versions(game, |other| other.global(name).is_some()),
            fidelity: Some(if name == "loadv" { Fidelity::Missing } else { Fidelity::Simulated }),
            meaning: game.meaning("global", name),
            ..entry
        }
    })
}

//! The hooks that the game calls, and the globals that its bridge gives a mod.

use super::entry::{Entry, EntryKind, versions};
use crate::Game;
use crate::game::api::{Hook, Type};

/// Each hook's name, the usual name of its parameter, and when the game calls it.
const HOOKS: &[(&str, &str, &str)] = &[
    ("on_mod_load", "", "Called just after this mod has loaded, and again after F11."),
    ("on_engine_load", "", "Called once all mods have loaded. Later versions call on_mods_loaded instead."),
    ("on_mods_loaded", "", "Called once all mods have loaded."),
    (
        "on_game_state_ready",
        "",
        "Called when a world is ready: again for each save that loads, but not after F11.",
    ),
    ("on_game_host_eod", "", "Called at the end of each day, on the host."),
    ("on_game_tick", "delta", "Called on each frame, with the seconds since the last."),
    ("on_player_input", "event", "Called for each key, button and movement of the mouse."),
    ("on_device_spawned", "device", "Called when a device appears."),
    ("on_user_spawned", "user", "Called when a user moves in."),
    ("on_location_spawned", "location", "Called when a floor is built."),
    ("on_merchant_spawned", "merchant", "Called when a merchant appears."),
    ("on_save_export", "data", "Called when the game saves."),
    ("on_save_import", "data", "Called when the game loads a save."),
];

/// Each global's name, its parameters if it is a function, its type or result, and what it is for.
const GLOBALS: &[(&str, Option<&[&str]>, &str, &str)] = &[
    ("Mod", None, "Mod", "This mod's own node in the game's tree."),
    ("ModApiV1", None, "ModApiV1", "The way to the world, its users, devices and floors."),
    (
        "ModFileSystem",
        None,
        "ModFileSystem",
        "Reads the mod's own files, as mod://NAME. Nothing can be written.",
    ),
    ("Engine", None, "Engine", "Godot's Engine."),
    ("Object", None, "table", "The metatable of game objects."),
    ("Array", None, "table", "Array.create() makes an empty Array. An Array counts from 0."),
    ("Callable", None, "table", "The metatable of bound methods."),
    ("Dictionary", None, "table", "Dictionary.create() makes an empty Dictionary."),
    ("Vector2", None, "table", "Vector2.create() gives (0, 0), whatever its arguments."),
    (
        "create_node",
        Some(&["class: String", "name: String"]),
        "Node",
        "Makes a node of an engine class, such as Label. It can't make the game's own classes.",
    ),
    ("loadv", Some(&["path: String"]), "Resource", "Loads one of the game's resources."),
];

/// The usual name of the hook's parameter, if it has one.
pub fn parameter_name(hook: &Hook) -> Option<&'static str> {
    let listed = HOOKS.iter().find(|(name, ..)| *name == hook.name).map(|(_, parameter, _)| *parameter);
    (hook.argument != Type::Void).then(|| listed.unwrap_or("value"))
}

pub fn hook(game: Game, hook: &'static Hook) -> Entry {
    let parameters = parameter_name(hook).map(|name| format!("{name}: {}", hook.argument));
    Entry {
        games: versions(game, |other| other.calls(hook)),
        simulated: Some(true),
        note: HOOKS.iter().find(|(name, ..)| *name == hook.name).map(|(.., note)| (*note).into()),
        ..Entry::callable(EntryKind::Hook, hook.name, parameters.into_iter().collect(), "")
    }
}

/// The globals that `game` gives a mod.
pub fn all(game: Game) -> impl Iterator<Item = Entry> {
    game.globals().map(move |name| {
        let listed = GLOBALS.iter().find(|(known, ..)| *known == name);
        let (parameters, ty) = listed.map_or((None, "any"), |(_, parameters, ty, _)| (*parameters, *ty));
        let entry = match parameters {
            Some(list) => {
                Entry::callable(EntryKind::Global, name, list.iter().map(|it| (*it).into()).collect(), ty)
            }
            None => Entry::new(EntryKind::Global, name, format!("{name}: {ty}")),
        };
        Entry {
            games: versions(game, |other| other.globals().any(|global| global == name)),
            simulated: Some(name != "loadv"),
            note: listed.map(|(.., note)| (*note).into()),
            ..entry
        }
    })
}

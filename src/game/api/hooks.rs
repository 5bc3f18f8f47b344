//! The global functions that the game calls, and the globals that it gives a mod.

use std::ops::Range;

use super::bridge::Number;
use super::{Game, Type};

const fn since(first: Number) -> Range<Number> {
    first..(u64::MAX, 0, 0)
}

const ALWAYS: Range<Number> = since((0, 0, 0));

#[derive(Debug)]
pub struct Hook {
    pub name: &'static str,
    /// The usual name of its parameter; empty if it has none.
    pub parameter: &'static str,
    pub argument: Type,
    /// When the game calls it.
    pub meaning: &'static str,
    games: Range<Number>,
}

macro_rules! hooks {
    ($($constant:ident = $name:literal, $parameter:literal: $argument:expr, $games:expr, $meaning:literal;)*) => {
        impl Hook {
            $(pub const $constant: &Self =
                &Self { name: $name, parameter: $parameter, argument: $argument, meaning: $meaning, games: $games };)*
            pub const ALL: &[&Self] = &[$(Self::$constant),*];
        }
    };
}

hooks! {
    MOD_LOAD = "on_mod_load", "": Type::Void, ALWAYS, "Called just after this mod has loaded, and again after F11.";
    ENGINE_LOAD = "on_engine_load", "": Type::Void, (0, 0, 0)..(0, 10, 7),
        "Called once all mods have loaded. Later versions call on_mods_loaded instead.";
    MODS_LOADED = "on_mods_loaded", "": Type::Void, since((0, 10, 7)), "Called once all mods have loaded.";
    GAME_STATE_READY = "on_game_state_ready", "": Type::Void, ALWAYS,
        "Called when a world is ready: again for each save that loads, but not after F11.";
    END_OF_DAY = "on_game_host_eod", "": Type::Void, ALWAYS, "Called at the end of each day, on the host.";
    TICK = "on_game_tick", "delta": Type::Float, ALWAYS, "Called on each frame, with the seconds since the last.";
    INPUT = "on_player_input", "event": Type::Object("InputEvent"), ALWAYS,
        "Called for each key, button and movement of the mouse.";
    DEVICE_SPAWNED = "on_device_spawned", "device": Type::Object("DeviceUnit"), ALWAYS, "Called when a device appears.";
    USER_SPAWNED = "on_user_spawned", "user": Type::Object("LogicControllerUser"), ALWAYS, "Called when a user moves in.";
    LOCATION_SPAWNED = "on_location_spawned", "location": Type::Object("Location"), ALWAYS, "Called when a floor is built.";
    MERCHANT_SPAWNED = "on_merchant_spawned", "merchant": Type::Object("Merchant"), since((0, 12, 0)),
        "Called when a merchant appears.";
    SAVE_EXPORT = "on_save_export", "data": Type::Dictionary, since((0, 12, 0)), "Called when the game saves.";
    SAVE_IMPORT = "on_save_import", "data": Type::Dictionary, since((0, 12, 0)), "Called when the game loads a save.";
}

/// Names that authors use for a hook, and the hook that does that job.
const SUBSTITUTES: &[(&str, &Hook)] = &[
    ("on_engine_load", Hook::MODS_LOADED),
    ("on_mods_loaded", Hook::ENGINE_LOAD),
    ("on_mod_reload", Hook::MOD_LOAD),
    ("on_tick", Hook::TICK),
    ("on_update", Hook::TICK),
    ("on_input", Hook::INPUT),
    ("on_day_start", Hook::END_OF_DAY),
    ("on_day_end", Hook::END_OF_DAY),
    ("on_world_ready", Hook::GAME_STATE_READY),
    ("on_world_created", Hook::GAME_STATE_READY),
    ("on_game_start", Hook::GAME_STATE_READY),
    ("on_scenario_start", Hook::GAME_STATE_READY),
];

/// What the bridge adds to Lua's own globals.
pub struct Global {
    pub name: &'static str,
    pub kind: GlobalKind,
    pub meaning: &'static str,
    games: Range<Number>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GlobalKind {
    /// An object of the class that has the global's name.
    Object,
    /// The metatable of a kind of value.
    Table,
    /// With its parameters and its result.
    Function(&'static [&'static str], &'static str),
}

const fn global(name: &'static str, kind: GlobalKind, games: Range<Number>, meaning: &'static str) -> Global {
    Global { name, kind, meaning, games }
}

#[rustfmt::skip]
const GLOBALS: &[Global] = {
    use GlobalKind::{Function, Object, Table};
    &[
        global("Mod", Object, ALWAYS, "This mod's own node in the game's tree."),
        global("ModApiV1", Object, ALWAYS, "The way to the world, its users, devices and floors."),
        global("ModFileSystem", Object, ALWAYS, "Reads the mod's own files, as mod://NAME. Nothing can be written."),
        global("Engine", Object, ALWAYS, "Godot's Engine."),
        global("Object", Table, ALWAYS, "The metatable of game objects."),
        global("Array", Table, ALWAYS, "Array.create() makes an empty Array. An Array counts from 0."),
        global("Callable", Table, ALWAYS, "The metatable of bound methods."),
        global("create_node", Function(&["class: String", "name: String"], "Node"), ALWAYS,
            "Makes a node of an engine class, such as Label. It can't make the game's own classes."),
        global("loadv", Function(&["path: String"], "Resource"), since((0, 10, 7)), "Loads one of the game's resources."),
        global("Dictionary", Table, since((0, 12, 0)), "Dictionary.create() makes an empty Dictionary."),
        global("Vector2", Table, since((0, 12, 0)), "Vector2.create() gives (0, 0), whatever its arguments."),
    ]
};

impl Hook {
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().copied().find(|hook| hook.name == name)
    }

    pub fn substitute_for(name: &str) -> Option<&'static Self> {
        SUBSTITUTES.iter().find(|(used, _)| *used == name).map(|(_, hook)| *hook)
    }
}

impl Game {
    pub(crate) fn calls(self, hook: &Hook) -> bool {
        hook.games.contains(&self.numbers())
    }

    pub(crate) fn hooks(self) -> impl Iterator<Item = &'static Hook> {
        Hook::ALL.iter().copied().filter(move |hook| self.calls(hook))
    }

    pub(crate) fn globals(self) -> impl Iterator<Item = &'static Global> {
        GLOBALS.iter().filter(move |global| global.games.contains(&self.numbers()))
    }

    pub(crate) fn global(self, name: &str) -> Option<&'static Global> {
        self.globals().find(|global| global.name == name)
    }
}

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

    games: Range<Number>,
}

macro_rules! hooks {
    ($($constant:ident = $name:literal, $parameter:literal: $argument:expr, $games:expr;)*) => {
        impl Hook {
            $(pub const $constant: &Self =
                &Self { name: $name, parameter: $parameter, argument: $argument,  games: $games };)*
            pub const ALL: &[&Self] = &[$(Self::$constant),*];
        }
    };
}

hooks! {
    MOD_LOAD = "on_mod_load", "": Type::Void, ALWAYS;
    ENGINE_LOAD = "on_engine_load", "": Type::Void, (0, 0, 0)..(0, 10, 7);
    MODS_LOADED = "on_mods_loaded", "": Type::Void, since((0, 10, 7));
    GAME_STATE_READY = "on_game_state_ready", "": Type::Void, ALWAYS;
    END_OF_DAY = "on_game_host_eod", "": Type::Void, ALWAYS;
    TICK = "on_game_tick", "delta": Type::Float, ALWAYS;
    INPUT = "on_player_input", "event": Type::Object("InputEvent"), ALWAYS;
    DEVICE_SPAWNED = "on_device_spawned", "device": Type::Object("DeviceUnit"), ALWAYS;
    USER_SPAWNED = "on_user_spawned", "user": Type::Object("LogicControllerUser"), ALWAYS;
    LOCATION_SPAWNED = "on_location_spawned", "location": Type::Object("Location"), ALWAYS;
    MERCHANT_SPAWNED = "on_merchant_spawned", "merchant": Type::Object("Merchant"), since((0, 12, 0));
    SAVE_EXPORT = "on_save_export", "data": Type::Dictionary, since((0, 12, 0));
    SAVE_IMPORT = "on_save_import", "data": Type::Dictionary, since((0, 12, 0));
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

const fn global(name: &'static str, kind: GlobalKind, games: Range<Number>) -> Global {
    Global { name, kind, games }
}

#[rustfmt::skip]
const GLOBALS: &[Global] = {
    use GlobalKind::{Function, Object, Table};
    &[
        global("Mod", Object, ALWAYS),
        global("ModApiV1", Object, ALWAYS),
        global("ModFileSystem", Object, ALWAYS),
        global("Engine", Object, ALWAYS),
        global("Object", Table, ALWAYS),
        global("Array", Table, ALWAYS),
        global("Callable", Table, ALWAYS),
        global("create_node", Function(&["class: String", "name: String"], "Node"), ALWAYS),
        global("loadv", Function(&["path: String"], "Resource"), since((0, 10, 7))),
        global("Dictionary", Table, since((0, 12, 0))),
        global("Vector2", Table, since((0, 12, 0))),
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

//! The global functions that the game calls, and the globals that it gives, by bridge generation.

use std::ops::RangeInclusive;

use super::Generation::{self, A, B, C};
use super::{Game, Type};

#[derive(Debug)]
pub struct Hook {
    pub name: &'static str,
    pub argument: Type,
    generations: RangeInclusive<Generation>,
}

macro_rules! hooks {
    ($($constant:ident = $name:literal, $argument:expr, $generations:expr;)*) => {
        impl Hook {
            $(pub const $constant: &Self = &Self { name: $name, argument: $argument, generations: $generations };)*
            pub const ALL: &[&Self] = &[$(Self::$constant),*];
        }
    };
}

hooks! {
    MOD_LOAD = "on_mod_load", Type::Void, A..=C;
    ENGINE_LOAD = "on_engine_load", Type::Void, A..=A;
    MODS_LOADED = "on_mods_loaded", Type::Void, B..=C;
    GAME_STATE_READY = "on_game_state_ready", Type::Void, A..=C;
    END_OF_DAY = "on_game_host_eod", Type::Void, A..=C;
    TICK = "on_game_tick", Type::Float, A..=C;
    INPUT = "on_player_input", Type::Object("InputEvent"), A..=C;
    DEVICE_SPAWNED = "on_device_spawned", Type::Object("DeviceUnit"), A..=C;
    USER_SPAWNED = "on_user_spawned", Type::Object("LogicControllerUser"), A..=C;
    LOCATION_SPAWNED = "on_location_spawned", Type::Object("Location"), A..=C;
    MERCHANT_SPAWNED = "on_merchant_spawned", Type::Object("Merchant"), C..=C;
    SAVE_EXPORT = "on_save_export", Type::Dictionary, C..=C;
    SAVE_IMPORT = "on_save_import", Type::Dictionary, C..=C;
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

/// What the bridge adds to Lua's own globals, and the first generation that has it.
const GLOBALS: &[(&str, Generation)] = &[
    ("Mod", A),
    ("ModApiV1", A),
    ("ModFileSystem", A),
    ("Engine", A),
    ("Object", A),
    ("Array", A),
    ("Callable", A),
    ("create_node", A),
    ("loadv", B),
    ("Dictionary", C),
    ("Vector2", C),
];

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
        hook.generations.contains(&self.generation())
    }

    pub(crate) fn hooks(self) -> impl Iterator<Item = &'static Hook> {
        Hook::ALL.iter().copied().filter(move |hook| self.calls(hook))
    }

    pub(crate) fn globals(self) -> impl Iterator<Item = &'static str> {
        GLOBALS.iter().filter(move |(_, since)| *since <= self.generation()).map(|(name, _)| *name)
    }
}

//! The global functions that the game calls, and the globals that it gives, by bridge version.

use std::ops::RangeInclusive;

use super::BridgeVersion::{self, V0_10_0, V0_10_7, V0_12};
use super::{Game, Type};

#[derive(Debug)]
pub struct Hook {
    pub name: &'static str,
    pub argument: Type,
    bridges: RangeInclusive<BridgeVersion>,
}

macro_rules! hooks {
    ($($constant:ident = $name:literal, $argument:expr, $bridges:expr;)*) => {
        impl Hook {
            $(pub const $constant: &Self = &Self { name: $name, argument: $argument, bridges: $bridges };)*
            pub const ALL: &[&Self] = &[$(Self::$constant),*];
        }
    };
}

hooks! {
    MOD_LOAD = "on_mod_load", Type::Void, V0_10_0..=V0_12;
    ENGINE_LOAD = "on_engine_load", Type::Void, V0_10_0..=V0_10_0;
    MODS_LOADED = "on_mods_loaded", Type::Void, V0_10_7..=V0_12;
    GAME_STATE_READY = "on_game_state_ready", Type::Void, V0_10_0..=V0_12;
    END_OF_DAY = "on_game_host_eod", Type::Void, V0_10_0..=V0_12;
    TICK = "on_game_tick", Type::Float, V0_10_0..=V0_12;
    INPUT = "on_player_input", Type::Object("InputEvent"), V0_10_0..=V0_12;
    DEVICE_SPAWNED = "on_device_spawned", Type::Object("DeviceUnit"), V0_10_0..=V0_12;
    USER_SPAWNED = "on_user_spawned", Type::Object("LogicControllerUser"), V0_10_0..=V0_12;
    LOCATION_SPAWNED = "on_location_spawned", Type::Object("Location"), V0_10_0..=V0_12;
    MERCHANT_SPAWNED = "on_merchant_spawned", Type::Object("Merchant"), V0_12..=V0_12;
    SAVE_EXPORT = "on_save_export", Type::Dictionary, V0_12..=V0_12;
    SAVE_IMPORT = "on_save_import", Type::Dictionary, V0_12..=V0_12;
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

/// What the bridge adds to Lua's own globals, and the first bridge that has it.
const GLOBALS: &[(&str, BridgeVersion)] = &[
    ("Mod", V0_10_0),
    ("ModApiV1", V0_10_0),
    ("ModFileSystem", V0_10_0),
    ("Engine", V0_10_0),
    ("Object", V0_10_0),
    ("Array", V0_10_0),
    ("Callable", V0_10_0),
    ("create_node", V0_10_0),
    ("loadv", V0_10_7),
    ("Dictionary", V0_12),
    ("Vector2", V0_12),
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
        hook.bridges.contains(&self.bridge())
    }

    pub(crate) fn hooks(self) -> impl Iterator<Item = &'static Hook> {
        Hook::ALL.iter().copied().filter(move |hook| self.calls(hook))
    }

    pub(crate) fn globals(self) -> impl Iterator<Item = &'static str> {
        GLOBALS.iter().filter(move |(_, since)| *since <= self.bridge()).map(|(name, _)| *name)
    }
}

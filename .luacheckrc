std = "luajit"
max_line_length = 160

-- These are wrong on purpose.
exclude_files = { "target", "tests/fixtures/findings/*/wrong" }

stds.mod = {
    globals = {
        "on_mod_load", "on_mods_loaded", "on_game_state_ready", "on_game_tick", "on_game_host_eod", "on_player_input",
        "on_user_spawned", "on_device_spawned", "on_location_spawned", "on_creature_destroyed",
    },
    read_globals = {
        "ModApiV1", "ModFileSystem", "Array", "create_node", "Mod",
        Engine = { other_fields = true, fields = { time_scale = { read_only = false } } },
    },
}
stds.script = { globals = { "game" } }

files["mods"] = { std = "+mod" }
files["tests/fixtures"] = { std = "+mod" }
files["benches"] = { std = "+mod+script" }
files["lua"] = { std = "+script" }
files["lua/template"] = { std = "+mod" }
files["lua/probe"] = { std = "+mod", globals = { "on_engine_load" } }
files["**/*_spec.lua"] = { std = "+busted+script" }
-- Declarations have no bodies, and they define what specs use as globals.
files["lua/types"] = { unused_args = false, allow_defined_top = true, ignore = { "121", "131" } }

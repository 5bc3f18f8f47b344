//! `towerhost run`, and what all commands share.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Ran, Scratch};

const ONE_USER: &str = "print(game.spawn_user{floor = 5, daily_rate = 400}.daily_rate)";

fn bundled() -> Scratch {
    Scratch::of_bundled("floor-reward-scaling")
}

#[test]
fn the_sample_tower_shows_prints_changes_and_income() {
    let ran = bundled().run(&["run", "m"]).exits(0).shows("floor-reward-scaling | floor 20: 400 -> 3968");
    assert!(ran.out.starts_with("game 0.13.4 (the newest that mod.jsonc accepts"));
    assert!(ran.out.lines().any(|line| line.split_whitespace().eq(["user6", "5", "400", "2646"])));
    ran.shows("21 users: 8400 without mods, 64348 with them").shows("0 errors, 0 warnings");
}

#[test]
fn json_has_a_record_for_each_event_and_quiet_drops_the_mods_own() {
    let ran = bundled()
        .json(&["run", "m", "-e", ONE_USER, "--set", "floor-reward-scaling.factor=1", "--seed", "3"])
        .exits(0);
    assert_eq!(
        [&ran.records("start")[0]["seed"], &ran.records("start")[0]["mods"]],
        [&json!(3), &json!(["floor-reward-scaling"])]
    );
    assert_eq!(ran.records("print")[1], json!({"type": "print", "mod": null, "text": "1523"}));
    let change = &ran.records("change")[0];
    assert_eq!(
        json!([change["hook"], change["property"], change["from"], change["to"]]),
        json!(["on_user_spawned", "daily_rate", 400, 1523])
    );
    let quiet = bundled().json(&["run", "m", "-e", ONE_USER, "--quiet"]);
    assert_eq!((quiet.column("print", "text"), quiet.records("change").len()), (vec!["2646".to_owned()], 0));
}

#[test]
fn a_seed_fixes_the_bytes_and_other_mods_dont_disturb_it() {
    let scratch = bundled();
    let run =
        |seed: &str| scratch.json(&["run", "--seed", seed, "--set", "scaling_type=randomised"]).exits(0);
    let rates = |seed: &str| run(seed).column("change", "to");
    let first = rates("1");
    assert_eq!(run("1").out, run("1").out);
    assert_ne!(first, rates("2"));
    assert!(first.len() == 21 && first.iter().all(|rate| (400..=2000).contains(&rate.parse().unwrap())));
    scratch.write("another/entry.lua", "function on_user_spawned() math.random() end");
    assert_eq!(first, rates("1"));
}

/// Users' snapshots hold such numbers, on every system and in every release.
#[test]
fn the_random_stream_never_changes() {
    let ran = Scratch::of_mod(
        "print(math.random(1e6), math.random(1e6)) math.randomseed(7) print(math.random(1e6))",
    )
    .json(&["run", "-e", ""]);
    assert_eq!(ran.column("print", "text"), ["547626\t120299", "492404"]);
}

/// The digits come from 60-digit arithmetic. glibc's `pow` misses the first, and MinGW's library most of them.
#[test]
fn maths_gives_the_same_digits_on_every_system() {
    let mut cases = vec![
        ("math.pow(2126, 1.3)", "21175.430006196537"),
        ("math.log(20, 2)", "4.3219280948873626"),
        ("math.log(8, '2')", "3"),
        ("math.exp(0.35)", "1.4190675485932571"),
        ("math.log10(11)", "1.0413926851582251"),
    ];
    if cfg!(not(target_env = "msvc")) {
        cases.extend([("tonumber(2126) ^ 1.3", "21175.430006196537"), ("1.1 ^ 50", "117.39085287969579")]);
    }
    let script: String = cases.iter().map(|(call, _)| format!("print(('%.17g'):format({call})) ")).collect();
    let printed = Scratch::of_mod(&script).json(&["run", "m", "-e", ""]).exits(0).records("print");
    assert!(printed.iter().map(|it| &it["text"]).eq(cases.iter().map(|(_, digits)| digits)), "{printed:?}");
}

#[test]
fn the_game_version_is_the_newest_that_most_mods_accept() {
    let asks = |range: &str| {
        format!(
            "{{\"dependencies\": {{\"tower-networking-inc\": \"{range}\", \"luajit-support\": \"~0.2.0\"}}}}"
        )
    };
    let scratch = Scratch::with(&[
        ("bare/entry.lua", ""),
        ("old/entry.lua", ""),
        ("old/metadata.yaml", "Name: Old"),
        ("b/entry.lua", ""),
        ("b/mod.jsonc", &asks("^0.10.7")),
    ]);
    let chosen = |paths: &[&str]| scratch.json(&[&["run"], paths].concat()).column("start", "game").remove(0);
    assert_eq!(
        [chosen(&["bare"]), chosen(&["old"]), chosen(&["b"]), chosen(&["bare", "old"]), chosen(&[])],
        ["0.13.4", "0.10.0", "0.10.11", "0.10.0", "0.10.11"]
    );
    assert_eq!(scratch.json(&["run", "b", "--game", "0.13.4"]).exits(0).problems(), ["dependency@1"]);
    scratch.run(&["run", "b", "--game", "0.13.4", "--deny-warnings"]).exits(1);
}

#[test]
fn a_lua_error_shows_its_place_and_stops_nothing_else() {
    let scratch = Scratch::with(&[
        (
            "a/entry.lua",
            "local helper = require('lib.helper')\nfunction on_user_spawned(user)\n  helper.go(user)\nend\nfunction on_game_host_eod() print('later hook') end",
        ),
        ("a/lib/helper.lua", "return {go = function(user)\n  return user.daily_rate + nil\nend}"),
        ("b/entry.lua", "function on_user_spawned() print('other mod') end"),
    ]);
    let ran = scratch
        .run(&["run"])
        .exits(1)
        .shows("a/lib/helper.lua:2")
        .shows("return user.daily_rate + nil")
        .shows("entry.lua:3 in on_user_spawned");
    ran.shows("later hook").shows("other mod").shows("1 error,").hides("[towerhost]");
    assert_eq!(scratch.json(&["run", "b", "-e", "\nerror('mine')"]).exits(1).problems(), ["lua-error@2"]);
}

#[test]
fn bad_input_gets_one_line_and_status_2() {
    let scratch = bundled();
    scratch.write("empty/readme.txt", "");
    for (arguments, cause) in [
        (&["missing"][..], "missing"),
        (&["empty"], "no mod here"),
        (&["m", "--set", "facter=2"], "did you mean `factor`"),
        (&["m", "--set", "factor=9"], "1 to 5"),
        (&["m", "--set", "factor=1,5"], "use a period: 1.5"),
        (&["m", "--set", "scaling_type=Cubic"], "one of Logarithmic, Linear"),
        (&["m", "--set", "nobody.factor=2"], "no mod is called `nobody`"),
        (&["m", "--game", "0.11"], "0.10.0, 0.10.11, 0.12.7, 0.13.4"),
        (&["m", "--scenario", "none.lua"], "none.lua"),
        (&["m", "--typings", "empty"], "holds no typings"),
        (&["--installed"], "Tower Networking Inc"),
    ] {
        scratch.run(&[&["run"], arguments].concat()).refuses(cause);
    }
}

#[test]
#[cfg(not(target_os = "macos"))]
fn installed_mods_are_in_the_games_data_folder() {
    let godot = if cfg!(windows) { "Godot" } else { "godot" };
    let scratch = Scratch::with(&[(
        &format!(".data/{godot}/app_userdata/Tower Networking Inc/mods/here/entry.lua"),
        "print('found')",
    )]);
    scratch.run(&["run", "--installed"]).exits(0).shows("here | found");
}

#[test]
fn typings_describe_a_new_game_version() {
    let scratch = Scratch::with(&[
        (
            "m/entry.lua",
            "function on_user_spawned(user) user.mood = 2.7 print(user.mood, user.LIMIT, user.cheer('x')) user.cheer() end",
        ),
        (
            "kit/tni/User.lua",
            "\u{feff}---@meta _\r\n-- Generated API for game version 0.14.2\r\n---@class User : Node\r\n---@field LIMIT integer # Constant value: 3\r\n\
             ---@field mood integer\r\nlocal User = {}\r\n---@param why string\r\n---@param much number?  # Default = 1\r\n---@return boolean\r\nfunction User.cheer(why, much) end\r\n",
        ),
    ]);
    let ran = scratch.json(&["run", "m", "--typings", "kit", "-e", "game.spawn_user{}"]).exits(0);
    assert_eq!(
        [ran.column("start", "game"), ran.column("print", "text"), ran.problems()].concat(),
        ["0.14.2", "2\t3\tfalse", "bad-call@1"]
    );
}

#[test]
fn the_profile_counts_each_hook() {
    let scratch = Scratch::of_mod(
        "function on_user_spawned(user) user.daily_rate = user.daily_rate + 1 end function on_game_tick() kept = {} for i = 1, 1000 do kept[i] = i end end",
    );
    let profile = scratch.json(&["run", "--profile"]).records("profile");
    let count = |hook: &str, field: &str| {
        profile.iter().find(|row| row["hook"] == hook).unwrap()[field].as_i64().unwrap()
    };
    assert_eq!(
        [
            count("on_user_spawned", "calls"),
            count("on_user_spawned", "bridge_calls"),
            count("on_game_tick", "calls")
        ],
        [21, 42, 3]
    );
    assert!(count("on_game_tick", "instructions") > 6_000 && count("on_game_tick", "heap_growth") > 8_000);
}

#[test]
fn the_command_behaves_in_a_shell() {
    let scratch = bundled();
    scratch.run(&["--version"]).exits(0).shows(env!("CARGO_PKG_VERSION"));
    for command in ["run", "watch", "check", "test", "curve", "config", "new", "pack", "drops", "completions"]
    {
        scratch.run(&[command, "--help"]).exits(0).shows(&format!("  towerhost {command} "));
    }
    scratch.run(&["completions", "powershell"]).exits(0).shows("--scenario");
    Ran::of(scratch.command(&["run"]).env("CLICOLOR_FORCE", "1")).shows("\x1b[");
    assert!(
        Ran::of(scratch.command(&["run"]).env("RUST_LOG", "debug"))
            .hides("starting a world")
            .err
            .contains("starting a world")
    );

    let mut command = scratch.command(&["run", "-e", "for _ = 1, 1e5 do game.spawn_user{} end"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

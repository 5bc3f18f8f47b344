//! What reaches a player: the files of a release, the game's copy, and what the community mod manager makes of them.

use crate::support::{BLOCK_END, BLOCK_START, Ran, Scratch};

const HOOK: &str = "function on_user_spawned(user) user.daily_rate = config.factor end";

fn with_block(table: &str) -> String {
    format!("{BLOCK_START}\n{table}\n{BLOCK_END}\n{HOOK}")
}

fn with_factor(factor: u32) -> String {
    with_block(&format!("local config = {{\n    factor = {factor},\n}}"))
}

fn shipped(scratch: &Scratch) -> String {
    scratch.json(&["pack", "m", "--out", "m.zip"]).exits(0).column("release", "files").concat()
}

fn install(scratch: &Scratch, path: &str) -> Ran {
    scratch.run(&["install", path, "--to", "game"]).exits(0)
}

#[test]
fn a_file_that_the_mod_needs_is_shipped_or_refused_by_name() {
    for (code, file) in [
        ("ModFileSystem.open('mod://levels.zip', 1)", "levels.zip"),
        ("ModFileSystem.open('mod://spec/' .. 'rates.txt', 1)", "spec/rates.txt"),
        ("local name = 'spec.rates' pcall(require, name)", "spec/rates.lua"),
    ] {
        let scratch = Scratch::with(&[
            ("m/entry.lua", &format!("function on_mod_load() {code} end")),
            (&format!("m/{file}"), "return 1"),
        ]);
        scratch.run(&["pack", "m"]).exits(1).shows(&format!("the mod needs {file}"));
        scratch.write("m/.towerhostignore", format!("\u{feff}\r\n!{file}\r\n"));
        assert!(shipped(&scratch).contains(file));
    }
}

#[test]
fn ignore_files_are_obeyed_and_strays_are_named() {
    let strays = [
        "run.log",
        "data/curve.csv",
        "notes.txt",
        "entry - Copy.lua",
        "node_modules/a/b.js",
        "mod.managed",
        "README.md",
    ];
    let scratch = Scratch::of_mod(&with_factor(2));
    strays.iter().for_each(|name| scratch.write(&format!("m/{name}"), ""));
    scratch
        .run(&["pack", "m"])
        .shows("never names data/curve.csv, entry - Copy.lua, notes.txt and run.log")
        .hides("mod.managed");
    scratch.write(".git/HEAD", "");
    scratch.write(".gitignore", "*.LOG\n*.txt\n*.lua\nm/\n");
    scratch.write("m/.gitignore", "data/\n");
    scratch.write("m/.towerhostignore", "!notes.txt\nREADME.md\n");
    assert_eq!(shipped(&scratch), r#"["m/entry.lua","m/notes.txt"]"#);
}

#[test]
fn the_tag_is_the_one_that_the_manager_would_match() {
    let scratch = Scratch::with(&[
        ("m/entry.lua", &with_factor(2)),
        ("m/mod.jsonc", r#"{"id": "m", "version": "1.0.0"}"#),
    ]);
    scratch.write("m/metadata.yaml", "ID: other\nVersion: 1.0.1\n");
    scratch
        .run(&["pack", "m"])
        .shows("warning[bad-manifest]")
        .shows("its own repository")
        .shows("other-v1.0.1");
    scratch.write("m/metadata.yaml", "Version: 1.0.1-beta\n");
    scratch.run(&["pack", "m"]).shows("only versions of three plain numbers");
}

#[test]
fn a_setting_changed_only_in_the_game_is_kept() {
    let scratch = Scratch::of_mod(&with_factor(2));
    install(&scratch, "m");
    scratch.edit("game/m/entry.lua", "factor = 2", "factor = 3");
    for comment in ["-- one", "-- two"] {
        scratch.write("m/entry.lua", with_factor(2) + comment);
        install(&scratch, "m").shows("keeps its own factor = 3");
        assert_eq!(scratch.read("game/m/entry.lua"), with_factor(3) + comment);
    }
    scratch.write("m/entry.lua", with_factor(7));
    install(&scratch, "m").shows("had factor = 3, and now has your 7").hides("It replaces");
    scratch.write("elsewhere/m/entry.lua", with_factor(8));
    install(&scratch, "elsewhere/m").shows("It replaces the m that was installed from").hides("factor");
}

#[test]
fn a_missing_or_old_bridge_is_named() {
    let scratch = Scratch::with(&[
        ("m/entry.lua", "function on_save_export() end"),
        ("game/luajit-support/mod.jsonc", r#"{"version": "0.2.0"}"#),
    ]);
    install(&scratch, "m").shows("`luajit-support` is missing").shows("modding kit");
    scratch.write("game/luajit-support/entry.elf", "");
    install(&scratch, "m").shows("has luajit-support 0.2.0, and the mod uses on_save_export");
    scratch.write("m/mod.jsonc", r#"{"dependencies": {"luajit-support": ">=0.2.1"}}"#);
    install(&scratch, "m").shows("the mod asks for >=0.2.1");
    scratch.edit("game/luajit-support/mod.jsonc", "0.2.0", "0.2.2");
    install(&scratch, "m").hides("luajit-support");
}

#[cfg(target_os = "linux")]
#[test]
fn the_folder_of_steams_flatpak_is_found_and_a_kept_link_still_leads_somewhere() {
    let mods = ".var/app/com.valvesoftware.Steam/.local/share/godot/app_userdata/Tower Networking Inc/mods";
    let scratch = Scratch::with(&[
        ("m/entry.lua", &with_factor(2)),
        (&format!("{mods}/../elsewhere/entry.lua"), "-- mine"),
    ]);
    std::os::unix::fs::symlink("../elsewhere", scratch.path(mods).join("m")).unwrap();
    Ran::of(scratch.command(&["install", "m"]).env("HOME", scratch.path("")))
        .exits(0)
        .shows("com.valvesoftware.Steam");
    assert_eq!(scratch.read(&format!("{mods}/.towerhost/kept/m-1/entry.lua")), "-- mine");
}

#[test]
fn blocks_that_the_manager_breaks_get_a_warning() {
    let table = |inside: &str| format!("local config = {{\n{inside}\n}}");
    for (block, has_fix) in [
        (table("factor = 2;"), true),
        (table("[\"factor\"] = 2,"), true),
        (table("--[[ x ]] factor = 2,"), false),
        (table("factor =\n2,"), false),
        (table("factor = --[[ x ]] 2,"), false),
        (table("factor = 2,\n--[[\nfactor = 9,\n]]"), false),
        (format!("-- local config = {{ ... }}\n{}", table("factor = 2,")), false),
        ("local config  = {\nfactor = 2,\n}".into(), true),
        ("local config =\n{\nfactor = 2,\n}".into(), true),
        (table("factor = 0.0000001,"), false),
        (table("factor = 0.12345678,"), false),
        (table("factor = 2,\nFactor = 3,"), false),
    ] {
        let scratch = Scratch::of_mod(&with_block(&block));
        let is_warned = |ran: Ran| ran.problems().concat().contains("config-mismatch");
        assert!(is_warned(scratch.json(&["check", "m", "--no-play"])), "{block}");
        assert_eq!(is_warned(scratch.json(&["check", "m", "--fix"])), !has_fix, "{block}");
    }
}

#[test]
fn parameters_that_the_manager_misreads_are_named() {
    let scratch = Scratch::of_mod(&with_factor(500));
    for (fields, told, problems) in [
        ("Label: F\n    Type: float\n    Max: 900", "shows no control", 1),
        ("Type: number\n    Max: 900", "a blank caption", 0),
        ("Label: F\n    Type: integer\n    Max: 3000000000", "drops every parameter", 1),
        ("Label: F\n    Type: number", "ends the slider", 1),
        ("Label: F\n    Type: number\n    Max: 900\n    Description: Tip: x", "other YAML tools refuse", 1),
    ] {
        scratch.write(
            "m/metadata.yaml",
            format!("Parameters:\n  - Name: factor\n    Default: 500\n    {fields}\n"),
        );
        assert_eq!(scratch.json(&["check", "m"]).exits(0).shows(told).problems().len(), problems, "{fields}");
    }
}

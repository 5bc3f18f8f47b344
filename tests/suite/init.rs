//! `towerhost init`, and the editor's files of `new`. `.ci/editors` gives them to lua-language-server.

use crate::support::Scratch;

fn names(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = scratch.path(folder).read_dir().unwrap();
    let mut names: Vec<String> = entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn init_gives_a_mod_the_editor_files_of_a_new_one_and_a_spec_that_runs() {
    let scratch = Scratch::of_mod("local scaling = require('towerhost.scaling')");
    scratch.run(&["new", "fresh"]).exits(0);
    scratch.run(&["init", "m"]).exits(0).shows("Added to m, for game 0.13.4: .luarc.json");
    assert_eq!(
        names(&scratch, "m/types"),
        ["classes.lua", "engine.lua", "game.lua", "scaling.lua", "spec.lua"]
    );
    assert_eq!(names(&scratch, "m/types"), names(&scratch, "fresh/types"));
    for name in names(&scratch, "m/types") {
        let text = scratch.read(&format!("m/types/{name}"));
        assert!(text == scratch.read(&format!("fresh/types/{name}")), "{name} differs");
        assert!(text.starts_with("---@meta"), "a release would ship {name}");
        assert!(text.len() < 500_000, "lua-language-server would skip {name}");
    }
    scratch.run(&["test", "m"]).exits(0).shows("1 passed");
    scratch.write("m/entry.lua", "function on_game_host_eod() error('no') end");
    scratch.run(&["test", "m"]).exits(1).shows("1 failed");
}

#[test]
fn the_types_are_those_of_the_mods_version_and_modules() {
    let scratch = Scratch::with(&[
        ("mods/old/entry.lua", "require('towerhost.drops')"),
        ("mods/old/metadata.yaml", "ID: old"),
        ("mods/new/entry.lua", ""),
    ]);
    scratch.run(&["init", "mods/old"]).exits(0).shows("old, for game 0.10.0");
    scratch.run(&["init", "mods/new"]).exits(0);
    let [old, new] = ["old", "new"].map(|name| scratch.read(&format!("mods/{name}/types/classes.lua")));
    for only_old in ["function on_engine_load()", "---@field surge_immunity"] {
        assert!(old.contains(only_old) && !new.contains(only_old), "{only_old}");
    }
    for only_new in ["---@param merchant Merchant", "\nloadv = ", "\nVector2 = ", "---@field power_immunity"]
    {
        assert!(new.contains(only_new) && !old.contains(only_new), "{only_new}");
    }
    assert_eq!(
        names(&scratch, "mods/old/types"),
        ["classes.lua", "drops.lua", "engine.lua", "game.lua", "spec.lua"]
    );
    assert_eq!(names(&scratch, "mods/new/types"), ["classes.lua", "engine.lua", "game.lua", "spec.lua"]);
}

#[test]
fn init_only_adds_files() {
    let own = [("m/.luarc.jsonc", "{}"), ("m/types/Game.lua", "mine"), ("m/Spec/my_spec.lua", "mine")];
    let scratch = Scratch::with(&[&own[..], &[("m/entry.lua", "")]].concat());
    scratch.run(&["init", "m"]).exits(0).shows("Left as they are in m: .luarc.jsonc, types/game.lua.");
    scratch.run(&["init", "m"]).exits(0).hides("Added");
    assert!(own.iter().all(|(name, text)| scratch.read(name) == *text));
    assert_eq!(names(&scratch, "m"), [".luarc.jsonc", "Spec", "entry.lua", "types"]);
    scratch.run(&["init", "m/types"]).refuses("no mod here");
}

#[test]
fn a_file_that_cant_be_written_leaves_none_of_the_others() {
    // A file stands where a folder is needed.
    let scratch = Scratch::with(&[("m/entry.lua", ""), ("m/spec", "mine"), ("fresh/types", "mine")]);
    scratch.run(&["init", "m"]).refuses("spec");
    assert_eq!(names(&scratch, "m"), ["entry.lua", "spec"]);
    scratch.run(&["new", "fresh"]).refuses("can't be written");
    assert_eq!(names(&scratch, "fresh"), ["types"]);
}

//! `towerhost new` and `towerhost pack`.

use crate::support::Scratch;

fn names_in(scratch: &Scratch, zip: &str) -> Vec<String> {
    let zip = zip::ZipArchive::new(std::fs::File::open(scratch.path(zip)).unwrap()).unwrap();
    zip.file_names().map(|name| name.unwrap().into_owned()).collect()
}

#[test]
fn a_new_mod_goes_all_the_way_to_the_game_without_a_warning() {
    let scratch = Scratch::with(&[]);
    scratch.run(&["new", "My Mod"]).exits(0);
    for command in ["check", "test", "curve", "pack"] {
        scratch.run(&[command, "My Mod", "--deny-warnings"]).exits(0);
    }
    assert_eq!(
        names_in(&scratch, "my-mod-0.1.0.zip"),
        ["entry.lua", "metadata.yaml", "mod.jsonc", "towerhost/scaling.lua"]
            .map(|name| format!("my-mod/{name}"))
    );
    scratch
        .run(&["run", "--as-game", "--deny-warnings", "my-mod-0.1.0.zip"])
        .exits(0)
        .shows("floor 10 pays 1400 a day")
        .hides("note");
    scratch.run(&["check", "--as-game", "--deny-warnings", "my-mod-0.1.0.zip"]).exits(0);
    scratch.run(&["run", "--as-game", "My Mod"]).exits(1).shows("missing-module");
}

#[test]
fn new_overwrites_nothing() {
    let scratch = Scratch::with(&[("m/mod.jsonc", "mine")]);
    scratch.run(&["new", "m"]).refuses("exists already");
    assert!(scratch.read("m/mod.jsonc") == "mine" && !scratch.path("m/entry.lua").exists());
}

#[test]
fn the_packed_mod_gives_the_same_rates_as_the_game_would_run_it() {
    let scratch = Scratch::of_bundled("floor-reward-scaling");
    scratch.run(&["pack", "m", "--out", "packed.zip"]).exits(0);
    let rates = |target: &[&str]| {
        let flags = [
            "--floors",
            "0..200",
            "--base",
            "400,50",
            "--samples",
            "3",
            "--compare",
            "scaling_type=Logarithmic,Linear,Exponential,Randomised",
        ];
        scratch.json(&[&["curve"], target, &flags].concat()).exits(0).records("point")
    };
    assert_eq!(rates(&["packed.zip", "--as-game"]), rates(&["m"]));
}

#[test]
fn packing_is_reproducible_and_leaves_out_what_isnt_the_mods() {
    let scratch = Scratch::with(&[
        ("m/entry.lua", ""),
        ("m/data/a.txt", "a"),
        ("m/spec/a_spec.lua", ""),
        ("m/entry.lua~", ""),
        ("m/.git/HEAD", ""),
    ]);
    scratch.run(&["pack", "m", "--out", "m/first.zip"]).exits(0);
    std::fs::File::options()
        .write(true)
        .open(scratch.path("m/entry.lua"))
        .unwrap()
        .set_modified(std::time::SystemTime::UNIX_EPOCH)
        .unwrap();
    scratch.run(&["pack", "m", "--out", "second.zip"]).exits(0);
    assert_eq!(
        std::fs::read(scratch.path("m/first.zip")).unwrap(),
        std::fs::read(scratch.path("second.zip")).unwrap()
    );
    assert_eq!(names_in(&scratch, "second.zip"), ["m/data/a.txt", "m/entry.lua"]);
    scratch.run(&["pack", "m", "--out", "m/entry.lua"]).refuses("own files");
}

#[test]
fn pack_refuses_errors_and_modules_without_a_twin() {
    for (entry, cause) in [
        ("function on_game_tick() error('x') end", "lua-error"),
        ("require('towerhost.drops') -- towerhost: allow(host-only)", "no Lua twin"),
        ("require('spec.helper')", "which a release leaves out"),
    ] {
        let scratch = Scratch::with(&[("m/entry.lua", entry), ("m/spec/helper.lua", ""), ("out.zip", "old")]);
        scratch.run(&["pack", "m", "--out", "out.zip"]).exits(1).shows(cause);
        assert_eq!(scratch.read("out.zip"), "old");
    }
}

#[test]
fn a_computed_module_name_ships_the_twin_and_a_version_keeps_its_digits() {
    let entry = "function on_game_tick(delta) if delta < 0 then require('towerhost.' .. delta) end end";
    let scratch = Scratch::with(&[("m/entry.lua", entry), ("m/metadata.yaml", "Version: 1.10 # new")]);
    scratch.run(&["pack", "m", "--set", "a=1"]).refuses("takes no --set");
    scratch.run(&["pack", "m"]).exits(0);
    assert!(names_in(&scratch, "m-1.10.zip").contains(&"m/towerhost/scaling.lua".to_owned()));
}

//! `install` and `watch --install`.

use std::collections::BTreeMap;
use std::path::Path;

use crate::support::{Ran, Scratch};
use crate::watch::Watch;

const PLAIN: &str = "function on_user_spawned(user) user.daily_rate = 1 end\n";

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut all = BTreeMap::new();
    for entry in folder.read_dir().into_iter().flatten().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            all.extend(
                files(&entry.path()).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            );
        } else {
            all.insert(name, std::fs::read(entry.path()).unwrap());
        }
    }
    all
}

fn install(scratch: &Scratch) -> Ran {
    scratch.run(&["install", "m", "--to", "game"])
}

fn outcome(scratch: &Scratch) -> String {
    scratch.json(&["install", "m", "--to", "game"]).exits(0).column("install", "outcome").join(" ")
}

#[test]
fn it_installs_what_pack_ships_and_says_what_to_do_next() {
    let scratch = Scratch::of_bundled("floor-reward-scaling");
    install(&scratch)
        .exits(0)
        .shows("Installed floor-reward-scaling")
        .shows("Enable it")
        .shows("F11")
        .shows("`luajit-support` is missing");
    let packed = scratch.json(&["pack", "m"]).exits(0).records("summary")[0]["files"].clone();
    let installed = files(&scratch.path("game")).into_keys().filter(|name| !name.starts_with('.'));
    assert_eq!(packed, serde_json::json!(installed.collect::<Vec<_>>()));
    let scenario = "print(game.spawn_user{floor = 5, daily_rate = 400}.daily_rate)";
    scratch.run(&["run", "game", "--as-game", "-e", scenario]).exits(0).shows("2646");

    scratch.write("game/luajit-support/entry.elf", "");
    install(&scratch).exits(0).shows("already").hides("luajit-support");
    assert_eq!(
        scratch
            .json(&["install", "floor-reward-scaling-1.0.0.zip", "--to", "game"])
            .column("install", "outcome"),
        ["unchanged"]
    );
}

#[test]
fn our_own_folder_is_replaced_whole_with_no_copy() {
    let scratch = Scratch::with(&[("m/entry.lua", PLAIN), ("m/old.txt", "old")]);
    assert_eq!(outcome(&scratch), "added");
    std::fs::remove_file(scratch.path("m/old.txt")).unwrap();
    scratch.write("m/sub/new.txt", "new");
    assert_eq!(outcome(&scratch), "replaced");
    assert_eq!(files(&scratch.path("game/m")), files(&scratch.path("m")));
    assert!(files(&scratch.path("game/.towerhost/kept")).is_empty());
}

#[test]
fn a_foreign_or_edited_folder_is_kept_where_nothing_loads_it() {
    let scratch = Scratch::with(&[("m/entry.lua", PLAIN), ("game/m/entry.lua", "print('theirs')")]);
    install(&scratch).exits(0).shows("kept in game/.towerhost/kept/m-1");
    for (name, number) in [("entry.lua", 2), (".notes", 3)] {
        scratch.write(&format!("game/m/{name}"), "-- edited");
        install(&scratch).exits(0).shows(&format!("kept/m-{number}"));
        assert_eq!(scratch.read(&format!("game/.towerhost/kept/m-{number}/{name}")), "-- edited");
    }
    assert_eq!(scratch.read("game/.towerhost/kept/m-1/entry.lua"), "print('theirs')");
    assert_eq!(files(&scratch.path("game/m")), files(&scratch.path("m")));
    assert_eq!(scratch.json(&["run", "game"]).exits(0).column("start", "mods"), [r#"["m"]"#]);
}

#[test]
fn a_folder_that_only_equals_ours_is_still_kept_later() {
    let scratch = Scratch::with(&[("m/entry.lua", PLAIN), ("game/m/entry.lua", PLAIN)]);
    assert_eq!(outcome(&scratch), "unchanged");
    scratch.edit("m/entry.lua", "= 1", "= 2");
    install(&scratch).exits(0);
    assert_eq!(scratch.read("game/.towerhost/kept/m-1/entry.lua"), PLAIN);
}

#[test]
fn a_mod_with_errors_is_not_installed() {
    let scratch = Scratch::of_mod(PLAIN);
    install(&scratch).exits(0);
    scratch.write("m/entry.lua", "function (");
    install(&scratch).exits(1).shows("error[syntax-error]").shows("Didn't install m").hides("F11");
    assert_eq!(scratch.read("game/m/entry.lua"), PLAIN);
}

#[test]
fn a_failure_leaves_the_old_folder_as_it_was() {
    let scratch = Scratch::with(&[
        ("m/entry.lua", PLAIN),
        ("game/m/entry.lua", "old"),
        ("game/.towerhost/kept", "in the way"),
    ]);
    install(&scratch).exits(2);
    assert_eq!(files(&scratch.path("game/m")), [("entry.lua".into(), b"old".into())].into());
}

#[test]
fn a_source_in_the_games_folder_is_left_alone_under_any_name() {
    let scratch = Scratch::with(&[]);
    scratch.copy(&crate::support::project("mods/floor-reward-scaling"), "game/mine");
    let before = files(&scratch.path("game"));
    let ran = scratch.run(&["install", "game/mine", "--to", "game"]).exits(0);
    ran.shows("Nothing was copied").shows("The game lacks towerhost/scaling.lua");
    assert_eq!(files(&scratch.path("game")), before);
}

#[cfg(unix)]
#[test]
fn a_link_is_never_written_through() {
    let scratch =
        Scratch::with(&[("m/entry.lua", PLAIN), ("other/entry.lua", "other"), ("game/readme.txt", "")]);
    std::os::unix::fs::symlink(scratch.path("m"), scratch.path("game/m")).unwrap();
    assert_eq!(outcome(&scratch), "in_place");
    std::fs::remove_file(scratch.path("game/m")).unwrap();
    std::os::unix::fs::symlink(scratch.path("other"), scratch.path("game/m")).unwrap();
    assert_eq!(outcome(&scratch), "replaced");
    assert_eq!([scratch.read("other/entry.lua"), scratch.read("game/m/entry.lua")], ["other", PLAIN]);
}

#[test]
fn folders_that_hold_each_other_are_refused() {
    let scratch = Scratch::with(&[("m/entry.lua", PLAIN), ("game/m/work/m/entry.lua", PLAIN)]);
    let before = files(&scratch.path(""));
    scratch.run(&["install", "game/m/work/m", "--to", "game"]).refuses("the source is inside");
    scratch.run(&["install", "m", "--to", "m/out"]).refuses("is inside the mod");
    assert_eq!(files(&scratch.path("")), before);
}

#[test]
fn it_tells_of_a_second_copy_and_of_a_missing_dependency() {
    let manifest = r#"{"id": "m", "version": "1.0.0", "dependencies": {"base": "*"}}"#;
    let scratch = Scratch::with(&[("m/entry.lua", PLAIN), ("m/mod.jsonc", manifest)]);
    scratch.copy(&scratch.path("m"), "game/m-old");
    install(&scratch).exits(0).shows("remove the other copy: game/m-old").shows("needs base");
    scratch.write("game/base/entry.lua", PLAIN);
    install(&scratch).exits(0).hides("needs base");
}

#[cfg(not(target_os = "macos"))]
#[test]
fn the_default_is_the_games_folder_once_the_game_has_run() {
    let scratch = Scratch::of_mod(PLAIN);
    scratch.run(&["install", "m"]).refuses("start the game once");
    scratch.write(".data/godot/app_userdata/Tower Networking Inc/settings.cfg", "");
    scratch.run(&["install", "m"]).exits(0);
    assert_eq!(scratch.read(".data/godot/app_userdata/Tower Networking Inc/mods/m/entry.lua"), PLAIN);
}

#[test]
fn watch_installs_each_good_save() {
    let scratch = Scratch::of_mod(PLAIN);
    let watch = Watch::spawn(&scratch, &["watch", "m", "--install=game"]);
    assert_eq!(watch.next("install")["outcome"], "added");
    scratch.write("m/entry.lua", "function (");
    assert_eq!(watch.next("install")["outcome"], "held");
    assert_eq!(scratch.read("game/m/entry.lua"), PLAIN);
    scratch.write("m/entry.lua", PLAIN.replace("= 1", "= 2"));
    assert_eq!(watch.next("install")["outcome"], "replaced");
    assert_eq!(scratch.read("game/m/entry.lua"), scratch.read("m/entry.lua"));
}

#[test]
fn watch_refuses_a_folder_that_it_would_take_for_mods() {
    let scratch = Scratch::with(&[("m/entry.lua", PLAIN), ("game/other/entry.lua", "")]);
    scratch.run(&["watch", "m", "--install", "game"]).refuses("write --install=game");
}

//! The findings' edits, and `check --fix`.

use serde_json::Value as Json;

use crate::support::{BLOCK_END, BLOCK_START, Ran, Scratch};

const PAY: &str = "ModApiV1.get_game_world().modify_player_cash(5, 'x')";

const ALIAS: &str = "\non_mods_loaded = on_engine_load";

fn fix(scratch: &Scratch, flags: &[&str]) -> Ran {
    scratch.run(&[&["check", "m", "--fix", "--game", "0.10.11"], flags].concat())
}

/// The text after the edits of a fix, made as an editor would make them. The text is ASCII.
fn edited(text: &str, fix: &Json) -> String {
    let offset = |edit: &Json, line: &str, column: &str| {
        let before = text.split_inclusive('\n').take(edit[line].as_u64().unwrap() as usize - 1);
        before.map(str::len).sum::<usize>() + edit[column].as_u64().unwrap() as usize - 1
    };
    let mut edited = text.to_owned();
    for edit in fix["edits"].as_array().unwrap().iter().rev() {
        let span = offset(edit, "line", "column")..offset(edit, "end_line", "end_column");
        edited.replace_range(span, edit["text"].as_str().unwrap());
    }
    edited
}

#[test]
fn each_fix_gives_the_right_code_and_only_certain_ones_are_safe() {
    let in_hook = |body: &str| format!("function on_user_spawned(u) {body} end");
    let hook = |name: &str, body: &str| format!("function {name}() {body} end");
    let cases = [
        (in_hook("u:get_children():size()"), in_hook("u.get_children():size()"), true),
        (in_hook("u\n  :finish_setup()"), in_hook("u\n  .finish_setup()"), true),
        (in_hook("u:get_node()"), in_hook("u.get_node()"), false),
        (in_hook("print(u.get_children().size())"), in_hook("print(u.get_children():size())"), true),
        (in_hook("for _ in ipairs(u.get_children()) do end"), in_hook("for _ in u.get_children():iter() do end"), false),
        (in_hook("u['dayly_rate'] = 1"), in_hook("u['daily_rate'] = 1"), false),
        (in_hook("u.username = 1 + 2"), in_hook("u.username = tostring(1 + 2)"), false),
        (in_hook("create_node('Buton', 'b')"), in_hook("create_node('Button', 'b')"), false),
        (in_hook("print(math.flor(1))"), in_hook("print(math.floor(1))"), false),
        (hook("on_engine_load", "count = 1"), hook("on_engine_load", "count = 1") + ALIAS, false),
        (hook("on_engine_load", PAY), hook("on_engine_load", PAY) + ALIAS, false),
        (hook("on_tick", ""), hook("on_game_tick", ""), true),
        (hook("on_tick", "print(1)"), hook("on_game_tick", "print(1)"), false),
        (hook("on_day_end", "print(1)"), hook("on_game_host_eod", "print(1)"), true),
        (hook("on_day_start", "print(1)"), hook("on_game_host_eod", "print(1)"), false),
        (hook("on_user_spawn", ""), hook("on_user_spawned", ""), false),
        (hook("onUserSpawned", ""), hook("on_user_spawned", ""), false),
        (format!("local {}", hook("on_game_tick", PAY)), hook("on_game_tick", PAY), false),
        (format!("local M = {{}} {}", hook("M.on_game_tick", PAY)), format!("local M = {{}} {}", hook("on_game_tick", PAY)), false),
        (
            "function on_mod_reload()\r\n    print(1)\r\nend".into(),
            "function on_mod_load()\r\n    if not ModApiV1.has_mods_reloaded() then return end\r\n    print(1)\r\nend".into(),
            false,
        ),
    ];
    let scratch = Scratch::with(&[]);
    cases.iter().enumerate().for_each(|(index, case)| scratch.write(&format!("m{index}/entry.lua"), &case.0));
    let found = scratch.json(&["check", "--no-play", "--game", "0.10.11"]).records("finding");
    for (index, (wrong, right, is_safe)) in cases.iter().enumerate() {
        let fix = &found.iter().find(|it| it["mod"] == format!("m{index}")).expect(wrong)["fix"];
        assert!(fix.is_object(), "{wrong}");
        assert_eq!((&edited(wrong, fix), fix["safe"].as_bool()), (right, Some(*is_safe)));
    }
}

#[test]
fn a_rename_never_replaces_another_hook_or_drops_a_version() {
    let live = "function on_tick() end\nfunction on_game_tick() print(1) end";
    let rivals = "function on_day_end() end function on_day_start() print(1) end";
    for entry in [live, rivals] {
        let scratch = Scratch::of_mod(entry);
        fix(&scratch, &["--no-play"]).exits(0).shows("Nothing can be fixed for certain");
        assert_eq!(scratch.read("m/entry.lua"), entry);
    }
    Scratch::of_mod(live)
        .run(&["check", "--no-play"])
        .shows("move its code into on_game_tick, at entry.lua:2");

    let entry = "function on_engine_load() print(1) end";
    let manifest = r#"{"dependencies": {"tower-networking-inc": ">=0.10.0"}}"#;
    let scratch = Scratch::with(&[("m/entry.lua", entry), ("m/mod.jsonc", manifest)]);
    let fix = &scratch.json(&["check", "--no-play"]).records("finding")[0]["fix"];
    assert_eq!((edited(entry, fix), &fix["safe"]), (format!("{entry}{ALIAS}"), &true.into()));
}

#[test]
fn a_hook_that_writes_through_a_helper_isnt_woken_unseen() {
    let entry = "local function set(o, k, v) o[k] = v end\n\
                 function on_day_end() set(ModApiV1.get_game_world(), 'time_mult', 2) end";
    let scratch = Scratch::of_mod(entry);
    assert_eq!(scratch.json(&["check", "--no-play"]).problems(), ["dead-hook@2"]);
    fix(&scratch, &["--no-play"]).shows("Nothing can be fixed for certain");
    assert_eq!(scratch.read("m/entry.lua"), entry);
}

#[test]
fn the_block_and_its_parameters_can_be_made_to_agree() {
    let entry = |added: &str| {
        format!(
            "{BLOCK_START}\nlocal config = {{{added}\n    bonus = 3,\n}}\n{BLOCK_END}\nfunction on_game_tick() next(config) end"
        )
    };
    let metadata = |bonus: &str| {
        format!(
            "Parameters:\n  - Name: mode\n    Default: fast\n  - Name: bonus\n    Type: number\n    Default: {bonus} # each\n"
        )
    };
    let scratch = Scratch::with(&[("m/entry.lua", &entry("")), ("m/metadata.yaml", &metadata("2.5"))]);
    let found = scratch.json(&["check", "--no-play"]).records("finding");
    let fix_in =
        |file: &str| &found.iter().find(|it| it["fix"]["edits"][0]["file"] == file).expect(file)["fix"];
    assert_eq!(edited(&metadata("2.5"), fix_in("metadata.yaml")), metadata("3.0"));
    assert_eq!(edited(&entry(""), fix_in("entry.lua")), entry("\n    mode = \"fast\","));
}

#[test]
fn fixing_changes_no_other_byte_and_the_mod_then_works() {
    for (start, comment, line_end) in [
        (&b""[..], "\u{e9}\u{1f600}".as_bytes(), "\n"),
        (b"\xef\xbb\xbf", b"", "\r\n"),
        (b"", b"caf\xe9 \xf0\x9f", "\r"),
    ] {
        let source = |mark: &str| {
            let call = format!("]] ModApiV1.get_game_world(){mark}modify_player_cash(5, 'x') end{line_end}");
            [start, b"function on_game_host_eod()", line_end.as_bytes(), b"\t--[[", comment, call.as_bytes()]
                .concat()
        };
        let scratch = Scratch::with(&[]);
        scratch.write("m/entry.lua", source(":"));
        fix(&scratch, &["--no-play", "--deny-warnings"]).exits(0).shows("Fixed 1 finding in 1 file");
        assert_eq!(std::fs::read(scratch.path("m/entry.lua")).unwrap(), source("."));
        scratch.json(&["run", "-e", "game.end_day()"]).shows("player_cash_balance");
    }
}

#[test]
fn a_diff_shows_the_edits_of_every_file_and_writes_nothing() {
    let module = "return function(u)\n    u:finish_setup()\nend\n";
    let entry = "local setup = require('lib.setup')\nfunction on_user_spawned(u) setup(u) end\nfunction on_tick() end\n";
    let scratch = Scratch::with(&[("m/entry.lua", entry), ("m/lib/setup.lua", module)]);
    scratch.run(&["check", "--no-play"]).shows("--fix mends 2 findings");
    fix(&scratch, &["--diff", "--no-play"])
        .shows("+++ m/lib/setup.lua\n@@ -1,3 +1,3 @@\n return function(u)\n-    u:finish_setup()\n+    u.finish_setup()\n")
        .shows("would mend 2 findings in 2 files");
    let ran = scratch.json(&["check", "--fix", "--diff", "--no-play"]);
    assert_eq!(ran.column("fix", "outcome"), ["shown", "shown"]);
    assert_eq!(ran.problems(), ["bad-call@2"]);
    assert_eq!([scratch.read("m/entry.lua"), scratch.read("m/lib/setup.lua")], [entry, module]);
}

#[test]
fn a_fix_that_makes_the_mod_fail_is_held_back_and_the_others_are_made() {
    let entry = |mark: &str| {
        format!(
            "function on_engine_load() print(ModApiV1.get_parent().get_meta('x', nil).y) end\nfunction on_user_spawned(u) u{mark}finish_setup() end"
        )
    };
    let scratch = Scratch::of_mod(&entry(":"));
    fix(&scratch, &[])
        .exits(0)
        .shows("not fixed, since the mod then has new problems: m/entry.lua:1 dead-hook");
    assert_eq!(scratch.read("m/entry.lua"), entry("."));
}

#[test]
fn a_zip_is_refused() {
    let scratch = Scratch::of_mod("function on_user_spawned(u) u:finish_setup() end");
    scratch.run(&["pack", "m", "--out", "m.zip"]).exits(0);
    let before = std::fs::read(scratch.path("m.zip")).unwrap();
    scratch.run(&["check", "m.zip", "--fix"]).refuses("is in a zip");
    assert_eq!(std::fs::read(scratch.path("m.zip")).unwrap(), before);
}

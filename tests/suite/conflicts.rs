//! Conflicts between mods, and what only looks like one.

use serde_json::{Value as Json, json};

use crate::support::{BLOCK_END, BLOCK_START, Ran, Scratch};

fn pair(a: &str, b: &str) -> Scratch {
    Scratch::with(&[("a/entry.lua", a), ("b/entry.lua", b)])
}

fn conflicts_in(ran: &Ran) -> Vec<Json> {
    ran.problems();
    ran.records("finding").into_iter().filter(|finding| finding["code"] == "conflict").collect()
}

fn conflicts(scratch: &Scratch) -> Vec<Json> {
    conflicts_in(&scratch.json(&["check"]))
}

/// The one conflict, whose message must hold `text`.
#[track_caller]
fn the_conflict(scratch: &Scratch, text: &str) -> Json {
    let mut found = conflicts(scratch);
    assert!(found.len() == 1 && found[0]["message"].as_str().unwrap().contains(text), "{found:#?}");
    found.remove(0)
}

fn rate(value: &str) -> String {
    format!("function on_user_spawned(u) u.daily_rate = {value} end")
}

fn key(test: &str) -> String {
    format!(
        "function on_player_input(e) if e.get_class() == 'InputEventKey' and e.is_pressed() then\nif {test} then print('go') end end end"
    )
}

#[test]
fn writes_whose_order_decides_come_with_both_places_and_both_results() {
    let scratch = pair(&format!("\n{}", rate("u.daily_rate + 100")), &rate("u.daily_rate * 2"));
    let found = the_conflict(&scratch, "400 becomes 1000 if a is first, and 900 if b is");
    assert_eq!([&found["mod"], &found["line"]], [&json!("b"), &json!(1)]);
    assert_eq!([&found["related"][0]["mod"], &found["related"][0]["line"]], [&json!("a"), &json!(2)]);
    assert_eq!(found["scenario"], "game.spawn_user{profile = \"Blogger Hub\", floor = 2}");
    // Rounding alone, and a write of the value that was there.
    the_conflict(
        &pair(&rate("u.daily_rate * 1.01"), &rate("u.daily_rate * 3")),
        "50 becomes 150 if a is first, and 151",
    );
    let keep = "function on_game_state_ready() ModApiV1.get_game_world().time_mult = 1 end";
    the_conflict(&pair(keep, &keep.replace("= 1", "= 2")), "becomes 2 if a is first, and 1");
}

#[test]
fn a_mod_that_reads_what_another_writes_conflicts_once_a_setting_makes_it_matter() {
    let scale = format!(
        "{BLOCK_START}\nlocal config = {{\nfactor = 1,\n}}\n{BLOCK_END}\nfunction on_device_spawned(d) d.price = d.price * config.factor end"
    );
    let scratch = pair(
        &scale,
        "function on_device_spawned(d) ModApiV1.get_game_world().modify_player_cash(d.price, 'x') end",
    );
    assert_eq!(conflicts(&scratch).len(), 0);
    let found = conflicts_in(
        &scratch.json(&["check", "--set", "a.factor=0.5"]).shows("10050 if a is first, and 10100"),
    );
    assert_eq!(found[0]["related"][0]["message"], "it writes `price` here");
}

#[test]
fn mods_that_add_log_or_write_elsewhere_dont_conflict() {
    let cash = |amount: &str| {
        format!("function on_user_spawned() ModApiV1.get_game_world().modify_player_cash({amount}, 'x') end")
    };
    let speed = |more: &str| {
        format!(
            "function on_user_spawned() local w = ModApiV1.get_game_world() w.time_mult = w.time_mult + {more} end"
        )
    };
    let console = "function on_mod_load() Mod.get_node('/root/DebugLayer').enabled = true end";
    for (a, b) in [
        (rate("u.daily_rate + 100"), rate("u.daily_rate + 7")),
        (rate("u.daily_rate * 2"), rate("u.daily_rate * 3")),
        (cash("5"), cash("-70")),
        (speed("0.1"), speed("0.07")),
        (console.into(), console.into()),
        (rate("5"), "function on_user_spawned(u) print(u.daily_rate) end".into()),
        (rate("5"), "function on_user_spawned(u) u.init_grace_days = 3 print(u.daily_rate) end".into()),
        (rate("5"), "local l = create_node('Label', 'l') function on_user_spawned(u) l.text = '$' .. u.daily_rate end".into()),
    ] {
        assert_eq!(conflicts(&pair(&a, &b)), [] as [Json; 0], "{a}\n{b}");
    }
}

#[test]
fn a_manifest_can_settle_the_order_and_a_declared_pair_is_still_reported() {
    let scratch = pair(&rate("1"), &rate("2"));
    scratch.write("a/mod.jsonc", r#"{"load_after": ["b"]}"#);
    assert_eq!(conflicts(&scratch).len(), 0);
    scratch.write("a/mod.jsonc", r#"{"incompatibilities": {"b": "*"}}"#);
    the_conflict(&scratch, "declared incompatible");
    scratch.write("a/entry.lua", rate("1") + " -- towerhost: allow(conflict)");
    assert_eq!(conflicts(&scratch).len(), 0);
}

#[test]
fn one_key_in_two_mods_conflicts_unless_the_modifiers_differ() {
    let shift_m = key("e.keycode == 77 and e.shift_pressed");
    let found = the_conflict(&pair(&shift_m, &key("e.keycode == 77")), "a takes shift+m too");
    assert_eq!([&found["line"], &found["related"][0]["line"]], [&json!(2); 2]);
    for other in ["e.keycode == 77 and not e.shift_pressed", "e.keycode == 78", "true", "e.keycode < 128"] {
        assert_eq!(conflicts(&pair(&shift_m, &key(other))).len(), 0, "{other}");
    }
    let escape = key("e.keycode == 4194305");
    assert_eq!(conflicts(&pair(&escape, &escape)).len(), 0);
}

#[test]
fn one_command_in_two_mods_conflicts_and_one_of_a_dependency_doesnt() {
    let register =
        |name: &str| format!("\nMod.get_node('/root/DebugLayer').register_cmd('{name}', function() end)");
    assert_eq!(the_conflict(&pair(&register("go"), &register("go")), "the command `go`")["line"], 2);
    let scratch = pair(&register("go"), &register("stop"));
    scratch.write("b/mod.jsonc", r#"{"dependencies": {"a": "*"}}"#);
    assert_eq!(conflicts(&scratch).len(), 0);
}

#[test]
fn one_conflict_is_found_among_many_mods_that_only_add() {
    let scratch = Scratch::with(&[]);
    (0..6).for_each(|index| scratch.write(&format!("add{index}/entry.lua"), rate("u.daily_rate + 1")));
    for (name, days) in [("x", 1), ("y", 2)] {
        scratch.write(
            &format!("{name}/entry.lua"),
            format!("function on_user_spawned(u) u.init_grace_days = {days} end"),
        );
    }
    the_conflict(&scratch, "becomes 2 if x is first, and 1 if y is");
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_player_is_told_of_a_conflict_on_both_mods_lines() {
    let scratch = Scratch::with(&[]);
    for (name, value) in [("a", "1"), ("b", "2")] {
        scratch.write(
            &format!(".data/godot/app_userdata/Tower Networking Inc/mods/{name}/entry.lua"),
            rate(value),
        );
    }
    scratch
        .run(&["check", "--installed"])
        .shows("conflicts with b\nb  runs on game 0.13.4, with 1 warning; conflicts with a\n");
}

//! What `check` finds by playing, and what it must leave alone.

use serde_json::Value as Json;

use crate::support::{BLOCK_END, BLOCK_START, Ran, Scratch};

const PAY: &str = "ModApiV1.get_game_world().modify_player_cash(1000, 'x')";

fn check(scratch: &Scratch) -> Ran {
    scratch.json(&["check", "--game", "0.10.11"])
}

fn problems(entry: &str) -> Vec<String> {
    check(&Scratch::of_mod(entry)).problems()
}

#[track_caller]
fn finding(scratch: &Scratch, code: &str) -> Json {
    let ran = check(scratch);
    ran.records("finding").into_iter().find(|it| it["code"] == code).unwrap_or_else(|| panic!("{}", ran.out))
}

/// The scenario of a finding, which `run` must show again.
#[track_caller]
fn scenario(scratch: &Scratch, code: &str) -> String {
    let scenario = finding(scratch, code)["scenario"].as_str().unwrap().to_owned();
    scratch.json(&["run", "--game", "0.10.11", "-e", &scenario]).shows(code);
    scenario
}

fn on_user(body: &str) -> String {
    format!("function on_user_spawned(u) {body} end")
}

fn on_key(guard: &str, body: &str) -> String {
    format!(
        "function on_player_input(e) if e.get_class() == 'InputEventKey' and {guard} e.keycode == 77 then {body} end end"
    )
}

#[test]
fn a_late_crash_is_found_with_the_count_that_it_takes() {
    for (hook, count, expected) in [
        ("on_game_tick", 120, "game.tick(120)"),
        ("on_game_tick", 5000, "game.tick(5000)"),
        ("on_game_host_eod", 3, "game.end_day(3)"),
        ("on_game_host_eod", 90, "game.end_day(90)"),
        (
            "on_user_spawned",
            250,
            "for _ = 1, 250 do game.spawn_user{profile = \"Blogger Hub\", floor = 2} end",
        ),
    ] {
        let entry =
            format!("local n = 0 function {hook}() n = n + 1 if n == {count} then error('late') end end");
        assert_eq!(scenario(&Scratch::of_mod(&entry), "lua-error"), expected);
    }
}

#[test]
fn the_values_that_a_mod_compares_against_are_tried() {
    for (entry, expected) in [
        (on_user("if u.daily_rate == 777 then error('x') end"), "game.spawn_user{profile = \"Blogger Hub\", daily_rate = 777}"),
        (on_user("if u.username == 'root' then error('x') end"), "game.spawn_user{profile = \"Blogger Hub\", username = \"root\"}"),
        (
            format!("local TOP = 77 local function f(n) if n > TOP then error('x') end end {}", on_user("f(u.location.floor_num)")),
            "game.spawn_user{profile = \"Blogger Hub\", floor = 78}",
        ),
        (
            "function on_device_spawned(d) if d.product_name:find('Disco Micro') then error('x') end end".into(),
            "game.spawn_device{product = \"Disco Micro\"}",
        ),
        (
            "function on_game_host_eod() if ModApiV1.get_game_world().player_cash_balance < -500 then error('x') end end".into(),
            "game.world.player_cash_balance = -501\ngame.end_day()",
        ),
    ] {
        assert_eq!(scenario(&Scratch::of_mod(&entry), "lua-error"), expected);
    }
    // The game has no such user, so the code stays unreached.
    assert_eq!(problems(&on_user("if u.daily_rate < 0 then error('x') end")), [""; 0]);
}

#[test]
fn a_user_who_pays_nothing_is_a_warning_and_a_basement_a_note() {
    let free = Scratch::of_mod(&on_user("u.init_grace_days = 800 / u.daily_rate"));
    assert_eq!(check(&free).problems(), ["bad-number@1"]);
    assert_eq!(
        scenario(&free, "bad-number"),
        "game.spawn_user{profile = \"Net Nester\", floor = 1, daily_rate = 0}"
    );
    let deep = Scratch::of_mod(&on_user("u.daily_rate = math.log(u.location.floor_num + 2)"));
    assert_eq!(finding(&deep, "bad-number")["severity"], "note");
    assert_eq!(scenario(&deep, "bad-number"), "game.spawn_user{profile = \"Blogger Hub\", floor = -3}");
}

#[test]
fn a_scenario_names_only_the_settings_that_it_needs() {
    let block =
        format!("{BLOCK_START}\nlocal config = {{\na = false,\nb = false,\nc = false,\n}}\n{BLOCK_END}\n");
    let both =
        Scratch::of_mod(&(block.clone() + &on_user("if config.a and config.c then error(config.b) end")));
    assert!(scenario(&both, "lua-error").starts_with("game.restart{config = {a = true, c = true}}\n"));
    let masked =
        block + &on_user("if config.a or config.c then return end\nif config.b then\nerror('x')\nend");
    assert!(
        scenario(&Scratch::of_mod(&masked), "lua-error").starts_with("game.restart{config = {b = true}}\n")
    );
}

#[test]
fn a_scenario_names_a_version_that_run_wouldnt_choose() {
    let scratch = Scratch::of_mod(&on_user("assert(Vector2)"));
    let ran = scratch.json(&["check", "--game", "all"]);
    let scenario =
        ran.records("finding").into_iter().find(|it| it["code"] == "lua-error").unwrap()["scenario"].clone();
    scratch.run(&["run", "-e", scenario.as_str().unwrap()]).exits(1).shows("game 0.10.11");
}

#[test]
fn a_world_that_is_kept_is_stale_in_the_next() {
    let entry = "local w function on_game_state_ready() w = w or ModApiV1.get_game_world() end\n\
                 function on_game_host_eod() if w then print(w.n_days) end end";
    assert_eq!(scenario(&Scratch::of_mod(entry), "freed-object"), "game.new_world()\ngame.end_day()");
    assert_eq!(problems(&entry.replace("w or ", "")), [""; 0]);
}

#[test]
fn a_command_that_the_next_frame_registers_again_is_fine() {
    let entry = "local due = true function on_game_tick() if due then due = false \
                 local it = Mod.get_node('/root/DebugLayer') it.enabled = true it.register_cmd('go', function() due = true end) end end";
    assert_eq!(problems(entry), [""; 0]);
    assert_eq!(problems(&entry.replace("due = true end)", "print(due) end)")), ["one-shot-callback@1"]);
}

#[test]
fn a_key_that_works_only_after_another_is_found() {
    let entry = "local open\nfunction on_player_input(e)\nif e.get_class() ~= 'InputEventKey' or not e.is_pressed() then return end\n\
                 if e.keycode == 77 then\nopen = not open\nelseif open and e.keycode == 49 then\nerror('x') end end";
    let scenario = scenario(&Scratch::of_mod(entry), "lua-error");
    assert!(
        matches!(Vec::from_iter(scenario.lines())[..], ["game.press(\"m\")", last] if last.ends_with("1\")")),
        "{scenario}"
    );
}

#[test]
fn a_key_that_acts_again_on_echo_or_release_is_a_key_repeat() {
    for (guard, body, when, scenario) in [
        ("", PAY, "is held, and on release", "game.press(\"m\", {echoes = 2})"),
        ("e.is_pressed() and", PAY, "while it is held", "game.press(\"m\", {echoes = 2})"),
        ("not e.is_echo() and e.shift_pressed and", PAY, "again on release", "game.press(\"shift+m\")"),
        (
            "not e.echo and",
            "local ui = ModApiV1.get_base_ui() ui.visible = not ui.visible",
            "again on release",
            "game.press(\"m\")",
        ),
    ] {
        let found = finding(&Scratch::of_mod(&on_key(guard, body)), "key-repeat");
        assert!(found["message"].as_str().unwrap().ends_with(when), "{found}");
        assert_eq!(found["scenario"], scenario);
    }
}

#[test]
fn a_key_that_means_to_repeat_or_to_be_held_is_fine() {
    let world = "local w = ModApiV1.get_game_world()";
    for (guard, body) in [
        ("e.is_pressed() and not e.is_echo() and", PAY.to_owned()),
        ("e.is_pressed() and", format!("if e.is_echo() then print('more') end {PAY}")),
        ("", format!("{world} w.time_mult = e.is_pressed() and 4 or 1")),
        ("not e.is_echo() and", format!("{world} w.time_mult = w.time_mult * (e.is_pressed() and 2 or 0.5)")),
        ("", format!("if os.clock() > (last or 0) + 1 then last = os.clock() {PAY} end")),
        (
            "e.is_pressed() and",
            "panel = panel or create_node('Panel', 'p') panel.offset_left = panel.offset_left + 5".into(),
        ),
    ] {
        assert!(!problems(&on_key(guard, &body)).concat().contains("key-repeat"), "{guard} {body}");
    }
}

#[test]
fn what_f11_or_a_second_world_repeats_is_reload_unsafe() {
    let address = "n = (n or 0) + 1 u.logic_controller.networkctl.set_network_address('@u' .. n)";
    let sweep = "for _, u in ModApiV1.get_users():iter() do u.daily_rate = u.daily_rate * 2 end";
    for (entry, message, lines) in [
        (on_user(address), "gives out \"@u1\"", 3),
        (format!("function on_mods_loaded() {sweep} end"), "400 becomes 800, then 1600", 4),
        (format!("function on_game_tick() if not paid then paid = true {PAY} end end"), "11000 becomes 12000", 4),
        (
            "local fee = 5 function on_game_state_ready() fee = fee * 2 ModApiV1.get_game_world().play_options.daily_admin_expenses = fee end".into(),
            "10 in the first world, and 20", 1,
        ),
    ] {
        let found = finding(&Scratch::of_mod(&entry), "reload-unsafe");
        assert!(found["message"].as_str().unwrap().contains(message), "{found}");
        assert_eq!(found["scenario"].as_str().unwrap().lines().count(), lines, "{found}");
    }
}

#[test]
fn what_repeats_with_or_without_f11_is_fine() {
    let name = |text: &str| {
        on_user(&format!("n = (n or -1) + 1 u.logic_controller.networkctl.set_network_address({text})"))
    };
    for entry in [
        name("'@dns' .. n % 4"),
        name("'@f' .. u.location.floor_num"),
        name("'@u' .. u.get_instance_id()"),
        "function on_mods_loaded() for _, u in ModApiV1.get_users():iter() do u.daily_rate = 5 end end"
            .into(),
        format!("local n = 0 function on_game_tick() if n % 600 == 0 then {PAY} end n = n + 1 end"),
        format!(
            "function on_game_tick() if not paid and not ModApiV1.has_mods_reloaded() then paid = true {PAY} end end"
        ),
        format!("function on_game_state_ready() {PAY} end"),
    ] {
        assert!(!problems(&entry).concat().contains("reload-unsafe"), "{entry}");
    }
}

#[test]
fn random_numbers_need_a_seed_that_runs() {
    let draw = on_user("u.daily_rate = math.random(9)");
    let notes = |entry: String| check(&Scratch::of_mod(&entry)).column("finding", "code");
    assert_eq!(notes(draw.clone()), ["unseeded-random"]);
    assert_eq!(
        notes(format!("local random = math.random {}", draw.replace("math.", ""))),
        ["unseeded-random"]
    );
    assert_eq!(notes(format!("function on_mod_load()\nmath.randomseed(os.time())\nend {draw}")), [""; 0]);
    check(&Scratch::of_mod(&format!("function seed()\nmath.randomseed(os.time())\nend {draw}")))
        .shows("entry.lua:2 never ran");
}

#[test]
fn the_share_of_lines_reached_is_given_and_a_check_always_prints_the_same() {
    let scratch = Scratch::of_mod(
        "function on_user_spawned(u)\nif u.daily_rate < 0 then\nprint('never')\nend\nu.daily_rate = math.random(5) / 0\nend",
    );
    let ran = check(&scratch);
    assert_eq!([ran.column("reached", "reached"), ran.column("reached", "lines")], [["3"], ["4"]]);
    assert_eq!(ran.out, check(&scratch).out);
    scratch.run(&["check"]).shows("play reached 75% of its 4 lines");
    scratch.run(&["check", "--world", "sample"]).exits(0);
}

#[test]
fn the_callbacks_of_a_required_extension_are_played() {
    let entry = "require('towerhost.contests').Finished(function(result) assert(result.PlayerWon) end)";
    assert!(scenario(&Scratch::of_mod(entry), "lua-error").contains("pit.finish"));
    let entry = "require('towerhost.drops') function on_creature_destroyed() error('x') end";
    assert!(scenario(&Scratch::of_mod(entry), "lua-error").contains("destroy"));
}

#[test]
fn a_key_whose_work_waits_for_the_next_frame_repeats_too() {
    let entry = |guard: &str| {
        format!(
            "{}\nfunction on_game_tick() if due then due = false {PAY} end end",
            on_key(guard, "\ndue = true\n")
        )
    };
    let scratch = Scratch::of_mod(&entry("e.is_pressed() and"));
    let scenario = finding(&scratch, "key-repeat")["scenario"].as_str().unwrap().to_owned();
    assert_eq!(scratch.json(&["run", "-e", &scenario]).column("change", "to"), ["11000", "12000"]);
    assert_eq!(problems(&entry("e.is_pressed() and not e.is_echo() and")), ["key-while-typing@1"]);
}

#[test]
fn text_fields_are_typed_into_and_a_device_is_racked() {
    let errors = |entry: &str| Scratch::of_mod(entry).json(&["check"]);
    let field = "local f = create_node('LineEdit', 'Amount') Mod.add_child(f) \
                 f.connect('text_submitted', function(text) print(tonumber(text) + 1) end)";
    assert_eq!(errors(field).shows("word").problems(), ["lua-error@1"]);
    assert_eq!(errors(&field.replace("tonumber(text)", "(tonumber(text) or 0)")).problems(), [""; 0]);
    let racked = "function on_game_host_eod() for _, d in ModApiV1.get_devices():iter() do assert(not d.base_mounted_area) end end";
    assert_eq!(errors(racked).shows("spawn_rack").problems(), ["lua-error@1"]);
}

#[test]
fn a_hook_that_walks_the_tower_is_tried_on_a_grown_one() {
    let walk = |inner: &str| {
        format!(
            "function on_game_host_eod() local all = ModApiV1.get_devices() for _, a in all:iter() do {inner} end end"
        )
    };
    let pairs = Scratch::of_mod(&walk("for _, b in all:iter() do local _ = a.price + b.price end"));
    assert_eq!(scenario(&pairs, "game-timeout").lines().count(), 2);
    assert_eq!(problems(&walk("local _ = a.price")), [""; 0]);
}

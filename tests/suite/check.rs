//! `towerhost check`. Code inside `if never then` shows what reading alone finds.

use crate::support::{BLOCK_END, BLOCK_START, Ran, Scratch, project};

fn problems(scratch: &Scratch) -> Vec<String> {
    scratch.json(&["check", "--game", "0.10.11"]).problems()
}

/// Checks a body that never runs, with `user` in scope. Its first line is line 1.
fn unreached(body: &str) -> Vec<String> {
    problems(&Scratch::of_mod(&format!(
        "function on_user_spawned(user) if user.daily_rate < 0 then {body}\nend end"
    )))
}

#[test]
fn types_are_followed_wherever_they_go() {
    for body in [
        "local floor = user.location\nprint(floor.flor_num)",
        "local world = ModApiV1 and ModApiV1.get_game_world()\npcall(function() return world.nope end)",
        "local label = create_node('Label', 'l')\nlabel.txet = 'x'",
        "for _, shop in ModApiV1.get_game_world().device_merchants:iter() do\nprint(shop.listings[0].nope) end",
        "local function of(who) return who.location end\nprint(of(user).nope)",
        "local function use(who)\nprint(who.nope) end pcall(use, user)",
        "local ok, floor = pcall(function() return user.location end)\nprint(ok, floor.nope)",
        "local kept = {} table.insert(kept, user) for _, one in ipairs(kept) do\nprint(one.nope) end",
        "local state = {} state.console = user.get_node('/root/DebugLayer')\nstate.console.regster_cmd()",
        "local world = assert(ModApiV1.get_game_world())\nworld.cash = 0",
        "local world = ModApiV1.get_game_world() or error('none')\nworld.cash = 0",
        "local all = ModApiV1.get_users()\nprint(all:length())",
    ] {
        assert_eq!(unreached(body), ["unknown-member@2"], "{body}");
    }
    assert_eq!(
        unreached("\n---@param device DeviceUnit\nlocal function unused(device) return device.nope end"),
        ["unknown-member@3"]
    );
    let scratch = Scratch::with(&[
        (
            "m/entry.lua",
            "local lib = require('lib') function on_device_spawned(device) if device.price < 0 then lib:tune(device) end end",
        ),
        ("m/lib.lua", "local M = {}\nfunction M:tune(it) it.logic_controller.cpu_power = 1 end\nreturn M"),
    ]);
    assert_eq!(scratch.json(&["check"]).column("finding", "file"), ["lib.lua"]);
}

#[test]
fn what_isnt_certain_gives_no_finding() {
    for body in [
        "local function on_key(event) return event.keycode end on_key(create_node('InputEvent', 'e'))",
        "print(user.get_parent().floor_num, ModApiV1.get_devices()[0].price, user.get_meta('x').anything)",
        "local it = user if it.is_active then it = {mine = 1} end print(it.mine)",
        "local function size(list) if type(list) == 'table' then return ipairs(list) end end size(ModApiV1.get_users())",
        "local Mod, io = {x = 1}, {open = print} print(Mod.x) io.open('x') later = 1 print(later)",
        "if user.has_method('newer') then user.newer() end create_node('Node3D', 'n') create_node('VSlider', 'n')",
        "getmetatable('').__index.trim = tostring print(string.trim('a'))",
        "table.unpack = unpack print(table.unpack({}), math.round and math.round(1))",
        "user.location.set_position(unpack({})) user:get_class() user.emit_signal('x', 1, 2, 3)",
    ] {
        assert_eq!(unreached(body), [""; 0], "{body}");
    }
}

#[test]
fn calls_bans_and_modules_are_judged_without_running() {
    for (body, code) in [
        ("user:finish_setup()", "bad-call"),
        ("ModApiV1.get_base_ui().display_notification(5)", "bad-call"),
        ("ModApiV1.get_base_ui().display_notification()", "bad-call"),
        ("ModApiV1.get_users().size()", "bad-call"),
        ("for _ in ipairs(ModApiV1.get_users()) do end", "bad-call"),
        ("Engine.get_singleton('Input')", "banned-access"),
        ("create_node('FileAccess', 'f')", "banned-access"),
        ("io.open('save.txt', 'w')", "banned-access"),
        ("pcall(require, 'absent')", "missing-module"),
        ("print(DeviceUnit.Condition)", "undefined-global"),
        ("print(table.unpack({}))", "undefined-global"),
        ("create_node('Buton', 'b')", "bad-call"),
        ("user.location.position = Array(1, 2)", "bad-call"),
    ] {
        assert_eq!(unreached(body), [format!("{code}@1")], "{body}");
    }
}

#[test]
fn foreign_syntax_gets_its_fix_and_the_rest_is_still_checked() {
    for (line, fix) in [
        ("if a != b then end", "~="),
        ("a += 1", "x = x + y"),
        ("a = b // 2", "math.floor"),
        ("while a do continue end", "goto"),
    ] {
        let scratch = Scratch::with(&[
            ("m/entry.lua", "function on_tick() count = 1 end"),
            ("m/lib.lua", line),
            ("z/entry.lua", "print(Mod.nope)"),
        ]);
        assert_eq!(
            scratch.json(&["check"]).exits(1).shows(fix).problems(),
            ["dead-hook@1", "syntax-error@1", "unknown-member@1"]
        );
    }
}

#[test]
fn deep_source_is_refused_without_a_crash() {
    let nested = format!("x = {}1{}", "(".repeat(100_000), ")".repeat(100_000));
    Scratch::of_mod(&nested).run(&["check"]).exits(1).shows("200 levels");
    Scratch::of_mod(&format!("x = 1{}", " + 1".repeat(100_000)))
        .run(&["check"])
        .exits(0)
        .shows("can't be analysed");
    Scratch::of_mod(&format!("x = 1{}", " + 1".repeat(1_900)))
        .run(&["check"])
        .exits(0)
        .hides("can't be analysed");
}

fn with_block(entries: &str, code: &str, parameters: &str) -> Scratch {
    let entry = format!("{BLOCK_START}\nlocal config = {{\n{entries}\n}}\n{BLOCK_END}\n{code}");
    Scratch::with(&[
        ("m/entry.lua", &entry),
        ("m/mod.jsonc", "{}"),
        ("m/metadata.yaml", &format!("Parameters: [{parameters}]")),
    ])
}

#[test]
fn a_key_is_read_by_name_by_computed_name_or_with_the_whole_table() {
    let unread = |code: &str| problems(&with_block("enable_a = true,\nother = 1,", code, ""));
    assert_eq!(unread("config.other = 2"), ["config-unread@3", "config-unread@4"]);
    assert_eq!(unread("print(config['enable_' .. tostring(Mod)])"), ["config-unread@4"]);
    assert_eq!(
        unread("local function get(from) return from.other end print(get(config))"),
        ["config-unread@3"]
    );
    assert_eq!(unread("for key in pairs(config) do print(key) end"), [""; 0]);
}

#[test]
fn a_block_must_agree_with_its_parameters_and_suit_the_manager() {
    let check = |entries: &str, parameters: &str| {
        with_block(entries, "print(next(config))", parameters).json(&["check"])
    };
    assert_eq!(check("a = 2.0,", "{Name: a, Type: number, Default: 2}").problems(), [""; 0]);
    for (entries, parameters, cause) in [
        ("a = 3,", "{Name: a, Type: number, Default: 2}", "its default in metadata.yaml is 2"),
        ("a = 3,", "{Name: a, Type: number, Max: 2}", "allows 2 or less"),
        ("a = \"3\",", "{Name: a, Type: integer}", "Type"),
        ("", "{Name: a, Type: boolean}", "isn't in the block"),
        ("a = 1, -- {}", "", "ends the block"),
        ("a = \"x--y\",", "", "cuts the string"),
        ("a = 3000000000,", "", "32 bits"),
        ("a = 1e3,", "", "for a string"),
        ("a = 1, b = 2,", "", "shares its line"),
    ] {
        assert_eq!(
            check(entries, parameters).shows("config-mismatch").shows(cause).problems().len(),
            1,
            "{entries}"
        );
    }
    Scratch::with(&[("m/entry.lua", ""), ("m/metadata.yaml", "Parameters: [{Name: a}]")])
        .run(&["check"])
        .shows("can save none");
}

#[test]
fn an_incompatibility_must_name_an_id() {
    let scratch = Scratch::with(&[
        ("a/entry.lua", ""),
        ("a/mod.jsonc", "{\n\"incompatibilities\": {\"b\": \"*\"}}"),
        ("b/entry.lua", ""),
        ("b/mod.jsonc", "{\"id\": \"bee\"}"),
    ]);
    assert_eq!(scratch.json(&["check"]).shows("write `bee`").problems(), ["dependency@2"]);
}

#[test]
fn playing_finds_what_reading_cant_and_its_scenario_reproduces_it() {
    let console = "Mod.get_node('/root/DebugLayer')";
    for (entry, code, most_lines) in [
        ("function on_user_spawned(u) u.daily_rate = 400 / u.location.floor_num end".to_owned(), "bad-number", 1),
        ("function on_device_spawned(d) d.logic_controller.installed_nbw = 5 end".to_owned(), "lua-error", 1),
        ("function on_player_input(e) if e.keycode == 75 and e.ctrl_pressed then error('x') end end".to_owned(), "lua-error", 1),
        (format!("{console}.register_cmd('go', function() end)"), "one-shot-callback", 2),
        ("local b = create_node('Button', 'b') b.text = 'Hi' Mod.add_child(b) b.connect('pressed', function() end)".to_owned(), "one-shot-callback", 2),
        ("local first function on_user_spawned(u) first = first or u end function on_game_tick() if first then pcall(function() return first.name end) end end".to_owned(), "freed-object", 3),
        ("local world function on_game_state_ready() world = ModApiV1.get_game_world() end function on_game_tick() print(world.n_days) end".to_owned(), "lua-error", 2),
        (format!("{BLOCK_START}\nlocal config = {{\nper = 1,\n}}\n{BLOCK_END}\nfunction on_user_spawned(u) u.daily_rate = 1 / config.per end"), "bad-number", 2),
    ] {
        let scratch = Scratch::of_mod(&entry);
        if entry.contains("config") {
            scratch.write("m/metadata.yaml", "Parameters: [{Name: per, Type: number, Min: 0}]");
        }
        let findings = scratch.json(&["check", "--game", "0.10.11"]).records("finding");
        let scenario = findings.iter().find(|finding| finding["code"] == code).expect(&entry)["scenario"].as_str().unwrap().to_owned();
        assert!(scenario.lines().count() <= most_lines, "{scenario}");
        scratch.json(&["run", "--game", "0.10.11", "-e", &scenario]).shows(code);
    }
}

#[test]
fn a_newer_version_shows_what_an_upgrade_breaks() {
    let scratch = Scratch::of_mod("function on_location_spawned(floor)\n  floor.surge_immunity = true\nend");
    assert_eq!(problems(&scratch), [""; 0]);
    let ran = Ran::of(scratch.command(&["check", "--game", "0.13.4"]).env("GITHUB_ACTIONS", "true"));
    ran.exits(0)
        .shows("2 |   floor.surge_immunity = true")
        .shows("`power_immunity`")
        .shows("::warning file=m/entry.lua,line=2,title=unknown-member::");
}

#[test]
fn the_bundled_mods_get_no_warning() {
    Scratch::with(&[]).run(&["check", project("mods").to_str().unwrap(), "--deny-warnings"]).exits(0);
}

#[test]
fn every_function_of_the_real_libraries_is_known() {
    let list = "for _, name in ipairs{'math', 'string', 'table'} do for key in pairs(_G[name]) do \
        if type(_G[name][key]) == 'function' then print(name .. '.' .. key .. '()') end end end";
    let calls = Scratch::of_mod(list).load(towerhost::Host::builder()).logs();
    assert!(calls.len() > 40);
    assert_eq!(unreached(&calls.join(" ")), [""; 0]);
}

#[test]
fn correct_mods_get_no_warning_from_playing() {
    let shop = ("m/shop.lua", "return function() on_purchase() end");
    for entry in [
        "function on_purchase() Mod.name = 'x' end function on_game_tick() require('shop')() end",
        "local function label(it) local name = it.username return name or it.display_name end \
         function on_user_spawned(it) label(it) end function on_location_spawned(it) label(it) end",
        "local b = create_node('Button', 'b') b.text = 'Close' Mod.add_child(b) b.connect('pressed', function() b.hide() end)",
        "function on_user_spawned(u) local fee = ModApiV1.get_game_world().elevator_fee_per_floor\nu.daily_rate = 9 / fee end",
        "local function label(it) return it.username or it.display_name end \
         function on_user_spawned(it) label(it) end function on_location_spawned(it) label(it) end",
        "create_node('ColorRect', 'c').set_indexed('color:h', 0.5)",
    ] {
        let busted = ("m/tests/shop_test.lua", "it('x', function() io.open(require('lfs')) end)");
        assert_eq!(problems(&Scratch::with(&[("m/entry.lua", entry), shop, busted])), [""; 0], "{entry}");
    }
}

#[test]
fn a_mistake_is_reported_once_at_its_line_with_its_fix() {
    let close = "local b = create_node('Button', 'b') b.text = 'X' Mod.add_child(b)";
    for (entry, problem, help) in [
        (
            "function on_user_spawned(u) u.dayly_rate = math.max(\n1,\n2\n) end",
            "unknown-member@1",
            "daily_rate",
        ),
        (
            "function on_user_spawned(u) print(u.floor_num or 0) end",
            "unknown-member@1",
            "`location.floor_num`",
        ),
        ("local function get() return require('nope') end\nget()", "missing-module@1", "ship nope.lua"),
        ("_G.on_tick = function() Mod.name = 'x' end", "dead-hook@1", "on_game_tick"),
        ("local function on_user_spawned(u) u.daily_rate = 1 end", "dead-hook@1", "take out the `local`"),
        ("create_node('Button', 'b').connect('presed', print)", "unknown-member@1", "`pressed`"),
        (
            &format!(
                "{close} b.connect('pressed', function() b.hide() end) function on_player_input(e) if e.keycode == 75 and e.pressed then b.visible = not b.visible end end"
            ),
            "one-shot-callback@1",
            "works only once",
        ),
        (
            "local w function on_game_state_ready() w = ModApiV1.get_game_world() end function on_game_host_eod() print(w.n_days) end",
            "lua-error@1",
            "F11 doesn't fire that again",
        ),
    ] {
        let ran = Scratch::of_mod(entry).json(&["check", "--game", "0.10.11"]).shows(help);
        let mut problems = ran.problems();
        problems.retain(|found| found == problem || !found.starts_with("lua-error"));
        assert_eq!(problems, [problem], "{entry}");
    }
}

#[test]
fn types_come_from_the_module_that_require_finds_first() {
    let scratch = Scratch::with(&[
        ("m/entry.lua", "function on_game_tick(delta) if delta < 0 then print(require('Lib').nope) end end"),
        ("m/Lib.lua", "return Mod"),
        ("m/LIB/init.lua", "return {nope = 1}"),
    ]);
    assert_eq!(problems(&scratch), ["unknown-member@1"]);
}

#[test]
fn no_play_runs_none_of_the_mods_code() {
    let scratch = Scratch::of_mod("error('it ran')\nfunction on_user_spawned(u) u.dayly_rate = 1 end");
    let read = scratch.json(&["check", "--no-play"]).exits(0).hides("\"reached\"");
    assert_eq!(read.problems(), ["unknown-member@2"]);
    assert_eq!(scratch.json(&["check"]).exits(1).problems(), ["lua-error@1", "unknown-member@2"]);
}

#[test]
fn two_typos_on_one_line_stay_two_and_each_gains_the_scenario() {
    let scratch = Scratch::of_mod("function on_user_spawned(u) print(u.dayly_rate, u.dayly_rate) end");
    let ran = scratch.json(&["check"]);
    assert_eq!(ran.problems(), ["unknown-member@1"; 2]);
    assert_ne!(ran.column("finding", "column")[0], ran.column("finding", "column")[1]);
    assert!(ran.column("finding", "scenario").iter().all(|lua| lua.contains("spawn_user")), "{}", ran.out);
}

fn claiming(range: &str, entry: &str) -> Scratch {
    let manifest = format!(r#"{{"dependencies": {{"tower-networking-inc": "{range}"}}}}"#);
    Scratch::with(&[("m/entry.lua", entry), ("m/mod.jsonc", &manifest)])
}

#[test]
fn every_version_in_the_range_is_tried_and_a_finding_names_its_own() {
    let scratch = claiming(">=0.10.7", "function on_location_spawned(floor) floor.power_immunity = true end");
    let ran = scratch.json(&["check"]);
    assert_eq!(ran.problems(), ["unknown-member@1"]);
    assert_eq!(ran.column("finding", "games"), [r#"["0.10.11"]"#]);
    assert_eq!(ran.column("verdict", "game"), ["0.10.11", "0.12.7", "0.13.4"]);
    assert_eq!(ran.column("verdict", "warnings"), ["1", "0", "0"]);
    let shown = scratch.run(&["check"]).shows("also 0.10.11, 0.12.7").out;
    let words: Vec<String> =
        shown.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect();
    assert!(words.contains(&"m 1 warning ok ok 100%".into()), "{shown}");

    assert_eq!(
        scratch.json(&["check", "--game", "0.12.7"]).hides("games").column("verdict", "game"),
        ["0.12.7"]
    );
    let all = scratch.json(&["check", "--game", "all"]);
    assert_eq!(all.column("verdict", "warnings"), ["2", "1", "0", "0"]);
    assert_eq!(Scratch::of_mod("").json(&["check"]).column("verdict", "game"), ["0.13.4"]);
    assert_eq!(claiming("^0.9.0", "").json(&["check"]).problems(), ["dependency@1"]);
}

#[test]
fn many_findings_in_several_mods_come_as_a_digest() {
    let typos: String = (0..12).map(|index| format!("print(Mod.nope_{index})\n")).collect();
    let scratch =
        Scratch::with(&[("a/entry.lua", &typos), ("b/entry.lua", "error('boom')"), ("c/entry.lua", "")]);
    let digest = scratch.run(&["check"]).exits(1).shows("entry.lua:2 unknown-member").hides("nope_5");
    let digest =
        digest.shows("and 10 more unknown-member").shows("error[lua-error]").shows("`towerhost check b`");
    assert!(digest.out.lines().count() < 30, "{}", digest.out);
    scratch.run(&["check", "--full"]).shows("nope_5");
    scratch.run(&["check", "a"]).shows("nope_5");
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_check_of_the_installed_mods_ends_with_a_line_for_each() {
    let scratch = Scratch::with(&[]);
    for (name, entry) in [("broken", "error('x')"), ("fine", ""), ("odd", "print(Mod.nope)")] {
        scratch.write(&format!(".data/godot/app_userdata/Tower Networking Inc/mods/{name}/entry.lua"), entry);
    }
    let ran = scratch.run(&["check", "--installed"]).exits(1);
    let ending = "broken  fails on game 0.13.4, with 1 error\n\
                  fine    works on game 0.13.4\n\
                  odd     runs on game 0.13.4, with 1 warning\n";
    assert!(ran.out.ends_with(ending), "{}", ran.out);
}

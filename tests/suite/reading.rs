//! What `check --no-play` finds.

use serde_json::Value as Json;

use crate::support::{BLOCK_END, BLOCK_START, Scratch};

pub fn findings(entry: &str, flags: &[&str]) -> Vec<Json> {
    Scratch::of_mod(entry).json(&[&["check", "--game", "0.10.11"], flags].concat()).records("finding")
}

#[test]
fn the_deepest_source_that_is_read_fits_the_stack() {
    let nested = |open: &str, close: &str| format!("{}{}", open.repeat(95), close.repeat(95));
    for entry in [
        format!("x = 'a'{}", " .. x".repeat(150)),
        format!("x = _G{}", ".a()".repeat(950)),
        format!("x = x{}", " or x".repeat(1900)),
        format!("x = {}x", "not ".repeat(190)),
        format!("x = {}", nested("{{", "}}")),
        nested("print(function() ", " end)"),
        nested("if x then while x do ", " end end") + " x = 1",
    ] {
        Scratch::of_mod(&entry).run(&["check", "--no-play"]).exits(0).hides("can't be analysed");
    }
    // LuaJIT refuses this one, but an editor still asks for its tree.
    Scratch::of_mod(&format!("x = 1{}", " ^ 1".repeat(1900))).run(&["check", "--no-play"]).exits(1);
}

/// Each finding of reading alone as `code@line`, with a `?` after a note.
fn read_in(scratch: &Scratch, game: &str) -> Vec<String> {
    let ran = scratch.json(&["check", "--no-play", "--game", game]);
    ran.problems();
    ran.records("finding").iter().map(brief).collect()
}

fn brief(finding: &Json) -> String {
    let mark = if finding["severity"] == "note" { "?" } else { "" };
    format!("{}@{}{mark}", finding["code"].as_str().unwrap(), finding["line"])
}

/// Reads each case as a mod of its own, all in one run. `U{...}` is the body of a hook whose user is `u`.
#[track_caller]
fn expect(game: &str, cases: &[(&str, &[&str])]) {
    let scratch = Scratch::with(&[]);
    for (index, (source, _)) in cases.iter().enumerate() {
        let entry = match source.strip_prefix("U{").and_then(|rest| rest.strip_suffix('}')) {
            Some(body) => format!("function on_user_spawned(u) {body}\nend"),
            None => source.to_string(),
        };
        scratch.write(&format!("m{index}/entry.lua"), entry);
    }
    let found = scratch.json(&["check", "--no-play", "--game", game]).records("finding");
    let differences = cases.iter().enumerate().filter_map(|(index, (source, expected))| {
        let own: Vec<_> = found.iter().filter(|it| it["mod"] == format!("m{index}")).map(brief).collect();
        (own != *expected).then(|| format!("{source}\n  gives {own:?}, not {expected:?}\n"))
    });
    let differences: String = differences.collect();
    assert!(differences.is_empty(), "{differences}");
}

const MEMBER: &[&str] = &["unknown-member@1"];
const CALL: &[&str] = &["bad-call@1"];
const NOTHING: &[&str] = &[];

#[test]
fn a_local_has_the_type_of_its_branch_and_its_latest_assignment() {
    expect(
        "0.10.11",
        &[
            ("U{print(type(u)) u.dayly_rate = 1}", MEMBER),
            ("U{local it = {} it = u it.dayly_rate = 1}", MEMBER),
            ("U{local it = u it = {} it.dayly_rate = 1}", NOTHING),
            ("U{local it = u it = it.location print(it.floor_num, it.daily_rate)}", MEMBER),
            ("U{local it = u if u.is_active then it = {} return end it.dayly_rate = 1}", MEMBER),
            ("U{local it = u if u.is_active then it = {} end it.dayly_rate = 1}", NOTHING),
            ("U{local it = u for i = 1, 2 do if i == 2 then it.mine = 1 end it = {} end}", NOTHING),
            ("U{local it = u ::again:: if it ~= u then it.mine = 1 return end it = {} goto again}", NOTHING),
            ("U{local it = u local function swap() it = {} end swap() it.mine = 1}", NOTHING),
            ("U{local it = u local function later() it.mine = 1 end it = {} later()}", NOTHING),
            ("U{if type(u) == 'table' then u.mine = 1 end}", NOTHING),
            ("U{if type(u) == 'table' then return end u.dayly_rate = 1}", MEMBER),
            ("U{if type(u) == 'userdata' then u.dayly_rate = 1 else u.mine = 1 end}", MEMBER),
            (
                "U{local kind = type(u) if kind == 'table' or kind == 'string' then print(u.mine) end}",
                NOTHING,
            ),
            ("U{print(type(u) == 'table' and u.mine) pcall(function() u.dayly_rate = 1 end)}", MEMBER),
            (
                "U{local ok, it = pcall(function() return u end) if not ok then print(it:upper()) end}",
                NOTHING,
            ),
            (
                "U{local it = u.get_meta('x') if it.is_class('Label') then it.txet = '' end it.txet = ''}",
                MEMBER,
            ),
            (
                "function on_player_input(e) if e.get_class() == 'InputEventKey' then print(e.button_index) end end",
                MEMBER,
            ),
        ],
    );
}

#[test]
fn types_pass_through_classes_arrays_and_annotations() {
    const CLASS: &str = "local C = {} C.__index = C function C:pay() self.w:modify_player_cash(1, 'x') end";
    expect(
        "0.10.11",
        &[
            ("U{for _, it in ModApiV1.get_users():iter() do it:finish_setup() end}", CALL),
            ("U{ModApiV1.get_devices():get(0).prize = 1}", MEMBER),
            (&format!("{CLASS} setmetatable({{w = ModApiV1.get_game_world()}}, C):pay()"), CALL),
            (
                &format!(
                    "{CLASS} function C.new(w) local it = setmetatable({{}}, C) it.w = w return it end C.new(ModApiV1.get_game_world()):pay()"
                ),
                CALL,
            ),
            (
                &format!(
                    "{CLASS} local D = setmetatable({{}}, C) D.__index = D setmetatable({{w = ModApiV1.get_game_world()}}, D):pay()"
                ),
                CALL,
            ),
            (
                "U{local t = setmetatable({}, {__index = function() return {} end}) t.it = u t.other.mine = 1}",
                NOTHING,
            ),
            ("U{for _, it in pairs({a = u}) do it.dayly_rate = 1 end}", MEMBER),
            ("U{_G.kept = u kept.dayly_rate = 1}", MEMBER),
            (
                "---@type Location\nlocal floor = Mod.get_meta('x') print(floor.flor_num)",
                &["unknown-member@2"],
            ),
            (
                "---@return Array<Location>\nlocal function all() return Mod.get_meta('x') end print(all()[0].nope)",
                &["unknown-member@2"],
            ),
            ("---@class Location\n\n---@param it Location\nlocal function f(it) return it.mine end", NOTHING),
            ("---@param it Location | table\nlocal function f(it) return it.mine end", NOTHING),
        ],
    );
}

#[test]
fn nothing_is_said_of_a_value_whose_sources_are_not_all_known() {
    const SHOW: &str = "local function show(it, mine) if mine then print(it.mine) end end show(u)";
    expect(
        "0.10.11",
        &[
            (&format!("U{{{SHOW}}}"), MEMBER),
            (&format!("U{{{SHOW} u.connect('renamed', show)}}"), NOTHING),
            (
                &format!(
                    "U{{{SHOW} for _, f in ipairs{{show, print, function() end}} do f({{}}, true) end}}"
                ),
                NOTHING,
            ),
            (&format!("U{{{SHOW} coroutine.wrap(show)({{}}, true)}}"), NOTHING),
            ("U{local t = {it = u} t[tostring(u)] = {} t.it.mine = 1}", NOTHING),
            ("U{local t = {it = u} select(1, t).it = {} t.it.mine = 1}", NOTHING),
        ],
    );
}

#[test]
fn a_test_excuses_only_the_code_that_it_guards() {
    const TESTED: &[&str] = &["unknown-member@1?"];
    expect(
        "0.10.11",
        &[
            ("U{local f = u.location if f.power_immunity ~= nil then f.power_immunity = true end}", TESTED),
            (
                "U{local f = u.location if f.power_immunity == nil then return end f.power_immunity = true}",
                TESTED,
            ),
            (
                "U{if ModApiV1.get_game_version().minor > 11 then u.location.power_immunity = true end}",
                NOTHING,
            ),
            (
                "U{local f = u.location print(f.power_immunity or 1)\nf.power_immunity = true}",
                &["unknown-member@1?", "unknown-member@2"],
            ),
            ("U{if u.dayly_rate then\nprint(u.dayly_rate) end}", MEMBER),
            ("U{local c = {dayly_rate = 1} if c.dayly_rate then print(u.dayly_rate) end}", MEMBER),
            (
                "if Vector2 then\nprint(Vector2.create()) end\nprint(Vector2.create())",
                &["undefined-global@1?", "undefined-global@2?", "undefined-global@3"],
            ),
            (
                "local function make() return Vector2.create() end\nlocal has = Vector2 ~= nil if has then make() end",
                &["undefined-global@1?", "undefined-global@2?"],
            ),
        ],
    );
    let either = "U{local f = u.location if f.power_immunity ~= nil then f.power_immunity = true else f.surge_immunity = true end}";
    expect("0.13.4", &[(either, NOTHING)]);
}

#[test]
fn a_test_doesnt_excuse_a_mistyped_local() {
    const TESTED: &[&str] = &["undefined-global@1?"];
    expect(
        "0.10.11",
        &[
            ("local enabled = true if enabeld then print(enabled) end", &["undefined-global@1"]),
            ("local verbose = true if VERBOSE then print(verbose) end", TESTED),
            ("local vectors2 = {} if Vector2 then print(vectors2) end", TESTED),
        ],
    );
}

#[test]
fn a_colon_on_a_standard_library_is_a_bad_call() {
    expect(
        "0.10.11",
        &[
            ("print(string:format('%d', 1))", CALL),
            ("print(math:min(1, 2))", CALL),
            ("print(('%d'):format(1), os:clock())", NOTHING),
            ("local string = '%d' print(string:format(1))", NOTHING),
            ("function table:mine() end table:mine()", NOTHING),
        ],
    );
}

#[test]
fn no_comment_or_string_changes_a_finding() {
    expect(
        "0.10.11",
        &[
            (
                "function on_tick() print('on_tick') ModApiV1.get_game_world().modify_player_cash(1, 'x') end",
                &["dead-hook@1"],
            ),
            ("U{print(ModApiV1.get_users():total()) -- Array.total}", MEMBER),
            (
                "function Array.total() end function on_game_tick() print(ModApiV1.get_users():total()) end",
                NOTHING,
            ),
            (
                "print('@class Location')\n---@param it Location\nlocal function f(it) return it.nope end",
                &["unknown-member@3"],
            ),
            (
                "function on_tick() Mod.name = 'x' end for _, name in ipairs{'on_tick'} do _G[name]() end",
                NOTHING,
            ),
        ],
    );
}

#[test]
fn a_second_definition_of_a_hook_is_reported_unless_it_is_meant() {
    const HOOK: &str = "function on_game_tick() Mod.name = 'x' end";
    expect(
        "0.10.11",
        &[
            (&format!("{HOOK}\n{HOOK}"), &["duplicate-hook@2"]),
            (&format!("if Mod then {HOOK}\n{HOOK} end"), &["duplicate-hook@2"]),
            (&format!("if Mod then {HOOK} else {HOOK} end"), NOTHING),
            (&format!("{HOOK} if Mod then {HOOK} end"), NOTHING),
            (
                &format!(
                    "local old local function keep() old = on_game_tick end {HOOK} keep() function on_game_tick() old() end"
                ),
                NOTHING,
            ),
            (&format!("{HOOK} if Mod then return end {HOOK}"), NOTHING),
            (
                &format!("{HOOK} local f = rawget(_G, 'on_game_tick') function on_game_tick() f() end"),
                NOTHING,
            ),
            (&format!("{HOOK} local first = on_game_tick function on_game_tick() first() end"), NOTHING),
            (
                "local function first() print(1) end on_game_tick = first function on_game_tick() first() end",
                NOTHING,
            ),
        ],
    );
    let scratch = Scratch::with(&[("m/entry.lua", &format!("require('lib')\n{HOOK}")), ("m/lib.lua", HOOK)]);
    scratch.run(&["check", "--no-play"]).shows("entry.lua:2:10").shows("lib.lua:1: the one that is replaced");
}

#[test]
fn hooks_that_the_game_cannot_find_make_a_mod_inert() {
    const IN_TABLE: &str = "local M = {} function M.on_user_spawned(u) u.daily_rate = 1 end";
    expect(
        "0.10.11",
        &[
            (&format!("{IN_TABLE} print('loaded') return M"), &["inert-mod@1"]),
            ("return {on_game_tick = function() end}", &["inert-mod@1"]),
            ("function onUserSpawned(u) u.daily_rate = 1 end", &["inert-mod@1"]),
            ("function user_spawned(u) u.daily_rate = 1 end", &["inert-mod@1"]),
            ("function oon_user_spawned(u) u.daily_rate = 1 end", &["inert-mod@1"]),
            ("function game_tick() print(1) end function on_game_host_eod() game_tick() end", NOTHING),
            (&format!("{IN_TABLE} function on_game_tick() end"), &["dead-hook@1"]),
            (&format!("{IN_TABLE} Mod.name = 'x'"), &["dead-hook@1"]),
            (&format!("{IN_TABLE} on_user_spawned = M.on_user_spawned"), NOTHING),
            (&format!("{IN_TABLE} for name, hook in pairs(M) do _G[name] = hook end"), NOTHING),
            ("print('a marker mod')", NOTHING),
        ],
    );
}

#[test]
fn a_stopped_collector_must_be_run_later() {
    expect(
        "0.10.11",
        &[
            ("collectgarbage('stop') print(collectgarbage('count'))", &["collector-stopped@1"]),
            ("collectgarbage() collectgarbage('stop')", &["collector-stopped@1"]),
            ("collectgarbage('stop') collectgarbage('restart')", NOTHING),
            ("function on_game_tick() collectgarbage() end collectgarbage('stop')", NOTHING),
            ("Mod.connect('renamed', function() collectgarbage() end) collectgarbage('stop')", NOTHING),
            ("local gc = collectgarbage collectgarbage('stop') gc()", NOTHING),
        ],
    );
}

#[test]
fn harmless_calls_are_notes_and_certain_drops_are_warnings() {
    expect(
        "0.10.11",
        &[
            ("U{u.get_name(true)}", &["bad-call@1?"]),
            ("U{u.username = 42}", &["ignored-write@1"]),
            ("U{u.finish_setup = print}", &["ignored-write@1"]),
            ("local state = {counter = 0} print(state.conter, state.other)", MEMBER),
            (
                "local state = {} for key in pairs(_VERSION) do state[key] = 1 end state.counter = 1 print(state.conter)",
                NOTHING,
            ),
        ],
    );
}

#[test]
fn a_setting_that_changes_only_the_greeting_is_a_note() {
    let with = |key: &str, code: &str| {
        format!("{BLOCK_START}\nlocal config = {{\n{key} = true,\n}}\n{BLOCK_END}\n{code}")
    };
    expect(
        "0.10.11",
        &[
            (&with("double", "if config.double then print('on') end"), &["config-unread@3?"]),
            (&with("double", "function on_mod_load() print(config.double) end"), &["config-unread@3?"]),
            (&with("double", "if config.double then Mod.set_name('x') end"), NOTHING),
            (&with("double", "function on_game_tick() if config.double then print('on') end end"), NOTHING),
            (
                &with("double", "Mod.name = setmetatable({}, {__index = config}).double and 'a' or 'b'"),
                NOTHING,
            ),
            (&with("verbose", "if config.verbose then print('on') end"), NOTHING),
        ],
    );
}

#[test]
fn a_name_that_a_helper_is_given_is_reported_at_each_caller() {
    let entry = "local function set(o, k, v) o[k] = v end\nfunction on_user_spawned(u)\nset(u, 'dayly_rate', 1)\n\
        set(u, 'daily_rate', 1)\nset(u,\n'dayly_rate', 2) end";
    let scratch = Scratch::of_mod(entry);
    for command in [&["check", "--no-play"][..], &["check"], &["run", "-e", "game.spawn_user{}"]] {
        assert_eq!(scratch.json(command).problems(), ["unknown-member@3", "unknown-member@6"], "{command:?}");
    }
    scratch.edit("m/entry.lua", "= v end", "= v end -- towerhost: allow(unknown-member)");
    assert_eq!(scratch.json(&["check"]).problems(), NOTHING);
    let tries = "function on_user_spawned(u) for _, k in ipairs{'label', 'username'} do if u[k] then print(u[k]) end end end";
    assert_eq!(Scratch::of_mod(tries).json(&["check"]).problems(), NOTHING);
}

#[test]
fn a_name_is_guessed_only_when_it_is_close() {
    let cases = [
        ("u.dayly_rate", Some("daily_rate")),
        ("u.dailyRate", Some("daily_rate")),
        ("u.get_daily_rate", Some("daily_rate")),
        ("u.floor_num", Some("location.floor_num")),
        ("w.proposal_controller", Some("propmod_controller")),
        ("w.cash_balance", Some("player_cash_balance")),
        ("u.logic_controller.installed_storage", Some("installed_sto")),
        ("wrld", Some("world")),
        ("Mod.config", None),
        ("w.play_options.size", None),
        ("w.foo_controller", None),
    ];
    let lines: String = cases.iter().map(|(read, _)| format!("print({read})\n")).collect();
    let entry = format!("function on_user_spawned(u) local w, world = ModApiV1.get_game_world() {lines} end");
    let found = findings(&entry, &["--no-play"]);
    let guesses: Vec<_> = found.iter().map(|it| it["fix"]["edits"][0]["text"].as_str()).collect();
    assert_eq!(guesses, cases.map(|(_, guess)| guess));
    assert!(
        found.iter().all(|it| it["help"].as_str().unwrap().contains("did you mean") == it["fix"].is_object())
    );
}

#[test]
fn a_host_module_gets_one_note_however_many_files_require_it() {
    let require = "require('towerhost.scaling')";
    let scratch =
        Scratch::with(&[("m/entry.lua", &format!("require('lib')\n{require}")), ("m/lib.lua", require)]);
    for command in ["check", "run"] {
        assert_eq!(scratch.json(&[command]).column("finding", "code"), ["host-only"], "{command}");
    }
}

#[test]
fn odd_line_ends_and_encodings_are_named_as_the_cause() {
    let scratch = Scratch::of_mod("-- a comment\rlocal a = 1\rprint(Mod.nope)\r");
    assert_eq!(read_in(&scratch, "0.10.11"), ["unknown-member@3"]);

    let scratch =
        Scratch::with(&[("m/entry.lua", "require('lib')"), ("m/lib.lua", "local a = 1\rreturn a\r")]);
    for command in ["check", "run"] {
        scratch
            .run(&[command])
            .exits(1)
            .shows("the lines of lib.lua end in CR alone")
            .hides("malformed number");
    }
    for encode in [u16::to_le_bytes, u16::to_be_bytes] {
        scratch.write("m/entry.lua", "print('hi')".encode_utf16().flat_map(encode).collect::<Vec<_>>());
        for command in ["check", "run"] {
            scratch.run(&[command]).exits(1).shows("entry.lua is saved as UTF-16");
        }
    }
}

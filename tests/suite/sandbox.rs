//! No mod can hang, crash or escape the host. These run on ordinary test threads, as an embedder's would.

use std::time::Duration;

use towerhost::{Host, Limits};

use crate::support::{Scratch, V0_10_11, V0_13_4, in_hook, play, play_in};

fn beside_a_healthy_mod(body: &str) -> Scratch {
    Scratch::with(&[
        (
            "bad/entry.lua",
            &format!(
                "local function spin() while true do end end function on_game_tick() {body} print('went on') end"
            ),
        ),
        ("good/entry.lua", "function on_game_tick() print('healthy') end"),
    ])
}

#[track_caller]
fn ends(body: &str, code: &str, cause: &str) {
    let played =
        play_in(&beside_a_healthy_mod(body), V0_13_4, "game.tick()").prints(&["healthy"]).says(cause);
    let finding = played.findings.iter().find(|finding| finding.code.name() == code).expect(code);
    assert_eq!(
        (finding.mod_id.as_deref(), finding.hook.as_deref(), finding.line),
        (Some("bad"), Some("on_game_tick"), Some(1))
    );
}

macro_rules! runaways {
    ($($name:ident: $body:expr => $cause:literal,)*) => {
        $(#[test] fn $name() { ends($body, "limit-exceeded", $cause); })*
    };
}

runaways! {
    a_loop: "spin()" => "instructions",
    a_tail_call_loop: "local function again() return again() end again()" => "instructions",
    a_loop_around_pcall: "while true do pcall(spin) end" => "instructions",
    a_loop_of_caught_errors: "while true do pcall(error, 'x') end" => "instructions",
    a_loop_in_a_coroutine: "coroutine.wrap(spin)()" => "instructions",
    a_loop_around_resume: "while true do coroutine.resume(coroutine.create(spin)) end" => "instructions",
    a_loop_in_an_xpcall_handler: "while true do xpcall(spin, spin) end" => "instructions",
    a_loop_in_the_handler_of_an_error: "xpcall(error, spin)" => "instructions",
    a_loop_in_an_errors_tostring: "error(setmetatable({}, {__tostring = spin}))" => "instructions",
    a_loop_in_a_chunk_reader: "while true do load(spin) end" => "instructions",
    a_loop_after_jit_on: "jit.on() debug.sethook() spin()" => "instructions",
    a_loop_of_bridge_calls: "while true do ModApiV1.get_game_world().get_children() end" => "instructions",
    a_loop_of_unknown_members: "local i = 0 while true do i = i + 1 local _ = Mod['x' .. i] end" => "instructions",
    recursion_through_gsub: "local function f() return (('x'):gsub('.', f)) end f()" => "nested calls",
    recursion_through_coroutines: "local function f() return coroutine.wrap(f)() end f()" => "nested calls",
    a_chain_of_native_coroutines: "local f = print for _ = 1, 50000 do f = coroutine.wrap(f) end f()" => "nested calls",
    recursion_through_the_games_methods: "local a = Array.create() a:append('callv') a:append(a) Mod.callv('callv', a)" => "deep",
    a_huge_string: "pcall(string.rep, 'x', 2^30)" => "memory",
    a_doubling_string: "local s = 'x' while true do pcall(function() s = s .. s end) end" => "memory",
    a_table_bomb: "local t = {} while true do t[#t + 1] = {} end" => "memory",
    a_bomb_in_the_world: "local a, s = Array.create(), ('x'):rep(2^20) while true do a:append(s) end" => "handed to the game",
    too_many_objects: "while true do create_node('Node', 'n') end" => "objects",
}

#[test]
fn lua_recursion_is_the_stack_overflow_that_the_game_gives() {
    ends("local function f() return 1 + f() end f()", "lua-error", "stack overflow");
    let played = play_in(
        &beside_a_healthy_mod("local function f() table.sort({1, 2}, f) end f()"),
        V0_13_4,
        "game.tick()",
    )
    .prints(&["healthy"]);
    assert_eq!(played.findings.len(), 1);
    let played = play_in(
        &beside_a_healthy_mod("local function f() local ok, e = pcall(f) error(e, 0) end f()"),
        V0_13_4,
        "game.tick()",
    )
    .prints(&["healthy"]);
    assert!(played.findings.iter().any(|finding| finding.severity == towerhost::Severity::Error));
}

#[test]
fn output_has_a_limit() {
    let played = play_in(&beside_a_healthy_mod("while true do print('x') end"), V0_13_4, "game.tick()")
        .warns(&["limit-exceeded"])
        .says("output");
    assert_eq!(played.logs.last().unwrap(), "healthy");
}

#[test]
fn no_finaliser_can_be_written() {
    let body = "local function spin() while true do end end getmetatable(newproxy(true)).__gc = spin Object.__gc = spin getmetatable(user).__gc = spin
        pcall(debug.setmetatable, user, {__gc = spin}) local _ = user.location collectgarbage() collectgarbage() print('done')";
    in_hook(V0_10_11, body).prints(&["done"]);
}

#[test]
fn deep_structures_dont_overflow_the_hosts_stack() {
    in_hook(V0_10_11, "local a = Array.create() for _ = 1, 50000 do local outer = Array.create() outer:append(a) a = outer end world.acquired_techs = a print('built')").prints(&["built"]);
    in_hook(V0_10_11, "local top = create_node('Node', 'n') for _ = 1, 20000 do local outer = create_node('Node', 'n') outer.add_child(top) top = outer end top.free() print('freed')").prints(&["freed"]);
}

fn small_budget() -> Limits {
    Limits { instructions: 100_000, ..Limits::default() }
}

#[test]
fn the_instruction_limit_is_deterministic_and_three_strikes_switch_a_mod_off() {
    let scratch = Scratch::of_mod(
        "count = 0 function on_game_tick() print(count) while true do count = count + 1 end end",
    );
    let run = || {
        let host = scratch.load(Host::builder().limits(small_budget()));
        host.tick(10, None).unwrap();
        assert!(host.findings().iter().any(|finding| finding.message.contains("switched off")));
        host.reload().unwrap();
        host.tick(1, None).unwrap();
        host.logs()
    };
    let logs = run();
    assert_eq!((logs.len(), &logs[3]), (4, &"0".to_owned()));
    assert_eq!(logs, run());
}

#[test]
fn slow_library_calls_end_at_the_time_limit() {
    let limits = Limits { time: Duration::from_millis(300), ..Limits::default() };
    let host = beside_a_healthy_mod("local s = ('x'):rep(1e6) while true do s:upper() end")
        .load(Host::builder().limits(limits));
    host.tick(2, None).unwrap();
    assert_eq!(host.logs(), ["healthy"; 2]);
    assert!(host.findings()[0].message.contains("0.3 s"), "{:?}", host.findings());
}

pub const ENDLESS_MATCH: &str = "string.find(('a'):rep(200), ('.-'):rep(20) .. 'b')";

#[test]
fn a_pathological_pattern_ends_the_run_and_names_its_hook() {
    let ran = beside_a_healthy_mod(ENDLESS_MATCH).json(&["run", "--max-seconds", "0.2"]).exits(1);
    assert_eq!(
        [ran.column("finding", "mod"), ran.column("finding", "hook")].concat(),
        ["bad", "on_game_tick"]
    );
    assert_eq!(ran.column("summary", "errors"), ["1"]);
}

#[test]
fn a_large_live_heap_is_a_warning_and_garbage_is_not() {
    play(V0_10_11, "function on_game_tick() kept = ('x'):rep(2e6) end", "game.tick()")
        .warns(&["heap-budget"]);
    play(
        V0_10_11,
        "function on_game_tick() local t = {} for i = 1, 1e5 do t[i] = {} end end",
        "game.tick(3)",
    )
    .warns(&[]);
}

#[test]
fn the_system_is_out_of_reach() {
    let scratch = Scratch::with(&[
        ("secret.lua", "return 'secret'"),
        ("other/entry.lua", ""),
        ("other/secret.txt", "secret"),
    ]);
    let outside = scratch.path("secret.lua").to_string_lossy().replace('\\', "/");
    let attempts = format!(
        "local path = '{outside}' local function refused(f, ...) local ok, result = pcall(f, ...) print(not ok or not result or result == -1) end
        for _, f in ipairs{{io.open, io.lines, io.popen, dofile, loadfile, os.remove, os.execute, package.loadlib}} do refused(f, path) end
        refused(io.open, path, 'w') refused(os.getenv, 'PATH')
        for _, name in ipairs{{path, 'mod://' .. path, 'mod://../secret.lua', 'mod://..\\\\secret.lua', 'mods://other/secret.txt', 'mod://link.lua'}} do refused(ModFileSystem.open, name, 1) end
        refused(require, 'link') package.path = 'mod://../?.lua;' .. path refused(require, 'secret')
        local _ = 1LL refused(require, 'ffi') refused(function() return package.loaded.ffi or debug.getregistry()._LOADED end)
        local code = string.dump(function() end) refused(load, code) refused(loadstring, '#\\n' .. code) refused(load, code, 'x', 'b')
        refused(debug.getupvalue, pcall, 1) refused(function() return debug.getinfo(1).func end) refused(jit.status)
        function on_mods_loaded() refused(Mod.get_node('../other').filesystem.open, 'mod://secret.txt', 1) pcall(os.exit, 3) print(false) end"
    );
    scratch.write("m/entry.lua", attempts);
    #[cfg(unix)]
    std::os::unix::fs::symlink(scratch.path("secret.lua"), scratch.path("m/link.lua")).unwrap();
    play_in(&scratch, V0_10_11, "").prints(&["true"; 27]);
    assert_eq!(scratch.read("secret.lua"), "return 'secret'");
}

#[test]
fn bytecode_is_no_entry_file() {
    play(V0_10_11, "\x1bLJ\x02", "").warns(&["syntax-error"]).says("bytecode");
    play(V0_10_11, "\u{feff}\x1bLJ\x02", "").warns(&["syntax-error"]);
}

#[test]
fn a_mods_text_stays_text() {
    let scratch = Scratch::with(&[
        (
            "m/entry.lua",
            "print('\\27[2J\\r\\194\\155\\255\\n::error::forged') function on_user_spawned(u) u.username = '\\27]0;x\\7' error('\\27[1m\\n::error::x') end -- \x1b[5m",
        ),
        ("m/mod.jsonc", "{\"id\": \"\\u001b[31m\"}"),
    ]);
    for arguments in [&["run"][..], &["check"], &["run", "--format", "json"], &["curve"]] {
        let ran = crate::support::Ran::of(scratch.command(arguments).env("NO_COLOR", "1")).exits(1);
        assert!(!ran.out.contains(|letter: char| letter.is_control() && letter != '\n'), "{:?}", ran.out);
        assert!(!ran.out.lines().any(|line| line.trim_start().starts_with("::")), "{}", ran.out);
    }
    let coloured = crate::support::Ran::of(scratch.command(&["run"]).env("CLICOLOR_FORCE", "1"));
    coloured.hides("\x1b[2J").hides("\x1b]0").hides("\x1b[5m").shows("\\x1b[2J");
    assert_eq!(scratch.json(&["run"]).column("print", "text"), ["\x1b[2J\r\u{9b}\u{fffd}\n::error::forged"]);
}

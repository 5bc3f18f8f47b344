//! Values are what the game would give, and cross between states unchanged.

use towerhost::{Host, Value};

use crate::support::{Scratch, V0_10_11, V0_13_4, in_hook, play, project};

#[test]
fn formatting_rounds_ties_up_as_the_game_does() {
    in_hook(V0_10_11, "print(('%.0f %.0f %.2f %.1e %.2g'):format(2.5, 12.5, 0.125, 1.25, 0.125)) print(('%f'):format(1e-200))")
        .prints(&["3 13 0.13 1.3e+00 0.13", "0.000000"]);
}

#[test]
fn an_error_of_format_names_the_callers_line() {
    in_hook(V0_10_11, "print(pcall(function()\nlocal _ = string.format('%d', 'x') end))")
        .prints(&["false entry.lua:2: bad argument #2 to 'format' (number expected, got string)"]);
}

#[test]
fn only_real_addresses_become_serial_numbers() {
    let body = "local mac = setmetatable({}, {__tostring = function() return 'MAC: 0x1f' end})
        print(mac, ('%s'):format(mac), {})
        print(('%12p|%-12p|%p|%p|100%%p'):format('x', 'x', print, 1))";
    in_hook(V0_10_11, body).prints(&[
        "MAC: 0x1f MAC: 0x1f table: 0x00000001",
        "  0x00000002|0x00000002  |0x00000003|NULL|100%p",
    ]);
}

#[test]
fn a_string_is_a_number_wherever_lua_takes_it_for_one() {
    let body = "print(math.exp('0x10') == math.exp(16), math.pow(' 2 ', '0x1p2'), math.log('1e1', '10'), (pcall(math.sin, '1x')))";
    in_hook(V0_10_11, body).prints(&["true 16 1 false"]);
}

#[test]
fn pairs_over_keys_with_addresses_gets_a_note() {
    for keys in ["[{}] = 1, [{}] = 2", "[print] = 1, n = 2", "[user] = 1, [world] = 2"] {
        in_hook(V0_10_11, &format!("for _ in pairs{{{keys}}} do end")).notes(&["unstable-order"]);
    }
    in_hook(V0_10_11, "for _ in pairs{1, a = 2, [true] = 3} do end for _ in pairs{[user] = 1} do end print(pairs{} == next)")
        .notes(&[])
        .prints(&["true"]);
}

#[test]
fn bytes_cross_between_states_unchanged() {
    let entry = "function echo(text, list) return #text, text, list end";
    let scenario =
        "local length, text, list = game.mod().call('echo', '\\255', {['\\254'] = 'a\\200', ['\\253'] = 1})
        assert(length == 1 and text == '\\255' and list['\\254'] == 'a\\200' and list['\\253'] == 1)
        assert(game.spawn_user{username = 'a\\255'}.username == 'a\u{fffd}')
        return 'é\\255\\n'";
    let returned = Scratch::of_mod(entry).load(Host::builder()).run_scenario("s", scenario).unwrap();
    assert_eq!(returned, [Value::Bytes(b"\xc3\xa9\xff\n".to_vec())]);
    assert_eq!(returned[0].to_string(), "\"é\\255\\n\"");
}

#[test]
fn print_and_write_share_lines_and_a_scripts_last_one_is_shown() {
    in_hook(V0_10_11, "io.write('a', 1) print('b') io.write('c\\n', 'd') io.stdout:write('e\\n')")
        .prints(&["a1b", "c", "de"]);
    let ran = Scratch::of_mod("").json(&["run", "-e", "io.write('total: ', 5)"]).exits(0);
    assert_eq!(ran.column("print", "text"), ["total: 5"]);
}

#[test]
fn the_debug_library_sees_past_a_tables_protected_metatable() {
    let body = "local real = {__metatable = 'locked'} local t = setmetatable({}, real)
        print(debug.getmetatable(t) == real, debug.getmetatable(user) == Object) debug.setmetatable(t, nil) print(getmetatable(t))";
    in_hook(V0_10_11, body).prints(&["true true", "nil"]);
}

#[test]
fn a_stopped_collector_stays_stopped_and_its_garbage_counts() {
    let entry = "collectgarbage('stop')
        function on_game_tick() local _ = {} for i = 1, 200 do _[i] = {} end end
        function on_game_host_eod() print(collectgarbage('isrunning'), collectgarbage('count') > 4000) end";
    play(V0_10_11, entry, "game.tick(400) game.end_day()")
        .prints(&["false true"])
        .warns(&["heap-budget"])
        .says("collector stopped");
}

/// Some versions of the game's sandbox cut toward zero in `math.ceil` and `math.floor`.
#[test]
fn the_lua_twin_rounds_rightly_under_both_sandbox_versions() {
    let calls = "local s = require('towerhost.scaling')
        for _, rate in ipairs{400, -400, 0, 1} do print(s.apply(rate, s.logarithmic(5, 2)), s.apply(rate, 2)) end
        print(s.player_reward(5, 2, 2, 0.5, 0.5), s.player_reward(5, 1, 2, 0.5, 0))";
    let cutting = "math.ceil = function(x) return (math.modf(x)) end math.floor = math.ceil";
    let [true_rounding, cut] = ["", cutting].map(|rounding| {
        let scratch = Scratch::of_mod(&format!("{rounding} {calls}"));
        scratch
            .write("m/towerhost/scaling.lua", std::fs::read(project("lua/towerhost/scaling.lua")).unwrap());
        scratch.load(Host::builder().as_game(true)).logs()
    });
    assert_eq!(true_rounding, ["2646\t800", "-2645\t-800", "0\t0", "7\t2", "11\t8"]);
    assert_eq!(cut, true_rounding);
}

#[test]
fn an_error_after_a_reload_is_traced_to_the_hook_that_sets_its_variable() {
    let ticking = "function on_game_tick() print(state.count) end";
    let after_reload =
        |ready: &str| play(V0_13_4, &format!("local state {ready} {ticking}"), "game.reload() game.tick()");
    after_reload("on_game_state_ready = function() pcall(function() state={count = 1} end) end").says("F11");
    after_reload("function on_game_state_ready() local state = {} --[[ state = 1 ]] end")
        .says("check that it isn't nil");
}

#[test]
fn a_list_with_a_hole_has_the_games_length_on_every_load() {
    play(V0_10_11, "print(#{1, nil, 3})", "game.restart()").prints(&["1"]);
}

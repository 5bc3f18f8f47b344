//! `check` over a mod's whole life: saves, the menu, a second game, the terminal, and features that no player can use.

use crate::support::{Ran, Scratch, V0_10_0, V0_10_11, V0_13_4, spec};

const CASH: &str = "ModApiV1.get_game_world().modify_player_cash";
const KEY: &str =
    "function on_player_input(e) if not e.is_class('InputEventKey') or e.is_echo() then return end";

fn check(game: &str, entry: &str) -> Ran {
    Scratch::of_mod(entry).json(&["check", "m", "--game", game])
}

/// The mod gets just these problems, and none once `from` is replaced by `to`.
#[track_caller]
fn mended(game: &str, entry: &str, expected: &[&str], (from, to): (&str, &str)) {
    assert_eq!(check(game, entry).problems(), expected);
    assert!(entry.contains(from));
    assert_eq!(check(game, &entry.replace(from, to)).problems(), [""; 0]);
}

#[test]
fn a_relaunch_keeps_the_world_and_starts_the_mods_anew() {
    let scratch = Scratch::of_mod(
        "count = 0 function on_game_host_eod() count = count + 1 end function get() return count, loaded end
        function on_mod_load() print('world', ModApiV1.get_game_world() ~= nil) end
        function on_save_export(data) data.count, data.user = count, keeps and ModApiV1.get_users()[0] or nil end
        function on_save_import(data) loaded = data.count end function keep() keeps = true end",
    );
    spec(
        &scratch,
        r#"it("relaunches", function()
            local user = game.spawn_user{daily_rate = 7}
            game.end_day(3)
            game.relaunch()
            assert.same({0, 3}, {game.mod().call("get")})
            assert.same({7, 10021}, {user.daily_rate, game.world.player_cash_balance})
            assert.same({"world\tfalse", "world\tfalse"}, game.logs())
            game.mod().call("keep")
            assert.has_error(game.relaunch)
        end)
        it("has no world in the menu", function()
            game.to_menu()
            game.tick(3)
            assert.has_error(game.end_day)
            game.new_world()
            assert.equal(10000, game.world.player_cash_balance)
        end)"#,
    );
}

#[test]
fn state_must_go_with_the_save() {
    let streak = format!(
        "local state = {{ streak = 0 }}\nfunction on_game_host_eod() state.streak = state.streak + 1\n{CASH}(state.streak, 'Streak') end\n--more"
    );
    let saved = "function on_save_export(data) data.streak = state.streak end function on_save_import(data) state.streak = data.streak or 0 end";
    mended(V0_13_4, &streak, &["save-unsafe@1", "save-unsafe@1"], ("--more", saved));
    // With no save hooks, only the second game is the author's to mend.
    mended(
        V0_10_11,
        &streak,
        &["save-unsafe@1"],
        ("--more", "function on_game_state_ready() state.streak = 0 end"),
    );
    let gift = format!("function on_game_state_ready()\nif true then {CASH}(500, 'Gift') end end");
    mended(V0_13_4, &gift, &["save-unsafe@2"], ("true", "ModApiV1.get_game_world().n_days == 0"));
    let counts =
        "local seen = 0 function on_user_spawned(user) seen = seen + 1 print(seen) user.daily_rate = 5 end";
    assert_eq!(check(V0_13_4, counts).problems(), [""; 0]);
}

#[test]
fn what_only_the_start_sets_up_stops_at_f11() {
    let entry = "local ready\nfunction on_game_state_ready() ready = true end\nfunction on_user_spawned(user) if ready then user.daily_rate = 5 end end";
    mended(V0_13_4, entry, &["reload-unsafe@3"], ("if ready", "if ModApiV1.get_game_world()"));
    let panel = "function on_mods_loaded() local ui = ModApiV1.get_base_ui()\nif true then ui.add_child(create_node('Panel', 'Hud')) end end";
    mended(V0_13_4, panel, &["reload-unsafe@2"], ("true", "not ui.has_node('Hud')"));
}

#[test]
fn rare_states_are_played() {
    let nulls = "function on_game_tick() for _, it in ModApiV1.get_devices():iter() do\nif true then local _ = it.price end end end";
    mended(V0_13_4, nulls, &["lua-error@2"], ("true", "it"));
    let held = format!(
        "local held {KEY} if e.keycode == 4194335 then held = e.is_pressed() end end\nfunction on_game_tick() if held then error('held') end end"
    );
    mended(V0_13_4, &held, &["lua-error@2"], ("error('held')", "print('held')"));
    let typed = format!(
        "{KEY}\nif e.is_pressed() and e.keycode == 71 and not e.ctrl_pressed then {CASH}(5, 'x') end end"
    );
    mended(V0_13_4, &typed, &["key-while-typing@2"], ("not e.ctrl", "e.ctrl"));
    let piles =
        "function on_game_tick() if true then\nMod.connect('renamed', function() end) done = true end end";
    assert!(check(V0_10_11, piles).problems().contains(&"heap-budget@2".into()));
}

/// The mod `m` beside its optional dependency `tool-bar`, which builds `/root/NODE`.
fn beside_tool_bar(entry: &str, node: &str) -> Scratch {
    let manifest = r#"{"id": "m", "dependencies_optional": {"tool-bar": "*"}}"#;
    let other = format!(
        "function on_mod_load() local root = Mod.get_node('/root') if not root.has_node('{node}') then root.add_child(create_node('Node', '{node}')) end end"
    );
    Scratch::with(&[("m/entry.lua", entry), ("m/mod.jsonc", manifest), ("tool-bar/entry.lua", &other)])
}

#[test]
fn an_optional_dependency_is_played_absent_and_present() {
    let entry = "function on_game_host_eod() local bar = Mod.get_node_or_null('/root/ToolBar')\nif bar then error('beside') end\nprint(bar.name) end";
    let scratch = beside_tool_bar(entry, "ToolBar");
    assert_eq!(scratch.json(&["check", "m"]).problems(), ["lua-error@3"]);
    assert_eq!(scratch.json(&["check", "."]).problems(), ["lua-error@2", "lua-error@3"]);
}

#[test]
fn an_optional_dependency_is_played_past_the_first_game() {
    let entry = "local days = 0 function on_game_host_eod() days = days + 1\nif days > 300 and Mod.get_node_or_null('/root/Bar') then error('late') end end";
    let scratch = beside_tool_bar(entry, "Bar");
    assert_eq!(scratch.json(&["check", "."]).problems(), ["lua-error@2"]);
}

#[test]
fn features_that_no_player_can_use_are_named() {
    let early = "function on_mod_load() local world = ModApiV1.get_game_world()\nif world then world.link_fee_mult = 2 end end";
    mended(V0_13_4, early, &["unusable@2"], ("on_mod_load", "on_game_state_ready"));
    let printer =
        "function on_device_spawned(it)\nif it.device_hardware_class == 18 then it.price = 1 end end";
    mended(V0_13_4, printer, &["unusable@2"], ("18", "7"));
    let job =
        "function on_game_host_eod() coroutine.resume(coroutine.create(function()\nprint(#nil) end)) end";
    mended(V0_13_4, job, &["swallowed-error@2"], ("#nil", "1"));
    let budget = "function on_game_host_eod() local start = os.clock() if os.clock() - start > 1 then print('slow') end end";
    assert_eq!(check(V0_13_4, budget).problems(), [""; 0]);
}

#[test]
fn a_helpers_fault_is_its_callers() {
    let entry = "local function shout(text) print(text .. '!') end\nlocal function name(user, it) user.username = it end
        function on_user_spawned(user) shout('a') name(user, 'a')\nname(user, 5)\nshout(nil) end";
    let ran = check(V0_13_4, entry);
    assert_eq!(ran.problems(), ["ignored-write@4", "lua-error@5"]);
    assert_eq!(ran.records("finding")[1]["related"][0]["line"], 1);
    let listed = "local function get(it, name) return it[name] end function on_game_state_ready() end
        function on_user_spawned(user) for _, name in ipairs{'rate'} do\nprint(get(user, name)) end end";
    assert_eq!(check(V0_13_4, listed).problems(), ["unknown-member@3"]);
    let probe =
        "function on_game_host_eod() local ok, shops = pcall(function() return ModApiV1.get_merchants() end)
        print(#(ok and shops or ModApiV1.get_game_world().device_merchants)) end";
    assert_eq!(check(V0_10_0, probe).problems(), [""; 0]);
}

#[test]
fn manifests_must_agree() {
    let scratch = Scratch::with(&[
        ("m/entry.lua", "function on_mod_load() end"),
        ("m/mod.jsonc", "{\"id\": \"one\",\n\"version\": \"1.0.0\"}"),
        ("m/metadata.yaml", "ID: other\nVersion: 1.0.1\n"),
    ]);
    assert_eq!(scratch.json(&["check", "m"]).problems(), ["bad-manifest@1", "bad-manifest@2"]);
}

#[test]
fn warnings_with_one_cause_are_told_as_one() {
    let call = "world:modify_player_cash(1, 'x')\n";
    let scratch = Scratch::of_mod(&format!(
        "function on_game_host_eod() local world = ModApiV1.get_game_world() {} end",
        call.repeat(4)
    ));
    let folded = scratch.json(&["check", "m"]);
    assert_eq!(
        (folded.problems(), folded.column("verdict", "warnings")),
        (vec!["bad-call@1".to_owned()], vec!["1".to_owned()])
    );
    assert_eq!(folded.records("finding")[0]["related"].as_array().unwrap().len(), 3);
    assert_eq!(scratch.json(&["check", "m", "--full"]).problems().len(), 4);
}

#[test]
fn a_one_shot_command_is_no_lost_state() {
    let entry = "local status
        local function pay() ModApiV1.get_game_world().modify_player_cash(5, 'x') status = 'paid' print(status) end
        function on_game_state_ready() local console = Mod.get_node('/root/DebugLayer')
        console.enabled = true console.register_cmd('pay', pay) end";
    let codes = check("0.10.11", entry).column("finding", "code");
    assert!(
        codes.contains(&"one-shot-callback".into()) && !codes.contains(&"save-unsafe".into()),
        "{codes:?}"
    );
}

#[test]
fn a_key_that_switches_the_debug_console_is_judged_like_any_other() {
    let entry = "function on_player_input(event)
        if event.get_class() == 'InputEventKey' and event.pressed and event.shift_pressed and event.keycode == 68 then
        local console = Mod.get_node('/root/DebugLayer') console.enabled = not console.enabled end end";
    let mut problems = check(V0_13_4, entry).problems();
    problems.sort();
    assert_eq!(problems, ["key-repeat@3", "key-while-typing@2"]);
}

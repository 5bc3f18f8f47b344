//! The `game` driver: plain and strict.

use crate::support::{Scratch, V0_10_11, play, project, spec};

#[test]
fn objects_are_strict_and_arrays_are_tables() {
    spec(
        &Scratch::of_mod(""),
        r#"it("works", function()
            local user = game.spawn_user{floor = 3, username = "ann", logic_controller = {networkctl = {network_address = "@a"}}}
            assert.are.equal(user, game.world.users[1])
            assert.are.equal(user.location, game.spawn_user{floor = 3}.location)
            assert.are.equal("@a", user.logic_controller.network_address)
            assert.is_nil(game.spawn_device{logic_controller = false}.logic_controller)
            game.world.propmod_controller.mods = {game.create("PropMod", {submitted = true})}
            assert.are.equal(1, game.world.propmod_controller.history_proposal_count)
            user.location.position = {x = 1.5}
            assert.are.same({x = 1.5, y = 0}, user.location.position)
            assert.are.equal(user.get_class(), user:get_class())
            for pattern, mistake in pairs{
                ["did you mean `daily_rate`"] = function() return user.dialy_rate end,
                ["expected int, got 1.5"] = function() user.daily_rate = 1.5 end,
                ["expected int, got \"5\""] = function() game.spawn_user{daily_rate = "5"} end,
                ["whole number"] = function() game.spawn_user{floor = 0.5} end,
                ["did you mean `PropMod`"] = function() game.create("PropMood") end,
                ["did you mean `escape`"] = function() game.press("escpe") end,
                ["did you mean `shift`"] = function() game.press("shfit+a") end,
                ["did you mean `end_day`"] = function() game.endday() end,
                ["0.10.0, 0.10.11"] = function() game.restart{game = "9"} end,
                ["was given 0 arguments"] = function() game.world.add_location() end,
            } do assert.error_matches(mistake, pattern) end
            assert.are.equal(2, #game.world.users)
        end)"#,
    );
}

#[test]
fn unknown_commands_and_buttons_name_the_known_ones() {
    let entry = "Mod.get_node('/root/DebugLayer').register_cmd('m_money', function() end)
        local button = create_node('Button', 'b') button.text = 'Add money' Mod.add_child(button)";
    spec(
        &Scratch::of_mod(entry),
        r#"it("works", function()
            assert.error_matches(function() game.command("m_mony") end, "did you mean `m_money`")
            assert.error_matches(function() game.click("zzz") end, "choose from: Add money")
        end)"#,
    );
}

#[test]
fn stubs_calls_and_modules_reach_into_the_mod() {
    let scratch = Scratch::with(&[
        (
            "m/entry.lua",
            "function ask(name) return ModApiV1.get_game_world().get_player_msg(name) end function apply(f, t) return f(t.n), {t} end",
        ),
        (
            "m/counter.lua",
            "local M = {count = 0} M.__index = M function M:add(n) self.count = self.count + n return self.count end function M.fail() error('no') end return M",
        ),
    ]);
    spec(
        &scratch,
        r#"it("stubs until a restart", function()
            game.stub(game.world, "get_player_msg", function(name) return name .. "!" end)
            assert.are.equal("a!", game.mod("m").call("ask", "a"))
            assert.are.same({{"a"}}, game.calls(game.world, "get_player_msg"))
            assert.are.same({}, game.findings())
            game.restart()
            assert.is_nil(game.mod("m").call("ask", "a"))
            assert.are.equal("unmodelled", game.findings()[1].code)
        end)
        it("copies values and proxies functions", function()
            assert.are.same({4, {{n = 2}}}, {game.mod().call("apply", function(n) return n * 2 end, {n = 2})})
            local counter = game.mod().require("counter")
            assert.are.same({2, 5}, {counter:add(2), counter:add(3)})
            assert.has_error(counter.fail, "no")
        end)"#,
    );
}

#[test]
fn frames_and_end_day_end_every_day_that_they_pass() {
    let entry = "function on_game_host_eod() print(ModApiV1.get_game_world().n_days) end";
    let days = |scenario| play(V0_10_11, entry, scenario).logs.join(" ");
    assert_eq!(days("game.tick(9, 400)"), "1 2 3 4 5 6");
    assert_eq!(days("game.tick(1, 1900) game.tick(1, 500)"), "1 2 3 4");
    assert_eq!(days("game.tick(10, 60)"), "1");
    assert_eq!(days("game.tick(9, 60) game.tick(1, 59.9)"), "");
    assert_eq!(days("game.tick(36000)"), "1");
    assert_eq!(days("game.end_day(3) game.end_day(0)"), "1 2 3");
    assert_eq!(days("game.tick(1, 1100) game.end_day() game.tick(1, 500)"), "1 2");
    assert_eq!(days("game.world.time_mult = 1e18 game.tick(2)"), "1 2");
}

#[test]
fn a_held_key_echoes_between_down_and_up() {
    let entry = "function on_player_input(event) print(event.is_pressed(), event.is_echo()) end";
    play(V0_10_11, entry, "game.press('f4', {echoes = 2})").prints(&[
        "true false",
        "true true",
        "true true",
        "false false",
    ]);
}

#[test]
fn a_new_world_frees_the_old_one_and_keeps_the_mods() {
    let entry = "local worlds = 0
        function on_game_state_ready() worlds = worlds + 1 print(worlds, #ModApiV1.get_users(), ModApiV1.get_game_world().n_days) end
        function on_game_tick() print(ModApiV1.get_game_world().is_inside_tree(), #ModApiV1.get_devices()) end";
    let scenario = "local old, user = game.world, game.spawn_user{floor = 2}
        game.spawn_device{} game.end_day() game.new_world{frames = 1} game.tick()
        assert(game.world ~= old and game.world.player_cash_balance == 10000 and #game.world.locations == 1)
        assert(select(2, pcall(function() return user.daily_rate end)):find('has been freed'))";
    play(V0_10_11, entry, scenario).prints(&["1 0 0", "false 1", "2 0 0", "true 0"]).warns(&[]);
}

#[test]
fn a_payment_in_the_old_world_is_no_income_of_the_new_one() {
    let entry = "function on_game_tick() local world = ModApiV1.get_game_world()
        if not world.is_inside_tree() then world.modify_player_cash(500, 'late', 1) print('paid') end end";
    let scenario = "game.new_world{frames = 1} local day = game.play_days(1, {buys = 0})[1]
        assert(day.cash == 10000 + day.income - day.spent)";
    play(V0_10_11, entry, scenario).prints(&["paid"]);
}

/// Copying all creatures for each kill would make this quadratic.
#[test]
fn many_creatures_can_be_destroyed_one_by_one() {
    let scenario = "local all = {}
        for index = 1, 20000 do all[index] = game.drops.creature{prefab = 'Boar'} end
        for _, creature in ipairs(all) do game.drops.destroy(creature) end
        assert(not pcall(game.drops.destroy, all[1]))";
    let entry = "local count = 0
        function on_creature_destroyed() count = count + 1 if count == 20000 then print('all') end end";
    play(V0_10_11, entry, scenario).prints(&["all"]);
}

#[test]
fn no_call_ignores_an_argument() {
    spec(
        &Scratch::of_mod(""),
        r#"it("works", function()
            for pattern, mistake in pairs{
                ["call it as game.reload%(%)"] = function() game.reload("m") end,
                ["game.tick%(frames, delta%)"] = function() game.tick(1, 1, 1) end,
                ["game.restart%(options%)"] = function() game.restart({}, {}) end,
                ["did you mean `echoes`"] = function() game.press("a", {echos = 1}) end,
                ["`frames` must be a whole number"] = function() game.new_world{frames = -1} end,
                ["whole number of days"] = function() game.end_day(1.5) end,
                ["at most 1000000 days"] = function() game.end_day(1e9) end,
                ["ends at most"] = function() game.tick(1, 1e300) end,
            } do assert.error_matches(mistake, pattern) end
            game.reload(nil)
        end)"#,
    );
}

#[test]
fn the_editor_types_declare_every_call() {
    let types = std::fs::read_to_string(project("lua/types/game.lua")).unwrap();
    let host = Scratch::of_mod("").load(towerhost::Host::builder());
    let list =
        "local names = {} for name in pairs(game) do names[#names + 1] = name end return unpack(names)";
    let names = host.run_scenario("names", list).unwrap();
    assert!(names.len() > 20, "{names:?}");
    for name in names.iter().filter_map(|name| name.as_str()) {
        assert!(types.contains(&format!("---@field {name} fun(")), "lua/types/game.lua lacks game.{name}");
    }
}

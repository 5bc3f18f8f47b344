//! The `game` driver: plain and strict.

use crate::support::{Scratch, spec};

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
            "function ask(name) return ModApiV1.get_game_world().lookup_domain(name) end function apply(f, t) return f(t.n), {t} end",
        ),
        (
            "m/counter.lua",
            "local M = {count = 0} M.__index = M function M:add(n) self.count = self.count + n return self.count end function M.fail() error('no') end return M",
        ),
    ]);
    spec(
        &scratch,
        r#"it("stubs until a restart", function()
            game.stub(game.world, "lookup_domain", function(name) return name .. "!" end)
            assert.are.equal("a!", game.mod("m").call("ask", "a"))
            assert.are.same({{"a"}}, game.calls(game.world, "lookup_domain"))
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

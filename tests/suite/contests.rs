//! Payout factors.

use crate::support::{Scratch, V0_13_4, play_in, spec};

#[test]
fn every_rule_of_the_specification() {
    spec(
        &Scratch::of_mod("require('towerhost.contests').SetPayoutFactor('m', 'pit', 2)"),
        r#"local contests, pit = require("towerhost.contests"), nil
        local set = contests.SetPayoutFactor
        local function win(stake, rats) pit.start{stake = stake or 10, rats = rats or 4} pit.finish{won = true} return pit.collect() end
        local function conflicts() local n = 0 for _, f in ipairs(game.findings()) do n = n + (f.code == "payout-conflict" and 1 or 0) end return n end
        before_each(function() pit = game.contests.arena("pit") end)
        it("refuses and changes nothing", function()
            assert.is_true(set(("a"):rep(64), "pit", 4) and set(("a"):rep(64), "pit", 0) and set(("a"):rep(64), "pit", 2))
            for _, id in ipairs{"", ("a"):rep(65), "a b", "\195\169", 5} do assert.is_false(set(id, "pit", 3)) assert.is_false(contests.Clear(id)) end
            for _, factor in ipairs{-0.01, 4.01, 0 / 0, "3"} do assert.is_false(set("A.z_0-9", "pit", factor)) end
            assert.is_false(set("a", "cellar", 3))
            assert.are.equal(80, win())
        end)
        it("refuses until factors are set up, and not while a save loads", function()
            game.contests.load_scene{payout_factors = false} game.contests.arena("pit")
            assert.is_false(set("a", "pit", 2))
            game.contests.load_scene{loading = true} pit = game.contests.arena("pit")
            assert.is_true(set("a", "pit", 2))
            assert.error_matches(win, "loading")
            game.contests.finish_loading()
            assert.are.equal(80, win())
        end)
        it("lets the newest win, and uncovers the one before", function()
            set("a", "pit", 2) set("a", "pit", 1.5)
            assert.are.equal(0, conflicts())
            set("b", "pit", 3) set("a", "pit", 2) set("b", "pit", 3)
            assert.are.same({1, 120, true, false, 80}, {conflicts(), win(), contests.Clear("b"), contests.Clear("b"), win()})
        end)
        it("reads the factor as the round ends, and leaves stake, loss and statistics alone", function()
            pit.start{stake = 10, rats = 4} set("a", "pit", 2)
            assert.are.same({{Id = "pit", Kind = "RatFight", Name = "pit"}}, contests.Active())
            assert.are.equal("fighting", pit.state)
            pit.finish{won = true} set("a", "pit", 4)
            assert.are.same({"collect", 80, 80, "betting", {}}, {pit.state, pit.win_amount, pit.collect(), pit.state, contests.Active()})
            pit.start{stake = 10, rats = 4} pit.finish{won = false}
            assert.are.same({0, {won = 40, staked = 20, losses = 1}}, {pit.collect(), game.contests.stats()})
        end)
        it("rounds half to even, and skips collecting nothing", function()
            set("a", "pit", 0.5)
            assert.are.same({2, 4}, {win(1, 5), win(1, 7)})
            local result contests.Finished(function(given) result = given end)
            set("a", "pit", 0) pit.start{stake = 10, rats = 4} pit.finish{won = true}
            assert.are.same({"betting", true, "pit"}, {pit.state, result.PlayerWon, result.Contest.Id})
        end)
        it("keeps factors over a reload, and loses them with the scene", function()
            game.reload()
            assert.are.equal(80, win())
            game.contests.load_scene()
            assert.error_matches(win, "earlier scene")
            pit = game.contests.arena("pit")
            assert.are.equal(40, win())
        end)"#,
    );
}

#[test]
fn a_handler_that_raises_stops_no_other_and_an_old_one_is_dead() {
    let entry = "local contests = require('towerhost.contests') contests.Started(function() error('first') end) contests.Started(function(it) print(it.Id) end)";
    let scenario = "game.reload() game.contests.arena('pit').start{stake = 1, rats = 2}";
    play_in(&Scratch::of_mod(entry), V0_13_4, scenario).prints(&["pit"]).warns(&["lua-error"]);
}

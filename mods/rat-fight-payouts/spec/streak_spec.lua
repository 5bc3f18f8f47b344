local function fight(arena, won)
    arena.start { stake = 10, rats = 4 }
    arena.finish { won = won }
    return arena.collect()
end

describe("a streak", function()
    it("raises each payout until a loss", function()
        local pit = game.contests.arena("pit")
        assert.are.same({ 40, 60, 80, 0, 40 }, { fight(pit, true), fight(pit, true), fight(pit, true), fight(pit, false), fight(pit, true) })
        assert.are.equal(160, game.contests.stats().won)
    end)

    it("belongs to one arena", function()
        fight(game.contests.arena("pit"), true)
        assert.are.equal(40, fight(game.contests.arena("cellar"), true))
    end)

    it("stops at the largest factor", function()
        game.restart { config = { streak_bonus = 3 } }
        local pit = game.contests.arena("pit")
        assert.are.same({ 40, 160, 160 }, { fight(pit, true), fight(pit, true), fight(pit, true) })
    end)

    it("pays the plain win where factors aren't set up", function()
        game.contests.load_scene { payout_factors = false }
        local pit = game.contests.arena("pit")
        assert.are.same({ 40, 40 }, { fight(pit, true), fight(pit, true) })
        assert.matches("aren't available", game.logs()[1])
    end)
end)

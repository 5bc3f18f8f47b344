describe("the curve", function()
    local multiplier

    before_each(function()
        multiplier = game.mod().require("curve").multiplier
    end)

    it("passes through its points", function()
        assert.are.same({ 1, 1.5, 2.75, 4 }, { multiplier(0, 1, 8), multiplier(4, 1, 8), multiplier(7, 1, 8), multiplier(10, 1, 8) })
    end)

    it("bends toward the cap and stays under it", function()
        assert.near(7.107, multiplier(30, 1, 8), 0.001)
        assert.is_true(multiplier(30, 4, 8) < 8)
    end)

    it("sets a new user's rate", function()
        assert.are.equal(1100, game.spawn_user { floor = 7, daily_rate = 400 }.daily_rate)
    end)

    it("changes nothing at strength 0", function()
        game.restart { config = { strength = 0 } }
        assert.are.equal(400, game.spawn_user { floor = 20, daily_rate = 400 }.daily_rate)
    end)
end)

describe("a new user", function()
    it("pays the usual rate on the ground floor", function()
        assert.are.equal(400, game.spawn_user { floor = 0, daily_rate = 400 }.daily_rate)
    end)

    it("pays more on a higher floor", function()
        game.restart { config = { factor = 0.5 } }
        assert.are.equal(1200, game.spawn_user { floor = 4, daily_rate = 400 }.daily_rate)
    end)
end)

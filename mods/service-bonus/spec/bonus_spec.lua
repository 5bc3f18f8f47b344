describe("a day's end", function()
    local user

    local function earned()
        local before = game.world.player_cash_balance
        game.end_day()
        return game.world.player_cash_balance - before
    end

    before_each(function()
        user = game.spawn_user { profile = "Blogger Hub", floor = 1 }
    end)

    it("adds a tenth for full service", function()
        assert.are.equal(440, earned())
    end)

    it("adds nothing for poor service, which also pays less", function()
        game.serve(user, 0.75)
        assert.are.equal(200, earned())
    end)

    it("pays the bonus again once the service is back", function()
        game.serve(user, 0.5)
        assert.are.equal(0, earned())
        game.serve(user, 1)
        assert.are.equal(440, earned())
    end)
end)

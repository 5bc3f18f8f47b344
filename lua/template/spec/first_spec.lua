-- Run this with `towerhost test`. A test fails on any error in the mod, as well as on its own assertions.
describe("my-mod", function()
    it("lives through a day in a small tower", function()
        local user = game.spawn_user { floor = 5, daily_rate = 400 }
        game.spawn_device {}
        game.tick()
        game.end_day()
        assert.are.equal(5, user.location.floor_num)
    end)
end)

local FLOORS = { 0, 1, 2, 5, 10, 20 }

local function rates(base)
    local by_floor = {}
    for _, floor in ipairs(FLOORS) do
        by_floor["floor_" .. floor] = game.spawn_user { floor = floor, daily_rate = base }.daily_rate
    end
    return by_floor
end

local function on_floors(list)
    local by_floor = {}
    for index, floor in ipairs(FLOORS) do by_floor["floor_" .. floor] = list[index] end
    return by_floor
end

describe("the daily rate", function()
    for _, case in ipairs({
        { "Logarithmic", 1, { 800, 1034, 1200, 1523, 1834, 2184 }, { 100, 130, 150, 191, 230, 273 } },
        { "Logarithmic", 2, { 1200, 1668, 2000, 2646, 3268, 3968 }, { 150, 209, 250, 331, 409, 496 } },
        { "Linear", 2, { 400, 1200, 2000, 4400, 8400, 16400 }, { 50, 150, 250, 550, 1050, 2050 } },
        { "Exponential", 2, { 400, 800, 1600, 12800, 409600, 8000000 }, { 50, 100, 200, 1600, 51200, 1000000 } },
    }) do
        local scaling_type, factor, from_400, from_50 = unpack(case)
        it(("follows the %s curve at factor %d"):format(scaling_type, factor), function()
            game.restart { config = { scaling_type = scaling_type, factor = factor } }
            assert.are.same(on_floors(from_400), rates(400))
            assert.are.same(on_floors(from_50), rates(50))
        end)
    end

    it("is Logarithmic at factor 2 by default", function()
        assert.are.equal(2646, game.spawn_user { floor = 5, daily_rate = 400 }.daily_rate)
    end)

    it("is the base rate in a deep basement", function()
        assert.are.equal(400, game.spawn_user { floor = -3, daily_rate = 400 }.daily_rate)
    end)

    it("stays in the Randomised range, whichever end comes first #random", function()
        game.restart { config = { scaling_type = "Randomised", min_factor = 3, max_factor = 2 } }
        for _, rate in pairs(rates(400)) do assert.near(1000, rate, 200) end
    end)
end)

describe("the log", function()
    it("has a line for each user", function()
        rates(400)
        assert.snapshot(game.logs())
    end)
end)

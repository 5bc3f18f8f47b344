local function kill(prefab, level)
    return game.drops.destroy(game.drops.creature { prefab = prefab, level = level, position = { 0, 0, 0 } })
end

describe("a troll", function()
    it("drops more for a party at a higher level", function()
        for _ = 1, 3 do game.drops.player { position = { 10, 0, 0 } } end
        assert.are.same({ { prefab = "Coins", stack = 280 } }, kill("Troll", 3))
        assert.are.same({ "a level 3 Troll dropped 280 Coins" }, game.logs())
    end)

    it("doesn't count a player who is far away", function()
        game.drops.player { position = { 0, 0, 0 } }
        game.drops.player { position = { 0, 51, 0 } }
        assert.are.same({ { prefab = "Coins", stack = 100 } }, kill("Troll", 1))
    end)
end)

describe("other creatures", function()
    it("drop rubies and trophies if they are undead", function()
        assert.are.same({ { prefab = "Ruby", stack = 12 }, { prefab = "TrophyDraugrElite", stack = 2 } }, kill("DraugrElite", 3))
    end)

    it("drop nothing without a rule", function()
        assert.are.same({}, kill("Boar", 2))
    end)
end)

-- The rules are in expand_prefabs_rewards.yaml. This adds a function for them, and logs what drops.

local drops = require("towerhost.drops")

---<Trophies_3> is one trophy for each level above the first.
---@param level string?
---@return number
drops.register("Trophies", function(level)
    return (tonumber(level) or 1) - 1
end)

---@param creature { prefab: string, level: integer }
---@param dropped { prefab: string, stack: integer }[]
function on_creature_destroyed(creature, dropped)
    for _, drop in ipairs(dropped) do
        print(("a level %d %s dropped %d %s"):format(creature.level, creature.prefab, drop.stack, drop.prefab))
    end
end

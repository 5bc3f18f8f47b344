---@meta towerhost.drops
-- Editor types for party rewards. The real game has no such module.

---@alias towerhost.Reward fun(x: number, y: number, z: number, radius: number, base: number, level: integer, per_player: number, per_level: number): integer

---@class towerhost.drops
---@field PlayerReward towerhost.Reward Counts the players within the radius.
---@field GoblinReward towerhost.Reward Counts the creatures of prefab Goblin.
---@field register fun(name: string, body: fun(argument: string?): any) Adds <name_argument> for rules to use.
local drops = {}

return drops

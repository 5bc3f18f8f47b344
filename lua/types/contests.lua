---@meta towerhost.contests
-- Editor types for payout factors. The real game has no such module.

---@class towerhost.Contest
---@field Id string
---@field Kind "RatFight"
---@field Name string

---@class towerhost.ContestResult
---@field Contest towerhost.Contest
---@field PlayerWon boolean
---@field Winner string

---@class towerhost.contests
---@field SetPayoutFactor fun(mod_id: string, arena_id: string, factor: number): boolean True when it was set.
---@field Clear fun(mod_id: string): boolean True if the mod had any factor.
---@field Active fun(): towerhost.Contest[]
---@field Started fun(handler: fun(contest: towerhost.Contest))
---@field Finished fun(handler: fun(result: towerhost.ContestResult))
local contests = {}

return contests

-- The curve itself, apart from the game so that a spec can call it.

local scaling = require("towerhost.scaling")

local curve = {}

---A slow start, a climb through the middle floors, and a long slope above.
---@type towerhost.Point[]
local BONUS = { { 0, 0 }, { 4, 0.5 }, { 10, 3 }, { 30, 9 } }

---@param floor integer
---@param strength number
---@param cap number
---@return number
function curve.multiplier(floor, strength, cap)
    local uncapped = 1 + scaling.piecewise(floor, BONUS) * strength
    return scaling.soft_cap(uncapped, cap / 2, cap)
end

return curve

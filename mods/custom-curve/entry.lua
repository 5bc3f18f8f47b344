-- A hand-drawn reward curve. Run `towerhost curve --watch` here, and move the points.

local curve = require("curve")
local scaling = require("towerhost.scaling")

-- ===== MOD CONFIGURATION START =====
local config = {
    strength = 1.0,
    cap = 8.0,
}
-- ===== MOD CONFIGURATION END =====

---@param user { daily_rate: integer, location: { floor_num: integer } }
function on_user_spawned(user)
    local multiplier = curve.multiplier(user.location.floor_num, config.strength, config.cap)
    user.daily_rate = scaling.apply(user.daily_rate, multiplier)
end

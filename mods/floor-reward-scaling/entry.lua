-- Multiplies each new user's daily rate by a function of their floor.

local scaling = require("towerhost.scaling")

-- ===== MOD CONFIGURATION START =====
local config = {
    scaling_type = "Logarithmic", -- or Linear, Exponential, Randomised
    factor = 2.0,
    min_factor = 1.0,
    max_factor = 5.0,
}
-- ===== MOD CONFIGURATION END =====

---@type table<string, fun(floor: integer): number>
local CURVES = {
    Logarithmic = function(floor)
        -- The logarithm is undefined from floor -2 down, so deeper floors pay what the first basement does.
        return scaling.logarithmic(math.max(floor, -1), config.factor)
    end,
    Linear = function(floor)
        return scaling.linear(floor, config.factor)
    end,
    Exponential = function(floor)
        return scaling.exponential(floor, config.factor)
    end,
    Randomised = function()
        -- The mod manager lets a player set the minimum above the maximum.
        local one, other = config.min_factor, config.max_factor
        return scaling.randomised(math.min(one, other), math.max(one, other))
    end,
}

local curve = CURVES[config.scaling_type] or error("unknown scaling_type: " .. tostring(config.scaling_type))

---@param user { daily_rate: integer, location: { floor_num: integer } }
function on_user_spawned(user)
    local floor, before = user.location.floor_num, user.daily_rate
    local multiplier = math.min(curve(floor), scaling.MAX_MULTIPLIER)
    user.daily_rate = scaling.apply(before, multiplier)
    print(("floor %d: %d -> %d (x%.2f, %s)"):format(floor, before, user.daily_rate, multiplier, config.scaling_type))
end

-- Users on higher floors pay more. Try `towerhost watch` and change the formula.

local scaling = require("towerhost.scaling")

-- ===== MOD CONFIGURATION START =====
local config = {
    factor = 0.25, -- what each floor adds to the multiplier
}
-- ===== MOD CONFIGURATION END =====

---@param user LogicControllerUser
function on_user_spawned(user)
    local floor = user.location.floor_num
    user.daily_rate = scaling.apply(user.daily_rate, scaling.linear(floor, config.factor))
    print(("floor %d pays %d a day"):format(floor, user.daily_rate))
end

-- A floor-scaling mod in plain Lua, as one would be written for the game, with a log line for each user.

local FACTOR, CAP = 2, 20000

---@param user { daily_rate: integer, location: { floor_num: integer } }
function on_user_spawned(user)
    local floor, before = user.location.floor_num, user.daily_rate
    local multiplier = math.min(1 + math.log(floor + 2, 2) * FACTOR, CAP)
    user.daily_rate = math.ceil(before * multiplier)
    print(string.format("[floor-mod] floor %d: rate %d -> %d (x%.2f)", floor, before, user.daily_rate, multiplier))
end

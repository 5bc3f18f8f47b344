-- The peer: game objects as type-checking proxies, as a careful author would mock them by hand.

local mock = {}

---@param types table<string, type>
---@param values table
---@return table
local function proxy(types, values)
    local function write(_, key, value)
        assert(type(value) == types[key], key)
        values[key] = type(value) == "number" and math.modf(value) or value
    end
    return setmetatable({}, { __index = function(_, key) return values[key] end, __newindex = write })
end

local USER_TYPES, LOCATION_TYPES = { daily_rate = "number", location = "table" }, { floor_num = "number" }

---@param number integer
---@return table
function mock.floor(number)
    return proxy(LOCATION_TYPES, { floor_num = number })
end

---@param floor table
---@return table
function mock.user(floor)
    return proxy(USER_TYPES, { daily_rate = 400, location = floor })
end

return mock

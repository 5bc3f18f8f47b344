-- towerhost.scaling in plain Lua: the same results and refusals as the native module, for the real game.
-- Keep this file ASCII. The game's require cuts any other file short.

---@class towerhost.scaling
local scaling = {}

---The largest multiplier that apply uses.
scaling.MAX_MULTIPLIER = 20000

local INFINITY = math.huge
local MOST_POINTS = 1000

---@alias towerhost.Domain { wanted: string, allows: fun(value: number): boolean }
---@alias towerhost.Point [number, number] A floor, and the multiplier there.

---@param value any
---@return boolean
local function is_finite(value)
    return type(value) == "number" and value > -INFINITY and value < INFINITY
end

---@type table<string, towerhost.Domain>
local DOMAINS = {
    finite = { wanted = "a finite number", allows = is_finite },
    above_minus_two = { wanted = "a finite number above -2", allows = function(n) return is_finite(n) and n > -2 end },
    not_negative = { wanted = "a finite number, 0 or more", allows = function(n) return is_finite(n) and n >= 0 end },
    count = { wanted = "a whole number, 0 or more", allows = function(n) return n >= 0 and n % 1 == 0 end },
    ordinal = { wanted = "a whole number, 1 or more", allows = function(n) return n >= 1 and n % 1 == 0 end },
    uncapped = { wanted = "a number, and not NaN or minus infinity", allows = function(n) return n > -INFINITY end },
}

---Raises at the line that called the module. Only a check that a module function calls directly may use it.
---@param func string
---@param position integer
---@param name string
---@param wanted string
local function refuse(func, position, name, wanted)
    error(string.format("bad argument #%d to '%s' (%s must be %s)", position, func, name, wanted), 4)
end

---@param holds boolean
---@param func string
---@param position integer
---@param name string
---@param wanted string
local function insist(holds, func, position, name, wanted)
    if not holds then refuse(func, position, name, wanted) end
end

---@param func string
---@param position integer
---@param name string
---@param value any
---@param domain towerhost.Domain? Any finite number, unless given.
local function check(func, position, name, value, domain)
    domain = domain or DOMAINS.finite
    if type(value) ~= "number" or not domain.allows(value) then refuse(func, position, name, domain.wanted) end
end

---A result must be finite, or have only grown past every number on a high floor.
---@param func string
---@param floor number
---@param result number
local function check_result(func, floor, result)
    if not (is_finite(result) or (result == INFINITY and floor > 0)) then
        refuse(func, 1, "floor", "one where the result is a finite number")
    end
end

---@param func string
---@param points any
local function check_points(func, points)
    local count, previous, valid = 0, -INFINITY, type(points) == "table"
    for index, point in ipairs(valid and points or {}) do
        valid = type(point) == "table" and is_finite(rawget(point, 1)) and is_finite(rawget(point, 2))
            and point[1] > previous and index <= MOST_POINTS
        if not valid then break end
        count, previous = index, point[1]
    end
    if not valid or count == 0 then
        refuse(func, 2, "points", "a list of 1 to 1000 {floor, multiplier} pairs with rising floors")
    end
end

---The last point at or below the floor, and the first above it.
---@param floor number
---@param points towerhost.Point[]
---@return towerhost.Point?, towerhost.Point?
local function neighbours(floor, points)
    local below
    for _, point in ipairs(points) do
        if point[1] > floor then return below, point end
        below = point
    end
    return below, nil
end

---1 + log2(floor + 2) x factor
---@param floor number Above -2.
---@param factor number
---@return number multiplier
function scaling.logarithmic(floor, factor)
    check("logarithmic", 1, "floor", floor, DOMAINS.above_minus_two)
    check("logarithmic", 2, "factor", factor)
    local result = 1 + math.log(floor + 2, 2) * factor
    check_result("logarithmic", floor, result)
    return result
end

---1 + floor x factor
---@param floor number
---@param factor number
---@return number multiplier
function scaling.linear(floor, factor)
    check("linear", 1, "floor", floor)
    check("linear", 2, "factor", factor)
    local result = 1 + floor * factor
    check_result("linear", floor, result)
    return result
end

---factor ^ floor
---@param floor number
---@param factor number 0 or more.
---@return number multiplier
function scaling.exponential(floor, factor)
    check("exponential", 1, "floor", floor)
    check("exponential", 2, "factor", factor, DOMAINS.not_negative)
    local result = math.pow(factor, floor)
    check_result("exponential", floor, result)
    return result
end

---1 + floor ^ exponent x factor
---@param floor number
---@param factor number
---@param exponent number
---@return number multiplier
function scaling.power(floor, factor, exponent)
    check("power", 1, "floor", floor)
    check("power", 2, "factor", factor)
    check("power", 3, "exponent", exponent)
    local result = 1 + math.pow(floor, exponent) * factor
    check_result("power", floor, result)
    return result
end

---An S from low to high that is halfway at midpoint.
---@param floor number
---@param low number
---@param high number
---@param midpoint number
---@param steepness number
---@return number multiplier
function scaling.sigmoid(floor, low, high, midpoint, steepness)
    check("sigmoid", 1, "floor", floor)
    check("sigmoid", 2, "low", low)
    check("sigmoid", 3, "high", high)
    check("sigmoid", 4, "midpoint", midpoint)
    check("sigmoid", 5, "steepness", steepness)
    local result = low + (high - low) / (1 + math.exp((midpoint - floor) * steepness))
    check_result("sigmoid", floor, result)
    return result
end

---Straight lines through the points, and flat beyond both ends.
---@param floor number
---@param points towerhost.Point[] With rising floors.
---@return number multiplier
function scaling.piecewise(floor, points)
    check("piecewise", 1, "floor", floor)
    check_points("piecewise", points)
    local from, to = neighbours(floor, points)
    if not (from and to) then return (from or points[1])[2] end
    local result = from[2] + (to[2] - from[2]) * (floor - from[1]) / (to[1] - from[1])
    check_result("piecewise", floor, result)
    return result
end

---The multiplier of the last point at or below the floor, or else of the first.
---@param floor number
---@param points towerhost.Point[] With rising floors.
---@return number multiplier
function scaling.steps(floor, points)
    check("steps", 1, "floor", floor)
    check_points("steps", points)
    return (neighbours(floor, points) or points[1])[2]
end

---Uniform between the two, from math.random.
---@param min number
---@param max number
---@return number multiplier
function scaling.randomised(min, max)
    check("randomised", 1, "min", min)
    check("randomised", 2, "max", max)
    insist(min <= max and is_finite(max - min), "randomised", 1, "min", "at most max")
    return min + math.random() * (max - min)
end

---The value up to knee; past it, a curve that bends toward cap.
---@param value number
---@param knee number
---@param cap number Above knee.
---@return number
function scaling.soft_cap(value, knee, cap)
    check("soft_cap", 1, "value", value, DOMAINS.uncapped)
    check("soft_cap", 2, "knee", knee)
    check("soft_cap", 3, "cap", cap)
    insist(cap > knee and is_finite(cap - knee), "soft_cap", 3, "cap", "above knee")
    if value <= knee then return value end
    return cap - (cap - knee) * math.exp((knee - value) / (cap - knee))
end

---@param value number
---@param min number
---@param max number
---@return number
function scaling.clamp(value, min, max)
    check("clamp", 1, "value", value, DOMAINS.uncapped)
    check("clamp", 2, "min", min)
    check("clamp", 3, "max", max)
    insist(min <= max and is_finite(max - min), "clamp", 2, "min", "at most max")
    return value < min and min or value > max and max or value
end

---The rate times the capped multiplier, rounded up.
---@param rate number
---@param multiplier number
---@return integer
function scaling.apply(rate, multiplier)
    check("apply", 1, "rate", rate)
    check("apply", 2, "multiplier", multiplier, DOMAINS.uncapped)
    local exact = rate * math.min(multiplier, 20000)
    -- Under some versions of the game's sandbox, math.ceil cuts toward zero.
    local rounded = math.ceil(exact)
    return rounded < exact and rounded + 1 or rounded
end

---The size of a dropped stack. Zero players count as one, and a half rounds up.
---@param base number
---@param level integer 1 or more.
---@param players integer
---@param player_bonus number
---@param level_bonus number
---@return integer
function scaling.player_reward(base, level, players, player_bonus, level_bonus)
    check("player_reward", 1, "base", base, DOMAINS.not_negative)
    check("player_reward", 2, "level", level, DOMAINS.ordinal)
    check("player_reward", 3, "players", players, DOMAINS.count)
    check("player_reward", 4, "player_bonus", player_bonus, DOMAINS.not_negative)
    check("player_reward", 5, "level_bonus", level_bonus, DOMAINS.not_negative)
    local exact = base * (1 + (level - 1) * level_bonus) * (1 + player_bonus * (math.max(players, 1) - 1))
    -- Binary arithmetic can land just under an exact half.
    return math.floor(exact + 0.5 + math.min(exact * 1e-13, 1e-3))
end

return scaling

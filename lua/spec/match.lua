-- match, with luassert's spellings: match._, match.is_string(), match.is_not.near(5, 0.1) and so on.

local compare = require("spec.compare")
local spell = require("spec.spelling")

---@class towerhost.Matcher
---@field text string How it was written.
---@field test fun(value: any, original: any): boolean Gets a copy of the argument, and the argument itself.
local Matcher = {}

---@return string
function Matcher:__tostring()
    return self.text
end

---Whether a recorded argument is the expected one. Matchers count at any depth.
---@param expected any
---@param copy any
---@param original any
---@return boolean
local function accepts(expected, copy, original)
    return #compare.differences(expected, copy, function(wanted, given)
        return getmetatable(wanted) == Matcher and wanted.test(given, given == copy and original or given)
    end) == 0
end

---@param copy any
---@param original any
---@param ... any
---@return integer
local function count_accepting(copy, original, ...)
    local count = 0
    for index = 1, select("#", ...) do
        if accepts(select(index, ...), copy, original) then count = count + 1 end
    end
    return count
end

---Each takes the copy, the original, and the matcher's own arguments.
---@type table<string, fun(value: any, original: any, ...: any): boolean>
local tests = {
    ["true"] = function(value) return value == true end,
    ["false"] = function(value) return value == false end,
    truthy = function(value) return value and true or false end,
    falsy = function(value) return not value end,
    equal = function(_, original, expected) return original == expected end,
    same = function(value, original, expected) return accepts(expected, value, original) end,
    near = function(value, _, expected, tolerance) return type(value) == "number" and math.abs(value - expected) <= tolerance end,
    matches = function(value, _, ...) return (type(value) == "string" or type(value) == "number") and tostring(value):find(...) ~= nil end,
    any_of = function(...) return count_accepting(...) > 0 end,
    none_of = function(...) return count_accepting(...) == 0 end,
    all_of = function(...) return count_accepting(...) == select("#", ...) - 2 end,
}
tests.equals, tests.ref, tests.match = tests.equal, tests.equal, tests.matches
for _, name in ipairs({ "nil", "boolean", "number", "string", "table", "function", "userdata", "thread" }) do
    tests[name] = function(value) return type(value) == name end
end

---@param negated boolean
---@return table
local function chain(negated)
    local function follow(_, key)
        local test, flipped = spell(key, tests, negated, "matcher")
        if not test then return chain(flipped) end
        return function(...)
            local given, count = { ... }, select("#", ...)
            local text = ("%s%s(%s)"):format(negated and "not " or "", key, compare.show(given):sub(2, -2))
            local function holds(value, original) return test(value, original, unpack(given, 1, count)) ~= flipped end
            return setmetatable({ text = text, test = holds }, Matcher)
        end
    end
    return setmetatable({}, { __index = follow })
end

local match = chain(false)
match._ = setmetatable({ text = "anything", test = function() return true end }, Matcher)

return { match = match, accepts = accepts }

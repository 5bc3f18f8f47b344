-- match, with luassert's spellings: match._, match.is_string(), match.is_not.near(5, 0.1) and so on.

local compare = require("spec.compare")
local spelling = require("spec.spelling")
local show = compare.show

---@class towerhost.Matcher
---@field text string How it was written.
---@field test fun(value: any): boolean
---@field by_reference boolean? Whether it gets a recorded argument itself, and not the copy made at the call.
---@overload fun(value: any): boolean
local Matcher = {}

---@return string
function Matcher:__tostring()
    return self.text
end

---@param value any
---@return boolean
function Matcher:__call(value)
    return self.test(value)
end

---@param value any
---@return boolean
local function is_matcher(value)
    return rawequal(getmetatable(value), Matcher)
end

---@type towerhost.Comparison
local WITH_MATCHERS = { uses_eq = true, fits = function(given, wanted) return is_matcher(wanted) and wanted(given) end }

---Whether a recorded argument is the expected one. Matchers count at any depth.
---@param expected any
---@param copy any
---@param original any
---@return boolean
local function accepts(expected, copy, original)
    if not is_matcher(expected) then return #compare.differences(copy, expected, WITH_MATCHERS) == 0 end
    if expected.by_reference then return expected(original) end
    return expected(copy)
end

---@param value any
---@param ... any
---@return integer
local function count_accepting(value, ...)
    local count = 0
    for index = 1, select("#", ...) do
        if accepts(select(index, ...), value, value) then count = count + 1 end
    end
    return count
end

---@class towerhost.MatcherKind
---@field name string
---@field test fun(value: any, ...: any): any Gets the value, and the matcher's own arguments.
---@field usage string? Its arguments, if it needs any.
---@field takes? fun(...: any): any Whether the arguments are of the right kind.

---@type table<string, towerhost.MatcherKind>
local kinds = {}

---@param names string
---@param test fun(value: any, ...: any): any
---@param usage string?
---@param takes? fun(...: any): any
local function define(names, test, usage, takes)
    for name in names:gmatch("%S+") do kinds[name] = { name = name, test = test, usage = usage, takes = takes } end
end

define("true", function(value) return value == true end)
define("false", function(value) return value == false end)
define("truthy", function(value) return value end)
define("falsy", function(value) return not value end)
for _, name in ipairs({ "nil", "boolean", "number", "string", "table", "function", "userdata", "thread" }) do
    define(name, function(value) return type(value) == name end)
end
define("unique", function(value, by_contents) return compare.repeated(value, by_contents) == nil end)
define("equal equals", function(value, expected) return value == expected end, "a value")
define("same", function(value, expected) return #compare.differences(value, expected, { fits = WITH_MATCHERS.fits }) == 0 end, "a value")
define("ref", kinds.equal.test, "a table, a function or an object", function(expected)
    return type(expected) == "table" or type(expected) == "function" or type(expected) == "thread" or type(expected) == "userdata"
end)
define("near", function(value, expected, tolerance)
    return tonumber(value) and tonumber(value) >= expected - tolerance and tonumber(value) <= expected + tolerance
end, "a number and a tolerance", function(expected, tolerance) return tonumber(expected) and tonumber(tolerance) end)
define("matches match", function(value, pattern, start, plain)
    return (compare.has_text(value) or type(value) == "number") and tostring(value):find(pattern, start, plain)
end, "a pattern", function(pattern, start) return type(pattern) == "string" and (start == nil or tonumber(start)) end)
define("any_of", function(...) return count_accepting(...) > 0 end, "matchers")
define("none_of", function(...) return count_accepting(...) == 0 end, "matchers")
define("all_of", function(...) return count_accepting(...) == select("#", ...) - 1 end, "matchers")

---@param kind towerhost.MatcherKind
---@param negated boolean
---@param ... any
---@return towerhost.Matcher
local function new_matcher(kind, negated, _, ...)
    local given, count = { ... }, select("#", ...)
    local text = ("%s%s(%s)"):format(negated and "not " or "", kind.name, show(given):sub(2, -2))
    if kind.usage and count == 0 or kind.takes and not kind.takes(...) then
        error(("match.%s needs %s, got %s"):format(kind.name, kind.usage, text), 0)
    end
    local function test(value) return (not kind.test(value, unpack(given, 1, count))) == negated end
    return setmetatable({ text = text, test = test, by_reference = kind.name == "ref" }, Matcher --[[@as table]])
end

local match = spelling.chain({ noun = "matcher", names = kinds, call = new_matcher }, false)
match._ = setmetatable({ text = "anything", test = function() return true end }, Matcher --[[@as table]])
match.is_matcher = is_matcher

return { match = match, accepts = accepts }

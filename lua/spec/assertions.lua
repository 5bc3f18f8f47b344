-- assert, with luassert's spellings: assert.are.equal, assert.is_not_nil, assert.has_no.errors and so on.

local compare = require("spec.compare")
local spies = require("spec.spies")
local spell = require("spec.spelling")
local show = compare.show

---@type { snapshot: (fun(value: any, name: string?): string?), expect: fun(code: string) }
local runner = ...

---One assertion. `holds` tests it, and `explain` words its failure.
---@class towerhost.Check
---@field arguments integer How many it takes. One more is the failure's own message.
---@field holds fun(...: any): boolean, any?
---@field explain fun(negation: string, found: any, ...: any): string

---@type table<string, towerhost.Check>
local checks = {}

---@param names string
---@param arguments integer
---@param holds fun(...: any): boolean, any?
---@param explain fun(negation: string, found: any, ...: any): string
local function define(names, arguments, holds, explain)
    for name in names:gmatch("%S+") do checks[name] = { arguments = arguments, holds = holds, explain = explain } end
end

---@param names string
---@param wanted string
---@param holds fun(value: any): boolean
local function define_simple(names, wanted, holds)
    define(names, 1, holds, function(negation, _, value) return ("expected %s%s, got %s"):format(negation, wanted, show(value)) end)
end

define_simple("true", "true", function(value) return value == true end)
define_simple("false", "false", function(value) return value == false end)
define_simple("nil", "nil", function(value) return value == nil end)
define_simple("truthy", "a truthy value", function(value) return value and true or false end)
define_simple("falsy", "a falsy value", function(value) return not value end)
for _, name in ipairs({ "boolean", "number", "string", "table", "function", "userdata", "thread" }) do
    define_simple(name, "a " .. name, function(value) return type(value) == name end)
end

define("equal equals", 2, function(expected, actual) return expected == actual end, function(negation, _, expected, actual)
    local tables = negation == "" and type(expected) == "table" and type(actual) == "table"
    local hint = tables and "; these are two tables, and assert.are.same compares contents" or ""
    return ("expected %s%s, got %s%s"):format(negation, show(expected), show(actual), hint)
end)

define("same", 2, function(expected, actual)
    local differences = compare.differences(expected, actual)
    return #differences == 0, differences
end, function(negation, differences, expected, actual)
    if negation ~= "" then return "expected anything but " .. show(expected) end
    local tables = type(expected) == "table" and type(actual) == "table"
    return (tables and "the tables differ\n" or "") .. table.concat(differences, "\n")
end)

define("near", 3, function(expected, actual, tolerance)
    if type(expected) ~= "number" or type(tolerance) ~= "number" then error("use assert.near(expected, actual, tolerance), with numbers", 0) end
    return type(actual) == "number" and math.abs(expected - actual) <= tolerance
end, function(negation, _, expected, actual, tolerance)
    return ("expected %s%s give or take %s, got %s"):format(negation, show(expected), show(tolerance), show(actual))
end)

define("matches match", 4, function(pattern, text, start, plain)
    if type(text) ~= "string" and type(text) ~= "number" then error("assert.matches needs a string to search, got " .. show(text), 0) end
    return tostring(text):find(pattern, tonumber(start), plain == true) ~= nil
end, function(negation, _, pattern, text)
    return ("expected %sa match of %s, got %s"):format(negation, show(pattern), show(text))
end)

---@param body any
---@return boolean raised, any problem Without the position that Lua puts first.
local function attempt(body)
    if type(body) ~= "function" and not spies.is_spy(body) then error("give a function that raises, not " .. show(body), 0) end
    local ok, problem = pcall(body)
    if ok then return false, nil end
    while type(problem) == "string" and problem:find("^[^\n]-:%d+: ") do problem = problem:gsub("^[^\n]-:%d+: ", "", 1) end
    return true, problem
end

---@param negation string
---@param found table
---@param expected any
---@return string
local function explain_error(negation, found, _, expected)
    local wanted = expected == nil and (negation == "" and "an error" or "no error") or negation .. "the error " .. show(expected)
    return ("expected %s, got %s"):format(wanted, found.raised and show(found.problem) or "none")
end

define("error errors", 2, function(body, expected)
    local raised, problem = attempt(body)
    return raised and (expected == nil or #compare.differences(expected, problem) == 0), { raised = raised, problem = problem }
end, explain_error)

define("error_matches error_match matches_error match_error", 4, function(body, pattern, start, plain)
    local raised, problem = attempt(body)
    return raised and tostring(problem):find(pattern, tonumber(start), plain == true) ~= nil, { raised = raised, problem = problem }
end, explain_error)

define("snapshot", 2, function(value, name)
    local problem = runner.snapshot(value, name)
    return problem == nil, problem
end, function(_, problem) return problem or "expected the value to differ from its snapshot" end)

define("finding findings", 2, function(code, pattern)
    local others = {}
    for _, finding in ipairs(game.findings()) do
        local is_wanted = finding.code == code or (code == nil and finding.severity ~= "note")
        if is_wanted and finding.message:find(pattern or "") then
            runner.expect(finding.code)
            return true, finding.code .. ": " .. finding.message
        end
        others[#others + 1] = finding.code
    end
    return false, #others == 0 and "none" or table.concat(others, ", ")
end, function(negation, found, code)
    return ("expected %s %sfinding, got %s"):format(negation == "" and "a" or "no", code and code .. " " or "", found)
end)

---@type table<string, towerhost.Check>
local spy_checks = {}

---@param name string
---@param wanted string
---@param holds fun(spy: towerhost.Spy, ...: any): boolean
local function define_for_spies(name, wanted, holds)
    local function explain(negation, _, spy, ...)
        local calls, given = {}, {}
        for index, call in ipairs(spy.calls) do calls[index] = call.vals end
        for index = 1, select("#", ...) do given[index] = show((select(index, ...))) end
        local expected = wanted:format(#given > 0 and table.concat(given, ", ") or "1 or more")
        return ("expected the spy %sto have %s; its %d calls were %s"):format(negation, expected, #calls, show(calls))
    end
    spy_checks[name] = { arguments = math.huge, holds = holds, explain = explain }
end

define_for_spies("called", "been called %s times", function(spy, times) return #spy.calls == (times or math.max(#spy.calls, 1)) end)
define_for_spies("called_at_least", "been called at least %s times", function(spy, times) return #spy.calls >= times end)
define_for_spies("called_at_most", "been called at most %s times", function(spy, times) return #spy.calls <= times end)
define_for_spies("called_more_than", "been called more than %s times", function(spy, times) return #spy.calls > times end)
define_for_spies("called_less_than", "been called less than %s times", function(spy, times) return #spy.calls < times end)
define_for_spies("called_with", "been called with (%s)", function(spy, ...) return spies.has(spy.calls, ...) end)
define_for_spies("returned_with", "returned (%s)", function(spy, ...) return spies.has(spy.returnvals, ...) end)

---@param check towerhost.Check
---@param negated boolean
---@param message any
---@param ... any
---@return any
local function run(check, negated, message, ...)
    local holds, found = check.holds(...)
    if holds ~= negated then return ... end
    if message == nil and check.arguments < select("#", ...) then message = select(check.arguments + 1, ...) end
    local explanation = check.explain(negated and "not " or "", found, ...)
    error(message ~= nil and tostring(message) .. ": " .. explanation or explanation, 0)
end

---The table behind a dot of assert.is_not.equal: a filler or a negation gives another such table, and a check's name its function.
---@param negated boolean
---@param message any
---@param spy towerhost.Spy?
---@return table
local function chain(negated, message, spy)
    local function follow(links, key)
        local check, flipped = spell(key, spy and spy_checks or checks, negated, "assertion")
        if check and spy then return function(...) run(check, flipped, message, spy, ...) end end
        links[key] = check and function(...) return run(check, flipped, message, ...) end or chain(flipped, message, spy)
        return links[key]
    end
    return setmetatable({}, { __index = follow })
end

local assertions = chain(false)

getmetatable(assertions).__call = function(_, ...)
    local value, message = ...
    if not value then error(message == nil and "assertion failed!" or message, 0) end
    return ...
end

---@param message any
---@return table
function assertions.message(message)
    return chain(false, message)
end

---@param spy towerhost.Spy
---@return table
function assertions.spy(spy)
    if not spies.is_spy(spy) then error("assert.spy needs a spy or a stub, got " .. show(spy), 0) end
    return chain(false, nil, spy)
end
assertions.stub = assertions.spy

return assertions

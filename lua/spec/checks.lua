-- What each assertion tests, and how its failure reads.

local compare = require("spec.compare")
local show = compare.show

---@type { snapshot: (fun(value: any, name: string?): string?), expect: fun(code: string) }
local runner = ...

---@class towerhost.Check
---@field name string?
---@field needs integer The fewest arguments that it takes.
---@field message (integer | fun(...: any): any)? Which argument is the failure's own message, or a function that finds it.
---@field subject string? The modifier that must come first, whose argument is then the first of `holds` and `explain`.
---@field holds fun(...: any): any, any, towerhost.Values? Whether it holds, what `explain` needs, and the assertion's results.
---@field explain fun(negation: string, found: any, ...: any): string

---@type table<string, towerhost.Check>
local checks = {}

---@param names string
---@param check towerhost.Check
local function define(names, check)
    check.name = names:match("%S+")
    for name in names:gmatch("%S+") do checks[name] = check end
end

---@param ... any
---@return towerhost.Values
local function pack(...)
    return { n = select("#", ...), ... }
end

-- Single values.

---@param name string
---@param wanted string
---@param holds fun(value: any): any
---@param needs integer?
local function define_simple(name, wanted, holds, needs)
    local function explain(negation, _, value) return ("expected %s%s, got %s"):format(negation, wanted, show(value)) end
    define(name, { needs = needs or 0, message = 2, holds = holds, explain = explain })
end

define_simple("true", "true", function(value) return value == true end)
define_simple("false", "false", function(value) return value == false end)
define_simple("nil", "nil", function(value) return value == nil end)
define_simple("truthy", "a truthy value", function(value) return value end, 1)
define_simple("falsy", "a falsy value", function(value) return not value end, 1)
for _, name in ipairs({ "boolean", "number", "string", "table", "function", "userdata", "thread" }) do
    define_simple(name, "a " .. name, function(value) return type(value) == name end)
end

-- Comparing.

define("equal equals", {
    needs = 2,
    message = 3,
    holds = function(expected, actual) return expected == actual end,
    explain = function(negation, _, expected, actual)
        local tables = negation == "" and type(expected) == "table" and type(actual) == "table"
        local hint = tables and "; these are two tables, and assert.are.same compares contents" or ""
        return ("expected %s%s, got %s%s"):format(negation, show(expected), show(actual), hint)
    end,
})

define("same", {
    needs = 2,
    message = 3,
    holds = function(expected, actual)
        local differences = compare.differences(expected, actual)
        return #differences == 0, differences
    end,
    explain = function(negation, differences, expected, actual)
        if negation ~= "" then return "expected anything but " .. show(expected) end
        local tables = type(expected) == "table" and type(actual) == "table"
        return (tables and "the tables differ\n" or "") .. table.concat(differences, "\n")
    end,
})

define("near", {
    needs = 3,
    message = 4,
    holds = function(expected, actual, tolerance)
        if not (tonumber(expected) and tonumber(actual) and tonumber(tolerance)) then
            error(("assert.near needs three numbers, got %s, %s and %s"):format(show(expected), show(actual), show(tolerance)), 0)
        end
        return tonumber(actual) >= expected - tolerance and tonumber(actual) <= expected + tolerance
    end,
    explain = function(negation, _, expected, actual, tolerance)
        return ("expected %s%s give or take %s, got %s"):format(negation, show(expected), show(tolerance), show(actual))
    end,
})

define("unique", {
    needs = 1,
    message = function(_, second, third) return type(second) == "string" and second or type(third) == "string" and third or nil end,
    holds = function(list, second, third)
        local repeated = compare.repeated(list, second == true or third == true and second ~= false and second ~= nil)
        return repeated == nil, repeated
    end,
    explain = function(negation, repeated, list)
        if negation == "" then return ("expected no value twice, but %s repeats in %s"):format(show(repeated), show(list)) end
        return "expected some value twice, got " .. show(list)
    end,
})

define("holes", {
    needs = 0,
    subject = "array",
    holds = function(list, length)
        if length == nil then
            length = 0
            for key in pairs(list) do length = type(key) == "number" and key % 1 == 0 and math.max(length, key) or length end
        end
        if type(length) ~= "number" then error("an array's length is a number, not " .. show(length), 0) end
        for index = 1, length do
            if list[index] == nil then return true, index, pack(index) end
        end
        return false, nil, pack()
    end,
    explain = function(_, hole, list) return hole and "expected no hole, got one at " .. hole or "expected a hole in " .. show(list) end,
})

define("returned_arguments", {
    needs = 0,
    holds = function(...) return tostring((...)) == tostring(select("#", ...) - 1) end,
    explain = function(negation, _, count, ...) return ("expected %s%s values, got %d"):format(negation, show(count), select("#", ...)) end,
})

-- Text and errors.

---Sorts out what follows a pattern: where to start, whether it is plain text, and a message at any place among them.
---@param ... any
---@return any start, any plain, any message
local function search_options(...)
    local options, message = {}, nil
    local count = 0
    for index = 1, select("#", ...) do
        local option = select(index, ...)
        if message == nil and option and option ~= true and not tonumber(option) then
            message = option
        else
            count = count + 1
            options[count] = option
        end
    end
    if options[1] ~= nil and not tonumber(options[1]) then error("a search starts at a number, not at " .. show(options[1]), 0) end
    return options[1], options[2], message
end

---@param ... any
---@return any
local function search_message(_, _, ...)
    return (select(3, search_options(...)))
end

---@param text string
---@param pattern string
---@param start integer?
---@param plain boolean?
---@return towerhost.Values? captures Nil if the text doesn't match.
local function search(text, pattern, start, plain)
    if plain then return text:find(pattern, start, true) and pack(pattern) or nil end
    local captures = pack(text:match(pattern, start))
    return captures[1] ~= nil and captures or nil
end

define("matches match", {
    needs = 2,
    message = search_message,
    holds = function(pattern, text, ...)
        if type(pattern) ~= "string" then error("assert.matches needs a pattern first, got " .. show(pattern), 0) end
        if not compare.has_text(text) and type(text) ~= "number" then error("assert.matches needs a string to search, got " .. show(text), 0) end
        local captures = search(tostring(text), pattern, search_options(...))
        return captures, nil, captures or pack()
    end,
    explain = function(negation, _, pattern, text) return ("expected %sa match of %s, got %s"):format(negation, show(pattern), show(text)) end,
})

---@param body any
---@return { raised: boolean, problem: any } outcome `problem` is the error without its position, or else the first result.
local function attempt(body)
    if not compare.is_callable(body) then error("give a function that raises, not " .. show(body), 0) end
    local ok, problem = pcall(body)
    if type(problem) == "string" then problem = problem:gsub("^.-:%d+: ", "", 1) end
    return { raised = not ok, problem = problem }
end

---@param negation string
---@param outcome { raised: boolean, problem: any }
---@param expected any
---@return string
local function explain_error(negation, outcome, _, expected)
    local wanted = expected == nil and (negation == "" and "an error" or "no error") or negation .. "the error " .. show(expected)
    return ("expected %s, got %s"):format(wanted, outcome.raised and show(outcome.problem) or "none")
end

define("error errors", {
    needs = 1,
    message = 3,
    holds = function(body, ...)
        local outcome, expected = attempt(body), ...
        if outcome.raised and type(expected) == "string" and compare.has_text(outcome.problem) then outcome.problem = tostring(outcome.problem) end
        local problem = outcome.problem
        -- Lua turns a number that is raised into a string.
        if type(expected) == "number" and type(problem) == "string" then expected, problem = tostring(expected), tostring(tonumber(problem)) end
        return outcome.raised and (expected == nil or #compare.differences(expected, problem) == 0), outcome, pack(outcome.problem, ...)
    end,
    explain = explain_error,
})

define("error_matches error_match matches_error match_error", {
    needs = 2,
    message = search_message,
    holds = function(body, pattern, ...)
        if pattern ~= nil and type(pattern) ~= "string" then error("assert.error_matches needs a pattern, got " .. show(pattern), 0) end
        local start, plain = search_options(...)
        local outcome = attempt(body)
        local problem, captures = outcome.problem, nil
        if outcome.raised and problem == nil and pattern == nil then
            captures = pack()
        elseif outcome.raised and (compare.has_text(problem) or type(problem) == "number" or type(problem) == "boolean") then
            problem = tostring(problem)
            captures = search(problem, pattern, start, plain)
        end
        return captures, outcome, captures or pack(problem, pattern, ...)
    end,
    explain = explain_error,
})

-- Spies.

---@param name string
---@param wanted string
---@param holds fun(spy: towerhost.Spy, ...: any): boolean, any?
local function define_for_spies(name, wanted, holds)
    local function listed(values)
        local shown = {}
        for index = 1, values.n do shown[index] = show(values[index], 1) end
        return table.concat(shown, ", ")
    end
    local function explain(negation, _, spy, ...)
        local recorded, calls = name == "returned_with" and spy.returnvals or spy.calls, {}
        for index = 1, math.min(#recorded, 10) do calls[index] = "\n  (" .. listed(recorded[index].vals) .. ")" end
        local expected = wanted:format(name == "called" and not ... and "1 or more" or listed(pack(...)))
        return ("expected the spy %sto have %s; it had %d call%s%s"):format(negation, expected, #spy.calls, #spy.calls == 1 and "" or "s", table.concat(calls))
    end
    define(name, { needs = 0, subject = "spy", holds = function(...) return (holds(...)) end, explain = explain })
end

define_for_spies("called", "been called %s times", function(spy, times) return spy:called(times) end)
define_for_spies("called_at_least", "been called at least %s times", function(spy, times) return #spy.calls >= times end)
define_for_spies("called_at_most", "been called at most %s times", function(spy, times) return #spy.calls <= times end)
define_for_spies("called_more_than", "been called more than %s times", function(spy, times) return #spy.calls > times end)
define_for_spies("called_less_than", "been called less than %s times", function(spy, times) return #spy.calls < times end)
define_for_spies("called_with", "been called with (%s)", function(spy, ...) return spy:called_with(pack(...)) end)
define_for_spies("returned_with", "returned (%s)", function(spy, ...) return spy:returned_with(pack(...)) end)

-- towerhost's own.

define("snapshot", {
    needs = 0,
    message = 3,
    holds = function(value, name)
        if rawequal(value, package.loaded.luassert) then error("towerhost leaves out luassert's assert:snapshot(); revert each spy instead", 0) end
        local problem = runner.snapshot(value, name)
        return problem == nil, problem
    end,
    explain = function(_, problem) return problem or "expected the value to differ from its snapshot" end,
})

define("finding findings", {
    needs = 0,
    message = 3,
    holds = function(code, pattern)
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
    end,
    explain = function(negation, found, code)
        return ("expected %s %sfinding, got %s"):format(negation == "" and "a" or "no", code and code .. " " or "", found)
    end,
})

return checks

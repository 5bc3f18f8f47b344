-- assert, with luassert's spellings: assert.are.equal, assert.is_not_nil, assert.spy(s).was.called() and so on.

local compare = require("spec.compare")
local copies = require("spec.copies")
local is_spy = require("spec.spies").spy.is_spy
local spelling = require("spec.spelling")

---What the modifiers of a chain were given.
---@class towerhost.Given
---@field message any
---@field spy towerhost.Spy?
---@field array table?

---@type table<string, towerhost.Check | fun(given: towerhost.Given, ...: any)>
local names = require("spec.checks")

function names.message(given, message)
    given.message = message
end

function names.array(given, array)
    if array == nil then error("assert.array needs an array, got nil", 0) end
    given.array = array
end

function names.spy(given, spy, message)
    if not is_spy(spy) then error("assert.spy needs a spy or a stub, got " .. compare.show(spy), 0) end
    copies.refuse_holder_of(spy)
    given.spy, given.message = spy, message or given.message
end
names.stub = names.spy

---@param check towerhost.Check
---@param negated boolean
---@param message any
---@param ... any
---@return towerhost.Values? results Nil if the results are the arguments.
local function judge(check, negated, message, ...)
    local holds, found, results = check.holds(...)
    if (not holds) == negated then return results end
    local own = check.message
    if type(own) == "function" then message = own(...) or message end
    if type(own) == "number" and own <= select("#", ...) then message = select(own, ...) or message end
    local explanation = check.explain(negated and "not " or "", found, ...)
    error(message ~= nil and tostring(message) .. ": " .. explanation or explanation, 0)
end

---@type towerhost.Vocabulary
local vocabulary = { noun = "assertion", names = names, call = error }

function vocabulary.call(named, negated, given, ...)
    if type(named) == "function" then
        local more = { message = given.message, spy = given.spy, array = given.array }
        named(more, ...)
        return spelling.chain(vocabulary, negated, more)
    end
    local count, results = select("#", ...), nil
    if count < named.needs then error(("assert.%s needs %d argument%s, got %d"):format(named.name, named.needs, named.needs == 1 and "" or "s", count), 0) end
    if named.subject == nil then
        results = judge(named, negated, given.message, ...)
    elseif given[named.subject] ~= nil then
        results = judge(named, negated, given.message, given[named.subject], ...)
    else
        error(("%s must follow assert.%s(...)"):format(named.name, named.subject), 0)
    end
    if results then return unpack(results, 1, results.n) end
    return ...
end

local assertions = spelling.chain(vocabulary, false, {})

getmetatable(assertions).__call = function(_, ...)
    local value, message = ...
    if not value then error(message or "assertion failed!", 0) end
    return ...
end

for name in ("register unregister add_formatter remove_formatter format set_parameter get_parameter add_spy level get_level state"):gmatch("%S+") do
    assertions[name] = function() error(("towerhost leaves out luassert's assert:%s()"):format(name), 0) end
end

return assertions

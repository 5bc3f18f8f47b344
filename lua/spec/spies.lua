-- spy, stub and mock, as busted has them.

local compare = require("spec.compare")
local copies = require("spec.copies")
local matching = require("spec.match")

---@class towerhost.Values
---@field n integer
---@field [integer] any

---@class towerhost.Call
---@field vals towerhost.Values The values as they were then.
---@field refs towerhost.Values The values themselves.
---@field n integer

---@class towerhost.Spy
---@field calls towerhost.Call[]
---@field returnvals towerhost.Call[]
---@field callback function
---@field restore? fun(): any Puts back what the spy replaced, and returns that.
local Spy = {}
Spy.__index = Spy

local spy, stub, mock = {}, {}, {}

---@param value any
---@return boolean
function spy.is_spy(value)
    return rawequal(getmetatable(value), Spy)
end

---@param value any
---@param copied table<table, table>
---@return any
local function copy(value, copied)
    if type(value) ~= "table" or spy.is_spy(value) or matching.match.is_matcher(value) then return value end
    if not copied[value] then
        local twin, metatable = {}, debug.getmetatable(value)
        copied[value] = twin
        for key, item in next, value do twin[key] = copy(item, copied) end
        if type(metatable) == "table" then setmetatable(twin, metatable) end
    end
    return copied[value]
end

---@param ... any
---@return towerhost.Call
local function record(...)
    local refs = { n = select("#", ...), ... }
    return { vals = copy(refs, {}), refs = refs, n = refs.n }
end

---@param call towerhost.Call
---@param wanted towerhost.Values
---@return boolean
local function has_values(call, wanted)
    for index = 1, call.n do
        if not matching.accepts(wanted[index], call.vals[index], call.refs[index]) then return false end
    end
    return call.n == wanted.n
end

---@param calls towerhost.Call[]
---@param wanted towerhost.Values
---@return boolean
local function any_has_values(calls, wanted)
    for _, call in ipairs(calls) do
        if has_values(call, wanted) then return true end
    end
    return false
end

---@param ... any
---@return any ...
function Spy:__call(...)
    self.calls[#self.calls + 1] = record(...)
    local results = record(self.callback(...))
    self.returnvals[#self.returnvals + 1] = results
    return unpack(results.refs, 1, results.n)
end

---@param times integer? Nil for once or more.
---@return boolean, integer count
function Spy:called(times)
    return #self.calls == (times or math.max(#self.calls, 1)), #self.calls
end

---@param wanted towerhost.Values
---@return boolean
function Spy:called_with(wanted)
    return any_has_values(self.calls, wanted)
end

---@param wanted towerhost.Values
---@return boolean
function Spy:returned_with(wanted)
    return any_has_values(self.returnvals, wanted)
end

---@return towerhost.Spy
function Spy:clear()
    self.calls, self.returnvals = {}, {}
    return self
end

---@return function? original
function Spy:revert()
    if self.restore then return self.restore() end
    return self.callback
end

---@type fun(...: any): ...
local function nothing() end

---@param callback function?
---@return towerhost.Spy
function spy.new(callback)
    if callback and not compare.is_callable(callback) then error("only a function can be spied on, not " .. compare.show(callback), 0) end
    return setmetatable({ calls = {}, returnvals = {}, callback = callback or nothing }, Spy)
end

---@param owner any
---@param key any
---@return function? current
local function replaceable(owner, key)
    if type(owner) == "userdata" then error("a game object's method can't be replaced like this; use game.stub and game.calls", 0) end
    if type(owner) ~= "table" or key == nil then error("give a table, and the key of the function to replace", 0) end
    copies.refuse(owner)
    local current = owner[key]
    if current ~= nil and not compare.is_callable(current) then error("only a function can be replaced, not " .. compare.show(current), 0) end
    return current
end

---@param owner table
---@param key any
---@param replacement towerhost.Spy
---@param original function?
---@return towerhost.Spy
local function replace(owner, key, replacement, original)
    local is_restored = false
    function replacement.restore()
        if not is_restored then owner[key], is_restored = original, true end
        return original
    end
    owner[key] = replacement
    return replacement
end

---@param owner table
---@param key any
---@return towerhost.Spy
function spy.on(owner, key)
    local watcher = spy.new(replaceable(owner, key))
    return replace(owner, key, watcher, watcher.callback)
end

---The `returns` and `invokes` of a stub.
---@param result towerhost.Spy What both return.
---@param set fun(body: function)
---@return { returns: (fun(...: any): towerhost.Spy), invokes: (fun(body: function): towerhost.Spy) }
local function behaviours(result, set)
    local function invokes(body)
        set(body)
        return result
    end
    local function returns(...)
        local values, count = { ... }, select("#", ...)
        return invokes(function() return unpack(values, 1, count) end)
    end
    return { returns = returns, invokes = invokes }
end

---@param owner table?
---@param key any
---@param ... any What it returns, or one function for it to run.
---@return towerhost.Spy
function stub.new(owner, key, ...)
    if owner == nil and key == nil then owner, key = {}, "" end
    local original, cases, default = replaceable(owner, key), {}, nothing
    local double = spy.new(function(...)
        local given = { n = select("#", ...), ... }
        for _, case in ipairs(cases) do
            if has_values({ vals = given, refs = given, n = given.n }, case.wanted) then return case.body(...) end
        end
        return default(...)
    end) --[[@as table]]
    double.by_default = behaviours(double, function(body) default = body end)
    double.returns, double.invokes = double.by_default.returns, double.by_default.invokes
    function double.on_call_with(...)
        local wanted = record(...).vals
        return behaviours(double, function(body) cases[#cases + 1] = { wanted = wanted, body = body } end)
    end
    local set_default = select("#", ...) == 1 and compare.is_callable(...) and double.invokes or double.returns
    set_default(...)
    return replace(owner --[[@as table]], key, double, original)
end

---Calls `visit` for each function and spy in a table, at any depth.
---@param owner any
---@param visit fun(owner: table, key: any, value: any)
---@param seen table<table, true>
local function each_function(owner, visit, seen)
    if type(owner) ~= "table" or seen[owner] then return end
    seen[owner] = true
    for key, value in pairs(owner) do
        if type(value) == "function" or spy.is_spy(value) then visit(owner, key, value) else each_function(value, visit, seen) end
    end
end

---@param target any A table, whose functions are replaced at any depth, or a function.
---@param as_stubs boolean? Whether the functions no longer run.
---@param behaviour any What each stub returns, or a function for it to run.
---@return any
function mock.new(target, as_stubs, behaviour)
    local holder = { target }
    each_function(holder, function(owner, key, value)
        if spy.is_spy(value) then return end
        if as_stubs then stub.new(owner, key, behaviour) else spy.on(owner, key) end
    end, {})
    return holder[1]
end

for _, action in ipairs({ "clear", "revert" }) do
    mock[action] = function(target)
        if spy.is_spy(target) then return target[action](target) end
        each_function(target, function(_, _, value)
            if spy.is_spy(value) then value[action](value) end
        end, {})
        return type(target) == "table" and target or nil
    end
end

local CALL_MAKES_NEW = { __call = function(module, ...) return module.new(...) end }
return { spy = setmetatable(spy, CALL_MAKES_NEW), stub = setmetatable(stub, CALL_MAKES_NEW), mock = setmetatable(mock, CALL_MAKES_NEW) }

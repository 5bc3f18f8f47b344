-- spy, stub and mock, as busted has them.

local accepts = require("spec.match").accepts

---@class towerhost.Call
---@field vals any[] The values as they were then.
---@field refs any[] The values themselves.
---@field n integer

---@class towerhost.Spy
---@field calls towerhost.Call[]
---@field returnvals towerhost.Call[]
---@field callback function?
---@field restore function?
local Spy = {}
Spy.__index = Spy

---@param value any
---@param copies table<table, table>
---@return any
local function copy(value, copies)
    if type(value) ~= "table" then return value end
    if not copies[value] then
        copies[value] = {}
        for key, item in pairs(value) do copies[value][key] = copy(item, copies) end
    end
    return copies[value]
end

---@param ... any
---@return towerhost.Call
local function pack(...)
    return { vals = copy({ ... }, {}), refs = { ... }, n = select("#", ...) }
end

---@param ... any
---@return any ...
function Spy:__call(...)
    self.calls[#self.calls + 1] = pack(...)
    local results = self.callback and pack(self.callback(...)) or pack()
    self.returnvals[#self.returnvals + 1] = results
    return unpack(results.refs, 1, results.n)
end

---@return towerhost.Spy
function Spy:clear()
    self.calls, self.returnvals = {}, {}
    return self
end

---@return function?
function Spy:revert()
    if self.restore then self.restore() end
    return self.callback
end

local spies = { spy = {}, mock = {} }

---@param value any
---@return boolean
function spies.is_spy(value)
    return getmetatable(value) == Spy
end

---@param callback function?
---@return towerhost.Spy
function spies.spy.new(callback)
    return setmetatable({ calls = {}, returnvals = {}, callback = callback }, Spy)
end

---@param owner table
---@param key any
---@param replacement towerhost.Spy
---@return towerhost.Spy
local function replace(owner, key, replacement)
    if type(owner) ~= "table" then error("only a table's function can be replaced; for a game object use game.stub and game.calls", 0) end
    local original = rawget(owner, key)
    owner[key], replacement.restore = replacement, function() owner[key] = original end
    return replacement
end

---@param owner table
---@param key any
---@return towerhost.Spy
function spies.spy.on(owner, key)
    return replace(owner, key, spies.spy.new(type(owner) == "table" and owner[key] or nil))
end

---@param owner table?
---@param key any
---@param ... any What it returns, or one function for it to run.
---@return towerhost.Spy
local function new_stub(owner, key, ...)
    local stub = spies.spy.new() --[[@as table]]
    function stub.invokes(callback)
        stub.callback = callback
        return stub
    end
    function stub.returns(...)
        local results = pack(...)
        return stub.invokes(function() return unpack(results.refs, 1, results.n) end)
    end
    local set_behaviour = type((...)) == "function" and stub.invokes or stub.returns
    set_behaviour(...)
    if owner == nil then return stub end
    return replace(owner, key, stub)
end

spies.stub = setmetatable({ new = new_stub }, { __call = function(_, ...) return new_stub(...) end })
setmetatable(spies.spy, { __call = function(_, callback) return spies.spy.new(callback) end })

---@param owner table
function spies.mock.revert(owner)
    for _, value in pairs(owner) do
        if spies.is_spy(value) then value:revert() end
    end
end

setmetatable(spies.mock, {
    __call = function(_, owner, as_stubs)
        for key, value in pairs(owner) do
            if type(value) == "function" then (as_stubs and new_stub or spies.spy.on)(owner, key) end
        end
        return owner
    end,
})

---Whether one of the recorded lists is the given one.
---@param recorded towerhost.Call[]
---@param ... any
---@return boolean
function spies.has(recorded, ...)
    local wanted = pack(...)
    for _, given in ipairs(recorded) do
        local same = true
        for index = 1, math.max(wanted.n, given.n) do
            same = same and accepts(wanted.refs[index], given.vals[index], given.refs[index])
        end
        if same then return true end
    end
    return false
end

return spies

-- Reads and changes the variables of paused code, for a debugger. It runs before any code of the mod's, and keeps
-- LuaJIT's real debug library to itself.

local debug = ...
local getinfo, getlocal, setlocal = debug.getinfo, debug.getlocal, debug.setlocal
local getupvalue, setupvalue, getfenv, getmetatable = debug.getupvalue, debug.setupvalue, debug.getfenv, debug.getmetatable
local error, load, next, pcall, select, setmetatable, type = error, load, next, pcall, select, setmetatable, type
local create, resume, byte = coroutine.create, coroutine.resume, string.byte

---@class towerhost.Entry
---@field key any
---@field value any
---@field kept integer? For a table, what `fields` takes.
---@field index integer? For a variable, its number in its frame or function.
---@field is_local boolean? Whether a variable is a local, and no upvalue.

--- Beyond this, a table's fields are left out.
local MOST_FIELDS = 10000

---@type table[]
local kept = {}

---@type table<string, any>
local standard = {}
for name, value in next, _G do standard[name] = value end

---@param entries towerhost.Entry[]
---@param key any
---@param value any
---@param index integer?
local function add(entries, key, value, index)
    local entry = { key = key, value = value, index = index }
    if type(value) == "table" then
        kept[#kept + 1] = value
        entry.kept = #kept
    end
    entries[#entries + 1] = entry
end

-- Each `level` counts from the function that is given it.
local inspect = {}

---@param level integer
---@return towerhost.Entry[]
function inspect.locals(level)
    local entries = {}
    for index = 1, 255 do
        local name, value = getlocal(level, index)
        if not name then break end
        -- LuaJIT's own slots have names such as "(for index)".
        if byte(name) ~= byte("(") then add(entries, name, value, index) end
    end
    return entries
end

---@param level integer
---@return towerhost.Entry[]
function inspect.upvalues(level)
    local entries, info = {}, getinfo(level, "fu")
    for index = 1, info.nups do
        local name, value = getupvalue(info.func, index)
        add(entries, name, value, index)
    end
    return entries
end

---@param level integer
---@return towerhost.Entry[]
function inspect.globals(level)
    local entries = {}
    for name, value in next, getfenv(getinfo(level, "f").func) do
        if standard[name] == nil and #entries < MOST_FIELDS then add(entries, name, value) end
    end
    return entries
end

---@param index integer
---@return towerhost.Entry[] fields
---@return towerhost.Entry[]|string|nil metatable
function inspect.fields(index)
    local entries, subject = {}, kept[index]
    for key, value in next, subject do
        if #entries == MOST_FIELDS then break end
        add(entries, key, value)
    end
    return entries, getmetatable(subject) and inspect.results(true, getmetatable(subject))
end

---@param ok boolean
---@param ... any
---@return towerhost.Entry[]|string
function inspect.results(ok, ...)
    if not ok then return type((...)) == "string" and ... or "(error object is a " .. type((...)) .. " value)" end
    local entries = {}
    for index = 1, select("#", ...) do add(entries, index, (select(index, ...))) end
    return entries
end

---Runs an expression or a statement among a frame's variables.
---@param level integer
---@param source string
---@return towerhost.Entry[]|string results Or the error's message.
function inspect.evaluate(level, source)
    local running = getinfo(level, "f").func
    local globals, variables, assigned = getfenv(running), {}, {}
    local upvalues, locals = inspect.upvalues(level + 1), inspect.locals(level + 1)
    for index = 1, #upvalues do variables[upvalues[index].key] = upvalues[index] end
    for index = 1, #locals do variables[locals[index].key], locals[index].is_local = locals[index], true end
    local scope = setmetatable({}, {
        __index = function(_, name)
            if variables[name] then return variables[name].value end
            return globals[name]
        end,
        __newindex = function(_, name, value)
            if not variables[name] then globals[name] = value return end
            variables[name].value, assigned[variables[name]] = value, true
        end,
    })
    local chunk, problem = load("return " .. source, "=(evaluated)", "t", scope)
    if not chunk then chunk, problem = load(source, "=(evaluated)", "t", scope) end
    if not chunk then return problem --[[@as string]] end
    -- LuaJIT counts no instructions inside a hook, until a coroutine fails. This makes an endless loop meet its limit.
    resume(create(error))
    local results = inspect.results(pcall(chunk))
    for variable in next, assigned do
        if variable.is_local then
            setlocal(level, variable.index, variable.value)
        else
            setupvalue(running, variable.index, variable.value)
        end
    end
    return results
end

function inspect.forget()
    kept = {}
end

return inspect

-- Completes the `game` table of a scenario, a spec or the console. lua/types/game.lua documents its calls.

---@type table<string, function>, table<string, function>
local calls, in_mod = ...

---A copy of a mod's module. Its functions run in the mod, and a colon call gets the mod's own table, not the copy.
---@param id string
---@param name string
---@return any
local function require_in(id, name)
    local module = in_mod.require(id, name)
    if type(module) ~= "table" then return module end
    for key, value in pairs(module) do
        if type(value) == "function" then
            module[key] = function(...)
                if rawequal((...), module) then return in_mod.call_on_module(id, name, key, select(2, ...)) end
                return value(...)
            end
        end
    end
    return module
end

---@param wanted string?
---@return table
function calls.mod(wanted)
    local id = in_mod.id(wanted)
    return {
        id = id,
        call = function(...) return in_mod.call(id, ...) end,
        require = function(name) return require_in(id, name) end,
    }
end

local stub = calls.stub

---Wraps a spy, which is a callable table, because the host takes only functions.
---@param target any
---@param method string
---@param body any
function calls.stub(target, method, body)
    local metatable = type(body) == "table" and getmetatable(body)
    return stub(target, method, metatable and metatable.__call and function(...) return body(...) end or body)
end

rawset(_G, "game", calls)

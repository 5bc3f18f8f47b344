-- Where a spec's globals live. As in busted, `x = 1` lasts as long as the test or the group that ran it, and
-- `_G.x = 1` and `package.loaded` last until the end of the file or of the `insulate` around them.

local scopes = {}

local globals, loaded = _G, package.loaded
-- An insulated block may remove any global, so restoring them uses none.
local next, rawset, setfenv, setmetatable = next, rawset, setfenv, setmetatable

---The metatable of the spec file's environment, which holds nothing itself.
local forwarding = {}

---@param outer table
---@return table
function scopes.inside(outer)
    return setmetatable({}, { __index = outer })
end

---@param scope table Where globals are read.
---@param target table? Where they are written, if elsewhere.
function scopes.use(scope, target)
    setfenv(0, globals)
    forwarding.__index, forwarding.__newindex = scope, target or scope
end

---Gives the next file that is loaded an environment of scopes. The file's first use of a global ends that, so the
---modules that it requires get the real globals.
---@param scope table
function scopes.capture_next_file(scope)
    function forwarding.__index(_, name)
        scopes.use(scope)
        return scope[name]
    end
    forwarding.__newindex = scope
    setfenv(0, setmetatable({}, forwarding))
end

---@param contents table
---@return fun() restore
local function remember(contents)
    local saved = {}
    for key, value in next, contents do saved[key] = value end
    return function()
        for key in next, contents do rawset(contents, key, nil) end
        for key, value in next, saved do rawset(contents, key, value) end
    end
end

---@return fun() restore Puts the real globals and the loaded modules back as they are now.
function scopes.insulate()
    local metatable, restore_globals, restore_modules = getmetatable(globals), remember(globals), remember(loaded)
    return function()
        restore_globals()
        restore_modules()
        setmetatable(globals, metatable)
    end
end

return scopes

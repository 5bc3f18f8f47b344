-- Runs first in every Lua state. It completes the standard library where that needs to call back into Lua;
-- the rest is native. It keeps everything it uses in locals, so that a mod can't change what it does.

---@class towerhost.Internals
---@field caught fun(problem: any, in_coroutine?: boolean): any Notes an error that a pcall or a coroutine catches. Raises once a limit is passed.
---@field failed fun(message: string) Notes an error that is about to leave the hook.
---@field located fun(text: string): string The message of a Rust error, with the position that Lua would give it.
---@field missing fun(name: string, message: string) Reports a module that require didn't find.
---@field search fun(name: string, path: string): function|string The one module searcher.
---@field searchpath function package.searchpath, within the mod's folder.
---@field banned fun(name: string) Reports a function that is of no use in the game.
---@field unmodelled fun(name: string) Reports a function that does nothing here.
---@field unstable_order fun(key: any) Reports a key whose place in the order of pairs depends on its address.
---@field write fun(text: string) Adds to the output, which shows whole lines.
---@field may_show_address fun(...): any Whether string.format could show an address for these arguments.

---@type towerhost.Internals, debuglib, boolean
local internals, raw_debug, is_mod = ...
local caught, failed, located = internals.caught, internals.failed, internals.located
local missing, search, banned, unmodelled = internals.missing, internals.search, internals.banned, internals.unmodelled
local unstable_order, write, may_show_address = internals.unstable_order, internals.write, internals.may_show_address

local globals = _G --[[@as table]]
local error, ipairs, next, rawget, select, type, unpack = error, ipairs, next, rawget, select, type, unpack
local getmetatable, setmetatable, setfenv, print = getmetatable, setmetatable, setfenv, print
local raw_load, raw_pairs, raw_tostring, raw_xpcall = load, pairs, tostring, xpcall
local format, gmatch, gsub, concat = string.format, string.gmatch, string.gsub, table.concat

-- Serial numbers stand in for addresses, so that two runs print the same bytes.

---@type table<any, integer>
local serials, last_serial = setmetatable({}, { __mode = "k" }), 0
local BY_REFERENCE = { table = true, ["function"] = true, thread = true, userdata = true }

---@param value any
---@return string
local function address(value)
    if not serials[value] then
        last_serial = last_serial + 1
        serials[value] = last_serial
    end
    return format("0x%08x", serials[value])
end

---@param ... any
---@return string
local function tostring(...)
    local value = ...
    if not BY_REFERENCE[type(value)] then return raw_tostring(...) end
    local text = raw_tostring(value)
    if text == format("%s: %p", type(value), value) then return type(value) .. ": " .. address(value) end
    return text
end
globals.tostring = tostring

---print, for values that need their __tostring.
---@param ... any
local function print_any(...)
    local texts, count = { ... }, select("#", ...)
    for index = 1, count do
        texts[index] = tostring(texts[index])
        if BY_REFERENCE[type(texts[index])] then error("'tostring' must return a string to 'print'", 3) end
    end
    return print(unpack(texts, 1, count))
end

---string.format, for values that would show an address.
---@param template any
---@param ... any
---@return string
local function format_any(template, ...)
    local values, index = { ... }, 0
    local without_pointers = gsub(template, "(%%[-+ #0-9.]*)(.)", function(flags, kind)
        if kind == "%" then return nil end
        index = index + 1
        local value = values[index]
        if kind == "p" and value ~= nil and type(value) ~= "number" and type(value) ~= "boolean" then
            values[index] = address(value)
            return flags .. "s"
        end
        if (kind == "s" or kind == "q") and BY_REFERENCE[type(value)] then values[index] = tostring(value) end
    end)
    return format(without_pointers, unpack(values, 1, select("#", ...)))
end

---Both calls are tail calls, so that LuaJIT's errors name the caller's line.
---@param ... any
---@return string
function globals.string.format(...)
    if may_show_address(...) then return format_any(...) end
    return format(...)
end

--- Looking at more keys would slow each loop down.
local KEYS_CHECKED = 8

if is_mod then
    ---@param ... table
    ---@return function, table, nil
    function globals.pairs(...)
        local subject, seen, unstable = ..., 0, nil
        if type(subject) ~= "table" then return raw_pairs(...) end
        for key in next, subject do
            seen, unstable = seen + 1, unstable or BY_REFERENCE[type(key)] and key
            if seen == KEYS_CHECKED then break end
        end
        if unstable and seen > 1 then unstable_order(unstable) end
        return next, subject, nil
    end
end

-- Errors. Each handler calls a native first, which raises if a limit was passed: no hook runs inside a handler then.

---An error from a Rust module arrives as userdata; the mod gets a string, as from any other function.
---@param problem any
---@return any
local function plain(problem)
    if type(problem) == "userdata" and getmetatable(problem) == false then return located(raw_tostring(problem)) end
    return problem
end

---@param problem any
---@return any
local function note(problem)
    return caught(plain(problem))
end

---@param body any
---@param ... any
---@return boolean, any
function globals.pcall(body, ...)
    return raw_xpcall(body, note, ...)
end

---@param body any
---@param handler any
---@param ... any
---@return boolean, any
function globals.xpcall(body, handler, ...)
    if type(handler) ~= "function" then return raw_xpcall(body, handler, ...) end
    return raw_xpcall(body, function(problem) return handler(note(problem)) end, ...)
end

---@param problem any
local function on_error(problem)
    problem = plain(problem)
    failed(type(problem) == "string" and problem or "(error object is a " .. type(problem) .. " value)")
    if type(problem) ~= "string" then failed(tostring(problem)) end
end

-- A chain of coroutines with native bodies would run no instruction for the limits to count.
for _, name in ipairs({ "create", "wrap" }) do
    local start = coroutine[name]
    globals.coroutine[name] = function(body)
        if type(body) ~= "function" then return start(body) end
        return start(function(...) return body(...) end)
    end
end

local raw_resume = coroutine.resume

---Resuming hides an error as pcall does. Resuming until the coroutine is dead is a usual loop.
---@param ok boolean
local function resumed(ok, ...)
    if not ok and ... ~= "cannot resume dead coroutine" then caught(plain((...)), true) end
    return ok, ...
end

if is_mod then
    function globals.coroutine.resume(...) return resumed(raw_resume(...)) end
end

-- Loading code.

---@param chunk string|function
---@param name string?
---@param environment table?
---@return function?, string?
function globals.load(chunk, name, _, environment)
    -- The parser would catch a limit's error from a reader and leave the hook switched off, so read here.
    if type(chunk) == "function" then
        local pieces = {}
        repeat
            local ok, piece = raw_xpcall(chunk, note)
            if not ok then return nil, piece end
            if piece ~= nil and type(piece) ~= "string" then return nil, "reader function must return a string" end
            pieces[#pieces + 1] = piece
        until piece == nil or piece == ""
        chunk, name = concat(pieces), name or "=(load)"
    end
    return raw_load(chunk, name, "t", environment)
end
globals.loadstring = globals.load

local LOADING = {}
---@type table<string, any>
local loaded = { _G = globals }
local package = {
    loaded = loaded,
    preload = {},
    path = "mod://?.lua;mod://?/init.lua",
    cpath = "",
    config = "/\n;\n?\n!\n-\n",
    searchpath = internals.searchpath,
    seeall = function(module) setmetatable(module, { __index = globals }) end,
}
package.loaders = { function(name) return search(name, package.path) end }
globals.package = package

---@param name string
---@return any
local function require(name)
    if type(name) ~= "string" then error("bad argument #1 to 'require' (string expected, got " .. type(name) .. ")", 2) end
    if loaded[name] == LOADING then error("loop or previous error loading module '" .. name .. "'", 2) end
    if loaded[name] then return loaded[name] end
    local message = "module '" .. name .. "' not found:"
    for _, searcher in ipairs(package.loaders) do
        local found = searcher(name)
        if type(found) == "function" then
            loaded[name] = LOADING
            local module = found(name)
            if module ~= nil then loaded[name] = module end
            if loaded[name] == LOADING then loaded[name] = true end
            return loaded[name]
        end
        if type(found) == "string" then message = message .. found end
    end
    missing(name, message)
    error(message, 2)
end
globals.require = require

---@param name string
---@param ... fun(module: table)
function globals.module(name, ...)
    local module = globals
    for part in gmatch(name, "[^.]+") do
        module[part] = rawget(module, part) or {}
        module = module[part]
    end
    module._M, module._NAME, loaded[name] = module, name, module
    setfenv(2, module)
    for _, option in ipairs({ ... }) do option(module) end
end

-- What the game has, and what fails there for want of files and processes.

---@param name string
---@param raises boolean?
---@return fun(path: any): nil, string, integer
local function failing(name, raises)
    return function(path)
        banned(name)
        local message = (type(path) == "string" and path .. ": " or "") .. "No such file or directory"
        if raises then error("cannot open " .. message, 2) end
        return nil, message, 2
    end
end

---@param name string
---@param result any
---@return function
local function idle(name, result)
    return function()
        unmodelled(name)
        return result
    end
end

local function nothing() end

local console = { flush = nothing, close = nothing, setvbuf = nothing, read = nothing }

---@param ... string|number
---@return table
function console.write(_, ...)
    write(concat({ ... }, "", 1, select("#", ...)))
    return console
end

globals.dofile, globals.loadfile = failing("dofile", true), failing("loadfile")
package.loadlib = failing("package.loadlib")
globals.newproxy = function(with_metatable)
    unmodelled("newproxy, which gives a table here")
    return setmetatable({}, with_metatable and {} or nil)
end

local open_lines = failing("io.lines", true)
globals.io = {
    stdin = console, stdout = console, stderr = console, flush = nothing, close = nothing, read = nothing,
    write = function(...) return console:write(...) end,
    type = function(file) return file == console and "file" or nil end,
    input = function(path) return type(path) == "string" and open_lines(path) or console end,
    open = failing("io.open"), popen = failing("io.popen"), tmpfile = failing("io.tmpfile"), lines = open_lines,
}
globals.io.output = globals.io.input

local ENVIRONMENT = { LC_CTYPE = "C", LC_ALL = "C", TZ = "UTC", LD_LIBRARY_PATH = "" }
local os = globals.os
os.remove, os.rename, os.tmpname = failing("os.remove"), failing("os.rename"), failing("os.tmpname", true)
os.getenv = function(name) return ENVIRONMENT[name] end
os.setlocale = function(locale) return (locale == nil or locale == "" or locale == "C") and "C" or nil end
os.difftime = function(later, earlier) return later - (earlier or 0) end
os.execute = function(command)
    banned("os.execute")
    return command and -1 or 0
end

local debug = globals.debug
-- These see past __metatable only for a table: the metatable of a userdata could be given a __gc.
debug.getmetatable = function(value) return (type(value) == "table" and raw_debug.getmetatable or getmetatable)(value) end
debug.setmetatable = function(value, metatable)
    return (type(value) == "table" and raw_debug.setmetatable or setmetatable)(value, metatable)
end
debug.getfenv, debug.setfenv = getfenv, setfenv
debug.getregistry, debug.gethook = idle("debug.getregistry", {}), nothing
for _, name in ipairs({ "sethook", "getlocal", "setlocal", "getupvalue", "setupvalue", "upvalueid", "upvaluejoin", "debug" }) do
    debug[name] = idle("debug." .. name)
end

globals.jit = {
    os = "Linux", arch = "riscv64", version = "LuaJIT 2.1.1764566472", version_num = 20199,
    on = idle("jit.on"), off = nothing, flush = nothing, attach = nothing, opt = { start = nothing },
    status = function() return false end,
}

for _, name in ipairs({ "bit", "coroutine", "debug", "io", "jit", "math", "os", "package", "string", "table" }) do
    loaded[name] = globals[name]
end

---Calls a module's function with the module itself as its first argument.
---@param name string
---@param key string
---@param ... any
---@return any
local function call_on_module(name, key, ...)
    local module = require(name)
    return module[key](module, ...)
end

-- The functions that other states hold of this one's, and those that it holds of theirs.
local lent, borrowed = {}, setmetatable({}, { __mode = "v" })

return on_error, print_any, require, call_on_module, collectgarbage, lent, borrowed

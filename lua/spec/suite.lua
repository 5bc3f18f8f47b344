-- describe, it and the other blocks. They only declare; the host runs each block by its number, in busted's order.

local compare = require("spec.compare")
local scopes = require("spec.scopes")
local spies = require("spec.spies")

---@type { skip: fun(), count_finaliser: fun(): integer }
local runner = ...

---@class towerhost.Block
---@field number integer
---@field kind string "describe", "it", or the name of a hook such as "before_each".
---@field keyword string? The function that declared it, such as "insulate".
---@field name string?
---@field line integer?
---@field body function? Nil for a pending test.
---@field group towerhost.Block? The group around it.
---@field scope table? A group's or a running test's globals.
---@field blocks towerhost.Block[]? What a group holds.
---@field restore function? Ends a group's insulation.
---@field restart table? The options that a group's setup gave to game.restart.

local KINDS = {
    describe = "describe", context = "describe", insulate = "describe", expose = "describe",
    it = "it", test = "it", spec = "it", pending = "it",
    before_each = "before_each", after_each = "after_each",
    setup = "setup", strict_setup = "setup", teardown = "teardown", strict_teardown = "teardown",
    lazy_setup = "lazy_setup", lazy_teardown = "lazy_teardown",
}

---@type towerhost.Block
local FINALLY = { number = 0, kind = "finally", keyword = "finally" }

---@type towerhost.Block
local file = { number = 1, kind = "describe", scope = scopes.inside(_G), blocks = {} }
---@type table<integer, towerhost.Block>, integer
local blocks, last_number = { file }, 1
---@type towerhost.Block, function[]
local running, finalisers = file, {}
local game, restart = game, game.restart

---@param block table
---@return towerhost.Block
local function add(block)
    last_number = last_number + 1
    block.number, block.group = last_number, running
    blocks[last_number] = block
    table.insert(running.blocks, block)
    return block
end

---@type table<string, any>
local globals = { spy = spies.spy, stub = spies.stub, mock = spies.mock, match = require("spec.match").match, assert = require("spec.assertions") }

for keyword, kind in pairs(KINDS) do
    globals[keyword] = function(name, body)
        if keyword == "pending" and running.kind == "it" then
            runner.skip()
            error("pending", 0)
        end
        if running.kind ~= "describe" then error(("%s can't be used inside %s"):format(keyword, running.keyword), 0) end
        if body == nil and compare.is_callable(name) then name, body = keyword, name end
        local is_hook = kind ~= "describe" and kind ~= "it"
        local caller = debug.getinfo(2)
        local block = add({ kind = kind, keyword = keyword, name = tostring(name), line = caller and caller.currentline })
        local function set_body(given)
            if not compare.is_callable(given) then error(("%s needs a function, got %s"):format(keyword, type(given)), 0) end
            block.body = keyword ~= "pending" and given or nil
        end
        -- The body may follow in a call of its own: it "works" (function() end).
        if body == nil and not is_hook then return set_body end
        set_body(body)
    end
end

---@param body function Runs when the test ends, however it ends.
function globals.finally(body)
    if running.kind ~= "it" then error("finally works only inside a test", 0) end
    finalisers[runner.count_finaliser()] = body
end

function globals.randomize()
    error("towerhost leaves out busted's randomize: tests always run in the file's order", 0)
end

for name, value in pairs(globals) do rawset(_G, name, value) end

local loaded = package.loaded
loaded["luassert"], loaded["luassert.assert"], loaded["luassert.match"] = globals.assert, globals.assert, globals.match
loaded["luassert.spy"], loaded["luassert.stub"], loaded["luassert.mock"] = spies.spy, spies.stub, spies.mock
loaded["busted"], loaded["busted.runner"] = globals, function() end
table.insert(package.loaders, function(name)
    local family = name:match("^[^.]*")
    if family == "busted" or family == "luassert" or family == "say" then return "\n\ttowerhost leaves out busted's module " .. name end
end)

---Each test gets a fresh world, so a game.restart in a setup is noted, to be repeated before each test of the group.
---@param ... table?
function game.restart(...)
    if running.kind == "setup" or running.kind == "lazy_setup" then running.group.restart = ... end
    return restart(...)
end

---@param group towerhost.Block
local function enter(group)
    if not group.body then error(group.keyword .. " needs a function, got nil", 0) end
    group.scope, group.blocks = scopes.inside(group.group.scope), {}
    group.restore = group.keyword == "insulate" and scopes.insulate() or nil
    local outermost = group.group.group
    scopes.use(group.scope, group.keyword == "expose" and (outermost and outermost.scope or _G) or nil)
end

local library = {}

---@param number integer
function library.run(number)
    running = blocks[number]
    if running.kind == "describe" then
        enter(running)
    elseif running.kind == "it" then
        running.scope = scopes.inside(running.group.scope)
        scopes.use(running.scope)
    else
        scopes.use(running.group.scope)
    end
    running.body()
end

---What a group declared.
---@param number integer
---@return [integer, string, string, integer][] blocks Each one's number, kind, name and line.
function library.contents(number)
    local group, contents, has_setup = blocks[number], {}, false
    for index, block in ipairs(group.blocks) do
        contents[index] = { block.number, block.kind == "it" and not block.body and "pending" or block.kind, block.name, block.line or 0 }
        has_setup = has_setup or block.kind == "setup" or block.kind == "lazy_setup"
    end
    if has_setup then
        local again = add({ kind = "before_each", body = function() return group.restart and restart(group.restart) end })
        table.insert(contents, 1, { again.number, again.kind, "", 0 })
    end
    scopes.use(group.scope)
    return contents
end

---Runs one of the test's `finally` functions.
---@param index integer
function library.finalise(index)
    local body = finalisers[index]
    running, finalisers[index] = FINALLY, nil
    body()
end

---Ends a test or a group, and lets go of all that it held.
---@param number integer
function library.finish(number)
    local block = blocks[number]
    blocks[number], block.body, block.scope = nil, nil, nil
    if block.restore then block.restore() end
    if block.keyword == "expose" and block.group.restore then block.group.restore = scopes.insulate() end
end

scopes.capture_next_file(file.scope)
return library

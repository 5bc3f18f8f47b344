-- describe, it and the other blocks. They only collect the tests; the host runs each test on a fresh world.

local match = require("spec.match").match
local spies = require("spec.spies")

---@type { skip: fun() }
local runner = ...

---@class towerhost.Group
---@field name string
---@field setup function[]
---@field teardown function[]
---@field before_each function[]
---@field after_each function[]

---@class towerhost.Test
---@field name string
---@field line integer
---@field groups integer[] The groups around it, outermost first.
---@field body function? Nil if it is pending.

---@type towerhost.Group[], towerhost.Test[], integer[], function[]
local groups, tests, open, finalisers = {}, {}, {}, {}
local collecting = true

---@param name string
---@param body any
local function check_block(name, body)
    if not collecting then error(name .. " can't be used inside a running test", 0) end
    if type(body) ~= "function" then error(name .. " needs a function, got " .. type(body), 0) end
end

---@param name any
local function open_group(name)
    groups[#groups + 1] = { name = tostring(name), setup = {}, teardown = {}, before_each = {}, after_each = {} }
    open[#open + 1] = #groups
end

---@param name any
---@param body function?
local function add_test(name, body)
    local caller = debug.getinfo(3)
    tests[#tests + 1] = { name = tostring(name), line = caller and caller.currentline or 0, groups = { unpack(open) }, body = body }
end

---@type table<string, any>
local globals = { spy = spies.spy, stub = spies.stub, mock = spies.mock, match = match, assert = require("spec.assertions") }

---@param name string
---@param body function
function globals.describe(name, body)
    check_block("describe", body)
    open_group(name)
    body()
    open[#open] = nil
end

---@param name string
---@param body function?
function globals.it(name, body)
    check_block("it", body or add_test)
    add_test(name, body)
end

---Declares a test that is still to be written, or inside a test skips the rest of it.
---@param name string?
function globals.pending(name)
    if not collecting then
        runner.skip()
        error("pending", 0)
    end
    add_test(name, nil)
end

---@param body function Runs when the test ends, however it ends.
function globals.finally(body)
    finalisers[#finalisers + 1] = body
end

---Each test gets a fresh world, so a game.restart that `body` calls is repeated before each test of the group.
---@param body function
function globals.setup(body)
    check_block("setup", body)
    local group, restart, asked = groups[open[#open]], game.restart, nil
    table.insert(group.before_each, #group.setup + 1, function() return asked and restart(asked) end)
    table.insert(group.setup, function()
        game.restart = function(options)
            asked = options
            return restart(options)
        end
        body()
        game.restart = restart
    end)
end

for _, name in ipairs({ "teardown", "before_each", "after_each" }) do
    globals[name] = function(body)
        check_block(name, body)
        table.insert(groups[open[#open]][name], body)
    end
end
globals.context, globals.insulate, globals.expose = globals.describe, globals.describe, globals.describe
globals.test, globals.spec = globals.it, globals.it
globals.lazy_setup, globals.lazy_teardown = globals.setup, globals.teardown

for name, value in pairs(globals) do rawset(_G, name, value) end
package.loaded["luassert"], package.loaded["luassert.match"] = globals.assert, match
package.loaded["luassert.spy"], package.loaded["luassert.stub"], package.loaded["luassert.mock"] = spies.spy, spies.stub, spies.mock
open_group("")

return {
    collect = function()
        collecting = false
        return groups, tests
    end,
    finish = function()
        while #finalisers > 0 do table.remove(finalisers)() end
    end,
}

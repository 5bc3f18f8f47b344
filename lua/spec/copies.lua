-- What game.mod() hands a spec is a copy. A spy in such a table would never see the mod's calls, so it is refused.

local copies = {}

---@type table<table, true>
local from_mod = setmetatable({}, { __mode = "k" })

---@type fun(...: any): ...
local mark_all

---Marks a table and those inside it. A function is wrapped, so that its results are marked too.
---@param value any
---@return any
local function mark(value)
    -- This wrapper also keeps the spec's own line out of the message of a mod's error.
    if type(value) == "function" then return function(...) return mark_all(value(...)) end end
    if type(value) == "table" and not from_mod[value] then
        from_mod[value] = true
        for key, item in next, value do rawset(value, key, mark(item)) end
    end
    return value
end

function mark_all(...)
    local values, count = { ... }, select("#", ...)
    for index = 1, count do values[index] = mark(values[index]) end
    return unpack(values, 1, count)
end

game.mod = mark(game.mod)

---Raises if the table came from a mod.
---@param owner any
function copies.refuse(owner)
    if from_mod[owner] then
        error("this table is a copy from game.mod(), so a spy or stub in it never sees the mod's calls; "
            .. "check what the mod did instead, or spy on the spec's own require(...) of the module", 0)
    end
end

---Raises if the spy was assigned to a field of a table that came from a mod.
---@param spy towerhost.Spy
function copies.refuse_holder_of(spy)
    for owner in next, from_mod do
        for _, item in next, owner do
            if rawequal(item, spy) then copies.refuse(owner) end
        end
    end
end

return copies

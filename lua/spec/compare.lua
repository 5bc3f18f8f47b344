-- Showing values, and finding where two differ.

local compare = {}

local MOST_DIFFERENCES, MOST_ENTRIES, DEEPEST = 20, 12, 3

---@param value any
---@param name string
---@return any
local function metamethod(value, name)
    local metatable = debug.getmetatable(value)
    return type(metatable) == "table" and rawget(metatable, name) or nil
end

---@param value any
---@return boolean
function compare.is_callable(value)
    return type(value) == "function" or type(metamethod(value, "__call")) == "function"
end

---Whether it is a string, or has a __tostring as a game object does.
---@param value any
---@return boolean
function compare.has_text(value)
    return type(value) == "string" or type(value) == "userdata" or type(metamethod(value, "__tostring")) == "function"
end

---@param tables table[]
---@return any[] keys Numbers first, then the rest by their text.
local function sorted_keys(tables)
    local keys, seen = {}, {}
    for _, from in ipairs(tables) do
        for key in next, from do
            if not seen[key] then seen[key], keys[#keys + 1] = true, key end
        end
    end
    table.sort(keys, function(a, b)
        if type(a) == "number" and type(b) == "number" then return a < b end
        if type(a) == "number" or type(b) == "number" then return type(a) == "number" end
        return tostring(a) < tostring(b)
    end)
    return keys
end

---@param key any
---@return boolean
local function is_name(key)
    return type(key) == "string" and key:find("^[%a_][%w_]*$") ~= nil
end

---@param value any
---@param depth integer?
---@return string
function compare.show(value, depth)
    depth = depth or 0
    if type(value) == "string" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
    -- tostring keeps 14 digits, which can make two different numbers look the same.
    if type(value) == "number" and tonumber(tostring(value)) ~= value then return ("%.17g"):format(value) end
    if type(value) ~= "table" or compare.has_text(value) then return tostring(value) end
    if depth == DEEPEST then return "{...}" end
    local entries = {}
    for index, key in ipairs(sorted_keys({ value })) do
        if index > MOST_ENTRIES then
            entries[index] = "..."
            break
        end
        local label = key == index and "" or is_name(key) and key .. " = " or "[" .. compare.show(key, DEEPEST) .. "] = "
        entries[index] = label .. compare.show(value[key], depth + 1)
    end
    return "{" .. table.concat(entries, ", ") .. "}"
end

---@class towerhost.Comparison
---@field uses_eq boolean? Whether an __eq of the two values themselves decides. That of tables inside them always does.
---@field fits? fun(first: any, second: any): boolean Accepts more pairs of values as the same.

---A line for each key under which the two differ; none if they are the same. As in luassert, a key that one table
---has and the other inherits counts as present in both.
---@param expected any
---@param actual any
---@param how towerhost.Comparison?
---@return string[]
function compare.differences(expected, actual, how)
    local lines, compared, fits = {}, {}, how and how.fits
    local function differ(wanted, given, path)
        local line = ("%sexpected %s, got %s"):format(path == "" and "" or path .. ": ", compare.show(wanted), compare.show(given))
        lines[#lines + 1] = #lines == MOST_DIFFERENCES and "and more" or line
    end
    local function visit(wanted, given, path, uses_eq)
        if #lines > MOST_DIFFERENCES or fits and fits(wanted, given) then return end
        local are_tables = type(wanted) == "table" and type(given) == "table"
        local has_eq = are_tables and metamethod(wanted, "__eq") and rawequal(debug.getmetatable(wanted), debug.getmetatable(given))
        if not are_tables or has_eq and uses_eq then
            if wanted ~= given then differ(wanted, given, path) end
            return
        end
        compared[wanted] = compared[wanted] or {}
        if compared[wanted][given] or rawequal(wanted, given) and not has_eq then return end
        compared[wanted][given] = true
        for _, key in ipairs(sorted_keys({ wanted, given })) do
            local own = rawget(wanted, key)
            if own ~= nil or wanted[key] == nil then
                local step = is_name(key) and (path == "" and key or "." .. key) or "[" .. compare.show(key) .. "]"
                visit(own, given[key], path .. step, true)
            end
        end
    end
    visit(expected, actual, "", how and how.uses_eq)
    return lines
end

---A value that the table holds under two keys.
---@param list table
---@param by_contents boolean?
---@return any repeated Nil if there is none.
function compare.repeated(list, by_contents)
    for key, value in pairs(list) do
        for _, other in next, list, key do
            if value == other or by_contents and #compare.differences(value, other) == 0 then return value end
        end
    end
end

return compare

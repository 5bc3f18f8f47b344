-- Showing values, and finding where two differ.

local compare = {}

local MOST_DIFFERENCES, MOST_ENTRIES, DEEPEST = 20, 12, 3

---@param tables table[]
---@return any[] keys Numbers first, then the rest by their text.
local function sorted_keys(tables)
    local keys, seen = {}, {}
    for _, from in ipairs(tables) do
        for key in pairs(from) do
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
    local metatable = getmetatable(value)
    if type(value) ~= "table" or type(metatable) == "table" and metatable.__tostring then return tostring(value) end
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

---A line for each key under which the two differ; none if they are the same.
---@param expected any
---@param actual any
---@param fits? fun(expected: any, actual: any): boolean Accepts more pairs of values as the same.
---@return string[]
function compare.differences(expected, actual, fits)
    local lines, compared = {}, {}
    local function visit(wanted, given, path)
        if wanted == given or #lines > MOST_DIFFERENCES or fits and fits(wanted, given) then return end
        if type(wanted) ~= "table" or type(given) ~= "table" then
            local line = ("%sexpected %s, got %s"):format(path == "" and "" or path .. ": ", compare.show(wanted), compare.show(given))
            lines[#lines + 1] = #lines == MOST_DIFFERENCES and "and more" or line
            return
        end
        compared[wanted] = compared[wanted] or {}
        if compared[wanted][given] then return end
        compared[wanted][given] = true
        for _, key in ipairs(sorted_keys({ wanted, given })) do
            local step = is_name(key) and (path == "" and key or "." .. key) or "[" .. compare.show(key) .. "]"
            visit(rawget(wanted, key), rawget(given, key), path .. step)
        end
    end
    visit(expected, actual, "")
    return lines
end

return compare

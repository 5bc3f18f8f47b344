-- luassert's names. Dots and underscores both join words, so was.called.at_least is was_called_at_least.

local spelling = {}

---Whether each word that names nothing negates.
local NEGATES = { is = false, are = false, was = false, has = false, does = false, ["not"] = true, no = true }

---@class towerhost.Vocabulary
---@field noun string What the names stand for, for errors.
---@field names table<string, any>
---@field call fun(named: any, negated: boolean, context: any, ...: any): ... Runs when a chain that holds a name is called.

---@param vocabulary towerhost.Vocabulary
---@param spelled string
local function refuse(vocabulary, spelled)
    local names = {}
    for name in pairs(vocabulary.names) do names[#names + 1] = name end
    table.sort(names)
    error(("there is no %s called %q; choose from: %s"):format(vocabulary.noun, spelled, table.concat(names, ", ")), 0)
end

---@param vocabulary towerhost.Vocabulary
---@param word string
---@return boolean
local function is_word(vocabulary, word)
    if NEGATES[word] ~= nil or vocabulary.names[word] then return true end
    for name in pairs(vocabulary.names) do
        if ("_" .. name .. "_"):find("_" .. word .. "_", 1, true) then return true end
    end
    return false
end

---Finds the name among the words. The longest counts, so error_matches isn't error.
---@param vocabulary towerhost.Vocabulary
---@param words string[]
---@param negated boolean
---@return any named, boolean negated
local function read(vocabulary, words, negated)
    local named, first = nil, 1
    while first <= #words do
        local last = #words
        while last >= first and not vocabulary.names[table.concat(words, "_", first, last)] do last = last - 1 end
        if last >= first then
            named, first = vocabulary.names[table.concat(words, "_", first, last)], last + 1
        elseif NEGATES[words[first]] ~= nil then
            negated, first = negated ~= NEGATES[words[first]], first + 1
        else
            refuse(vocabulary, table.concat(words, "_"))
        end
    end
    if not named then refuse(vocabulary, table.concat(words, "_")) end
    return named, negated
end

---A table that takes more words with a dot, and acts on them when it is called.
---@param vocabulary towerhost.Vocabulary
---@param starts_negated boolean
---@param context any Handed to the vocabulary's `call`.
---@param words string[]? Those so far.
---@return table
function spelling.chain(vocabulary, starts_negated, context, words)
    local named, negated
    return setmetatable({}, {
        __index = function(links, key)
            local longer = { unpack(words or {}) }
            for word in tostring(key):lower():gmatch("[^_]+") do
                if not is_word(vocabulary, word) then refuse(vocabulary, tostring(key)) end
                longer[#longer + 1] = word
            end
            links[key] = spelling.chain(vocabulary, starts_negated, context, longer)
            return links[key]
        end,
        __call = function(_, ...)
            if not named then named, negated = read(vocabulary, words or {}, starts_negated) end
            return vocabulary.call(named, negated, context, ...)
        end,
    })
end

return spelling

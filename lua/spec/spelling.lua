-- luassert's names: is, are, was, has and does mean nothing, and not or no negates.

local FILLERS = { is = true, are = true, was = true, has = true, does = true }

---Reads a name such as is_not_nil.
---@generic T
---@param key any
---@param known table<string, T>
---@param negated boolean
---@param noun string What `known` holds, for the error.
---@return T? found Nil if the name holds only fillers and negations, as is_not does.
---@return boolean negated
return function(key, known, negated, noun)
    local rest = tostring(key):lower():gsub("_$", "")
    while not known[rest] do
        local word, tail = rest:match("^([^_]+)_?(.*)$")
        if word == nil then return nil, negated end
        if not (FILLERS[word] or word == "not" or word == "no") then
            local names = {}
            for name in pairs(known) do names[#names + 1] = name end
            table.sort(names)
            error(("there is no %s called %q; choose from: %s"):format(noun, tostring(key), table.concat(names, ", ")), 0)
        end
        rest, negated = tail, negated ~= not FILLERS[word]
    end
    return known[rest], negated
end

-- In the terminal, Ctrl+R searches the history for what is typed, and Ctrl+W erases the word before the caret.

local KEY_R, KEY_W = 82, 87

---The search that Ctrl+R goes on with while the field still shows its last result.
---@type { sought: string, index: integer, shown: string }?
local search

---@param field any
---@param text string
---@param column integer
local function show(field, text, column)
    field.text = text
    field.set_caret_column(column)
end

---Godot counts characters, and Lua bytes.
---@param text string
---@return string[]
local function characters(text)
    local list = {}
    for character in text:gmatch("[^\128-\191][\128-\191]*") do list[#list + 1] = character end
    return list
end

---@param field any
local function search_history(field)
    local history = field.command_history
    if not search or search.shown ~= field.text then search = { sought = field.text, index = #history, shown = field.text } end
    for index = math.min(search.index, #history) - 1, 0, -1 do
        local line = history[index]
        if line:find(search.sought, 1, true) then
            search.index, search.shown = index, line
            return show(field, line, #characters(line))
        end
    end
end

---@param field any
local function erase_word(field)
    local line, caret = characters(field.text), field.get_caret_column()
    local before = table.concat(line, "", 1, caret):gsub("%S*%s*$", "", 1)
    show(field, before .. table.concat(line, "", caret + 1), #characters(before))
end

local ACTIONS = { [KEY_R] = search_history, [KEY_W] = erase_word }

---@param event any
function on_player_input(event)
    if not event.is_class("InputEventKey") or not event.is_pressed() or not event.ctrl_pressed then return end
    local action, viewport = ACTIONS[event.keycode], ModApiV1.get_base_ui().get_viewport()
    local field = action and viewport.gui_get_focus_owner()
    -- Of all the game's fields, only the terminal's has a history.
    if field and field.get("command_history") then
        action(field)
        viewport.set_input_as_handled()
    end
end

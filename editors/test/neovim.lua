-- luacheck: globals vim
-- Edits the file in arg[1] as an author would, and prints what the editor showed as JSON.

local function wait_for(what, find)
    local found
    assert(vim.wait(120000, function() found = find() return found ~= nil end, 20), "never came: " .. what)
    return found
end

local seen = {}
vim.cmd.edit(vim.fn.fnameescape(arg[1]))

local typo = wait_for("a diagnostic", function() return vim.diagnostic.get(0)[1] end)
seen.underlined = vim.api.nvim_buf_get_text(0, typo.lnum, typo.col, typo.end_lnum, typo.end_col, {})[1]

vim.api.nvim_win_set_cursor(0, { typo.lnum + 1, typo.col })
vim.lsp.buf.code_action { apply = true, filter = function(action) return action.title:find("daily_rate") end }
wait_for("the fix", function() return #vim.diagnostic.get(0) == 0 or nil end)
vim.cmd("silent write")
seen.hint = wait_for("a hint", function() return vim.lsp.inlay_hint.get({ bufnr = 0 })[1] end).inlay_hint.label

local line = "    user.location."
vim.api.nvim_buf_set_lines(0, 3, 3, true, { line })
local at = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = 3, character = #line } }
-- Neovim sends its pending edits first only when given the buffer's real number, not 0.
local buffer = vim.api.nvim_get_current_buf()
local answer = vim.lsp.get_clients()[1]:request_sync("textDocument/completion", at, 120000, buffer)
seen.completions = vim.tbl_map(function(item) return item.label end, answer.result)

seen.hovers = vim.tbl_map(function(code)
    vim.api.nvim_buf_set_lines(0, 3, 4, true, { code })
    at.position.character = #code - 12
    return vim.lsp.get_clients()[1]:request_sync("textDocument/hover", at, 120000, buffer).result.contents.value
end, { "print(user.satiety_sla_ratio)", "print(user.logic_controller.installed_nbw)", "ModApiV1.get_game_world().modify_player_cash(1, '')" })

io.write(vim.json.encode(seen))

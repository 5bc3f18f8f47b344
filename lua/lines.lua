-- Lists the line of each instruction in a compiled chunk, for coverage. It runs in no mod's state.

---@type { funcinfo: (fun(func: any, pc: integer?): table), funck: fun(func: any, index: integer): any }
local util = require("jit.util")

---@type integer[], any[]
local lines, waiting = {}, { ... }
while #waiting > 0 do
    local func = waiting[#waiting]
    waiting[#waiting] = nil
    local info = util.funcinfo(func)
    -- Instruction 0 is the function's header, which no line hook sees.
    for pc = 1, info.bytecodes - 1 do lines[#lines + 1] = util.funcinfo(func, pc).currentline end
    for index = 1, info.gcconsts do
        local constant = util.funck(func, -index)
        if type(constant) == "proto" then waiting[#waiting + 1] = constant end
    end
end
return lines

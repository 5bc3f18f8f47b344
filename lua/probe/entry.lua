-- Prints facts about the running game to its log, for `towerhost calibrate`. It only reads, and changes no save.

---@alias Reading fun(): any

---Facts that wait to be read.
---@type { name: string, read: Reading }[]
local waiting = {}
---The fact that is being read. If it is still set when the next hook begins, the game abandoned the last one.
---@type string?
local reading
---@type table<string, boolean>
local asked = {}
---The loading hooks, in the order of their first calls.
---@type string[]
local order = { "entry" }
---@type table<string, boolean>
local fired = {}
---@type table<integer, boolean>
local announced_floors = {}
---@type integer?, integer?
local first_day, last_floor_day
---@type boolean?
local is_reload

---Users of these profiles pay 50 in the game's data, and most towers have one on their first floors.
local DWELLERS = { ["Casual Dweller"] = true, ["Casual Glancer"] = true, ["Night Dweller"] = true, ["Social Dweller"] = true }

---@param name string
---@param value any
local function say(name, value)
    print("[towerhost-probe] " .. name .. "=" .. tostring(value):sub(1, 200):gsub("[^%w .,:+()<>/_-]", "?") .. " [end]")
end

---Queues a fact, once. One whose reading gives nil isn't printed.
---@param name string
---@param read Reading
local function fact(name, read)
    if not asked[name] then waiting[#waiting + 1] = { name = name, read = read } end
    asked[name] = true
end

---`pcall` catches a Lua error. A fault of the sandbox ends the whole hook, so the next hook goes on from there.
local function read_facts()
    if reading then say(reading, "fault") end
    while waiting[1] do
        local next_fact = table.remove(waiting, 1)
        reading = next_fact.name
        local ok, value = pcall(next_fact.read) -- towerhost: allow(swallowed-error)
        if not ok then value = "error" end
        if value ~= nil then say(reading, value) end
    end
    reading = nil
end

---@param object any
---@param name string
---@return any
local function member(object, name)
    return object[name] -- towerhost: allow(unknown-member, unmodelled)
end

---Several members of one object, with spaces between their values.
---@param object any
---@param names string
---@return string
local function members(object, names)
    return (names:gsub("%S+", function(name) return tostring(member(object, name)) end))
end

---@return any
local function world() return ModApiV1.get_game_world() end

---A number that the compiler can't fold into the operation that is being tested.
---@param text string
---@return number
local function number(text) return assert(tonumber(text)) end

fact("game.version", function()
    local version = member(ModApiV1, "get_game_version")
    return version and version().to_version_string()
end)
fact("rounding.ceil(2.5)", function() return math.ceil(number("2.5")) end)
fact("rounding.floor(-2.5)", function() return math.floor(number("-2.5")) end)
fact("rounding.remainder(-7,2)", function() return number("-7") % 2 end)
fact("rounding.reward(400,floor5)", function() return math.ceil(400 * (1 + math.log(number("7"), 2) * 2)) end)
fact("rounding.pow(1.1,10)", function() return ("%.17g"):format(number("1.1") ^ 10) end)
fact("format.ties(2.5,12.5,0.125)", function() return ("%.0f %.0f %.2f"):format(2.5, 12.5, 0.125) end)
fact("format.tiny(1e-200)", function() return ("%f"):format(1e-200) end)
fact("format.minus_zero", function() return tostring(-number("0")) end)
fact("format.large(2pow53)", function() return tostring(number("9007199254740992")) end)
fact("lua.length(1,nil,3)", function() return #{ 1, nil, 3 } end)
fact("lua.has_table_pack", function() return member(table, "pack") ~= nil end)
for _, name in ipairs { "Dictionary", "Vector2", "loadv" } do
    fact("exists." .. name, function() return rawget(_G, name) ~= nil end)
end
for _, name in ipairs { "get_merchants", "has_mods_reloaded", "get_game_settings" } do
    fact("exists.ModApiV1." .. name, function() return member(ModApiV1, name) ~= nil end)
end
fact("exists.Mod.config", function() return member(Mod, "config") ~= nil end)

---The real game's first listing with that title.
---@param title string
---@return any
local function listing(title)
    for _, merchant in world().device_merchants:iter() do
        for _, item in merchant.listings:iter() do
            if item.listing_title == title then return item end
        end
    end
end

local function ask_about_the_world()
    for _, name in ipairs { "play_options", "propmod_controller", "proposal_controller" } do
        fact("exists.GameWorld." .. name, function() return member(world(), name) ~= nil end)
    end
    fact("bridge.wrappers_equal", function() return world() == world() end)
    fact("bridge.native_call_with_colon", function() return world():get_class() end)
    fact("money.starting_cash", function() return world().play_options.starting_cash end)
    fact("money.fee_multiplier", function() return world().play_options.user_fee_payment_multiplier end)
    fact("money.daily_admin_expenses", function() return member(world().play_options, "daily_admin_expenses") end)
    for _, name in ipairs { "max_days_in_debt", "user_grace_days_multiplier", "user_sla_breach_time_factor_multiplier" } do
        fact("options." .. name, function() return member(world().play_options, name) end)
    end
    for _, name in ipairs { "admin_fee_mult", "power_fee_mult", "link_fee_mult" } do
        fact("money." .. name, function() return member(world(), name) end)
    end
    for _, kind in ipairs { "device_failure", "power_outage", "power_surge" } do
        fact("events." .. kind, function()
            return members(world()[kind .. "_controller"], "enabled occurence_rate min_trial_period_seconds max_trial_period_seconds")
        end)
    end
    fact("events.outage_seconds", function()
        return members(world().power_outage_controller, "min_outage_seconds max_outage_seconds")
    end)
    fact("day.seconds", function() return world().daycycle_controller.day_period end)
    fact("proposals.per_batch", function() return world().propmod_controller.proposals_per_batch end)
    fact("proposals.days_between_batches", function() return world().propmod_controller.batch_day_interval end)
    fact("floors.build_intervals", function()
        local intervals = {}
        for _, builder in world().floor_builders:iter() do
            local interval = member(builder, "build_interval")
            if interval > 0 and not builder.disabled then intervals[#intervals + 1] = interval end
        end
        return intervals[1] and table.concat(intervals, " ")
    end)
    fact("shop.price(Blade5)", function()
        local item = listing("Blade5")
        return item and item.price
    end)
    fact("shop.merchants", function() return listing("Blade5") and #world().device_merchants end)
end

---@param hook string
local function note(hook)
    if not fired[hook] then order[#order + 1] = hook end
    fired[hook] = true
end

function on_mod_load()
    note("on_mod_load")
    read_facts()
end

function on_engine_load() note("on_engine_load") end -- towerhost: allow(dead-hook)

function on_mods_loaded() note("on_mods_loaded") end -- towerhost: allow(dead-hook)

function on_game_state_ready()
    note("on_game_state_ready")
    if not is_reload then
        local sequence, has_ticked = table.concat(order, " "), fired.on_game_tick == true
        fact("hooks.at_start", function() return sequence end)
        fact("hooks.tick_before_ready", function() return has_ticked end)
        fact("day.first_number", function()
            first_day = world().n_days
            return first_day <= 1 and first_day or nil
        end)
    end
    ask_about_the_world()
    read_facts()
end

function on_game_tick()
    if is_reload and not fired.on_game_tick then
        local sequence = table.concat(order, " ")
        fact("hooks.after_reload", function() return sequence end)
    end
    fired.on_game_tick = true
    if reading or waiting[1] then read_facts() end
end

---The latest amount of each kind of transaction, and the watts that the day's power bill is for.
local function ask_about_the_bill()
    local amounts, kinds = {}, {}
    for _, transaction in world().player_transactions:iter() do
        local kind = transaction.details:gsub("[^%a]+", "_"):lower():sub(1, 40)
        if not amounts[kind] then kinds[#kinds + 1] = kind end
        amounts[kind] = transaction.amount
    end
    for _, kind in ipairs(kinds) do
        fact("bill." .. kind, function() return amounts[kind] end)
    end
    fact("bill.watts", function()
        local watts = 0
        for _, device in ModApiV1.get_devices():iter() do
            local logic = device and device.logic_controller
            if logic and logic.os_running then watts = watts + logic.power_load end
        end
        return watts
    end)
end

function on_game_host_eod()
    if #ModApiV1.get_devices() > 0 then fact("bill", ask_about_the_bill) end
    fact("service.first_user", function()
        local users = ModApiV1.get_users()
        local names = "satiety_ratio lowest_satiety_ratio usage_fulfilment_today payment_today daily_rate grace_days_left"
        return users:size() > 0 and members(users:get(0), names) or nil
    end)
    fact("service.first_device", function()
        local devices = ModApiV1.get_devices()
        local device = devices:size() > 0 and devices:get(0)
        if not device or not device.logic_controller then return end
        return members(device, "condition warranty_period_remaining") .. " "
            .. members(device.logic_controller, "is_network_switch installed_nbw nbw_used_last_tick free_nbw")
    end)
    fact("day.count_has_moved_at_its_end", function() return first_day and world().n_days > first_day end)
    read_facts()
end

---@param location any
function on_location_spawned(location)
    local day = world() and world().n_days
    announced_floors[location.floor_num] = true
    if day and last_floor_day and day > last_floor_day then
        local days = day - last_floor_day
        fact("floors.days_between", function() return days end)
    end
    last_floor_day = day
    read_facts()
end

---@param user any
function on_user_spawned(user)
    local floor = user.location and user.location.floor_num
    if not floor or floor > 0 and not is_reload then
        fact("hooks.floor_before_its_users", function() return floor and announced_floors[floor] == true or false end)
    end
    if DWELLERS[user.user_profile_name] then fact("money.dweller_rate", function() return user.daily_rate end) end
    read_facts()
end

fact("reload.keeps_globals", function()
    local has_reloaded = member(ModApiV1, "has_mods_reloaded")
    local was_loaded = rawget(_G, "towerhost_probe")
    rawset(_G, "towerhost_probe", true)
    is_reload = world() ~= nil and (not has_reloaded or has_reloaded())
    if is_reload then return was_loaded == true end
end)
read_facts()

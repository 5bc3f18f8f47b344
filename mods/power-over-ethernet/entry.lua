-- A device without power runs off the switch that it is cabled to.
-- The mod keeps no list of what it has moved, so it needs nothing special after F11 or in another save.

-- ===== MOD CONFIGURATION START =====
local config = {
    budget_watts = 30,
}
-- ===== MOD CONFIGURATION END =====

local NETWORK_SWITCH = 1
-- The name under which a moved load notes its supply's instance id.
local SUPPLY_ID = "poe_supply"
-- The game gives a hook only some thousands of property reads, so a round looks at a few devices.
local DEVICES_PER_ROUND = 10
local SECONDS_PER_ROUND = 0.5

local next_index, waited = 0, 0

---Two wrappers of one object are never `==`.
---@param a any?
---@param b any
---@return boolean
local function same(a, b)
    return a ~= nil and a.get_instance_id() == b.get_instance_id()
end

---The device at the other end of a port's cable. `opposite_socket` won't do: it is nil while an end has no power.
---@param port any
---@return any
local function device_beyond(port)
    local plug = port.connection
    local far_plug = plug and plug.get_parent().get_other_end(plug)
    local far_port = far_plug and far_plug.connection
    return far_port and far_port.controller.get_parent()
end

---Nil once the supply is gone: `load.controller` would raise then.
---@param load any
---@return any
local function supply_of(load)
    if not load.has_meta(SUPPLY_ID) then return load.controller end
    return Mod.instance_from_id_(load.get_meta(SUPPLY_ID))
end

---A cabled switch that runs on its own power, and has enough of its budget left for the load.
---@param logic any
---@return any supply
---@return integer? most_watts
local function find_supply(logic)
    local present = supply_of(logic.power)
    for _, port in logic.ports:iter() do
        local switch = device_beyond(port)
        local supply = switch and switch.get("device_hardware_class") == NETWORK_SWITCH and switch.power_controller
        if supply and supply.can_supply_power then
            local most = switch.logic_controller.power_load + config.budget_watts
            if same(present, supply) or supply.current_load + logic.power_load <= most then return supply, most end
        end
    end
end

---@param load any
---@param supply any
local function move(load, supply)
    local old = supply_of(load)
    if same(old, supply) then return end
    if old then old.remove_local(load) end
    supply.add_local(load)
    load.controller = supply
    load.set_meta(SUPPLY_ID, supply.get_instance_id())
    -- Game 0.10.0 lacks it.
    if supply.has_method("start_charge_timer") then
        if old then old.start_charge_timer() end
        supply.start_charge_timer()
    end
    -- A device doesn't boot or shut down until it is told.
    if supply.can_supply_power then load.broadcast_restored() else load.broadcast_lost() end
end

---@param device any
local function look_after(device)
    local logic, home = device.logic_controller, device.power_controller
    if not logic or not home then return end
    if home.can_supply_power then return move(logic.power, home) end
    local supply, most = find_supply(logic)
    if supply then supply.charge_rate = math.max(supply.charge_rate, most) end
    move(logic.power, supply or home)
end

---@param delta number
function on_game_tick(delta)
    waited = waited + delta
    if waited < SECONDS_PER_ROUND then return end
    waited = 0
    local devices = ModApiV1.get_devices()
    for _ = 1, math.min(DEVICES_PER_ROUND, #devices) do
        next_index = next_index % #devices
        -- While the player leaves a world, the list holds nulls.
        if devices[next_index] then look_after(devices[next_index]) end
        next_index = next_index + 1
    end
end

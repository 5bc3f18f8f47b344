-- The scenario that runs when none is given: 21 floors with a user on each, a few devices, and one day.

---Floor, product, hardware class, price and bandwidth. A device without bandwidth has no logic controller.
---@type [integer, string, integer, integer, integer?][]
local DEVICES = {
    { 0, "Edge router", 2, 450, 50 },
    { 0, "Rack server", 7, 900, 100 },
    { 0, "Battery backup", 14, 300 },
    { 1, "Firewall", 4, 600, 40 },
    { 5, "8-port switch", 1, 200, 25 },
    { 15, "24-port switch", 1, 500, 80 },
}

for floor = 0, 20 do
    game.spawn_location { floor_num = floor }
    game.spawn_user { floor = floor, daily_rate = 400 }
end

for _, device in ipairs(DEVICES) do
    local floor, name, class, price, bandwidth = unpack(device)
    game.spawn_device {
        floor = floor,
        product_name = name,
        device_hardware_class = class,
        price = price,
        logic_controller = bandwidth and { installed_nbw = bandwidth } or false,
    }
end

game.tick(3)
game.end_day()

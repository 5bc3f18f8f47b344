-- The scenario that runs when none is given: 21 floors with a user on each, a few devices, and one day.

---Each device's floor and product.
---@type [integer, string][]
local DEVICES = {
    { 0, "Disco Micro" },
    { 0, "MacroHard Boulder SRV" },
    { 0, "Mountable Tenabolt UPS2E" },
    { 1, "Bastion 5E" },
    { 5, "Blade5" },
    { 15, "Blade10" },
}

for floor = 0, 20 do
    game.spawn_location { floor_num = floor }
    game.spawn_user { profile = "Blogger Hub", floor = floor }
end

for _, device in ipairs(DEVICES) do
    game.spawn_device { floor = device[1], product = device[2] }
end

game.tick(3)
game.end_day()

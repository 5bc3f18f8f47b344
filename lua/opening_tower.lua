-- The tower that the page's Tower and Console start with: six floors of the game's own, and a device of each main kind.

---@type string[]
local PRODUCTS = { "Blade5", "Disco Micro", "MacroHard Boulder SRV", "Bastion 5E", "Mountable Tenabolt UPS2E" }

for _ = 1, 6 do
    game.build_floor()
end

for floor, product in ipairs(PRODUCTS) do
    game.spawn_device { product = product, floor = floor }
end

game.tick(3)

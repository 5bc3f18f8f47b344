local function unplugged(product)
    return game.spawn_device { product = product, power_controller = { charges = 0 } }
end

local function wait()
    game.tick(1, 1)
end

describe("a device without power", function()
    local switch, device, cable

    before_each(function()
        switch, device = game.spawn_device { product = "Blade5" }, unplugged("Blade5")
        cable = game.plug(switch, device)
    end)

    after_each(function()
        assert.are.same({}, game.findings())
    end)

    it("boots from the switch that it is cabled to", function()
        assert.is_false(device.logic_controller.os_running)
        wait()
        assert.is_true(device.logic_controller.os_running)
        assert.is_true(device.logic_controller.ports[1].is_up)
        assert.are.equal(6, switch.power_controller.current_load)
    end)

    it("shuts down when the cable is pulled", function()
        wait()
        game.free(cable)
        wait()
        assert.is_false(device.logic_controller.os_running)
        assert.are.equal(3, switch.power_controller.current_load)
    end)

    it("shuts down when the switch is sold", function()
        wait()
        game.free(switch)
        wait()
        assert.is_false(device.logic_controller.os_running)
    end)

    it("goes back to its own supply when that returns", function()
        wait()
        device.power_controller.charges = 10
        wait()
        assert.are.equal(device.power_controller, device.logic_controller.power.controller)
        assert.is_true(device.logic_controller.os_running)
    end)

    it("stays off if it needs more than the budget", function()
        local server = unplugged("Avex Sparrow")
        game.plug(switch, server)
        wait()
        assert.is_false(server.logic_controller.os_running)
    end)

    it("is fed only once after F11", function()
        wait()
        game.reload()
        wait()
        assert.are.equal(2, #switch.power_controller.locals)
    end)
end)

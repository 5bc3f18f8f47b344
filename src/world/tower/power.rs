//! Power controllers, and the loads that they supply. A controller starts fully charged and never runs down.

use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Id, Variant, World};

/// A device that isn't one of the game's products has the figures of its smallest switch.
const POWER_LOAD: i64 = 3;
const CHARGE_RATE: i64 = 6;
const CHARGE_CAPACITY: i64 = 10;

impl World {
    /// Whether the controller that `link` holds gives power. Without one, as in a user's home, there always is some.
    fn is_supplied(&mut self, id: Id, link: &str) -> bool {
        self.get_through(id, link, "can_supply_power").is_none_or(|can| can.is_true())
    }

    /// Whether a device's own supply is out, whatever feeds its loads.
    pub(super) fn is_unpowered(&mut self, device: Id) -> bool {
        !self.is_supplied(device, "power_controller")
    }

    fn locals(&mut self, controller: Id) -> Vec<Id> {
        let locals = self.get(controller, "locals").items();
        self.work += locals.len() * 10;
        locals.iter().filter_map(Variant::object).filter(|load| !self.is_freed(*load)).collect()
    }

    fn sum_of_loads(&mut self, controller: Id) -> i64 {
        let loads =
            self.locals(controller).into_iter().filter(|load| self.is_a(*load, "Power")).collect::<Vec<_>>();
        loads.into_iter().fold(0, |sum, load| self.get(load, "current_load").int().saturating_add(sum))
    }

    /// Tells a load's owner that power has come or gone, which boots or shuts down a logic controller.
    fn broadcast(&mut self, load: Id, restored: bool) {
        self.parent(load).into_iter().for_each(|owner| self.set(owner, "os_running", restored));
    }

    fn broadcast_state(&mut self, load: Id) {
        let is_powered = self.get(load, "is_powered").is_true();
        self.broadcast(load, is_powered);
    }

    fn switch_circuit(&mut self, controller: Id, disabled: bool) {
        self.set(controller, "disabled", disabled);
        self.locals(controller).into_iter().for_each(|load| self.broadcast_state(load));
    }

    fn switch_load(&mut self, load: Id, on: bool) {
        self.set(load, "manifest_intent", on);
        self.broadcast_state(load);
    }

    fn edit_locals(&mut self, controller: Id, edit: impl FnOnce(&mut Vec<Variant>)) {
        let Variant::Array(locals) = self.get(controller, "locals") else { return };
        let before = locals.items().len();
        locals.edit(edit);
        self.work += before;
        self.announce(controller, "locals", before.into(), locals.items().len().into());
    }
}

/// A controller starts with every load in its device.
fn first_locals(world: &mut World, this: Id) -> Variant {
    let mut loads =
        world.enclosing(this, "DeviceUnit").map(|device| world.descendants(device)).unwrap_or_default();
    loads.retain(|node| world.is_a(*node, "Power"));
    Variant::array(None, loads)
}

fn remove_local(world: &mut World, this: Id, arguments: Arguments) {
    world.edit_locals(this, |locals| {
        if let Some(index) = locals.iter().position(|load| load == arguments.at(0)) {
            locals.remove(index);
        }
    });
}

fn register_controller(behaviours: &mut Behaviours) {
    behaviours
        .class("PowerController")
        .starts_as("functional", true)
        .starts_as("charge_rate", CHARGE_RATE)
        .starts_as("charge_capacity", CHARGE_CAPACITY)
        .starts("locals", first_locals)
        .fixed("charges", |world, this| world.get(this, "charge_capacity"))
        .fixed("charge_ratio", |world, this| {
            let [charges, capacity] =
                ["charges", "charge_capacity"].map(|name| world.get(this, name).float());
            if capacity > 0.0 { charges / capacity } else { 0.0 }
        })
        .derived("is_enabled_and_functional", |world, this| {
            world.get(this, "functional").is_true() && !world.get(this, "disabled").is_true()
        })
        .derived("can_supply_power", |world, this| {
            // A power strip stores nothing, and passes on what it gets.
            let has_power =
                world.get(this, "charges").int() > 0 || !world.get(this, "charge_capacity").is_true();
            has_power && world.get(this, "is_enabled_and_functional").is_true() && !world.is_in_the_dark(this)
        })
        .derived("current_load", World::sum_of_loads)
        .derived("displayed_load", |world, this| world.get(this, "current_load"))
        .method("add_local", |world, this, arguments| {
            world.edit_locals(this, |locals| locals.push(arguments.value(0)))
        })
        .method("remove_local", remove_local)
        .method("start_charge_timer", |world, this, _| {
            if world.get(this, "current_load").int() > world.get(this, "charge_rate").int() {
                world.note_unmodelled("what a load above a PowerController's charge_rate does");
            }
        })
        .method("break_circuit", |world, this, _| world.switch_circuit(this, true))
        .method("close_circuit", |world, this, _| world.switch_circuit(this, false));
}

pub fn register(behaviours: &mut Behaviours) {
    register_controller(behaviours);
    behaviours
        .class("LogicController")
        .starts_as("power_load", POWER_LOAD)
        // Derived until a broadcast or a call sets it. Moving the load to another controller doesn't boot it.
        .derived("os_running", |world, this| {
            world.is_supplied(this, "power_controller")
                && !world.parent(this).is_some_and(|device| world.has_failed(device))
        });
    for class in ["PoweredLight", "TogglePowerSwitch"] {
        behaviours.class(class).part("power", "Power").derived("power_controller", |world, this| {
            world.enclosing(this, "DeviceUnit").map(|device| world.get(device, "power_controller"))
        });
    }
    behaviours
        .class("Power")
        .simulates("manifest_intent infinite_mode")
        .starts_as("manifest_intent", true)
        .derived("controller", |world, this| {
            world.parent(this).map(|owner| world.get(owner, "power_controller"))
        })
        .derived("default_fallback_load", |world, this| {
            world.parent(this).map_or(0, |owner| world.get(owner, "power_load").int())
        })
        .derived("can_manifest", |world, this| {
            world.get(this, "infinite_mode").is_true() || world.is_supplied(this, "controller")
        })
        .derived("is_powered", |world, this| {
            world.get(this, "can_manifest").is_true() && world.get(this, "manifest_intent").is_true()
        })
        .derived("current_load", |world, this| match world.get(this, "is_powered").is_true() {
            true => world.get(this, "default_fallback_load").int(),
            false => 0,
        })
        .method("on", |world, this, _| world.switch_load(this, true))
        .method("off", |world, this, _| world.switch_load(this, false))
        .method("broadcast_restored", |world, this, _| world.broadcast(this, true))
        .method("broadcast_lost", |world, this, _| world.broadcast(this, false));
}

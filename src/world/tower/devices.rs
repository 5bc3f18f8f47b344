//! Devices, and their logic and network controllers.

use crate::world::behaviours::Behaviours;
use crate::world::{Id, Variant, World};

impl World {
    /// Puts a device on a floor, without firing the hook.
    pub fn add_device(&mut self, floor: i64) -> Id {
        let (device, holder) = (self.create("DeviceUnit"), self.holder("device_unit_nodes"));
        self.init(device, "current_floor_num", floor);
        self.attach(holder, device);
        self.tower.devices.push(device);
        self.note_gear_changed(device);
        device
    }

    /// The node that one of the world's properties holds, or the world itself if a mod has freed that.
    pub(in crate::world) fn holder(&mut self, property: &str) -> Id {
        self.linked(self.game_node(), property).unwrap_or(self.game_node())
    }

    /// The object that a property holds, unless it is freed.
    pub(in crate::world) fn linked(&mut self, id: Id, property: &str) -> Option<Id> {
        self.get(id, property).object().filter(|linked| !self.is_freed(*linked))
    }

    /// A property of the object that `link` holds.
    pub(in crate::world) fn get_through(&mut self, id: Id, link: &str, property: &str) -> Option<Variant> {
        self.get(id, link).object().map(|linked| self.get(linked, property))
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("GameWorld")
        .parts("device_unit_nodes", |world, this| world.create_child(this, "Node2D", "DeviceSpawner"));
    behaviours
        .class("DeviceUnit")
        .part("logic_controller", "LogicController")
        .part("power_controller", "PowerController")
        .starts_as("product_name", "Device")
        .starts_as("price", 100)
        .starts_as("base_warranty_days", 7)
        .starts_as("base_warranty_cycles", 100)
        .starts_as("warranty_period_remaining", 7)
        .starts_as("reliability_flt", 1.0)
        .setter("set_autosvc", "auto_servicing_enabled")
        .setter("update_user_note", "custom_user_note")
        .method("remove_and_free_object", |world, this, _| world.queue_free(this));
    behaviours
        .class("LogicController")
        .part("networkctl", "NetworkControlModule")
        .part("power", "Power")
        .starts_as("installed_cpu", 2)
        .starts_as("installed_mem", 1)
        .starts_as("installed_sto", 1)
        .starts_as("installed_nbw", 25)
        .derived("power_controller", |world, this| {
            world.parent(this).map(|host| world.get(host, "power_controller"))
        })
        .derived("is_user_host", |world, this| world.enclosing(this, "User").is_some())
        .derived("is_device_host", |world, this| world.enclosing(this, "DeviceUnit").is_some())
        .derived("hardware_address", |world, this| world.get_through(this, "networkctl", "hardware_address"))
        .derived("network_address", |world, this| world.get_through(this, "networkctl", "network_address"))
        .switch("boot_os", "os_running", true)
        .switch("reboot_os", "os_running", true)
        .switch("shutdown_os", "os_running", false)
        .method("has_network_address", |world, this, arguments| {
            world.get(this, "network_address") == *arguments.at(0)
        })
        .method("has_hardware_address", |world, this, arguments| {
            world.get(this, "hardware_address") == *arguments.at(0)
        });
    behaviours
        .class("NetworkControlModule")
        .derived("hardware_address", |world, this| {
            let host = world.enclosing(this, "DeviceUnit").or(world.enclosing(this, "User")).unwrap_or(this);
            (10_000 + world.instance_id(host)).to_string()
        })
        .simulates("network_address dhcp_enabled")
        .starts_as("dhcp_enabled", "disabled")
        .derived("is_dhcp_enabled", |world, this| world.get(this, "dhcp_enabled").text() != "disabled")
        .setter("set_network_address", "network_address")
        .setter("set_dhcp_mode", "dhcp_enabled")
        .setter("set_dhcp_period", "dhcp_period_s")
        .setter("set_designated_dns_servers", "designated_dns_servers")
        .setter("set_stp_mode", "stp_enabled")
        .method("set_etc_host_entry", |world, this, arguments| {
            if let Variant::Dictionary(hosts) = world.get(this, "etc_hosts") {
                hosts.set(arguments.value(0), arguments.value(1));
            }
        })
        .method("clear_etc_host", |world, this, _| world.set(this, "etc_hosts", Variant::dictionary([])));
}

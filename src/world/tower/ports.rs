//! A device's sockets, and the network cables between them. No traffic flows.

use super::furnishing::enum_value;
use crate::Result;
use crate::base::error::refuse;
use crate::world::behaviours::Behaviours;
use crate::world::{Id, Variant, World};

const CONTROLLERS: [&str; 2] = ["logic_controller", "power_controller"];
/// The ports of a device that isn't one of the game's products: those of its smallest switch.
const PLAIN_PORTS: [(&str, usize); 2] = [("RJ45", 5), ("DC_JACK", 1)];
const ENDS: [&str; 2] = ["end_a", "end_b"];
/// Where a socket keeps its plug.
const PLUG: &str = "towerhost/plug";

/// The class of a socket of that `Socket.Type`, and the start of its name.
fn socket_kind(kind: &str) -> (&'static str, &'static str) {
    match kind {
        "RJ45" => ("LogicControllerSocket", "EthernetPort"),
        "FIBER_OPTIC_SC" => ("LogicControllerSocket", "FiberPort"),
        "B_3PIN" | "UK_3PIN" | "DC_JACK" => ("Socket", "PowerSocket"),
        _ => ("PeripheralSocket", "Slot"),
    }
}

impl World {
    /// Makes a controller's sockets, and gives those that take a cable. The rest are slots for drives and cards.
    fn make_ports(&mut self, controller: Id) -> Vec<Id> {
        let Some(device) = self.parent(controller).filter(|parent| self.is_a(*parent, "DeviceUnit")) else {
            return Vec::new();
        };
        let which = usize::from(self.is_a(controller, "PowerController"));
        let kinds: Vec<(&str, usize)> = match self.product_of(device) {
            Some(product) => product.ports(CONTROLLERS[which]).collect(),
            None => vec![PLAIN_PORTS[which]],
        };
        let each = kinds.into_iter().flat_map(|(kind, count)| std::iter::repeat_n(kind, count));
        let make = |(number, kind): (usize, &str)| {
            let (class, name) = socket_kind(kind);
            let socket = self.create_child(device, class, &format!("{name}{number}"));
            self.init(socket, "type", enum_value(self.class(socket), "type", kind).unwrap_or(0));
            self.init(socket, "controller", controller);
            self.init(socket, "port_num", number);
            socket
        };
        let mut sockets: Vec<Id> = each.enumerate().map(make).collect();
        sockets.retain(|socket| !self.is_a(*socket, "PeripheralSocket"));
        sockets
    }

    fn plug_in(&self, socket: Id) -> Option<Id> {
        self.loose(socket, PLUG)?.object().filter(|plug| !self.is_freed(*plug))
    }

    /// Leaves the plug of a socket that is being freed loose.
    pub(in crate::world) fn unplug(&mut self, socket: Id) {
        if let Some(plug) = self.plug_in(socket) {
            self.init(plug, "connection", ());
            self.init(plug, "is_plugged_in", false);
        }
    }

    fn other_end(&mut self, cable: Id, end: Option<Id>) -> Option<Id> {
        let [a, b] = ENDS.map(|name| self.linked(cable, name));
        if end == a { b } else { a.filter(|_| end == b) }
    }

    /// The socket at the cable's other end, while both ends' devices run.
    fn opposite_socket(&mut self, socket: Id) -> Option<Id> {
        let plug = self.plug_in(socket)?;
        let far_plug = self.other_end(self.parent(plug)?, Some(plug))?;
        let opposite = self.linked(far_plug, "connection")?;
        let mut runs = |socket| {
            self.linked(socket, "controller").is_some_and(|logic| {
                self.get(logic, "os_running").is_true()
                    && self.get_through(logic, "power", "is_powered").is_none_or(|it| it.is_true())
            })
        };
        (runs(socket) && runs(opposite)).then_some(opposite)
    }

    /// The free network ports of a device, or a socket itself.
    fn free_ports(&mut self, id: Id) -> Result<Vec<Id>> {
        let mut ports = match self.class(id) {
            class if class.is_a("DeviceUnit") => {
                let ports = self.get_through(id, "logic_controller", "ports").unwrap_or_default();
                ports.items().iter().filter_map(Variant::object).collect()
            }
            class if class.is_a("LogicControllerSocket") => vec![id],
            _ => refuse!("{} is neither a device nor a network port", self.handle(id)),
        };
        ports.retain(|port| {
            self.is_a(*port, "LogicControllerSocket")
                && !self.is_freed(*port)
                && self.plug_in(*port).is_none()
        });
        if ports.is_empty() {
            refuse!("{} has no free network port", self.handle(id));
        }
        Ok(ports)
    }

    /// Runs a cable between two ports, or between the first free ports of one type on two devices.
    pub fn run_cable(&mut self, a: Id, b: Id) -> Result<Id> {
        let (near, far) = (self.free_ports(a)?, self.free_ports(b)?);
        let mut pairs = near.iter().flat_map(|near| far.iter().map(|far| [*near, *far]));
        let Some(sockets) =
            pairs.find(|[near, far]| near != far && self.get(*near, "type") == self.get(*far, "type"))
        else {
            refuse!("{} and {} have no two free ports of one type", self.handle(a), self.handle(b));
        };
        let (cable, holder) = (self.create("GraphLinkCable"), self.holder("component_nodes"));
        self.attach(holder, cable);
        for ((socket, end), name) in sockets.into_iter().zip(ENDS).zip(["PlugA", "PlugB"]) {
            let plug = self.create_child(cable, "Plug", name);
            self.init(cable, end, plug);
            self.init(plug, "connection", socket);
            self.init(plug, "is_plugged_in", true);
            self.set_loose(socket, PLUG, plug.into());
        }
        self.announce_entry(cable);
        Ok(cable)
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("GameWorld")
        .parts("component_nodes", |world, this| world.create_child(this, "Node2D", "ComponentSpawner"));
    behaviours
        .class("GraphController")
        .starts("ports", |world, this| Variant::array(None, world.make_ports(this)));
    behaviours.class("DeviceUnit").before_walk(|world, this| {
        CONTROLLERS.iter().for_each(|link| drop(world.get_through(this, link, "ports")))
    });
    behaviours
        .class("Socket")
        .derived("connection", |world, this| world.plug_in(this))
        .derived("opposite_socket", World::opposite_socket);
    behaviours
        .class("LogicControllerSocket")
        .derived("is_up", |world, this| world.opposite_socket(this).is_some());
    behaviours
        .class("Cable")
        .method("get_other_end", |world, this, arguments| world.other_end(this, arguments.at(0).object()))
        .method("remove_and_free_object", |world, this, _| world.queue_free(this));
}

//! Racks, and the devices that are seated in them. There is no physics: a scenario says what sits where.

use crate::Result;
use crate::base::error::refuse;
use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Id, Variant, World};

/// A rack's seat and its frame: name, class, and a made-up size.
const AREAS: [(&str, &str, (f32, f32)); 2] =
    [("Mount", "MountingArea", (500.0, 800.0)), ("RackBorder", "Area2D", (540.0, 840.0))];
/// A made-up height for each seated device.
const SHELF: f64 = 50.0;
/// Where a device keeps its seat.
const SEAT: &str = "towerhost/seat";

impl World {
    /// Puts up an empty rack. It sends no signal.
    pub fn add_rack(&mut self) -> Id {
        let (rack, holder) = (self.create("MountingRack"), self.holder("fixture_nodes"));
        self.attach(holder, rack);
        for (name, class, (width, height)) in AREAS {
            let area = self.create_child(rack, class, name);
            let (collider, shape) = (
                self.create_child(area, "CollisionShape2D", "CollisionShape2D"),
                self.create("RectangleShape2D"),
            );
            self.init(shape, "size", Variant::Vector2(width, height));
            self.init(collider, "shape", shape);
        }
        rack
    }

    fn seat(&mut self, device: Id) -> Option<Id> {
        self.loose(device, SEAT)?.object().filter(|seat| !self.is_freed(*seat))
    }

    fn seated_in(&mut self, rack: Id) -> Vec<Id> {
        let mut devices = self.tower.devices.clone();
        self.work += devices.len();
        devices.retain(|device| self.seat(*device).is_some_and(|seat| self.parent(seat) == Some(rack)));
        devices
    }

    /// Seats a device below the others in a rack, or with `None` takes it out.
    pub fn mount(&mut self, device: Id, rack: Option<Id>) -> Result<()> {
        if !self.is_a(device, "DeviceUnit") {
            refuse!("{} isn't a device", self.handle(device));
        }
        let seat = match rack.map(|rack| (rack, self.child_named(rack, AREAS[0].0))) {
            Some((rack, None)) => refuse!("{} isn't a rack from game.spawn_rack", self.handle(rack)),
            found => found.and_then(|(_, seat)| seat),
        };
        self.set_loose(device, SEAT, Variant::Nil);
        if let Some(rack) = rack {
            let ([x, y], taken) = (self.global_position(rack), self.seated_in(rack).len());
            let top = y - f64::from(AREAS[0].2.1) / 2.0;
            self.set_global_position(device, [x, top + SHELF * (taken as f64 + 0.5)]);
        }
        self.set_loose(device, SEAT, seat.into());
        Ok(())
    }
}

fn overlapping_bodies(world: &mut World, this: Id, _: Arguments) -> Variant {
    let rack = world.parent(this).filter(|parent| world.is_a(*parent, "Rack") && !world.is_mod_made(this));
    if rack.is_none() {
        world.note_unmodelled("what overlaps an area outside a rack");
    }
    Variant::array(Some("Node2D"), rack.map(|rack| world.seated_in(rack)).unwrap_or_default())
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("GameWorld")
        .parts("fixture_nodes", |world, this| world.create_child(this, "Node2D", "FixtureSpawner"));
    behaviours.class("Area2D").method("get_overlapping_bodies", overlapping_bodies);
    behaviours.class("PickableRigidBody2D").starts_as("picker", ());
    behaviours
        .class("DeviceUnit")
        .simulates("is_mount_locked")
        .derived("base_mounted_area", World::seat)
        .method("toggle_mount_lock", |world, this, _| {
            let is_locked = world.get(this, "is_mount_locked").is_true();
            world.set(this, "is_mount_locked", !is_locked);
        });
}

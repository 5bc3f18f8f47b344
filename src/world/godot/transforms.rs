//! Where a Node2D or a Control is, in its parent's coordinates and in the canvas's.

use std::f64::consts::FRAC_PI_2;

use crate::world::behaviours::Behaviours;
use crate::world::{Id, Variant, World};

pub type Point = [f64; 2];

/// Godot's Transform2D.
#[derive(Clone, Copy, PartialEq)]
pub struct Transform {
    x: Point,
    y: Point,
    origin: Point,
}

pub fn point(value: &Variant) -> Point {
    if let Variant::Vector2(x, y) = *value { [x.into(), y.into()] } else { [0.0; 2] }
}

pub fn vector([x, y]: Point) -> Variant {
    Variant::Vector2(x as f32, y as f32)
}

impl Transform {
    const IDENTITY: Self = Self { x: [1.0, 0.0], y: [0.0, 1.0], origin: [0.0; 2] };

    fn new(rotation: f64, scale: Point, skew: f64, origin: Point) -> Self {
        let ((sin, cos), (skewed_sin, skewed_cos)) =
            (pxfm::f_sincos(rotation), pxfm::f_sincos(rotation + skew));
        Self {
            x: [cos * scale[0], sin * scale[0]],
            y: [-skewed_sin * scale[1], skewed_cos * scale[1]],
            origin,
        }
    }

    fn turn(self, [x, y]: Point) -> Point {
        [0, 1].map(|axis| self.x[axis] * x + self.y[axis] * y)
    }

    fn apply(self, point: Point) -> Point {
        let turned = self.turn(point);
        [0, 1].map(|axis| turned[axis] + self.origin[axis])
    }

    fn around(self, inner: Self) -> Self {
        Self { x: self.turn(inner.x), y: self.turn(inner.y), origin: self.apply(inner.origin) }
    }

    fn determinant(self) -> f64 {
        self.x[0] * self.y[1] - self.x[1] * self.y[0]
    }

    fn inverse(self) -> Self {
        let divide = |column: Point| column.map(|part| part / self.determinant());
        let turn =
            Self { x: divide([self.y[1], -self.x[1]]), y: divide([-self.y[0], self.x[0]]), origin: [0.0; 2] };
        Self { origin: turn.turn(self.origin.map(|part| -part)), ..turn }
    }

    fn rotation(self) -> f64 {
        pxfm::f_atan2(self.x[1], self.x[0])
    }

    fn scale(self) -> Point {
        let length = |[x, y]: Point| (x * x + y * y).sqrt();
        [length(self.x), length(self.y) * self.determinant().signum()]
    }

    fn skew(self) -> f64 {
        let [width, height] = self.scale();
        let dot = self.x[0] * self.y[0] + self.x[1] * self.y[1];
        pxfm::f_acos((dot / (width * height)).clamp(-1.0, 1.0)) - FRAC_PI_2
    }
}

impl World {
    fn local_transform(&mut self, id: Id) -> Transform {
        let (rotation, scale) = (self.get(id, "rotation").float(), point(&self.get(id, "scale")));
        if self.is_a(id, "Node2D") {
            return Transform::new(
                rotation,
                scale,
                self.get(id, "skew").float(),
                point(&self.get(id, "position")),
            );
        }
        if !self.is_a(id, "Control") {
            return Transform::IDENTITY;
        }
        let (position, pivot) = (self.rectangle(id).position, point(&self.get(id, "pivot_offset")));
        let about_pivot =
            Transform::new(rotation, scale, 0.0, [0, 1].map(|axis| position[axis] + pivot[axis]));
        about_pivot.around(Transform { origin: pivot.map(|part| -part), ..Transform::IDENTITY })
    }

    /// The CanvasItem whose transform this one inherits.
    pub(super) fn parent_item(&mut self, id: Id) -> Option<Id> {
        self.parent(id)
            .filter(|parent| self.is_a(*parent, "CanvasItem") && !self.get(id, "top_level").is_true())
    }

    fn parent_transform(&mut self, id: Id) -> Transform {
        let (mut transform, mut node) = (Transform::IDENTITY, id);
        while let Some(parent) = self.parent_item(node) {
            (transform, node) = (self.local_transform(parent).around(transform), parent);
            self.work += 100;
        }
        transform
    }

    pub fn global_transform(&mut self, id: Id) -> Transform {
        self.parent_transform(id).around(self.local_transform(id))
    }

    pub fn global_position(&mut self, id: Id) -> Point {
        self.global_transform(id).origin
    }

    pub fn set_global_position(&mut self, id: Id, position: Point) {
        let (wanted, now) =
            (self.parent_transform(id).inverse().apply(position), self.local_transform(id).origin);
        if self.is_a(id, "Control") {
            let corner = self.rectangle(id).position;
            self.move_control(id, [0, 1].map(|axis| corner[axis] + wanted[axis] - now[axis]));
        } else {
            self.init(id, "position", vector(wanted));
        }
    }

    /// Keeps a node where it was under its old parent. A Control keeps only its position.
    pub(super) fn restore_global_transform(&mut self, id: Id, kept: Transform) {
        let now = self.global_transform(id);
        if self.is_a(id, "Node2D") && (now.x, now.y) != (kept.x, kept.y) {
            let local = self.parent_transform(id).inverse().around(kept);
            self.init(id, "rotation", local.rotation());
            self.init(id, "scale", vector(local.scale()));
            self.init(id, "skew", local.skew());
        }
        if self.is_a(id, "CanvasItem") && now.origin != kept.origin {
            self.set_global_position(id, kept.origin);
        }
    }

    fn set_global_rotation(&mut self, id: Id, radians: f64) {
        let wanted = Transform::new(radians, [1.0; 2], 0.0, [0.0; 2]);
        let rotation = self.parent_transform(id).inverse().around(wanted).rotation();
        self.init(id, "rotation", rotation);
    }
}

pub fn register(behaviours: &mut Behaviours) {
    for class in ["Node2D", "Control"] {
        behaviours
            .class(class)
            .derived("rotation_degrees", |world, this| world.get(this, "rotation").float().to_degrees())
            .on_write("rotation_degrees", |world, this, degrees| {
                world.init(this, "rotation", degrees.float().to_radians())
            })
            .derived("global_position", |world, this| {
                world.note_containers(this);
                vector(world.global_position(this))
            })
            .on_write("global_position", |world, this, position| {
                world.set_global_position(this, point(&position))
            });
    }
    behaviours
        .class("Node2D")
        .derived("global_rotation", |world, this| world.global_transform(this).rotation())
        .on_write("global_rotation", |world, this, radians| world.set_global_rotation(this, radians.float()))
        .derived("global_rotation_degrees", |world, this| {
            world.global_transform(this).rotation().to_degrees()
        })
        .on_write("global_rotation_degrees", |world, this, degrees| {
            world.set_global_rotation(this, degrees.float().to_radians())
        })
        .derived("global_scale", |world, this| vector(world.global_transform(this).scale()))
        .on_write("global_scale", |world, this, scale| {
            let (scale, inherited) = (point(&scale), world.parent_transform(this).scale());
            world.init(this, "scale", vector([0, 1].map(|axis| scale[axis] / inherited[axis])));
        })
        .method("to_global", |world, this, arguments| {
            vector(world.global_transform(this).apply(point(arguments.at(0))))
        })
        .method("to_local", |world, this, arguments| {
            vector(world.global_transform(this).inverse().apply(point(arguments.at(0))))
        });
}

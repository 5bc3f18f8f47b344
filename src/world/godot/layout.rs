//! A Control's rectangle, from its anchors and offsets. Containers lay nothing out, and no text is measured.

use super::transforms::{Point, point, vector};
use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Id, Variant, World};

/// An assumed size.
const WINDOW: Point = [1920.0, 1080.0];
/// By Godot's `Side`: left, top, right, bottom. A side's axis is its index modulo 2.
const ANCHORS: [&str; 4] = ["anchor_left", "anchor_top", "anchor_right", "anchor_bottom"];
const OFFSETS: [&str; 4] = ["offset_left", "offset_top", "offset_right", "offset_bottom"];
const GROWTH: [&str; 2] = ["grow_horizontal", "grow_vertical"];

/// The anchors of each of Godot's `LayoutPreset`s, in halves.
#[rustfmt::skip]
const PRESETS: [[u8; 4]; 16] = [
    [0, 0, 0, 0], [2, 0, 2, 0], [0, 2, 0, 2], [2, 2, 2, 2], [0, 1, 0, 1], [1, 0, 1, 0], [2, 1, 2, 1], [1, 2, 1, 2],
    [1, 1, 1, 1], [0, 0, 0, 2], [0, 0, 2, 0], [2, 0, 2, 2], [0, 2, 2, 2], [1, 0, 1, 2], [0, 1, 2, 1], [0, 0, 2, 2],
];

#[derive(Clone, Copy)]
pub struct Rectangle {
    pub position: Point,
    size: Point,
}

impl World {
    fn rectangle_in(&mut self, id: Id, area: Point) -> Rectangle {
        let edges = [0, 1, 2, 3].map(|side| {
            self.get(id, OFFSETS[side]).float() + self.get(id, ANCHORS[side]).float() * area[side % 2]
        });
        let least = point(&self.get(id, "custom_minimum_size"));
        let size = [0, 1].map(|axis| (edges[axis + 2] - edges[axis]).max(least[axis]));
        let position = [0, 1].map(|axis| {
            // Godot's `GrowDirection`: toward the start, toward the end, or both ways.
            let share = [1.0, 0.0, 0.5].get(self.get(id, GROWTH[axis]).int() as usize).unwrap_or(&0.0);
            edges[axis] - (size[axis] - (edges[axis + 2] - edges[axis])) * share
        });
        self.work += 100;
        Rectangle { position, size }
    }

    /// The size that a control's anchors are fractions of.
    fn parent_area(&mut self, id: Id) -> Point {
        let (mut controls, mut above) = (Vec::new(), self.parent_item(id));
        while let Some(control) = above.filter(|above| self.is_a(*above, "Control")) {
            controls.push(control);
            above = self.parent_item(control);
        }
        if !self.is_inside_tree(id) {
            return [0.0; 2];
        }
        let outermost = if above.is_some() { [0.0; 2] } else { WINDOW };
        controls.into_iter().rfold(outermost, |area, control| self.rectangle_in(control, area).size)
    }

    pub(super) fn rectangle(&mut self, id: Id) -> Rectangle {
        let is_anchored = ANCHORS.iter().any(|anchor| self.get(id, anchor).is_true());
        let area = if is_anchored { self.parent_area(id) } else { [0.0; 2] };
        self.rectangle_in(id, area)
    }

    fn set_rectangle(&mut self, id: Id, Rectangle { position, size }: Rectangle) {
        let area = self.parent_area(id);
        for side in 0..4 {
            let edge = position[side % 2] + if side < 2 { 0.0 } else { size[side % 2] };
            let offset = edge - self.get(id, ANCHORS[side]).float() * area[side % 2];
            self.init(id, OFFSETS[side], offset);
        }
    }

    pub(super) fn move_control(&mut self, id: Id, position: Point) {
        let size = self.rectangle(id).size;
        self.set_rectangle(id, Rectangle { position, size });
    }

    /// An anchor never passes the opposite one: it pushes that along, or stops at it.
    fn set_anchor(&mut self, id: Id, side: usize, anchor: f64, keep_offset: bool, push: bool) {
        let (opposite, length) = ((side + 2) % 4, self.parent_area(id)[side % 2]);
        let limit = self.get(id, ANCHORS[opposite]).float();
        let moved: &[(usize, f64)] = match if side < 2 { anchor > limit } else { anchor < limit } {
            true if push => &[(side, anchor), (opposite, anchor)],
            true => &[(side, limit)],
            false => &[(side, anchor)],
        };
        for &(side, anchor) in moved {
            if !keep_offset {
                let shift = (self.get(id, ANCHORS[side]).float() - anchor) * length;
                let offset = self.get(id, OFFSETS[side]).float() + shift;
                self.init(id, OFFSETS[side], offset);
            }
            self.init(id, ANCHORS[side], anchor);
        }
    }

    /// Notes that a Container at or above the node's parent would have placed it.
    pub(super) fn note_containers(&mut self, id: Id) {
        if self.parent(id).is_some_and(|parent| self.enclosing(parent, "Container").is_some()) {
            self.note_unmodelled("how a Container lays out its children");
        }
    }

    fn read_rectangle(&mut self, id: Id) -> Rectangle {
        if self.parent(id).is_some_and(|parent| self.is_a(parent, "Container")) {
            self.note_containers(id);
        }
        self.rectangle(id)
    }
}

fn size(world: &mut World, this: Id) -> Variant {
    if !matches!(world.class(this).name, "Control" | "Panel" | "ColorRect") {
        world.note_unmodelled("the size that a control's content needs");
    }
    vector(world.read_rectangle(this).size)
}

fn side(arguments: Arguments) -> Option<usize> {
    usize::try_from(arguments.at(0).int()).ok().filter(|side| *side < 4)
}

fn set_anchors_preset(world: &mut World, this: Id, arguments: Arguments) {
    let Some(halves) = PRESETS.get(arguments.at(0).int() as usize) else {
        return world.refuse_call("set_anchors_preset", "there is no such preset", "give one from 0 to 15");
    };
    for (side, halves) in halves.iter().enumerate() {
        world.set_anchor(this, side, f64::from(*halves) / 2.0, arguments.flag(1, false), true);
    }
}

pub fn register(behaviours: &mut Behaviours) {
    for (side, anchor) in ANCHORS.into_iter().enumerate() {
        behaviours.class("Control").on_write(anchor, move |world, this, value| {
            world.set_anchor(this, side, value.float(), true, true)
        });
    }
    behaviours
        .class("Control")
        .derived("position", |world, this| vector(world.read_rectangle(this).position))
        .on_write("position", |world, this, position| world.move_control(this, point(&position)))
        .derived("size", size)
        .on_write("size", |world, this, size| {
            let (size, least) = (point(&size), point(&world.get(this, "custom_minimum_size")));
            let position = world.rectangle(this).position;
            world.set_rectangle(
                this,
                Rectangle { position, size: [0, 1].map(|axis| size[axis].max(least[axis])) },
            );
        })
        .method("set_anchors_preset", set_anchors_preset)
        .method("get_anchor", |world, this, arguments| {
            side(arguments).map_or(0.0, |side| world.get(this, ANCHORS[side]).float())
        })
        .method("get_offset", |world, this, arguments| {
            side(arguments).map_or(0.0, |side| world.get(this, OFFSETS[side]).float())
        })
        .method("set_offset", |world, this, arguments| {
            side(arguments).map(|side| world.set(this, OFFSETS[side], arguments.value(1)))
        })
        .method("set_anchor", |world, this, arguments| {
            let (anchor, keep_offset, push) =
                (arguments.at(1).float(), arguments.flag(2, false), arguments.flag(3, true));
            side(arguments).map(|side| world.set_anchor(this, side, anchor, keep_offset, push))
        });
}

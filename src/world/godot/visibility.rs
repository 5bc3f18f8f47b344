//! Showing and hiding, and a control's theme overrides.

use crate::game::api::Type;
use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Id, Variant, World};

/// Each kind of override: its group of properties, and its type.
const THEME_OVERRIDES: [(&str, Type, [&str; 4]); 4] = [
    (
        "theme_override_font_sizes",
        Type::Int,
        [
            "add_theme_font_size_override",
            "remove_theme_font_size_override",
            "has_theme_font_size_override",
            "get_theme_font_size",
        ],
    ),
    (
        "theme_override_constants",
        Type::Int,
        [
            "add_theme_constant_override",
            "remove_theme_constant_override",
            "has_theme_constant_override",
            "get_theme_constant",
        ],
    ),
    (
        "theme_override_colors",
        Type::Opaque("Color"),
        [
            "add_theme_color_override",
            "remove_theme_color_override",
            "has_theme_color_override",
            "get_theme_color",
        ],
    ),
    (
        "theme_override_styles",
        Type::Any,
        [
            "add_theme_stylebox_override",
            "remove_theme_stylebox_override",
            "has_theme_stylebox_override",
            "get_theme_stylebox",
        ],
    ),
];

impl World {
    fn is_shown(&mut self, id: Id) -> bool {
        self.get(id, "visible") != false.into()
    }

    /// A CanvasItem inherits visibility through other CanvasItems, up to a CanvasLayer. Any other node in between ends
    /// that chain, and then only the window counts.
    pub fn is_visible_in_tree(&mut self, id: Id) -> bool {
        let mut deciding: Vec<Id> =
            self.lineage(id).take_while(|node| self.is_a(*node, "CanvasItem")).collect();
        self.work += deciding.len();
        deciding.extend(match self.lineage(id).nth(deciding.len()) {
            Some(layer) if self.is_a(layer, "CanvasLayer") => Some(layer),
            other => other.and_then(|other| self.enclosing(other, "Window")),
        });
        self.is_inside_tree(id) && deciding.into_iter().all(|node| self.is_shown(node))
    }

    /// A CanvasItem counts as hidden until it enters the tree.
    pub fn announce_first_sight(&mut self, id: Id) {
        let is_heard = !self.targets(id, "visibility_changed").is_empty();
        if is_heard && self.is_a(id, "CanvasItem") && self.is_visible_in_tree(id) {
            self.emit(id, "visibility_changed", &[]);
        }
    }

    fn set_visible(&mut self, id: Id, visible: bool) {
        let was_seen = self.is_visible_in_tree(id);
        if !self.replace(id, "visible", visible) {
            return;
        }
        if was_seen == self.is_visible_in_tree(id) {
            return self.emit(id, "visibility_changed", &[]);
        }
        let mut waiting = vec![id];
        while let Some(node) = waiting.pop() {
            self.emit(node, "visibility_changed", &[]);
            if !visible {
                self.release_focus(node);
                self.emit(node, "hidden", &[]);
            }
            let children: Vec<Id> = self.made_children(node).iter().rev().copied().collect();
            self.work += 10 + children.len();
            waiting
                .extend(children.into_iter().filter(|it| self.is_a(*it, "CanvasItem") && self.is_shown(*it)));
        }
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours.class("CanvasItem").on_write("z_index", |world, this, index| match index.int() {
        -4096..=4096 => world.init(this, "z_index", index),
        _ => world.refuse_write("z_index", "it is outside -4096 to 4096", "give a number in that range"),
    });
    for class in ["CanvasItem", "CanvasLayer", "Window"] {
        behaviours
            .class(class)
            .on_write("visible", |world, this, visible| world.set_visible(this, visible.is_true()))
            .switch("show", "visible", true)
            .switch("hide", "visible", false);
    }
    behaviours
        .class("CanvasItem")
        .method("is_visible_in_tree", |world, this, _| world.is_visible_in_tree(this));
    for (group, ty, [add, remove, has, get]) in THEME_OVERRIDES {
        let path = move |arguments: Arguments| format!("{group}/{}", arguments.text(0));
        behaviours
            .class("Control")
            .method(add, move |world, this, arguments| {
                world.set_loose(this, &path(arguments), arguments.value(1))
            })
            .method(remove, move |world, this, arguments| {
                world.set_loose(this, &path(arguments), Variant::Nil)
            })
            .method(has, move |world, this, arguments| world.loose(this, &path(arguments)).is_some())
            .method(get, move |world, this, arguments| {
                let own = world.loose(this, &path(arguments)).filter(|_| arguments.text(1).is_empty());
                own.unwrap_or_else(|| world.unmodelled("the game's theme", Variant::empty(ty)))
            });
    }
}

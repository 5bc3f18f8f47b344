//! Buttons, and a player's click.

use crate::world::behaviours::Behaviours;
use crate::world::{Id, Variant, World};

impl World {
    /// Every button in the tree, with its text.
    pub fn buttons(&mut self) -> Vec<(Id, String)> {
        for node in self.subtree(self.roots.root) {
            self.make_dialog_buttons(node);
        }
        let mut nodes = self.subtree(self.roots.root);
        nodes.retain(|node| self.is_a(*node, "BaseButton"));
        nodes.into_iter().map(|button| (button, self.get(button, "text").text().to_owned())).collect()
    }

    /// Does what a player's click does. A disabled button does nothing.
    pub fn click(&mut self, button: Id) {
        if self.get(button, "disabled").is_true() {
            return;
        }
        if self.can_take_focus(button) && self.is_visible_in_tree(button) {
            self.grab_focus(button);
        }
        self.emit(button, "button_down", &[]);
        self.then(move |world| {
            if world.get(button, "toggle_mode").is_true() && !world.is_a(button, "OptionButton") {
                let pressed = world.get(button, "button_pressed").is_true();
                world.set_pressed(button, !pressed);
            }
            ["pressed", "button_up"].into_iter().for_each(|signal| world.emit(button, signal, &[]));
            world.then(move |world| world.answer_dialog(button));
        });
    }

    fn set_pressed(&mut self, button: Id, pressed: bool) {
        if self.replace(button, "button_pressed", pressed) {
            self.emit(button, "toggled", &[pressed.into()]);
        }
    }

    /// Only a button in toggle mode stays pressed. The mod is told if it tries to press another.
    fn can_hold(&mut self, button: Id, pressed: &Variant) -> bool {
        let toggles = self.get(button, "toggle_mode").is_true();
        if !toggles && pressed.is_true() {
            self.refuse_write(
                "button_pressed",
                "the button isn't in toggle mode",
                "set toggle_mode = true first",
            );
        }
        toggles
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("BaseButton")
        .on_write("button_pressed", |world, this, pressed| {
            if world.can_hold(this, &pressed) {
                world.set_pressed(this, pressed.is_true());
            }
        })
        .method("set_pressed_no_signal", |world, this, arguments| {
            if world.can_hold(this, arguments.at(0)) {
                world.store(this, "button_pressed", arguments.value(0));
            }
        })
        .on_write("toggle_mode", |world, this, toggles| {
            if !toggles.is_true() {
                world.set_pressed(this, false);
            }
            world.init(this, "toggle_mode", toggles);
        })
        .on_write("button_group", |world, this, group| {
            world.note_unmodelled("how a ButtonGroup keeps one button pressed");
            world.init(this, "button_group", group);
        });
}

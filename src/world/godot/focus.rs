//! Which control the player's keys go to.

use crate::world::behaviours::Behaviours;
use crate::world::{Id, Variant, World};

/// Godot's `FOCUS_CLICK` and `FOCUS_ALL`.
const FOCUSABLE: [i64; 2] = [1, 2];

#[derive(Default)]
pub struct Keyboard {
    focus: Option<Id>,
    /// The system's clipboard.
    pub clipboard: Variant,
    /// Whether a mod has marked the latest input event as handled.
    pub is_input_handled: bool,
}

impl World {
    pub fn focus_owner(&self) -> Option<Id> {
        self.keyboard.focus.filter(|owner| self.is_inside_tree(*owner))
    }

    pub(super) fn can_take_focus(&mut self, id: Id) -> bool {
        FOCUSABLE.contains(&self.get(id, "focus_mode").int())
    }

    pub fn grab_focus(&mut self, id: Id) {
        if self.focus_owner() == Some(id) {
            return;
        }
        self.focus_owner().into_iter().for_each(|old| self.release_focus(old));
        self.keyboard.focus = Some(id);
        self.viewport(id)
            .into_iter()
            .for_each(|viewport| self.emit(viewport, "gui_focus_changed", &[id.into()]));
        self.emit(id, "focus_entered", &[]);
    }

    /// Does nothing unless the node has the focus.
    pub fn release_focus(&mut self, id: Id) {
        if self.keyboard.focus.take_if(|owner| *owner == id).is_some() {
            self.leave_field(id);
            self.emit(id, "focus_exited", &[]);
        }
    }

    fn focus_owner_in(&self, viewport: Id) -> Option<Id> {
        self.focus_owner().filter(|owner| self.viewport(*owner) == Some(viewport))
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("Control")
        .method("has_focus", |world, this, _| world.focus_owner() == Some(this))
        .method("release_focus", |world, this, _| world.release_focus(this))
        .method("grab_focus", |world, this, _| {
            if !world.is_inside_tree(this) {
                world.refuse_call("grab_focus", "the control isn't in the tree", "call add_child first");
            } else if !world.can_take_focus(this) {
                world.refuse_call(
                    "grab_focus",
                    "the control's focus_mode lets it take no focus",
                    "set focus_mode = 2",
                );
            } else {
                world.grab_focus(this);
            }
        })
        .on_write("focus_mode", |world, this, mode| {
            if !mode.is_true() {
                world.release_focus(this);
            }
            world.init(this, "focus_mode", mode);
        });
    behaviours
        .class("Viewport")
        .method("gui_get_focus_owner", |world, this, _| world.focus_owner_in(this))
        .method("gui_release_focus", |world, this, _| {
            world.focus_owner_in(this).map(|owner| world.release_focus(owner))
        })
        .method("set_input_as_handled", |world, _, _| world.keyboard.is_input_handled = true)
        .method("is_input_handled", |world, _, _| world.keyboard.is_input_handled);
}

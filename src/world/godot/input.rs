//! Input events.

use crate::game::api::keys::{self, Chord, MODIFIERS};
use crate::world::behaviours::Behaviours;
use crate::world::{Id, World};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stroke {
    Down,
    /// A repeat of a key that is held down.
    Echo,
    Up,
}

impl World {
    pub fn key_event(&mut self, chord: &Chord, stroke: Stroke) -> Id {
        let (event, pressed) = (self.create("InputEventKey"), stroke != Stroke::Up);
        self.init(event, "echo", stroke == Stroke::Echo);
        ["keycode", "physical_keycode", "key_label"]
            .into_iter()
            .for_each(|name| self.init(event, name, chord.code));
        chord.held.iter().for_each(|modifier| self.init(event, modifier, true));
        self.init(event, "pressed", pressed);
        if let Some(typed) = chord.typed.filter(|_| pressed) {
            self.init(event, "unicode", i64::from(u32::from(typed)));
        }
        event
    }

    fn held_modifiers(&mut self, event: Id) -> Vec<(&'static str, i64)> {
        let held = MODIFIERS.into_iter().filter(|(_, property, _)| self.get(event, property).is_true());
        held.map(|(name, _, bit)| (name, bit)).collect()
    }

    fn modifiers_mask(&mut self, event: Id) -> i64 {
        self.held_modifiers(event).iter().map(|(_, bit)| bit).sum()
    }

    /// Such as `Shift+M`.
    fn key_text(&mut self, event: Id) -> String {
        let modifiers = self.held_modifiers(event).into_iter().map(|(name, _)| keys::capitalised(name));
        modifiers.chain([keys::godot_name(self.get(event, "keycode").int())]).collect::<Vec<_>>().join("+")
    }

    /// Whether a key or button is down, or else up. A cancelled event is neither.
    fn is_in_state(&mut self, event: Id, pressed: bool) -> bool {
        self.get(event, "pressed").is_true() == pressed && !self.get(event, "canceled").is_true()
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("InputEvent")
        .method("is_pressed", |world, this, _| world.is_in_state(this, true))
        .method("is_released", |world, this, _| world.is_in_state(this, false))
        .method("is_echo", |world, this, _| world.get(this, "echo").is_true())
        .method("is_canceled", |world, this, _| world.get(this, "canceled").is_true())
        .method("as_text", |world, this, _| match world.is_a(this, "InputEventKey") {
            true => world.key_text(this).into(),
            false => world.unmodelled("InputEvent.as_text", "".into()),
        });
    behaviours
        .class("InputEventWithModifiers")
        .method("get_modifiers_mask", |world, this, _| world.modifiers_mask(this))
        .method("is_command_or_control_pressed", |world, this, _| world.get(this, "ctrl_pressed"));
    behaviours
        .class("InputEventKey")
        .method("as_text_keycode", |world, this, _| world.key_text(this))
        .method("get_keycode_with_modifiers", |world, this, _| {
            world.get(this, "keycode").int() | world.modifiers_mask(this)
        });
}

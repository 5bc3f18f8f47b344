//! Object's methods for signals.

use crate::analysis::wording;
use crate::base::text::excerpt;
use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::signals::{BLOCKS_SIGNALS, CONNECT_REFERENCE_COUNTED};
use crate::world::{Id, Variant, World};
use crate::{Code, Finding};

const OK: i64 = 0;
const UNAVAILABLE: i64 = 2;
const CANT_ACQUIRE_RESOURCE: i64 = 28;
const INVALID_PARAMETER: i64 = 31;

/// The engine's signals that fire here, and those that only a player's hand fires, for which there is `game.emit`.
const SIMULATED_SIGNALS: [(&str, &str); 16] = [
    ("Node", "ready renamed tree_entered tree_exiting tree_exited"),
    ("Node", "child_entered_tree child_exiting_tree child_order_changed"),
    ("CanvasItem", "hidden visibility_changed"),
    ("CanvasLayer", "visibility_changed"),
    ("Control", "gui_input mouse_entered mouse_exited focus_entered focus_exited"),
    ("BaseButton", "pressed toggled button_down button_up"),
    ("Control", "item_selected item_activated"),
    ("LineEdit", "text_changed text_submitted text_change_rejected"),
    ("TextEdit", "text_changed text_set"),
    ("Range", "value_changed changed"),
    ("Viewport", "gui_focus_changed"),
    ("Window", "close_requested about_to_popup visibility_changed"),
    ("AcceptDialog", "confirmed canceled custom_action"),
    ("Timer", "timeout"),
    ("SceneTreeTimer", "timeout"),
    ("SceneTree", "process_frame physics_frame node_added node_removed node_renamed tree_changed"),
];

fn user_signal(signal: &str) -> String {
    format!("signals/{signal}")
}

impl World {
    fn has_user_signal(&self, id: Id, signal: &str) -> bool {
        self.loose(id, &user_signal(signal)).is_some()
    }

    /// `None` if the object's script may declare it.
    fn has_signal(&self, id: Id, signal: &str) -> Option<bool> {
        let known = self.class(id).has_signal(signal) || self.has_user_signal(id, signal);
        (known || self.class(id).knows_its_signals()).then_some(known)
    }

    fn report_missing_signal(&mut self, id: Id, signal: &str) {
        let class = self.class(id);
        self.report(wording::misspelt_signal(class, signal).unwrap_or_else(|| {
            let message = format!("{} has no signal `{}`", class.name, excerpt(signal, 60));
            Finding::new(Code::UNKNOWN_MEMBER, message).help("declare one with add_user_signal").about(signal)
        }));
    }
}

fn is_connected(world: &mut World, this: Id, arguments: Arguments) -> bool {
    let targets = world.targets(this, arguments.text(0));
    targets.into_iter().any(|(target, _)| Variant::Callable(target) == *arguments.at(1))
}

fn connect(world: &mut World, this: Id, arguments: Arguments) -> i64 {
    let (signal, class, flags) = (arguments.text(0), world.class(this), arguments.int(2, 0));
    let Variant::Callable(target) = arguments.value(1) else { return INVALID_PARAMETER };
    if is_connected(world, this, arguments) {
        if flags & CONNECT_REFERENCE_COUNTED == 0 {
            return INVALID_PARAMETER;
        }
        world.note_unmodelled("counting a connection's references");
        return OK;
    }
    let is_listed =
        |(owner, signals): &(&str, &str)| class.is_a(owner) && signals.split(' ').any(|it| it == signal);
    match world.has_signal(this, signal) {
        Some(false) => {
            world.report_missing_signal(this, signal);
            return INVALID_PARAMETER;
        }
        Some(true) if SIMULATED_SIGNALS.iter().any(is_listed) || world.has_user_signal(this, signal) => {}
        None if let Some(finding) = wording::misspelt_signal(class, signal) => world.report(finding),
        None => world.report(
            wording::cannot_tell(&format!("{} has a signal `{}`", class.name, excerpt(signal, 60))).help(
                "the game's typings list no signals, so check the spelling; here only game.emit fires it",
            ),
        ),
        _ => world.note_unmodelled(&format!("the signal `{}` of {}", excerpt(signal, 60), class.name)),
    }
    world.connect(this, arguments.value(0), target, flags);
    OK
}

fn emit_signal(world: &mut World, this: Id, arguments: Arguments) -> i64 {
    let signal = arguments.text(0);
    if world.loose(this, BLOCKS_SIGNALS).is_some() {
        return CANT_ACQUIRE_RESOURCE;
    }
    if world.has_signal(this, signal) == Some(false) {
        world.report_missing_signal(this, signal);
        return UNAVAILABLE;
    }
    // Godot keeps an entry for a user signal even while nothing is connected to it.
    let is_heard = world.has_user_signal(this, signal) || !world.targets(this, signal).is_empty();
    world.emit(this, signal, arguments.from(1));
    if is_heard { OK } else { UNAVAILABLE }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("Object")
        .method("add_user_signal", |world, this, arguments| match arguments.text(0) {
            name if name.is_empty() || world.has_signal(this, name) == Some(true) => world.refuse_call(
                "add_user_signal",
                "that name is empty or taken",
                "give a name that the object has no signal of",
            ),
            name => world.set_loose(this, &user_signal(name), true.into()),
        })
        .method("has_user_signal", |world, this, arguments| world.has_user_signal(this, arguments.text(0)))
        .method("has_signal", |world, this, arguments| match world.has_signal(this, arguments.text(0)) {
            Some(has_it) => has_it.into(),
            None => world.unmodelled("the full list of signals", false.into()),
        })
        .method("connect", connect)
        .method("is_connected", is_connected)
        .method("has_connections", |world, this, arguments| {
            !world.targets(this, arguments.text(0)).is_empty()
        })
        .method("disconnect", |world, this, arguments| {
            world.disconnect(this, arguments.text(0), arguments.at(1))
        })
        .method("emit_signal", emit_signal)
        .method("set_block_signals", |world, this, arguments| {
            world.set_loose(this, BLOCKS_SIGNALS, arguments.at(0).is_true().then_some(true).into())
        })
        .method("is_blocking_signals", |world, this, _| world.loose(this, BLOCKS_SIGNALS).is_some());
}

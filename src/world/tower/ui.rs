//! The game's own UI: notifications, messages and the debug console.

use std::rc::Rc;

use crate::world::behaviours::Behaviours;
use crate::world::{Array, Callable, Effect, Id, Variant, World};

const MOST_NOTIFICATIONS: usize = 1_000;

pub struct Screen {
    /// Console commands, oldest first. A name is listed once for each mod state that registered it.
    pub commands: Vec<(Variant, Rc<Callable>)>,
    pub notifications: Array,
}

impl Default for Screen {
    fn default() -> Self {
        Self { commands: Vec::new(), notifications: Array::new(None, Vec::new()) }
    }
}

impl World {
    fn notify(&mut self, ui: Id, text: Variant) {
        self.screen.notifications.edit(|shown| {
            shown.drain(..shown.len().saturating_sub(MOST_NOTIFICATIONS - 1));
            shown.push(text.clone());
        });
        self.announce(ui, "notification", Variant::Nil, text);
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("BaseUI")
        .method("get_instance", |_, this, _| this)
        .method("display_notification", |world, this, arguments| world.notify(this, arguments.value(0)))
        .method("show_jumbotron", |world, this, arguments| world.notify(this, arguments.value(0)))
        .method("clear_notifications", |world, _, _| world.screen.notifications.edit(Vec::clear));
    behaviours.class("GameWorld").method("send_player_message", |world, this, arguments| {
        let message = world.create("GameMessage");
        for (property, index) in [("title", 0), ("content", 1)] {
            let text = world.text_of(arguments.at(index));
            world.init(message, property, text);
        }
        world.get(this, "player_messages");
        world.append_if_stored(this, world.class(this).field("player_messages"), message);
        world.announce(this, "message", Variant::Nil, arguments.value(0));
    });
    behaviours
        .class("DebugLayer")
        .method("print_console", |world, _, arguments| {
            world.effects.push(Effect::Log(arguments.text(0).to_owned()))
        })
        .method("register_cmd", |world, _, arguments| {
            let Variant::Callable(target) = arguments.value(1) else { return };
            let commands = &mut world.screen.commands;
            commands.retain(|(name, old)| name != arguments.at(0) || old.owner() != target.owner());
            commands.push((arguments.value(0), target));
            world.work += commands.len();
        });
}

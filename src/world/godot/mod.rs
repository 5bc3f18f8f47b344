//! Godot's own classes, as its class reference describes them. What is left out gives an `unmodelled` note.

mod buttons;
mod connections;
mod dialogs;
pub mod focus;
mod groups;
pub mod input;
mod layout;
mod lists;
mod lookup;
mod nodes;
mod objects;
mod random;
mod ranges;
mod reflection;
mod rich_text;
pub mod screen;
pub mod text;
mod text_methods;
pub mod timers;
mod transforms;
mod typing;
mod visibility;

pub fn register(behaviours: &mut super::behaviours::Behaviours) {
    buttons::register(behaviours);
    connections::register(behaviours);
    dialogs::register(behaviours);
    focus::register(behaviours);
    groups::register(behaviours);
    input::register(behaviours);
    layout::register(behaviours);
    lists::register(behaviours);
    lookup::register(behaviours);
    nodes::register(behaviours);
    objects::register(behaviours);
    random::register(behaviours);
    ranges::register(behaviours);
    reflection::register(behaviours);
    rich_text::register(behaviours);
    text_methods::register(behaviours);
    timers::register(behaviours);
    transforms::register(behaviours);
    visibility::register(behaviours);
}

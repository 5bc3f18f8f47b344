//! The player's tablet, and the clipboard with its notepad.

use crate::Code;
use crate::Finding;
use crate::world::behaviours::Behaviours;
use crate::world::{Id, World};

/// The tablet's button, at the bottom left. Its size is made up.
const ACTIVATOR: [(&str, f64); 4] =
    [("anchor_top", 1.0), ("anchor_bottom", 1.0), ("offset_top", -64.0), ("offset_right", 64.0)];

fn make_activator(world: &mut World, tablet: Id) -> Id {
    let activator = world.create_control(tablet, "Container", "Activator");
    ACTIVATOR.into_iter().for_each(|(property, value)| world.init(activator, property, value));
    activator
}

fn make_notepad(world: &mut World, clipboard: Id) -> Id {
    let notepad = world.create_control(clipboard, "ClipboardNotepad", "Notepad");
    world.create_control(notepad, "TextEdit", "Notes");
    notepad
}

/// The field that holds the notes.
fn notes(world: &mut World, clipboard: Id) -> Option<Id> {
    world.search(clipboard, |world, node| world.is_field(node))
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours.class("GameWorld").part("mobile_os_cvl", "MobileOSLayer");
    behaviours.class("MobileOSLayer").parts("activator_control", make_activator);
    behaviours
        .class("BaseUI")
        .parts("clipboard", |world, this| world.create_control(this, "GameClipboard", "Clipboard"));
    behaviours
        .class("GameClipboard")
        .parts("clipboard_notes", make_notepad)
        .derived("has_notepad_focus", |world, this| {
            notes(world, this).is_some_and(|it| world.focus_owner() == Some(it))
        })
        .fixed("notepad_text", |world, _| {
            if world.actor.is_some() && world.game.bridge().loses_notepad_text {
                let finding = Finding::new(
                    Code::UNCONVERTIBLE_VALUE,
                    format!("`notepad_text` always reads as nil in game {}", world.game),
                );
                world.report(
                    finding
                        .help(
                            "use the text of the TextEdit below BaseUI.clipboard, which find_children gives",
                        )
                        .about("notepad_text"),
                );
            }
        });
}

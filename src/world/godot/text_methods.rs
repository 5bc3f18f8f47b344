//! The methods and properties of LineEdit and TextEdit.

use super::text::Field;
use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Id, Variant, World};

/// Setting `text` puts the caret at the start, and fires no `text_changed`.
fn set_text(world: &mut World, this: Id, text: &str) {
    let mut field = Field { text: Vec::new(), caret: 0, selection: 0..0 };
    world.work += text.len() / 4;
    world.insert_into(this, &mut field, 0..0, text);
    world.init(this, "text", field.string(0..field.text.len()));
    world.save_caret(this, 0, 0..0);
    if world.is_a(this, "TextEdit") {
        world.close_hints(this);
        world.emit(this, "text_set", &[]);
    }
}

fn clear(world: &mut World, this: Id) {
    world.set(this, "text", "");
    if world.is_a(this, "LineEdit") {
        world.announce_edit(this);
    }
}

fn move_caret(world: &mut World, this: Id, to: impl FnOnce(&Field) -> usize) {
    let field = world.field(this);
    world.save_caret(this, to(&field), field.selection.clone());
}

/// The entries of the context menu have the same numbers in both classes.
fn menu_option(world: &mut World, this: Id, arguments: Arguments) {
    match arguments.at(0).int() {
        0 => world.cut_from(this),
        1 => world.copy_from(this),
        2 => world.paste_into(this),
        3 if world.get(this, "editable").is_true() => clear(world, this),
        3 => {}
        4 => world.select_all(this),
        option => world.note_unmodelled(&format!("menu_option({option})")),
    }
}

fn register_line_edit(behaviours: &mut Behaviours) {
    behaviours
        .class("LineEdit")
        .derived("caret_column", |world, this| world.field(this).caret)
        .on_write("caret_column", |world, this, column| {
            move_caret(world, this, |field| column.int().clamp(0, field.text.len() as i64) as usize)
        })
        .on_write("max_length", |world, this, most| {
            if most.int() < 0 {
                return world.refuse_write("max_length", "it can't be negative", "give 0 for no limit");
            }
            world.init(this, "max_length", most);
            let text = world.get(this, "text");
            set_text(world, this, text.text());
        })
        // Unlike typing, it keeps selected text and fires no `text_changed`.
        .method("insert_text_at_caret", |world, this, arguments| {
            let mut field = world.field(this);
            let caret = field.caret;
            world.insert_into(this, &mut field, caret..caret, arguments.text(0));
            world.save_field(this, &field);
        })
        .method("select", |world, this, arguments| {
            let Field { text, caret, .. } = world.field(this);
            let end = usize::try_from(arguments.int(1, -1)).map_or(text.len(), |end| end.min(text.len()));
            let start = (arguments.int(0, 0).max(0) as usize).min(text.len());
            if (start < end || end == 0) && world.get(this, "selecting_enabled").is_true() {
                world.save_caret(this, caret, start.min(end)..end);
            }
        });
}

fn register_text_edit(behaviours: &mut Behaviours) {
    behaviours
        .class("TextEdit")
        .method("insert_text_at_caret", |world, this, arguments| world.enter_text(this, arguments.text(0)))
        .method("get_caret_column", |world, this, _| world.field(this).column())
        .method("get_caret_line", |world, this, _| {
            let field = world.field(this);
            field.line_number(field.caret)
        })
        .method("set_caret_column", |world, this, arguments| {
            move_caret(world, this, |field| {
                field.position(field.line_number(field.caret) as i64, arguments.at(0).int())
            })
        })
        .method("set_caret_line", |world, this, arguments| {
            move_caret(world, this, |field| field.position(arguments.at(0).int(), field.column() as i64))
        })
        .method("get_line_count", |world, this, _| {
            let field = world.field(this);
            field.line_number(field.text.len()) + 1
        })
        .method("get_line", |world, this, arguments| {
            let field = world.field(this);
            field.line(arguments.at(0).int()).map(|line| field.string(line)).unwrap_or_default()
        })
        .method("set_line", |world, this, arguments| {
            let mut field = world.field(this);
            let Some(line) = field.line(arguments.at(0).int()) else { return };
            let (caret_line, column) = (field.line_number(field.caret), field.column());
            field.splice(line, arguments.text(1));
            field.caret = field.position(caret_line as i64, column as i64);
            if world.save_field(this, &field) {
                world.announce_edit(this);
            }
        })
        .method("select", |world, this, arguments| {
            let field = world.field(this);
            let [origin, caret] =
                [0, 2].map(|at| field.position(arguments.at(at).int(), arguments.at(at + 1).int()));
            if world.get(this, "selecting_enabled").is_true() {
                world.save_caret(this, caret, origin.min(caret)..origin.max(caret));
            }
        })
        .method("cut", |world, this, _| world.cut_from(this))
        .method("copy", |world, this, _| world.copy_from(this))
        .method("paste", |world, this, _| world.paste_into(this));
}

pub fn register(behaviours: &mut Behaviours) {
    for class in ["LineEdit", "TextEdit"] {
        behaviours
            .class(class)
            .on_write("text", |world, this, text: Variant| set_text(world, this, text.text()))
            .method("clear", |world, this, _| clear(world, this))
            .method("menu_option", menu_option)
            .method("select_all", |world, this, _| world.select_all(this))
            .method("deselect", |world, this, _| world.deselect(this))
            .method("has_selection", |world, this, _| !world.field(this).selection.is_empty())
            .method("get_selected_text", |world, this, _| {
                let field = world.field(this);
                field.string(field.selection_or_caret())
            });
    }
    register_line_edit(behaviours);
    register_text_edit(behaviours);
}

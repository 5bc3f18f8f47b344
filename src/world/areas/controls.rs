//! The UI controls and dialogs that mods build panels from. Nothing is laid out or drawn.

use crate::api::Type;
use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Id, Variant, World};

const ITEMS: &str = "towerhost/items";
/// The signal that a dialog's button fires on its dialog, and that signal's arguments.
const DIALOG_ACTION: &str = "towerhost/dialog_action";

const THEME_OVERRIDES: [(&str, &str); 4] = [
    ("add_theme_font_size_override", "theme_override_font_sizes"),
    ("add_theme_constant_override", "theme_override_constants"),
    ("add_theme_color_override", "theme_override_colors"),
    ("add_theme_stylebox_override", "theme_override_styles"),
];

impl World {
    /// Every button in the tree, with its text.
    pub fn buttons(&mut self) -> Vec<(Id, String)> {
        let mut buttons = Vec::new();
        for node in self.subtree(self.roots.root) {
            if self.is_a(node, "AcceptDialog") && self.get(node, "visible").is_true() {
                let unmade = [("confirmed", "ok_button_text"), ("canceled", "cancel_button_text")];
                for (signal, label) in unmade
                    .into_iter()
                    .filter(|(_, label)| self.class(node).field(label).is_some())
                    .collect::<Vec<_>>()
                {
                    let button = self.dialog_button(node, signal, label);
                    buttons.push((button, self.get(button, "text").text().to_owned()));
                }
            } else if self.is_a(node, "BaseButton") && buttons.iter().all(|(known, _)| *known != node) {
                buttons.push((node, self.get(node, "text").text().to_owned()));
            }
        }
        buttons
    }

    /// Does what a player's click does. A disabled button does nothing.
    pub fn click(&mut self, button: Id) {
        if self.get(button, "disabled").is_true() {
            return;
        }
        self.emit(button, "button_down", &[]);
        if self.get(button, "toggle_mode").is_true() {
            let pressed = self.get(button, "button_pressed").is_true();
            self.set(button, "button_pressed", !pressed);
        }
        ["pressed", "button_up"].into_iter().for_each(|signal| self.emit(button, signal, &[]));
        let action = self.loose(button, DIALOG_ACTION).unwrap_or_default().items();
        if let (Some(dialog), [signal, arguments @ ..]) = (self.parent(button), &action[..]) {
            if signal.text() == "canceled"
                || (signal.text() == "confirmed" && self.get(dialog, "dialog_hide_on_ok").is_true())
            {
                self.set(dialog, "visible", false);
            }
            self.emit(dialog, signal.text(), arguments);
        }
    }

    fn add_dialog_button(&mut self, dialog: Id, text: Variant, action: &[Variant]) -> Id {
        let button = self.create_owned("Button");
        self.init(button, "text", text);
        self.set_loose(button, DIALOG_ACTION, Variant::array(None, action.to_vec()));
        self.attach(dialog, button);
        button
    }

    /// A dialog's own OK or Cancel button.
    fn dialog_button(&mut self, dialog: Id, signal: &str, label: &str) -> Id {
        let path = format!("towerhost/{signal}");
        self.loose(dialog, &path).and_then(|button| button.object()).unwrap_or_else(|| {
            let text = self.get(dialog, label);
            let button = self.add_dialog_button(dialog, text, &[signal.into()]);
            self.set_loose(dialog, &path, button.into());
            button
        })
    }

    pub fn is_visible_in_tree(&mut self, id: Id) -> bool {
        let nodes: Vec<Id> = self.lineage(id).take_while(|node| *node != self.roots.root).collect();
        self.is_inside_tree(id) && nodes.into_iter().all(|node| self.get(node, "visible") != false.into())
    }

    fn list_items(&self, list: Id) -> Vec<Variant> {
        self.loose(list, ITEMS).unwrap_or_default().items()
    }
}

/// Sets a property without the signal that a change of it fires.
fn silently(property: &'static str) -> impl Fn(&mut World, Id, Arguments) {
    move |world, this, arguments| world.init(this, property, arguments.value(0))
}

fn register_visibility(behaviours: &mut Behaviours) {
    for class in ["CanvasItem", "CanvasLayer", "Window"] {
        behaviours
            .class(class)
            .starts("visible", |world, this| !world.is_a(this, "AcceptDialog") && !world.is_a(this, "Popup"))
            .after_write("visible", |world, this| world.emit(this, "visibility_changed", &[]))
            .switch("show", "visible", true)
            .switch("hide", "visible", false);
    }
    behaviours
        .class("CanvasItem")
        .method("is_visible_in_tree", |world, this, _| world.is_visible_in_tree(this));
    for popup in ["popup", "popup_centered", "popup_centered_ratio", "popup_centered_clamped"] {
        behaviours.class("Window").switch(popup, "visible", true);
    }
    for class in ["Control", "Node2D", "CanvasLayer"] {
        behaviours.class(class).starts("scale", |_, _| Variant::Vector2(1.0, 1.0));
    }
    for (method, group) in THEME_OVERRIDES {
        behaviours.class("Control").method(method, move |world, this, arguments| {
            world.set_loose(this, &format!("{group}/{}", arguments.text(0)), arguments.value(1));
        });
    }
}

fn register_lists(behaviours: &mut Behaviours) {
    for class in ["OptionButton", "ItemList", "PopupMenu"] {
        behaviours
            .class(class)
            .derived("item_count", |world, this| world.list_items(this).len())
            .method("clear", |world, this, _| world.set_loose(this, ITEMS, Variant::Nil))
            .method("get_item_text", |world, this, arguments| {
                world
                    .list_items(this)
                    .get(arguments.at(0).int() as usize)
                    .cloned()
                    .unwrap_or_else(|| Variant::empty(Type::String))
            })
            .method("add_item", move |world, this, arguments| {
                let mut items = world.list_items(this);
                let index = items.len();
                items.push(arguments.value(0));
                world.work += index;
                world.set_loose(this, ITEMS, Variant::array(None, items));
                (class == "ItemList").then_some(index)
            });
    }
    behaviours
        .class("OptionButton")
        .derived("selected", |world, this| if world.list_items(this).is_empty() { -1 } else { 0 })
        .setter("select", "selected");
}

pub fn register(behaviours: &mut Behaviours) {
    register_visibility(behaviours);
    register_lists(behaviours);
    behaviours
        .class("BaseButton")
        .starts("toggle_mode", |world, this| world.is_a(this, "CheckBox") || world.is_a(this, "CheckButton"))
        .method("set_pressed_no_signal", silently("button_pressed"))
        .after_write("button_pressed", |world, this| {
            let pressed = world.get(this, "button_pressed");
            world.emit(this, "toggled", &[pressed]);
        });
    behaviours
        .class("Range")
        .starts_as("max_value", 100.0)
        .starts_as("step", 1.0)
        .method("set_value_no_signal", silently("value"))
        .after_write("value", |world, this| {
            let [value, least, most] =
                ["value", "min_value", "max_value"].map(|name| world.get(this, name).float());
            let value = Variant::from(value.min(most).max(least));
            world.init(this, "value", value.clone());
            world.emit(this, "value_changed", &[value]);
        });
    for class in ["LineEdit", "TextEdit", "RichTextLabel"] {
        behaviours.class(class).method("clear", |world, this, _| world.set(this, "text", ""));
    }
    for append in ["append_text", "add_text"] {
        behaviours.class("RichTextLabel").method(append, |world, this, arguments| {
            let text = world.get(this, "text").text().to_owned() + arguments.text(0);
            world.work += text.len() / 8;
            world.init(this, "text", text);
        });
    }
    behaviours
        .class("AcceptDialog")
        .starts_as("ok_button_text", "OK")
        .starts_as("dialog_hide_on_ok", true)
        .method("get_ok_button", |world, this, _| world.dialog_button(this, "confirmed", "ok_button_text"))
        .method("add_cancel_button", |world, this, arguments| {
            world.add_dialog_button(this, arguments.value(0), &["canceled".into()])
        })
        .method("add_button", |world, this, arguments| {
            world.add_dialog_button(
                this,
                arguments.value(0),
                &["custom_action".into(), arguments.text(2).into()],
            )
        });
    behaviours
        .class("ConfirmationDialog")
        .starts_as("cancel_button_text", "Cancel")
        .method("get_cancel_button", |world, this, _| {
            world.dialog_button(this, "canceled", "cancel_button_text")
        });
}

//! The mods' visible controls as plain data. Reading them changes nothing in the world.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use crate::base::text::{excerpt, lua_string};
use crate::world::{Id, Variant, World};

const MOST_CONTROLS: usize = 2_000;
/// JSON nests twice for each level, and its readers stop at 128.
const DEEPEST: usize = 40;
const LONGEST_TEXT: usize = 2_000;

/// The classes that are drawn in a way of their own, each before those that it inherits from.
const LOOKS: [&str; 19] = [
    "ConfirmationDialog",
    "AcceptDialog",
    "Window",
    "OptionButton",
    "ItemList",
    "CheckBox",
    "CheckButton",
    "BaseButton",
    "LineEdit",
    "TextEdit",
    "ProgressBar",
    "Range",
    "HBoxContainer",
    "HFlowContainer",
    "GridContainer",
    "ScrollContainer",
    "PanelContainer",
    "Panel",
    "Separator",
];
/// The properties that the drawing goes by, where a control has them.
const SHOWN: [&str; 15] = [
    "title",
    "placeholder_text",
    "tooltip_text",
    "disabled",
    "editable",
    "toggle_mode",
    "button_pressed",
    "selected",
    "value",
    "min_value",
    "max_value",
    "step",
    "columns",
    "size_flags_horizontal",
    "ok_button_text",
];

#[derive(Clone, Serialize, Deserialize)]
pub struct Control {
    class: String,
    /// One of `LOOKS`, or empty.
    look: String,
    /// Empty if the engine made it up.
    name: String,
    pub text: String,
    values: Vec<(String, String)>,
    least_size: (f64, f64),
    items: Vec<String>,
    pub children: Vec<Control>,
    #[serde(skip)]
    pub id: Option<Id>,
}

impl Control {
    pub fn is_button(&self) -> bool {
        ["CheckBox", "CheckButton", "BaseButton"].contains(&&*self.look)
    }

    /// A line for each control, indented under its parent.
    pub fn outline(controls: &[Self]) -> String {
        fn add(text: &mut String, controls: &[Control], depth: usize) {
            for it in controls {
                let parts = [
                    it.class.clone(),
                    it.name.clone(),
                    if it.text.is_empty() { String::new() } else { lua_string(&it.text) },
                ];
                _ = writeln!(
                    text,
                    "{}{}",
                    "  ".repeat(depth),
                    Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join(" ")
                );
                add(text, &it.children, depth + 1);
            }
        }
        let mut text = String::new();
        add(&mut text, controls, 0);
        text.trim_end().to_owned()
    }
}

impl World {
    pub fn controls(&mut self) -> Vec<Control> {
        let effects = self.effects.len();
        let controls = self.controls_below(self.roots.root, 0, &mut { MOST_CONTROLS });
        self.effects.truncate(effects);
        controls
    }

    /// The nearest visible controls of the mods' below `parent`, through any other nodes.
    fn controls_below(&mut self, parent: Id, depth: usize, room: &mut usize) -> Vec<Control> {
        let (mut controls, mut waiting) =
            (Vec::new(), Vec::from_iter(self.made_children(parent).iter().rev().copied()));
        while let Some(node) = waiting.pop().filter(|_| *room > 0 && depth < DEEPEST) {
            self.work += 10;
            if !self.is_mod_made(node) || !(self.is_a(node, "Control") || self.is_a(node, "Window")) {
                waiting.extend(self.made_children(node).iter().rev());
            } else if self.is_visible_in_tree(node)
                && self.get(node, "visible").is_true()
                && !self.is_own_dialog_button(node)
            {
                *room -= 1;
                controls.push(Control {
                    children: self.controls_below(node, depth + 1, room),
                    ..self.control(node)
                });
            }
        }
        controls
    }

    fn control(&mut self, id: Id) -> Control {
        let text = match self.class(id) {
            class if class.is_a("RichTextLabel") => self.parsed_text(id),
            class if class.is_a("AcceptDialog") => self.get(id, "dialog_text").text().to_owned(),
            _ => self.get(id, "text").text().to_owned(),
        };
        let value = |name: &str| match self.get(id, name) {
            Variant::Nil => None,
            value => Some((name.to_owned(), excerpt(&self.text_of(&value), LONGEST_TEXT))),
        };
        let values = SHOWN.into_iter().filter_map(value).collect();
        let name = self.name(id);
        Control {
            class: self.class(id).name.into(),
            look: LOOKS.into_iter().find(|it| self.is_a(id, it)).unwrap_or_default().into(),
            name: if name.text().starts_with('@') {
                String::new()
            } else {
                excerpt(name.text(), LONGEST_TEXT)
            },
            text: excerpt(&text, LONGEST_TEXT),
            values,
            least_size: if let Some(&Variant::Vector2(x, y)) = self.get_stored(id, "custom_minimum_size") {
                (x.into(), y.into())
            } else {
                (0.0, 0.0)
            },
            items: self.item_texts(id).take(MOST_CONTROLS).collect(),
            children: Vec::new(),
            id: Some(id),
        }
    }
}

//! What a key does in the text field that has the focus.

use crate::base::error::refuse;
use crate::game::api::keys::Chord;
use crate::world::{Id, World};

impl World {
    pub fn focused_field(&self) -> Option<Id> {
        self.focus_owner().filter(|owner| self.is_field(*owner))
    }

    /// Gives a key that has gone down, or echoed, to the focused field, unless a mod has marked it as handled.
    pub fn type_key(&mut self, chord: &Chord) {
        let Some(id) = self.focused_field().filter(|_| !self.keyboard.is_input_handled) else { return };
        let (editable, is_line) = (self.get(id, "editable").is_true(), self.is_a(id, "LineEdit"));
        match (chord.command().as_str(), chord.typed) {
            ("ctrl+a", _) => self.select_all(id),
            ("ctrl+c", _) => self.copy_from(id),
            ("ctrl+x", _) => self.cut_from(id),
            ("ctrl+v", _) => self.paste_into(id),
            (key @ ("left" | "right" | "home" | "end" | "up" | "down"), _) => self.step_caret(id, key),
            _ if !editable => {}
            ("enter", _) if is_line => {
                let text = self.get(id, "text");
                self.emit(id, "text_submitted", &[text]);
            }
            ("enter", _) => self.enter_text(id, "\n"),
            ("tab", _) if !is_line => self.enter_text(id, "\t"),
            (key @ ("backspace" | "delete"), _) => self.erase(id, key == "backspace"),
            (_, Some(character)) if !chord.is_shortcut() => self.enter_text(id, &character.to_string()),
            _ => {}
        }
    }

    /// Gives a field the focus, and replaces its text as pasting would.
    pub fn fill(&mut self, id: Id, text: &str) -> crate::Result<()> {
        if !self.is_field(id) || !self.get(id, "editable").is_true() {
            refuse!("{} isn't a text field that can be edited", self.handle(id));
        }
        self.grab_focus(id);
        let length = self.field(id).text.len();
        self.save_caret(id, length, 0..length);
        self.enter_text(id, text);
        Ok(())
    }

    fn step_caret(&mut self, id: Id, key: &str) {
        let field = self.field(id);
        let (line, selected) = (field.line_at(field.caret), !field.selection.is_empty());
        let (number, column) = (field.line_number(field.caret) as i64, field.column() as i64);
        let caret = match key {
            "left" if selected => field.selection.start,
            "right" if selected => field.selection.end,
            "left" => field.caret.saturating_sub(1),
            "right" => (field.caret + 1).min(field.text.len()),
            "up" if line.start > 0 => field.position(number - 1, column),
            "down" if line.end < field.text.len() => field.position(number + 1, column),
            "home" | "up" => line.start,
            _ => line.end,
        };
        self.save_caret(id, caret, 0..0);
    }

    /// Erases the selection, or else one character beside the caret.
    fn erase(&mut self, id: Id, backward: bool) {
        let field = self.field(id);
        if field.selection.is_empty() {
            let start = if backward { field.caret.saturating_sub(1) } else { field.caret };
            self.save_caret(id, field.caret, start..if backward { field.caret } else { field.caret + 1 });
        }
        self.enter_text(id, "");
    }
}

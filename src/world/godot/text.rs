//! The text, caret and selection of a LineEdit or a TextEdit. There is one caret, and no undo.

use std::ops::Range;

use crate::world::{Id, Variant, World};

const CARET: &str = "towerhost/caret";
const SELECTION: [&str; 2] = ["towerhost/selection_start", "towerhost/selection_end"];

/// A copy of a field's state, to edit and then [save](World::save_field). Positions count characters from the start.
pub struct Field {
    pub text: Vec<char>,
    pub caret: usize,
    /// Empty when nothing is selected.
    pub selection: Range<usize>,
}

impl Field {
    pub fn string(&self, range: Range<usize>) -> String {
        self.text[range].iter().collect()
    }

    /// The line that holds a position, without its line break.
    pub fn line_at(&self, position: usize) -> Range<usize> {
        let start = self.text[..position].iter().rposition(|it| *it == '\n').map_or(0, |at| at + 1);
        let length = self.text[position..].iter().take_while(|it| **it != '\n').count();
        start..position + length
    }

    pub fn line_number(&self, position: usize) -> usize {
        self.text[..position].iter().filter(|it| **it == '\n').count()
    }

    pub fn line(&self, number: i64) -> Option<Range<usize>> {
        let breaks = self.text.iter().enumerate().filter(|(_, it)| **it == '\n').map(|(at, _)| at + 1);
        let start = std::iter::once(0).chain(breaks).nth(usize::try_from(number).ok()?)?;
        Some(self.line_at(start))
    }

    pub fn column(&self) -> usize {
        self.caret - self.line_at(self.caret).start
    }

    /// The position of a line and a column, each clamped to the text.
    pub fn position(&self, line: i64, column: i64) -> usize {
        let line = self.line(line.max(0)).unwrap_or_else(|| self.line_at(self.text.len()));
        line.start + column.clamp(0, line.len() as i64) as usize
    }

    /// Replaces a range, leaves the caret after the new text, and drops the selection.
    pub fn splice(&mut self, range: Range<usize>, text: &str) {
        self.caret = range.start + text.chars().count();
        self.text.splice(range, text.chars());
        self.selection = 0..0;
    }

    /// What typing would replace.
    pub fn selection_or_caret(&self) -> Range<usize> {
        if self.selection.is_empty() { self.caret..self.caret } else { self.selection.clone() }
    }
}

impl World {
    pub fn is_field(&self, id: Id) -> bool {
        self.is_a(id, "LineEdit") || self.is_a(id, "TextEdit")
    }

    pub fn field(&mut self, id: Id) -> Field {
        let text: Vec<char> = self.get(id, "text").text().chars().collect();
        self.work += text.len() / 4;
        let position = |path| self.loose(id, path).map_or(0, |it| it.int() as usize).min(text.len());
        Field { caret: position(CARET), selection: position(SELECTION[0])..position(SELECTION[1]), text }
    }

    /// Says whether the text has changed. It sends no signal.
    pub fn save_field(&mut self, id: Id, field: &Field) -> bool {
        self.save_caret(id, field.caret, field.selection.clone());
        let text = Variant::from(field.string(0..field.text.len()));
        let changed = self.get(id, "text") != text;
        if changed {
            self.store(id, "text", text);
        }
        changed
    }

    pub fn save_caret(&mut self, id: Id, caret: usize, selection: Range<usize>) {
        for (path, position) in
            [(CARET, caret), (SELECTION[0], selection.start), (SELECTION[1], selection.end)]
        {
            self.set_loose(id, path, position.into());
        }
    }

    /// Puts text in place of a range. A LineEdit cuts off what passes its `max_length`, and signals that.
    pub(super) fn insert_into(&mut self, id: Id, field: &mut Field, range: Range<usize>, text: &str) {
        let most = usize::try_from(self.get(id, "max_length").int()).ok().filter(|most| *most > 0);
        let room = most.map(|most| most.saturating_sub(field.text.len() - range.len()));
        let cut = room.and_then(|room| text.char_indices().nth(room)).map_or(text.len(), |(at, _)| at);
        field.splice(range, &text[..cut]);
        if cut < text.len() {
            self.emit(id, "text_change_rejected", &[text[cut..].into()]);
        }
    }

    /// A LineEdit signals at once, with its text. A TextEdit does so at the frame's end.
    pub fn announce_edit(&mut self, id: Id) {
        if self.is_a(id, "LineEdit") {
            let text = self.get(id, "text");
            self.emit(id, "text_changed", &[text]);
        } else if self.is_inside_tree(id) {
            self.defer_signal(id, "text_changed");
            self.open_hints(id);
        }
    }

    /// Does what typing or pasting does: the text replaces the selection.
    pub fn enter_text(&mut self, id: Id, text: &str) {
        let mut field = self.field(id);
        let range = field.selection_or_caret();
        self.insert_into(id, &mut field, range, text);
        if self.save_field(id, &field) {
            self.announce_edit(id);
        }
    }

    pub(super) fn select_all(&mut self, id: Id) {
        let Field { text, caret, .. } = self.field(id);
        if self.get(id, "selecting_enabled").is_true() {
            self.save_caret(id, if self.is_a(id, "TextEdit") { text.len() } else { caret }, 0..text.len());
        }
    }

    pub(super) fn deselect(&mut self, id: Id) {
        self.set_loose(id, SELECTION[1], Variant::Nil);
        self.set_loose(id, SELECTION[0], Variant::Nil);
    }

    pub(super) fn leave_field(&mut self, id: Id) {
        if self.is_field(id) && self.get(id, "deselect_on_focus_loss_enabled").is_true() {
            self.deselect(id);
        }
    }

    /// With nothing selected, a TextEdit copies the caret's line and a LineEdit nothing.
    pub(super) fn copy_from(&mut self, id: Id) {
        let field = self.field(id);
        if !field.selection.is_empty() && !self.get(id, "secret").is_true() {
            self.keyboard.clipboard = field.string(field.selection.clone()).into();
        } else if self.get(id, "empty_selection_clipboard_enabled").is_true() {
            self.keyboard.clipboard = (field.string(field.line_at(field.caret)) + "\n").into();
        }
    }

    pub(super) fn cut_from(&mut self, id: Id) {
        if self.field(id).selection.is_empty() {
            if self.is_a(id, "TextEdit") {
                self.note_unmodelled("cutting a whole line");
            }
        } else if self.get(id, "editable").is_true() && !self.get(id, "secret").is_true() {
            self.copy_from(id);
            self.enter_text(id, "");
        }
    }

    /// A LineEdit drops the line breaks and tabs.
    pub fn paste_into(&mut self, id: Id) {
        let mut text = self.keyboard.clipboard.text().to_owned();
        if self.is_a(id, "LineEdit") {
            text.retain(|it| it >= ' ');
        }
        if self.get(id, "editable").is_true() && !text.is_empty() {
            self.enter_text(id, &text);
        }
    }
}

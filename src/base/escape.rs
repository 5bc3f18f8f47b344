//! Keeping users' text from acting as a command, wherever it is shown.

use std::borrow::Cow;
use std::fmt::Write;

/// Control characters, those that reorder text, and those that XML can't hold.
fn is_unsafe(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// The text on one line, with whatever a terminal would obey spelled out.
pub fn safe(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut spelled = String::new();
    for character in text.chars() {
        match character {
            '\n' => spelled.push_str("\\n"),
            '\0'..='\x7f' if is_unsafe(character) => _ = write!(spelled, "\\x{:02x}", character as u32),
            _ if is_unsafe(character) => spelled.extend(character.escape_unicode()),
            _ => spelled.push(character),
        }
    }
    spelled.into()
}

/// The text with nothing that GitHub's runner would obey. It takes `::` after any indent, and `##[` anywhere.
pub fn without_workflow_commands(text: &str) -> String {
    let defuse = |line: &str| {
        let mark = if line.trim_start().starts_with("::") { "| " } else { "" };
        format!("{mark}{}", line.replace("##[", "##\\["))
    };
    text.split_inclusive(['\n', '\r']).map(defuse).collect()
}

//! Colours, and making users' text safe for a terminal.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};

pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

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

/// Like [`safe`], keeping the line breaks and starting each line with `prefix`.
pub fn safe_lines(prefix: &str, text: &str) -> String {
    text.split('\n')
        .map(|line| format!("{prefix}{}", safe(line.trim_end_matches('\r'))))
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn path(path: &std::path::Path) -> String {
    safe(&path.strip_prefix(".").unwrap_or(path).to_string_lossy()).into_owned()
}

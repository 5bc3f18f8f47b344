//! Colours, and how users' text, paths and shares are spelled in a terminal.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

pub use crate::base::escape::safe;

pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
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

/// An argument of a command that the user may paste into a shell.
pub fn quote(argument: &str) -> String {
    shell_escape::escape(argument.into()).into_owned()
}

/// The share of lines that ran. It is rounded down, so that 100% means every line.
pub fn percent_of_lines(ran: usize, all: usize) -> String {
    format!("{}%", (ran * 100).checked_div(all).unwrap_or(100))
}

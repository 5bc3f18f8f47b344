//! `syntax-error`, with the fix for syntax from other languages and newer Luas.

use crate::package::File;
use crate::package::syntax::Span;
use crate::{Code, Finding};

pub const NOTHING_RUNS: &str = "none of a file runs until all of it compiles";
pub const NO_BREAK_SPACE: &str =
    "retype the spaces of this line; text pasted from a web page has no-break ones";
const CURLY_QUOTES: &str = "replace the curly quotes with straight ones";

const FOREIGN: &[(&str, &str)] = &[
    ("\u{a0}", NO_BREAK_SPACE),
    ("!=", "Lua writes != as ~="),
    ("..=", "Lua has no ..=; write x = x .. y"),
    ("+=", "Lua has no +=; write x = x + y"),
    ("-=", "Lua has no -=; write x = x - y"),
    ("*=", "Lua has no *=; write x = x * y"),
    ("/=", "Lua has no /=; write x = x / y"),
    ("++", "Lua has no ++; write x = x + 1"),
    ("//", "the game's LuaJIT has no //; write math.floor(a / b), and start a comment with --"),
    ("&&", "Lua writes && as `and`"),
    ("||", "Lua writes || as `or`"),
    ("<const>", "the game's LuaJIT has no <const>; leave it out"),
    ("<<", "the game's LuaJIT has no <<; use bit.lshift"),
    (">>", "the game's LuaJIT has no >>; use bit.rshift"),
    ("&", "the game's LuaJIT has no &; use bit.band"),
    ("|", "the game's LuaJIT has no |; use bit.bor"),
    ("!", "Lua writes ! as `not`"),
    ("\u{201c}", CURLY_QUOTES),
    ("\u{2018}", CURLY_QUOTES),
];

/// The chunk name, the line and the rest of a message such as `entry.lua:3: boom`.
pub fn split_position(message: &str) -> Option<(&str, u32, &str)> {
    message.lines().next()?.match_indices(':').find_map(|(at, _)| {
        let (line, rest) = message[at + 1..].split_once(": ")?;
        Some((&message[..at], line.parse().ok()?, rest))
    })
}

/// The line without its strings and its comment.
fn code_of(line: &str) -> String {
    let outside_quotes: String = line.split(['"', '\'']).step_by(2).collect();
    outside_quotes.split("--").next().unwrap_or_default().to_owned()
}

/// From LuaJIT's own message about `file`.
pub fn syntax_error(file: &File, message: &str) -> Finding {
    if file.is_utf16 && file.text.contains('\0') {
        return utf16_source(file);
    }
    let (line, cause) = split_position(message).map_or((1, message), |(_, line, cause)| (line, cause));
    let code = code_of(file.line(line).unwrap_or_default());
    let above = code_of(file.line(line.saturating_sub(1)).unwrap_or_default());
    let help = match FOREIGN.iter().find(|(spelling, _)| code.contains(spelling)) {
        Some((_, help)) => help,
        None if [&code, &above].iter().any(|code| code.split_whitespace().any(|word| word == "continue")) => {
            "Lua has no continue; use `goto next`, with `::next::` at the end of the loop"
        }
        None if cause.contains("too many syntax levels") => {
            "LuaJIT nests at most 200 levels; flatten the code"
        }
        None => NOTHING_RUNS,
    };
    let start = file
        .line_span(line)
        .zip(file.line(line).filter(|it| code.contains("!=") && it.matches("!=").count() == 1));
    let unequal = start
        .and_then(|(span, text)| Some(span.start as usize + text.find("!=")?))
        .map(|at| file.edit(Span::new(at, at + 2), "~="));
    // An error at the end of the file is reported on a line that may not exist.
    let line = line.min(file.text.lines().count().max(1) as u32);
    Finding::new(Code::SYNTAX_ERROR, crate::base::text::excerpt(cause, 300))
        .at(&file.name, line)
        .help(help)
        .offer("Change to `~=`", unequal)
}

/// For a line that LuaJIT compiles only because it takes each character outside ASCII for a letter.
pub fn foreign_letter(line: &str) -> Option<Finding> {
    let letter = code_of(line).chars().find(|letter| !letter.is_ascii())?;
    let (what, help) = match letter {
        '\u{2018}'..='\u{201f}' => ("curly quotes".to_owned(), CURLY_QUOTES),
        _ if letter.is_whitespace() => ("a no-break space".to_owned(), NO_BREAK_SPACE),
        _ if letter.is_alphanumeric() => {
            let message = format!("this file can't be analysed, because a name has the letter {letter}");
            return Some(
                Finding::new(Code::UNMODELLED, message)
                    .help("write the name in ASCII, so that it can be checked"),
            );
        }
        _ => (format!("the character U+{:04X}", u32::from(letter)), "retype the line in ASCII"),
    };
    let message = format!("this line has {what}, which Lua reads as part of a name");
    Some(Finding::new(Code::UNDEFINED_GLOBAL, message).help(help))
}

pub fn utf16_source(file: &File) -> Finding {
    let message = format!("{} is saved as UTF-16, which the game can't read", file.name);
    Finding::new(Code::SYNTAX_ERROR, message).at(&file.name, 1).help("save it as UTF-8")
}

//! `string.format`. LuaJIT's own does the work, but for two cases: a result that could hold an address, and a plain
//! log line, which would otherwise take a sixth of a typical hook's time.

use std::io::Write;

use crate::bridge::raw::Lua;
use crate::bridge::{Exit, Reply, SandboxState, Stack};

const LONGEST_LINE: usize = 256;

pub fn format(stack: &mut Stack, state: &SandboxState) -> Reply {
    let Lua::String(template) = stack.get(0) else { return Err(Exit::Format) };
    let mut line = [0; LONGEST_LINE];
    if let Some(length) = plain_line(stack, template, &mut line) {
        stack.push_bytes(&line[..length]);
        return Ok(1);
    }
    let mut has_string = false;
    for slot in 1..stack.len() {
        match stack.get(slot) {
            Lua::Number(_) | Lua::Bool(_) | Lua::Nil => {}
            Lua::String(_) => has_string = true,
            _ => return Err(Exit::Delegate(state.prelude().format_any)),
        }
    }
    if has_string && memchr::memchr_iter(b'p', template).any(|at| template[..at].ends_with(b"%")) {
        return Err(Exit::Delegate(state.prelude().format_any));
    }
    Err(Exit::Format)
}

/// Writes a line of `%d`, `%s` and `%.2f`, and gives its length. `None` for anything else, or if it doesn't fit.
fn plain_line(stack: &Stack, mut template: &[u8], mut line: &mut [u8]) -> Option<usize> {
    let (room, mut digits, mut slot) = (line.len(), itoa::Buffer::new(), 0);
    while let Some(at) = template.iter().position(|byte| *byte == b'%') {
        line.write_all(&template[..at]).ok()?;
        slot += 1;
        let text;
        (text, template) = match (&template[at + 1..], stack.get(slot)) {
            ([b's', rest @ ..], Lua::String(text)) => (text, rest),
            ([b'd', rest @ ..], Lua::Number(number)) if number.abs() < 1e15 => {
                (digits.format(number as i64).as_bytes(), rest)
            }
            ([b'.', places @ b'1'..=b'4', b'f', rest @ ..], Lua::Number(number)) => {
                let unit = 10_u32.pow((places - b'0').into());
                let rounded = round_safely(number * f64::from(unit))?;
                line.write_all(digits.format(rounded / unit).as_bytes()).ok()?;
                line.write_all(b".").ok()?;
                // The leading 1 keeps the zeros.
                (&digits.format(unit + rounded % unit).as_bytes()[1..], rest)
            }
            _ => return None,
        };
        line.write_all(text).ok()?;
    }
    line.write_all(template).ok()?;
    Some(room - line.len())
}

/// `None` for a number with a sign, or so large or so near a half that the product's own error could matter.
fn round_safely(scaled: f64) -> Option<u32> {
    let is_clear = (scaled - f64::from(scaled as u32) - 0.5).abs() > 1e-6;
    (scaled.is_sign_positive() && scaled < 1e9 && is_clear).then_some((scaled + 0.5) as u32)
}

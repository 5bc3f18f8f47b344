//! The parameters of the driver's calls. `lua/types/game.lua` states them once, for editors and for this check.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::base::error::refuse;
use crate::base::text::count;
use crate::{Result, Value};

/// The parameters' names of each `---@field NAME fun(...)` line of the `game` table.
static PARAMETERS: LazyLock<FxHashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let (_, fields) = include_str!("../../../lua/types/game.lua")
        .split_once("---@class towerhost.Game\n")
        .expect("the types declare the driver");
    let calls = fields.lines().filter_map(|line| line.strip_prefix("---@field ")?.split_once(" fun("));
    calls.map(|(name, rest)| (name, parameter_names(rest))).collect()
});

/// Reads from after the opening bracket to its closing one. A parameter's type may hold brackets and commas too.
fn parameter_names(text: &str) -> Vec<&str> {
    let (mut names, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        match character {
            ',' | ')' if depth == 0 => {
                names.extend(text[start..at].split_once(':').map(|(name, _)| name.trim()));
                start = at + 1;
                if character == ')' {
                    break;
                }
            }
            '(' | '{' | '<' => depth += 1,
            ')' | '}' | '>' => depth -= 1,
            _ => {}
        }
    }
    names
}

/// Refuses an argument that the call has no parameter for.
pub fn check_count(call: &str, arguments: &[Value]) -> Result<()> {
    let given = arguments.iter().rposition(|argument| *argument != Value::Nil).map_or(0, |last| last + 1);
    match PARAMETERS.get(call) {
        Some(names) if given > names.len() && !names.contains(&"...") => {
            refuse!("it was given {}; call it as game.{call}({})", count(given, "argument"), names.join(", "))
        }
        _ => Ok(()),
    }
}

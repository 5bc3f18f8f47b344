//! Putting the client's breakpoints on lines that can be reached.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::source::{Counting, identity};
use crate::analysis::{check_syntax, lines_with_code};
use crate::package::File;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Breakpoint {
    #[serde(default)]
    pub id: u32,
    pub line: u32,
    pub condition: Option<String>,
    /// Makes it a log point, which prints and doesn't stop.
    pub log_message: Option<String>,
}

/// The arguments of `setBreakpoints`.
#[derive(Deserialize)]
pub struct Wanted {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<Breakpoint>,
}

#[derive(Deserialize)]
struct Source {
    #[serde(default)]
    path: PathBuf,
}

/// When to stop besides at breakpoints.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Failures {
    pub lua_errors: bool,
    pub silent: bool,
}

/// All the places to stop at.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Breakpoints {
    /// Each with the [`identity`] of its file.
    pub lines: Vec<(PathBuf, Breakpoint)>,
    pub failures: Failures,
    last_id: u32,
}

impl Failures {
    pub const LUA_ERROR: &str = "error";
    pub const SILENT: &str = "silent";

    pub fn offered() -> Json {
        json!([
            {
                "filter": Self::LUA_ERROR, "label": "Lua errors", "default": true,
                "description": "An error that no pcall catches, or a failed assertion",
            },
            {
                "filter": Self::SILENT, "label": "Silent failures", "default": true,
                "description": "A write that the game drops, a call that never runs, a member that isn't there",
            },
        ])
    }

    pub fn chosen(filters: &Json) -> Self {
        let has = |name| filters.as_array().is_some_and(|filters| filters.contains(&json!(name)));
        Self { lua_errors: has(Self::LUA_ERROR), silent: has(Self::SILENT) }
    }
}

fn code_lines(path: &Path) -> Result<BTreeSet<u32>, String> {
    if !path.is_file() {
        return Err("this isn't a file on disk".into());
    }
    let file = File::read(path).map_err(|error| error.to_string())?;
    match check_syntax(&file) {
        Some(error) => Err(format!("the file doesn't compile: {}", error.message)),
        None => Ok(lines_with_code(&file)),
    }
}

impl Breakpoints {
    /// Replaces one file's breakpoints. Returns what the client is told of each.
    pub fn set(&mut self, wanted: Wanted, counting: Counting) -> Vec<Json> {
        let (file, code) = (identity(&wanted.source.path), code_lines(&wanted.source.path));
        self.lines.retain(|(path, _)| *path != file);
        let place = |breakpoint: Breakpoint| {
            self.last_id += 1;
            let (id, from) = (self.last_id, counting.lua_line(breakpoint.line));
            let next = code
                .as_ref()
                .map_err(String::as_str)
                .and_then(|lines| lines.range(from..).next().copied().ok_or("no code follows this line"));
            let line = match next {
                Ok(line) => line,
                Err(reason) => {
                    return json!({"id": id, "verified": false, "line": breakpoint.line, "message": reason});
                }
            };
            let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
            let (condition, log_message) = (given(breakpoint.condition), given(breakpoint.log_message));
            self.lines.push((file.clone(), Breakpoint { id, line, condition, log_message }));
            json!({"id": id, "verified": true, "line": counting.client_line(line)})
        };
        wanted.breakpoints.into_iter().map(place).collect()
    }
}

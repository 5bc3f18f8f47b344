//! Asks LuaJIT about source without running it.

use std::collections::BTreeSet;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, LuaOptions, StdLib};

use crate::Finding;
use crate::analysis::wording;
use crate::package::File;

thread_local! {
    static COMPILER: mlua::Result<Lua> = Lua::new_with(StdLib::JIT | StdLib::PACKAGE, LuaOptions::new());
}

fn with_compiled<T>(file: &File, work: impl FnOnce(&Lua, Function) -> mlua::Result<T>) -> mlua::Result<T> {
    COMPILER.with(|lua| {
        let lua = lua.as_ref().map_err(Clone::clone)?;
        work(lua, lua.load(&file.text).set_name("=file").set_mode(ChunkMode::Text).into_function()?)
    })
}

/// The `syntax-error` of a file that doesn't compile.
pub fn check_syntax(file: &File) -> Option<Finding> {
    match with_compiled(file, |_, _| Ok(())) {
        _ if file.is_utf16 => Some(wording::utf16_source(file)),
        Ok(()) => None,
        Err(mlua::Error::SyntaxError { message, .. }) => Some(wording::syntax_error(file, &message)),
        Err(other) => Some(wording::syntax_error(file, &other.to_string())),
    }
}

/// LuaJIT puts implicit returns and jumps on such lines, some of which can never run.
fn only_closes(line: &str) -> bool {
    let code = line.split("--").next().unwrap_or_default();
    code.split(|letter: char| letter.is_whitespace() || "(){},;".contains(letter))
        .all(|word| matches!(word, "" | "end" | "else"))
}

/// The lines that have an instruction, in every function of the file, without those that only close a block.
pub fn lines_with_code(file: &File) -> BTreeSet<u32> {
    let lines = with_compiled(file, |lua, chunk| {
        lua.load(include_str!("../../lua/lines.lua")).call::<Vec<u32>>(chunk)
    });
    let text: Vec<&str> = file.text.lines().collect();
    let does_something =
        |line: &u32| text.get((*line as usize).wrapping_sub(1)).is_some_and(|it| !only_closes(it));
    lines.unwrap_or_default().into_iter().filter(does_something).collect()
}

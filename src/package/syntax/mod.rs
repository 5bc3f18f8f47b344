//! Lua source as a small tree with its locals resolved, and the facts about a file that findings rest on.

mod accessors;
mod annotations;
mod depth;
mod globals;
mod guards;
mod literals;
mod lower;
mod purity;
mod span;
mod tree;
mod variables;

use std::sync::OnceLock;

use full_moon::LuaVersion;

pub use accessors::{Accessor, Accessors};
pub use depth::with_stack;
pub use globals::Globals;
pub use guards::{Guard, Guards};
pub use literals::string_value;
pub use purity::{is_getter, printing_test};
pub use span::{LineIndex, Span};
pub use tree::*;

pub struct Syntax {
    pub chunk: Function,
    pub locals: Vec<Local>,
    /// One more than the highest [`Id`].
    pub ids: usize,
    pub globals: Globals,
    pub long_writes: Vec<LongWrite>,
    /// The types that its `---@class` and `---@alias` comments declare.
    pub own_types: Vec<String>,
    guards: OnceLock<Guards>,
    printing_hooks: OnceLock<std::collections::HashSet<String>>,
    accessors: OnceLock<Accessors>,
}

/// An assignment to a member that takes several lines: its name, and the lines from there to the end.
pub type LongWrite = (String, std::ops::RangeInclusive<u32>);

/// Why a source can't be analysed.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub line: u32,
    pub reason: String,
}

impl Syntax {
    pub fn local(&self, id: LocalId) -> &Local {
        &self.locals[id as usize]
    }

    pub fn guards(&self) -> &Guards {
        self.guards.get_or_init(|| Guards::of(self))
    }

    pub fn accessors(&self) -> &Accessors {
        self.accessors.get_or_init(|| Accessors::of(self))
    }
}

pub fn parse(source: &str) -> Result<Syntax, Refusal> {
    let mut own_types = Vec::new();
    let stack =
        depth::stack_to_parse(source, |comment| own_types.extend(annotations::declared_type(comment)))?;
    stacker::maybe_grow(stack, stack, || {
        let parsed = full_moon::parse_fallible(source, LuaVersion::luajit());
        if let Some(error) = parsed.errors().first() {
            return Err(Refusal {
                line: error.range().0.line() as u32,
                reason: error.error_message().into_owned(),
            });
        }
        Ok(Syntax { own_types, ..lower::file(parsed.ast(), source.len()) })
    })
}

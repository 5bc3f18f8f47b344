//! What the stack's users see of Lua's values.

use std::ffi::c_int;

/// A position on the stack, from 0. One past the top reads as nil.
pub type Slot = usize;

/// A value that the registry keeps for as long as the state lives.
#[derive(Clone, Copy)]
pub struct Ref(pub(super) c_int);

/// All that a bridge userdata holds. Its users check the numbers, so any bit pattern is safe.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Wrapper {
    pub tag: u32,
    pub first: u32,
    pub second: u32,
}

/// A value on the stack. Strings are borrowed, which is why whatever pops needs `&mut`.
#[derive(Clone, Copy)]
pub enum Lua<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    String(&'a [u8]),
    Table,
    Function,
    Wrapper(Wrapper),
    /// Foreign userdata, a thread or cdata, by the name of its type.
    Other(&'static str),
}

pub struct Frame<'a> {
    /// The chunk's name, starting with `@` or `=` unless it is the source itself.
    pub source: &'a [u8],
    pub line: Option<u32>,
    pub defined_at: u32,
    pub name: Option<&'a [u8]>,
}

impl Lua<'_> {
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool(_) => "boolean",
            Self::Number(_) => "number",
            Self::String(_) => "string",
            Self::Table => "table",
            Self::Function => "function",
            Self::Wrapper(_) => "userdata",
            Self::Other(name) => name,
        }
    }
}

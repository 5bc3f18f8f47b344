//! What static analysis can know of a value.

use crate::Game;
use crate::game::api::GlobalKind;
use crate::game::api::{Class, Member, Type};
use crate::package::syntax::Id;

/// A file's index, and an id within it.
pub type Site = (usize, Id);

#[derive(Clone, Copy, Default)]
pub enum Shape {
    /// Nothing but nil so far, or a value in a branch that it never takes.
    #[default]
    Unset,
    /// It could be anything, so no rule says a word.
    Unknown,
    /// A boolean, a number or a string.
    Plain(Type),
    Object(&'static Class),
    /// With the class of its elements, if they are objects.
    Array(Option<&'static Class>),
    Method(&'static Member),
    Function(Site),
    Table(Site),
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Unset, Self::Unset) | (Self::Unknown, Self::Unknown) => true,
            (Self::Plain(a), Self::Plain(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => a == b,
            (Self::Method(a), Self::Method(b)) => std::ptr::eq(a, b),
            (Self::Function(a), Self::Function(b)) | (Self::Table(a), Self::Table(b)) => a == b,
            _ => false,
        }
    }
}

impl Shape {
    pub const NUMBER: Self = Self::Plain(Type::Float);

    /// What a mod gets for a value of a declared type.
    pub fn declared(game: Game, ty: Type) -> Self {
        let class = |name: &str| game.class(name).filter(|class| class.name != "Object");
        match ty {
            Type::Int | Type::Float => Self::NUMBER,
            Type::Bool | Type::String => Self::Plain(ty),
            Type::Object(name) => class(name).map_or(Self::Unknown, Self::Object),
            Type::Array(element) => Self::Array(element.and_then(class)),
            _ => Self::Unknown,
        }
    }

    /// What a `---@param` annotation such as `DeviceUnit`, `User?` or `Array<User>` says.
    pub fn annotated(game: Game, annotation: &str) -> Option<Self> {
        let name = annotation.trim_end_matches('?').trim_end_matches("|nil");
        match name.strip_prefix("Array") {
            Some("") => Some(Self::Array(None)),
            Some(element) if element.starts_with(['<', '[']) => {
                Some(Self::Array(game.class(element.trim_matches(['<', '>', '[', ']']))))
            }
            _ => game.class(name).filter(|class| class.name != "Object").map(Self::Object),
        }
    }

    /// A global that the bridge gives.
    pub fn global(game: Game, name: &str) -> Option<Self> {
        game.global(name).filter(|global| global.kind == GlobalKind::Object)?;
        // A Lua mod's own node is of a subclass.
        game.class("ModLua").filter(|_| name == "Mod").or(game.class(name)).map(Self::Object)
    }

    /// What Lua's `type` gives for it, unless it is nil.
    pub fn lua_type(self) -> Option<&'static str> {
        Some(match self {
            Self::Unset | Self::Unknown => return None,
            Self::Plain(Type::Bool) => "boolean",
            Self::Plain(Type::String) => "string",
            Self::Plain(_) => "number",
            Self::Object(_) | Self::Array(_) | Self::Method(_) => "userdata",
            Self::Function(_) => "function",
            Self::Table(_) => "table",
        })
    }

    /// What a variable is if it may hold either.
    pub fn join(self, other: Self) -> Self {
        let common = |a: &'static Class, b: &'static Class| {
            a.lineage().find(|base| b.is_a(base.name) && base.name != "Object")
        };
        match (self, other) {
            _ if self == other => self,
            (Self::Unset, shape) | (shape, Self::Unset) => shape,
            (Self::Object(a), Self::Object(b)) => common(a, b).map_or(Self::Unknown, Self::Object),
            (Self::Array(a), Self::Array(b)) => Self::Array(a.zip(b).and_then(|(a, b)| common(a, b))),
            _ => Self::Unknown,
        }
    }
}

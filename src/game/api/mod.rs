//! The game's classes, hooks and versions, as data.

mod bridge;
mod class;
mod engine;
mod game;
mod hooks;
pub mod keys;
mod meanings;
mod rules;
mod table;
mod types;
mod typings;

pub use class::{Class, Kind, Member};
pub use engine::Start;
pub use game::Game;
pub use hooks::{Global, GlobalKind, Hook};
pub use meanings::Meaning;
pub use rules::{is_banned_class, is_banned_member, is_variadic};
pub use types::Type;

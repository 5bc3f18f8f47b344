//! Types and helpers that every layer shares. Nothing here knows the game.

pub mod error;
pub mod escape;
pub mod event;
pub mod finding;
pub mod limits;
pub mod random;
pub mod text;
pub mod threads;
pub mod value;
pub mod value_serde;

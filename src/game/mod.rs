//! Facts about the game, as data: its API and its content. Nothing here knows a mod, or keeps any state.

pub mod api;
pub mod content;

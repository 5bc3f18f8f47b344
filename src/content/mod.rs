//! The game's content.

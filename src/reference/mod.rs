//! Looking up the game's API.

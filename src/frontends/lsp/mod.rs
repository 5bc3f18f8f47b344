//! `towerhost lsp`: findings, completion and hints for an editor.
//!
//! This process only reads mods, whole, after each change. Their code runs in a worker, on opening and saving.
//! General Lua is left to lua-language-server, and `overlap` decides what that server says already.

mod cursor;
mod diagnostics;
mod driver_calls;
mod meaning;
mod open_mod;
mod overlap;
mod places;
mod play;
mod requests;
mod server;
mod transport;
mod workspace;

pub use server::serve;

use crate::host::Setup;

pub struct Options {
    pub setup: Setup,
    /// Without it, no code of any mod runs.
    pub play: bool,
    /// Whether the editor runs lua-language-server too.
    pub beside_luals: bool,
}

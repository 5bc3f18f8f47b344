//! Runs Lua mods of the game Tower Networking Inc without the game.
//!
//! A [`Host`] loads mod folders into sandboxed Lua states, fires the game's hooks against a simulated tower, and
//! reports what each mod did as [`Event`]s. A mod sees what the game would show it, silent failures included; its
//! author gets a [`Finding`] for each.
//!
//! ```
//! use towerhost::{Event, Game, Host, Value};
//!
//! let host = Host::builder()
//!     .game(Game::named("0.10.11")?)
//!     .set("factor", 1)
//!     .on_event(|event| {
//!         if let Event::Finding(finding) = event {
//!             eprintln!("{}: {}", finding.code, finding.message);
//!         }
//!     })
//!     .load(["mods/floor-reward-scaling"])?;
//!
//! let user = host.spawn_user(5, &[("daily_rate", 400.into())])?;
//! assert_eq!(host.get(user, "daily_rate")?, Value::Int(1523));
//! # Ok::<(), towerhost::Error>(())
//! ```
//!
//! An [`Extension`] adds a native Lua module, hooks and driver calls. The library never prints or exits; it logs
//! through `tracing`. Turn off the default `cli` feature to leave out what only the command needs.
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "parts of the core serve only the command")
)]

// The bundled extensions name the crate as any other extension would.
extern crate self as towerhost;

mod analysis;
mod base;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod frontends;
mod game;
mod host;
mod package;
mod world;

pub use base::error::{Error, Result};
pub use base::event::{Change, Event};
pub use base::finding::{Code, Edit, Finding, Fix, Related, Severity};
pub use base::limits::Limits;
pub use base::value::{Function, Object, Value};
/// The `towerhost` command's entry point. It is no part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use frontends::cli::main;
pub use game::api::Game;
pub use host::bridge::Stuck;
pub use host::{Builder, Context, Extension, Host, ModFile, Watcher};
/// The Lua bindings that an [`Extension`] builds its module with.
pub use mlua;

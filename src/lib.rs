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

#[cfg(feature = "cli")]
mod analysis;
mod api;
mod bridge;
#[cfg(feature = "cli")]
mod calibrate;
#[cfg(feature = "cli")]
mod check;
/// The `towerhost` command's entry point. It is no part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod configure;
mod content;
#[cfg(feature = "cli")]
mod curve;
#[cfg(feature = "cli")]
mod dap;
mod diagnosis;
mod error;
#[cfg(feature = "cli")]
mod escape;
mod event;
mod extensions;
mod finding;
#[cfg(feature = "cli")]
mod fix;
mod host;
#[cfg(feature = "cli")]
mod install;
mod journal;
mod limits;
#[cfg(feature = "cli")]
mod live;
#[cfg(feature = "cli")]
mod lsp;
#[cfg(feature = "cli")]
mod pack;
mod package;
mod random;
#[cfg(feature = "cli")]
mod reference;
#[cfg(feature = "cli")]
mod report;
mod rewards;
#[cfg(feature = "cli")]
mod scaffold;
#[cfg(feature = "cli")]
mod simulate;
#[cfg(feature = "cli")]
mod solve;
#[cfg(feature = "cli")]
mod spec;
mod syntax;
mod text;
#[cfg(feature = "cli")]
mod threads;
#[cfg(feature = "cli")]
mod ui;
mod value;
mod value_serde;
#[cfg(feature = "cli")]
mod watch;
#[cfg(feature = "cli")]
mod worker;
mod world;
#[cfg(feature = "cli")]
mod writing;

pub use api::Game;
pub use bridge::Stuck;
pub use error::{Error, Result};
pub use event::{Change, Event};
pub use finding::{Code, Edit, Finding, Fix, Related, Severity};
pub use host::{Builder, Context, Extension, Host, ModFile, Watcher};
pub use limits::Limits;
/// The Lua bindings that an [`Extension`] builds its module with.
pub use mlua;
pub use value::{Function, Object, Value};

//! `towerhost ui`: the server of the page in `page/`.
//!
//! The server holds all the state. A tab posts an [`action`], which changes the [`workspace`]; each of the [`parts`]
//! then runs a command's request in a worker, and its result goes to every tab.

mod action;
mod app;
mod assets;
mod guard;
mod http;
mod parts;
mod view;
mod workspace;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use crate::base::error::refuse;
use crate::host::Setup;
use crate::{Error, Result};

pub struct Plan {
    /// With none, the page offers mods to open.
    pub paths: Vec<PathBuf>,
    pub setup: Setup,
    /// 0 takes any free one.
    pub port: u16,
    /// The game's mods folder, which the page lists and installs into.
    pub mods_folder: Option<PathBuf>,
    pub poll: bool,
}

/// Serves until the process ends. `listening` hears the page's address, which holds its secret.
pub fn serve(plan: Plan, listening: impl FnOnce(&str)) -> Result<()> {
    let failed = |error: std::io::Error| Error::Request(format!("the page can't be served: {error}"));
    let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, plan.port)) {
        Ok(listener) => listener,
        Err(error) => {
            refuse!("port {} can't be used ({error}); leave out --port to get a free one", plan.port)
        }
    };
    let guard = guard::Guard::new(listener.local_addr().map_err(failed)?.port())?;
    let app = app::App::start(plan)?;
    listening(&guard.url());
    http::serve(listener, guard, app).map_err(failed)
}

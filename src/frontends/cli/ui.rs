//! `towerhost ui`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::options::{Mods, Output, Simulation, mods_folder};
use crate::Result;
use crate::frontends::report::out;
use crate::frontends::ui::{self, Plan};

#[derive(clap::Args)]
#[command(mut_arg("paths", |it| it.help("A mod folder, a folder of them, or a release zip [default: choose on the page]")))]
pub struct Ui {
    #[command(flatten)]
    mods: Mods,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the page's address
    #[arg(long)]
    no_open: bool,
    /// The mods folder to list and install into [default: the game's own]
    #[arg(long, value_name = "DIR")]
    mods_folder: Option<PathBuf>,
    /// Compare the files regularly, for drives that send no events
    #[arg(long)]
    poll: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    simulation: Simulation,
}

impl Ui {
    pub fn execute(self) -> Result<bool> {
        let plan = Plan {
            paths: if self.mods.is_given() { self.mods.paths()? } else { Vec::new() },
            setup: self.simulation.setup_for(&self.mods)?,
            port: self.port.unwrap_or(0),
            mods_folder: self.mods_folder.or_else(|| mods_folder().ok()),
            poll: self.poll,
        };
        let report = self.output.report();
        _ = ctrlc::set_handler(|| out::exit(0));
        ui::serve(plan, |url| {
            if report.is_json() {
                out::json(&serde_json::json!({"type": "listening", "url": url}));
            } else {
                report.notice(&format!("The page is at {url}"));
                report.notice("Leave this running while you use it. Ctrl-C stops it.");
            }
            if !self.no_open && open::that_detached(url).is_err() {
                report.notice("No browser could be started, so open that address yourself.");
            }
            out::flush();
        })
        .map(|()| false)
    }
}

/// The arguments that open the page, if the program was double-clicked or had files dropped on it.
pub fn arguments_from_explorer() -> Option<Vec<OsString>> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let is_dropped = |argument: &OsString| Path::new(argument).is_absolute() && Path::new(argument).exists();
    (arguments.get(1..)?.iter().all(is_dropped) && has_own_console()).then(|| {
        arguments.insert(1, "ui".into());
        arguments
    })
}

/// A shell has printed its prompt by now, so only a console that was made for us has its cursor at the very start.
#[cfg(windows)]
fn has_own_console() -> bool {
    let screen = winapi_util::console::screen_buffer_info(winapi_util::HandleRef::stdout());
    screen.is_ok_and(|screen| screen.cursor_position() == (0, 0))
}

#[cfg(not(windows))]
fn has_own_console() -> bool {
    false
}

/// A console of our own closes with the process, and would take the message with it.
pub fn wait_until_read() {
    out::line("Press Enter to close this window.");
    out::flush();
    _ = std::io::stdin().read_line(&mut String::new());
}

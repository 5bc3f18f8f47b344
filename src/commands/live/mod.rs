//! A world that lives on: it runs lines of Lua, takes saves, and tells what each edit changed.

mod on_disk;

pub mod tower;
mod watched;
mod world;

use std::path::PathBuf;
use std::time::SystemTime;

use super::diff::Difference;
pub use on_disk::{ModsOnDisk, source_of, stamp};
use serde::{Deserialize, Serialize};
pub use watched::Watched;
pub use world::LiveWorld;

use crate::host::Setup;
use crate::host::driver::Scenario;
use crate::{Event, Result};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plan {
    pub paths: Vec<PathBuf>,
    pub setup: Setup,
    pub quiet: bool,
    /// It plays first, and again at each of its own saves.
    pub scenario: Option<Script>,
    /// Compare the files regularly, for drives that send no events.
    pub poll: bool,
    pub holds: Vec<Hold>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Script {
    File(PathBuf),
    Inline(String),
}

/// A mod or the scenario that got stuck. It stays out until one of its files is saved after `since`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hold {
    /// `None` for the scenario.
    pub mod_id: Option<String>,
    pub since: SystemTime,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Request {
    /// With `more_may_follow`, Lua that doesn't compile is answered with `Incomplete` or `Malformed`, and no error shows.
    Run { source: String, more_may_follow: bool },
    /// The line up to the cursor.
    Complete(String),
    /// As F11 does.
    Reload,
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Done,
    Incomplete,
    Malformed,
    Completions(Vec<String>),
    /// The line called `game.quit()`.
    Quit,
    /// The world's process ended before it answered.
    Lost,
}

/// What a live world tells as it runs.
#[derive(Serialize, Deserialize)]
pub enum Update {
    Event(Box<Event>),
    /// A request or a save has been dealt with, and all of its events are told.
    StepEnded,
    Notice(String),
    /// A notice that only a person needs.
    Reminder(String),
    Difference(Difference),
    /// The world is gone and no other could be started, for this reason.
    Ended(String),
}

impl Script {
    pub fn read(&self) -> Result<Scenario> {
        match self {
            Self::File(path) => Scenario::read(path),
            Self::Inline(source) => Ok(Scenario::inline("-e", source)),
        }
    }
}

impl Plan {
    pub fn scenario_path(&self) -> Option<PathBuf> {
        if let Some(Script::File(path)) = &self.scenario { Some(path.clone()) } else { None }
    }

    /// Whether a hold still applies to something whose files were saved at those times.
    fn holds(&self, mod_id: Option<&str>, mut saved: impl Iterator<Item = SystemTime>) -> bool {
        let since =
            self.holds.iter().filter(|hold| hold.mod_id.as_deref() == mod_id).map(|hold| hold.since).max();
        // A time in the future is no sign of a save, and would restart the worker for ever.
        since.is_some_and(|since| saved.all(|saved| saved < since || saved > SystemTime::now()))
    }
}

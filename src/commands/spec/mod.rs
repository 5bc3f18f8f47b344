//! `towerhost test`: running specs, each file on a thread of its own and each test on a fresh world.

mod coverage;
mod file;
mod jobs;
mod library;
mod outcome;
mod schedule;
mod snapshots;
mod walk;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use coverage::FileCoverage;
pub use file::{Follower, run as run_file};
pub use jobs::{Job, find};
pub use outcome::{Outcome, Status};

use self::jobs::Found;
use crate::base::text::count;
use crate::host::{Monitor, Setup};
use crate::package::Sources;
use crate::{Error, Result};

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    /// A path may also be a spec file or a folder of specs, and then only those run.
    pub sources: Sources,
    pub setup: Setup,
    /// Counts how often each of the mods' lines runs.
    pub coverage: bool,
    /// Runs every test under each known game version.
    pub all_games: bool,
    pub selection: Selection,
    /// Stops at the first failure.
    pub bail: bool,
    pub snapshots: SnapshotMode,
}

/// Which tests run. An empty list excludes none.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Selection {
    /// A test's full name must hold one of these.
    pub filters: Vec<String>,
    /// A test must have one of these `#tags`.
    pub tags: Vec<String>,
    pub excluded_tags: Vec<String>,
    /// An [`Outcome::id`].
    pub id: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum SnapshotMode {
    /// A missing snapshot fails its test.
    Compare,
    /// A missing snapshot is written.
    AddMissing,
    /// One that differs is written too, and one that no test uses is dropped.
    Update,
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    pub snapshots_written: usize,
    /// Among several mods, those that were passed over.
    pub without_specs: Vec<String>,
    /// The snapshot files whose spec file is gone.
    pub orphaned_snapshots: Vec<PathBuf>,
    /// Empty unless the setup asks for coverage.
    pub coverage: Vec<FileCoverage>,
}

/// `emit` gets each test's outcome, in the files' order. Each test is one finished step of `monitor`.
///
/// A test whose Lua is stuck fails and its thread is left behind, so the monitor's `on_stuck` is never called.
pub fn run(request: &Request, monitor: &Monitor, mut emit: impl FnMut(Outcome)) -> Result<Response> {
    let Found { jobs, orphans, without_specs } = find(request)?;
    let mut found_a_test = false;
    let (snapshots_written, coverage) = schedule::run(&jobs, request, |outcome| {
        found_a_test = true;
        monitor.finish_step();
        emit(outcome);
    });
    let has_no_specs = jobs.is_empty() && request.selection.is_everything();
    if !found_a_test && !has_no_specs {
        return Err(request.selection.found_nothing(jobs.len()));
    }
    Ok(Response { snapshots_written, orphaned_snapshots: orphans, without_specs, coverage })
}

impl Request {
    /// The paths, with each spec file or folder replaced by the mod that holds it.
    pub fn mod_paths(&self) -> Vec<PathBuf> {
        self.sources.paths.iter().map(|path| jobs::mod_of(path)).collect()
    }
}

impl Selection {
    fn is_everything(&self) -> bool {
        self.filters.is_empty() && self.tags.is_empty() && self.excluded_tags.is_empty() && self.id.is_none()
    }

    /// The error for a run in which no test was selected.
    pub fn found_nothing(&self, files: usize) -> Error {
        let files = count(files, "spec file");
        Error::Request(match &self.id {
            Some(id) => {
                format!("no test has the id {id}; an id changes with the name of its test, file or mod")
            }
            None if self.is_everything() => format!("no test was found in {files}"),
            None => format!("no test was found in {files} that matches the filters and tags"),
        })
    }

    fn includes(&self, name: &str, id: &str) -> bool {
        let tags = || name.split('#').skip(1).filter_map(|rest| rest.split(char::is_whitespace).next());
        let has_any = |wanted: &[String]| {
            tags().any(|tag| wanted.iter().any(|wanted| wanted.trim_start_matches('#') == tag))
        };
        (self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter)))
            && (self.tags.is_empty() || has_any(&self.tags))
            && !has_any(&self.excluded_tags)
            && self.id.as_ref().is_none_or(|wanted| id.starts_with(wanted))
    }
}

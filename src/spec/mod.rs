//! `towerhost test`: running specs, each file on a thread of its own and each test on a fresh world.

mod coverage;
mod file;
mod jobs;
mod outcome;
mod schedule;
mod snapshots;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use coverage::FileCoverage;
pub use outcome::{Outcome, Status};

use crate::Result;
use crate::error::refuse;
use crate::host::{Monitor, Setup};
use crate::package::Sources;
use crate::text::count;

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    /// A path may also be a spec file or a folder of specs, and then only those run.
    pub sources: Sources,
    pub setup: Setup,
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
    /// Empty unless the setup asks for coverage.
    pub coverage: Vec<FileCoverage>,
}

/// `emit` gets each test's outcome, in the files' order. Each test is one finished step of `monitor`.
///
/// A test whose Lua is stuck fails and its thread is left behind, so the monitor's `on_stuck` is never called.
pub fn run(request: &Request, monitor: &Monitor, mut emit: impl FnMut(Outcome)) -> Result<Response> {
    let jobs = jobs::find(request)?;
    let mut found_a_test = false;
    let response = schedule::run(&jobs, request, |outcome| {
        found_a_test = true;
        monitor.finish_step();
        emit(outcome);
    });
    if !found_a_test {
        refuse!("no test was found in {} that matches the filters and tags", count(jobs.len(), "spec file"));
    }
    Ok(response)
}

impl Request {
    /// The paths, with each spec file or folder replaced by the mod that holds it.
    pub fn mod_paths(&self) -> Vec<PathBuf> {
        self.sources.paths.iter().map(|path| jobs::mod_of(path)).collect()
    }
}

impl Selection {
    fn includes(&self, name: &str) -> bool {
        let tags = || name.split('#').skip(1).filter_map(|rest| rest.split(char::is_whitespace).next());
        let has_any = |wanted: &[String]| {
            tags().any(|tag| wanted.iter().any(|wanted| wanted.trim_start_matches('#') == tag))
        };
        (self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter)))
            && (self.tags.is_empty() || has_any(&self.tags))
            && !has_any(&self.excluded_tags)
    }
}

//! Running specs: each file on a thread of its own, each test on a fresh world.

mod coverage;
mod file;
mod schedule;
mod snapshots;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use coverage::FileCoverage;
pub use schedule::run;

use crate::host::Setup;
use crate::package::{Collection, File, Package};
use crate::{Finding, Game, Result};

#[derive(Clone)]
pub struct Plan {
    pub setup: Setup,
    /// Runs every test under each known game version.
    pub all_games: bool,
    /// A test runs if its full name holds any of these, or if there are none. Likewise for `tags`.
    pub filters: Vec<String>,
    pub tags: Vec<String>,
    pub excluded_tags: Vec<String>,
    pub bail: bool,
    pub snapshots: SnapshotMode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SnapshotMode {
    /// A missing snapshot fails.
    Compare,
    AddMissing,
    Update,
}

/// A spec file, with the mods that it runs against.
#[derive(Clone)]
pub struct Job {
    pub package: Package,
    pub mods: Collection,
    pub file: Arc<File>,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
}

#[derive(Clone)]
pub struct Outcome {
    pub name: String,
    /// The `--filter` that selects it; empty for a file that failed as a whole.
    pub filter: String,
    /// The version to run it under again, when each was tried.
    pub game: Option<Game>,
    pub mod_id: String,
    pub path: PathBuf,
    pub line: Option<u32>,
    pub status: Status,
    pub failures: Vec<Finding>,
    /// The findings that it didn't expect.
    pub findings: Vec<Finding>,
    /// The end of what the mods printed, if it failed.
    pub log: Vec<String>,
    /// What the spec itself printed.
    pub printed: Vec<String>,
    pub time: Duration,
}

/// Every `spec/**/*_spec.lua` of every mod, in a stable order.
pub fn find(collection: &Collection) -> Result<Vec<Job>> {
    let mut jobs = Vec::new();
    for package in &collection.packages {
        for name in
            package.files.list_under("spec")?.iter().filter(|name| name.to_lowercase().ends_with("_spec.lua"))
        {
            jobs.push(Job {
                package: package.clone(),
                mods: collection.needed_by(package),
                file: package.files.require(name)?,
            });
        }
    }
    Ok(jobs)
}

impl Plan {
    fn selects(&self, name: &str) -> bool {
        let tags = || name.split('#').skip(1).filter_map(|rest| rest.split(char::is_whitespace).next());
        let has_any = |wanted: &[String]| {
            tags().any(|tag| wanted.iter().any(|wanted| wanted.trim_start_matches('#') == tag))
        };
        (self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter)))
            && (self.tags.is_empty() || has_any(&self.tags))
            && !has_any(&self.excluded_tags)
    }
}

impl Job {
    /// The outcome of the file as a whole, for a test's to start from.
    fn outcome(&self) -> Outcome {
        Outcome {
            name: self.file.name.clone(),
            filter: String::new(),
            game: None,
            mod_id: self.package.id.clone(),
            path: self.file.path.clone(),
            line: None,
            status: Status::Passed,
            failures: Vec::new(),
            findings: Vec::new(),
            log: Vec::new(),
            printed: Vec::new(),
            time: Duration::ZERO,
        }
    }
}

impl Outcome {
    /// A failure without a place gets the test's.
    fn fail(&mut self, mut failure: Finding) {
        if failure.path.is_none() {
            (failure.path, failure.line) = (Some(self.path.clone()), self.line);
        }
        self.status = Status::Failed;
        self.failures.push(failure);
    }

    fn fail_with(&mut self, error: crate::Error) {
        self.fail(match error {
            crate::Error::Script(finding) => *finding,
            other => Finding::new(crate::Code::LUA_ERROR, other.to_string()),
        });
    }
}

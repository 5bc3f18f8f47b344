//! How one test ended.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::jobs::Job;
use crate::{Code, Error, Finding, Game};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
}

impl Status {
    /// What stands before a test's name in a list. All three have the same width.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Passed => "ok  ",
            Self::Failed => "FAIL",
            Self::Skipped => "skip",
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub name: String,
    /// The `--filter` that selects the test; empty for a file that failed as a whole.
    pub filter: String,
    /// The `--id` that selects this test alone, or for a file that failed as a whole, that file.
    pub id: String,
    /// The game version that it ran under, if the request asked for all of them.
    pub game: Option<Game>,
    pub mod_id: String,
    pub path: PathBuf,
    pub line: Option<u32>,
    pub status: Status,
    pub failures: Vec<Finding>,
    /// The findings that the test didn't ask for with `assert.finding`.
    pub findings: Vec<Finding>,
    /// The last lines that the mods printed, if the test failed.
    pub log: Vec<String>,
    /// What the spec itself printed.
    pub printed: Vec<String>,
    pub time: Duration,
}

impl Outcome {
    /// A passed outcome that is named after the spec file.
    pub(super) fn of_file(job: &Job) -> Self {
        Self {
            name: job.file.name.clone(),
            filter: String::new(),
            id: job.id.clone(),
            game: None,
            mod_id: job.package.id.clone(),
            path: job.file.path.clone(),
            line: None,
            status: Status::Passed,
            failures: Vec::new(),
            findings: Vec::new(),
            log: Vec::new(),
            printed: Vec::new(),
            time: Duration::ZERO,
        }
    }

    /// Adds a failure. One that has no place of its own gets the test's.
    pub(super) fn fail(&mut self, mut failure: Finding) {
        if failure.path.is_none() {
            (failure.path, failure.line) = (Some(self.path.clone()), self.line);
        }
        self.status = Status::Failed;
        self.failures.push(failure);
    }

    pub(super) fn fail_with(&mut self, error: &Error) {
        self.fail(match error {
            Error::Script(finding) => (**finding).clone(),
            other => Finding::new(Code::LUA_ERROR, other.to_string()),
        });
    }
}

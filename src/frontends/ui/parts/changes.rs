//! Changes: the request of `towerhost diff`, against the files before the last save.

use serde::Serialize;

use super::{Computed, Part, Run};
use crate::commands::diff;
use crate::commands::worker::Failure;
use crate::frontends::report;
use crate::frontends::ui::workspace::Revisions;
use crate::host::Monitor;
use crate::package::Sources;

#[derive(Serialize)]
pub struct Changes {
    /// Each changed mod's heading and rows. `None` until there has been a save.
    mods: Option<Vec<(String, Vec<Vec<String>>)>>,
}

impl Part for Changes {
    type Job = diff::Request;

    fn revision(revisions: &Revisions) -> u64 {
        revisions.changes
    }

    fn compute(Run { workspace, worker, .. }: Run<Self>) -> Result<Computed<Self>, Failure> {
        let compare = |unsaved| {
            let (old, new) = (Sources { unsaved, ..workspace.sources() }, workspace.sources());
            let request = diff::Request {
                old,
                new,
                setup: workspace.setup.clone(),
                days: diff::DEFAULT_DAYS,
                runs: diff::DEFAULT_RUNS,
            };
            worker.run(&request, &Monitor::default(), drop).map(|response| report::diff::tables(&response))
        };
        let mods = workspace.files_before_save.clone().map(compare).transpose()?;
        Ok(Computed { result: Some(Self { mods }), errors: Vec::new() })
    }
}

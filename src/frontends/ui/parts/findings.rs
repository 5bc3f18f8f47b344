//! Findings: the request of `towerhost check`, and its fixes.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Computed, Part, Run, Slot};
use crate::base::error::refuse;
use crate::base::threads::locked;
use crate::commands::check::{self, Verdict};
use crate::commands::fix;
use crate::commands::worker::{Failure, Worker};
use crate::frontends::ui::app::App;
use crate::frontends::ui::workspace::{Revisions, Workspace};
use crate::host::Monitor;
use crate::{Finding, Result};

#[derive(Serialize)]
pub struct Checked {
    findings: Vec<Finding>,
    /// Each mod's path, with its verdicts.
    verdicts: Vec<(String, Vec<Verdict>)>,
    /// The keys that the mods were seen to answer, which the Tower offers.
    shortcuts: BTreeSet<String>,
}

fn request(workspace: &Workspace) -> check::Request {
    check::Request {
        sources: workspace.sources(),
        setup: workspace.tuned_setup(),
        play: true,
        each: false,
        versions: if workspace.is_player { check::Versions::One } else { check::Versions::Claimed },
    }
}

impl Part for Checked {
    type Job = check::Request;

    fn revision(revisions: &Revisions) -> u64 {
        revisions.findings
    }

    fn compute(Run { workspace, worker, .. }: Run<Self>) -> Result<Computed<Self>, Failure> {
        let response = worker.run(&request(workspace), &Monitor::default(), drop)?;
        let shortcuts = response.mods.iter().flat_map(|checked| checked.shortcuts.clone()).collect();
        let verdicts = response
            .mods
            .into_iter()
            .map(|it| (it.root.to_string_lossy().into_owned(), it.verdicts))
            .collect();
        let result = Self { findings: check::fold(&response.findings), verdicts, shortcuts };
        Ok(Computed { result: Some(result), errors: Vec::new() })
    }
}

impl Slot<Checked> {
    /// The edits come from our own result, so a tab can name a fix but never make one up.
    pub fn fix(&self, app: &App, revision: u64, index: usize) -> Result<()> {
        let checked = Some(locked(&self.shown))
            .filter(|shown| shown.revision == revision)
            .and_then(|shown| shown.result.clone());
        let Some(finding) = checked.and_then(|checked| checked.findings.get(index).cloned()) else {
            refuse!("the findings have changed; choose the fix again")
        };
        let mending = fix::Request { check: request(&app.workspace()), only: Some(finding), write: true };
        Worker::default().run(&mending, &Monitor::default(), drop)?;
        app.read_again();
        Ok(())
    }
}

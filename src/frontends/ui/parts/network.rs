//! Network: the first tower of the playthrough, day by day.

use super::{Computed, Part, Run};
use crate::Code;
use crate::commands::live::tower::running::{Request, Response};
use crate::commands::worker::Failure;
use crate::frontends::ui::workspace::Revisions;
use crate::host::Monitor;

impl Part for Response {
    type Job = Request;

    fn revision(revisions: &Revisions) -> u64 {
        revisions.playthrough
    }

    fn compute(Run { workspace, worker, .. }: Run<Self>) -> Result<Computed<Self>, Failure> {
        let request = Request {
            sources: workspace.sources(),
            setup: workspace.tuned_setup(),
            days: workspace.range.days as u32,
        };
        let response = worker.run(&request, &Monitor::default(), drop)?;
        let errors = response.errors.clone();
        Ok(Computed {
            result: errors.iter().all(|it| it.code != Code::SYNTAX_ERROR).then_some(response),
            errors,
        })
    }
}

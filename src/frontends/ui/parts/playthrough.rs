//! Playthrough: the request of `towerhost simulate`.

use serde::Serialize;

use super::{Computed, Downloads, Part, Run, errors_among, has_new_error};
use crate::Finding;
use crate::commands::simulate;
use crate::commands::worker::Failure;
use crate::frontends::report;
use crate::frontends::ui::workspace::{Revisions, Workspace};
use crate::host::Monitor;

#[derive(Serialize)]
pub struct Playthrough {
    series: Vec<simulate::Series>,
    assumptions: String,
    /// It was played with coarse frames, and the exact answer is on its way.
    is_provisional: bool,
    #[serde(skip)]
    errors: Vec<Finding>,
    #[serde(skip)]
    pub downloads: Downloads,
}

pub fn simulation(workspace: &Workspace, days: u32) -> simulate::Request {
    let usual = simulate::Request::new(workspace.sources(), workspace.tuned_setup());
    simulate::Request { days, runs: workspace.range.runs as u32, ..usual }
}

impl Part for Playthrough {
    type Job = simulate::Request;

    fn revision(revisions: &Revisions) -> u64 {
        revisions.playthrough
    }

    fn compute(
        Run { workspace, worker, last, show_early, .. }: Run<Self>,
    ) -> Result<Computed<Self>, Failure> {
        let mut play = |frames: Option<u32>| -> Result<Computed<Self>, Failure> {
            let mut request = simulation(workspace, workspace.range.days as u32);
            request.pace.frames = frames;
            let response = worker.run(&request, &Monitor::default(), drop)?;
            let errors = errors_among(&response.findings);
            let is_broken =
                response.series.is_empty() || has_new_error(&errors, last.map(|last| &last.errors[..]));
            let result = (!is_broken).then(|| Self {
                downloads: Downloads::of(&report::simulate::chart(&response, &[])),
                series: response.series,
                assumptions: response.assumptions,
                is_provisional: frames.is_some() && response.uses_frames,
                errors: errors.clone(),
            });
            Ok(Computed { result, errors })
        };
        let mut quick = play(Some(simulate::COARSE))?;
        let Some(early) = quick.result.take_if(|it| it.is_provisional) else { return Ok(quick) };
        show_early(early);
        play(None)
    }
}

//! Tower and Console: one live world, which the author's steps drive.

use serde::Serialize;

use super::{Computed, Part, Run, Slot};
use crate::base::error::refuse;
use crate::base::threads::locked;
use crate::commands::live::tower::{Line, Request, Survey};
use crate::commands::worker::Failure;
use crate::frontends::ui::app::App;
use crate::frontends::ui::workspace::Revisions;
use crate::host::Monitor;
use crate::{Code, Finding, Result};
use std::collections::BTreeMap;

/// Each save plays them all again.
const MOST_STEPS: usize = 2_000;

#[derive(Serialize)]
pub struct Tower {
    #[serde(flatten)]
    survey: Survey,
    log: Vec<Line>,
    dropped_lines: usize,
    completions: BTreeMap<String, Vec<String>>,
    /// How many of the workspace's steps have run.
    steps: usize,
}

fn keeps_mod_from_running(errors: &[Finding]) -> bool {
    errors.iter().any(|error| error.code == Code::SYNTAX_ERROR)
}

impl Part for Tower {
    type Job = Request;

    fn revision(revisions: &Revisions) -> u64 {
        revisions.tower
    }

    fn compute(Run { app, workspace, worker, last, .. }: Run<Self>) -> Result<Computed<Self>, Failure> {
        let (sources, setup, steps) = (workspace.sources(), workspace.tuned_setup(), workspace.steps.clone());
        let (request, mut begun) =
            (Request { sources, setup, input_revision: workspace.input_revision, steps }, None);
        let outcome = worker.run(&request, &Monitor::default(), |index| begun = Some(index));
        // A new step that never ends is dropped. One that used to end is kept, since the fault is in a later save.
        let endless = match &outcome {
            Ok(response) => response.endless_steps.clone(),
            Err(Failure::Stopped) => Vec::new(),
            Err(_) => Vec::from_iter(begun.filter(|index| *index >= last.map_or(0, |last| last.steps))),
        };
        app.drop_steps(&request.steps, &endless);
        let response = outcome?;
        let tower = Self {
            survey: response.survey,
            log: response.log,
            dropped_lines: response.dropped_lines,
            completions: response.completions,
            steps: request.steps.len() - endless.len(),
        };
        Ok(Computed {
            result: (!keeps_mod_from_running(&response.errors)).then_some(tower),
            errors: response.errors,
        })
    }
}

impl App {
    /// Removes the steps at `indexes`, which ascend, unless the steps no longer start with `played`. The revision stays,
    /// so that the error of a removed step stays in view.
    fn drop_steps(&self, played: &[String], indexes: &[usize]) {
        let steps = &mut self.workspace().steps;
        if steps.starts_with(played) {
            indexes.iter().rev().for_each(|index| drop(steps.remove(*index)));
        }
    }
}

impl Slot<Tower> {
    pub fn step(&self, app: &App, lua: String) -> Result<()> {
        app.change(|workspace| {
            let shown = locked(&self.shown);
            if shown.revision == workspace.revisions.tower && keeps_mod_from_running(&shown.errors) {
                refuse!("a mod doesn't compile; fix its error first");
            }
            if workspace.steps.len() == MOST_STEPS {
                refuse!("this tower has taken its {MOST_STEPS} steps; press Start over");
            }
            workspace.steps.push(lua);
            workspace.revisions.tower += 1;
            self.ask();
            Ok(())
        })
    }

    /// Takes back the steps that haven't ended yet.
    pub fn stop(&self, app: &App) {
        app.change(|workspace| {
            workspace.steps.truncate(self.shown().map_or(0, |tower| tower.steps));
            workspace.revisions.tower += 1;
        });
    }

    pub fn start_over(&self, app: &App) {
        app.change(|workspace| {
            workspace.steps.clear();
            workspace.revisions.tower += 1;
        });
    }
}

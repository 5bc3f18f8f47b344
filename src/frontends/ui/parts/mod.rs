//! The parts of the page that run mods. Each has a thread and a worker, so its results come in the order asked.

mod changes;
mod curve;
mod findings;
mod network;
mod playthrough;
mod tower;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use changes::Changes;
pub use curve::Curves;
pub use findings::Checked;
pub use playthrough::{Playthrough, simulation};
use serde::Serialize;
pub use tower::Tower;

use super::app::{App, Topic};
use super::workspace::{Revisions, Workspace};
use crate::base::threads::locked;
use crate::commands::worker::{Failure, Job, Worker};
use crate::frontends::report::chart::Chart;
use crate::{Finding, Severity};

/// How often a run is checked for being outdated. Dragging a slider outdates every run, so quick ones must get to end.
const PATIENCE: Duration = Duration::from_millis(300);

/// A part's result, as the page is told it.
pub trait Part: Serialize + Send + Sync + Sized + 'static {
    type Job: Job;

    fn revision(revisions: &Revisions) -> u64;

    fn compute(run: Run<Self>) -> Result<Computed<Self>, Failure>;
}

pub struct Run<'a, P: Part> {
    app: &'a App,
    /// As it was when the run began.
    workspace: &'a Workspace,
    worker: &'a mut Worker<P::Job>,
    /// The last good result of the same mods and game version.
    last: Option<&'a P>,
    /// Shows an early answer while the run goes on.
    show_early: &'a dyn Fn(P),
}

pub struct Computed<P> {
    /// `None` if the errors would make it false, so that the last good one stays.
    result: Option<P>,
    errors: Vec<Finding>,
}

#[derive(Serialize)]
struct Shown<P> {
    revision: u64,
    result: Option<Arc<P>>,
    is_last_good: bool,
    errors: Vec<Finding>,
    failure: Option<String>,
    #[serde(skip)]
    selection_revision: u64,
}

impl<P> Default for Shown<P> {
    fn default() -> Self {
        Self {
            revision: 0,
            result: None,
            is_last_good: false,
            errors: Vec::new(),
            failure: None,
            selection_revision: 0,
        }
    }
}

/// Where a part's newest result is kept.
pub struct Slot<P> {
    pub topic: Topic,
    shown: Mutex<Shown<P>>,
    ask: SyncSender<()>,
    asked: Mutex<Receiver<()>>,
}

fn as_json(value: &impl Serialize) -> Arc<str> {
    serde_json::to_string(value).expect("results are plain data").into()
}

impl<P: Part> Default for Slot<P> {
    fn default() -> Self {
        let ((ask, asked), shown) = (mpsc::sync_channel(1), Shown::default());
        Self { topic: Topic::new(as_json(&shown)), shown: Mutex::new(shown), ask, asked: Mutex::new(asked) }
    }
}

impl<P: Part> Slot<P> {
    /// Brings the result up to date soon, unless it is.
    pub fn ask(&self) {
        _ = self.ask.try_send(());
    }

    pub fn shown(&self) -> Option<Arc<P>> {
        locked(&self.shown).result.clone()
    }

    pub fn clear(&self) {
        self.show(Shown::default());
    }

    fn show(&self, shown: Shown<P>) {
        self.topic.send_replace(as_json(&shown));
        *locked(&self.shown) = shown;
    }

    /// Starts the thread that answers [`ask`](Self::ask).
    pub fn keep(app: &Arc<App>, slot: fn(&App) -> &Self) {
        let app = app.clone();
        std::thread::spawn(move || {
            let (slot, mut worker) = (slot(&app), Worker::default());
            for () in locked(&slot.asked).iter() {
                slot.refresh(&app, &mut worker);
            }
        });
    }

    fn refresh(&self, app: &App, worker: &mut Worker<P::Job>) {
        let workspace = app.workspace().clone();
        let (revision, selection_revision) =
            (P::revision(&workspace.revisions), workspace.selection_revision);
        let last = match &*locked(&self.shown) {
            shown if shown.revision == revision => return,
            shown => shown.result.clone().filter(|_| shown.selection_revision == selection_revision),
        };
        let outcome = std::thread::scope(|scope| {
            let ((_running, ended), stopper) = (mpsc::channel::<()>(), worker.stopper());
            scope.spawn(move || {
                while ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    if P::revision(&app.workspace().revisions) != revision {
                        stopper.stop();
                    }
                }
            });
            let show_early = |result| {
                let now = app.workspace();
                if now.selection_revision == selection_revision {
                    self.show(Shown {
                        result: Some(Arc::new(result)),
                        selection_revision,
                        ..Shown::default()
                    });
                }
            };
            P::compute(Run {
                app,
                workspace: &workspace,
                worker,
                last: last.as_deref(),
                show_early: &show_early,
            })
        });
        let (result, errors, failure) = match outcome {
            Ok(Computed { result, errors }) => (result.map(Arc::new), errors, None),
            Err(Failure::Stopped) => return,
            Err(Failure::Stuck(finding)) => (None, vec![*finding], None),
            Err(failure) => (None, Vec::new(), Some(failure.to_string())),
        };
        let is_last_good = result.is_none() && last.is_some();
        // The lock is held while showing, so that no other mods are opened in between.
        let now = app.workspace();
        if now.selection_revision == selection_revision {
            self.show(Shown {
                revision,
                result: result.or(last),
                is_last_good,
                errors,
                failure,
                selection_revision,
            });
        }
    }
}

/// A plot as the command would write it.
#[derive(Clone)]
pub struct Downloads {
    pub svg: String,
    pub csv: String,
}

impl Downloads {
    fn of(chart: &Chart) -> Self {
        Self { svg: chart.svg(), csv: chart.csv() }
    }
}

fn errors_among(findings: &[Finding]) -> Vec<Finding> {
    findings.iter().filter(|finding| finding.severity == Severity::Error).cloned().collect()
}

/// Whether a change has broken something. An error that was there all along doesn't keep a result from following.
fn has_new_error(errors: &[Finding], before: Option<&[Finding]>) -> bool {
    let is_among = |error: &Finding, all: &[Finding]| {
        all.iter().any(|it| (it.code, &it.mod_id) == (error.code, &error.mod_id))
    };
    before.is_some_and(|before| errors.iter().any(|error| !is_among(error, before)))
}

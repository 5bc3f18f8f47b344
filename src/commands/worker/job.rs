//! Running a request in a worker, which stays for the next one.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Process, Replier, Replies, Service};
use crate::base::threads::locked;
use crate::host::Monitor;
use crate::{Error, Finding, Result};

const PROGRESS_EVERY: Duration = Duration::from_millis(100);

/// A request that can run in this process or in a [`Worker`]. `jobs.rs` lists each.
pub trait Job: Clone + Serialize + DeserializeOwned + Send + 'static {
    const NAME: &str;
    type Event: Serialize + DeserializeOwned;
    type Response: Serialize + DeserializeOwned;

    /// What a worker keeps from one request to the next.
    type Kept: Default;

    fn run(
        &self,
        kept: &mut Self::Kept,
        monitor: &Monitor,
        emit: &mut dyn FnMut(Self::Event),
    ) -> Result<Self::Response>;
}

/// Why a worker gave no response.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The request's own error, such as a path with no mod.
    #[error("{0}")]
    Refused(String),
    /// Lua got stuck where nothing could interrupt it.
    #[error("{}", .0.message)]
    Stuck(Box<Finding>),
    #[error("the run was stopped")]
    Stopped,
    #[error("the process that runs the mods ended without a result ({0})")]
    Died(String),
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Stuck(finding) => Self::Script(finding),
            other => Self::Request(other.to_string()),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Reply<E, R> {
    Event(E),
    Progress { done: usize, all: usize },
    Stuck(Box<Finding>),
    Finished(Result<R, String>),
}

type Current<J> = Arc<Mutex<Option<Arc<Process<Worker<J>>>>>>;

/// Runs one kind of request, one at a time. Its process starts with the first, and again after a failure.
pub struct Worker<J> {
    process: Current<J>,
    replies: Option<Replies<Self>>,
}

/// Ends a worker's run from another thread.
#[derive(Clone)]
pub struct Stopper<J>(Current<J>);

impl<J> Stopper<J> {
    /// The run that is under way, if there is one, gives [`Failure::Stopped`].
    pub fn stop(&self) {
        locked(&self.0).take().inspect(|process| _ = process.kill());
    }
}

impl<J> Default for Worker<J> {
    fn default() -> Self {
        Self { process: Arc::default(), replies: None }
    }
}

impl<J> Drop for Worker<J> {
    fn drop(&mut self) {
        self.stopper().stop();
    }
}

impl<J> Worker<J> {
    pub fn stopper(&self) -> Stopper<J> {
        Stopper(self.process.clone())
    }
}

impl<J: Job> Worker<J> {
    /// `monitor` gets the job's progress.
    pub fn run(
        &mut self,
        job: &J,
        monitor: &Monitor,
        mut on_event: impl FnMut(J::Event),
    ) -> Result<J::Response, Failure> {
        let process = self.running().map_err(|error| Failure::Refused(error.to_string()))?;
        process.send(job);
        let (mut stuck, mut told) = (None, (0, 0));
        for reply in self.replies.iter_mut().flatten() {
            match reply {
                Reply::Event(event) => on_event(event),
                Reply::Progress { done, all } => {
                    monitor.add_steps(all - told.1);
                    (told.0..done).for_each(|_| monitor.finish_step());
                    told = (done, all);
                }
                Reply::Stuck(finding) => {
                    stuck = Some(Failure::Stuck(finding));
                    break;
                }
                Reply::Finished(result) => return result.map_err(Failure::Refused),
            }
        }
        let (status, was_stopped) = (process.kill(), locked(&self.process).take().is_none());
        Err(stuck.unwrap_or(if was_stopped { Failure::Stopped } else { Failure::Died(status) }))
    }

    /// Starts the process ahead of the first request, so that it is answered sooner.
    pub fn running(&mut self) -> Result<Arc<Process<Self>>> {
        let mut current = locked(&self.process);
        if let Some(process) = &*current {
            return Ok(process.clone());
        }
        let (process, replies) = Process::start()?;
        self.replies = Some(replies);
        Ok(current.insert(Arc::new(process)).clone())
    }
}

impl<J: Job> Service for Worker<J> {
    const NAME: &str = J::NAME;
    type Request = J;
    type Reply = Reply<J::Event, J::Response>;

    fn serve(requests: Receiver<J>, replier: Replier<Self::Reply>) {
        let mut kept = J::Kept::default();
        for job in requests {
            let monitor =
                Monitor::on_stuck(move |stuck| replier.send(&Reply::Stuck(Box::new(stuck.finding.clone()))));
            let result = std::thread::scope(|scope| {
                let ((_running, finished), monitor) = (mpsc::channel::<()>(), &monitor);
                scope.spawn(move || {
                    while finished.recv_timeout(PROGRESS_EVERY) == Err(RecvTimeoutError::Timeout) {
                        let (done, all) = monitor.progress();
                        replier.send(&Reply::Progress { done, all });
                    }
                });
                job.run(&mut kept, monitor, &mut |event| replier.send(&Reply::Event(event)))
            });
            replier.send(&Reply::Finished(result.map_err(|error| error.to_string())));
        }
    }
}

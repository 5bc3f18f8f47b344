//! Running spec files in parallel, and handing their outcomes over in order.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use super::coverage::{FileCoverage, Hits};
use super::{Job, Outcome, Plan, Status, file};
use crate::host::Monitor;

const STACK: usize = 32 << 20;

pub(super) enum Message {
    Outcome(Box<Outcome>),
    Finished { snapshots_written: usize, coverage: Vec<crate::bridge::Coverage> },
}

/// A file's link to the scheduler.
#[derive(Clone)]
pub(super) struct Link {
    index: usize,
    sender: mpsc::Sender<(usize, Message)>,
    /// The first file with a failure, under `--bail`.
    first_failure: Arc<AtomicUsize>,
    /// The test that is running, for the watchdog's thread to fail if it gets stuck.
    running: Arc<Mutex<Outcome>>,
}

impl Link {
    pub fn send(&self, message: Message) {
        _ = self.sender.send((self.index, message));
    }

    pub fn begin(&self, outcome: &Outcome) {
        self.running.lock().unwrap_or_else(PoisonError::into_inner).clone_from(outcome);
    }

    pub fn report(&self, outcome: Outcome, bail: bool) {
        if bail && outcome.status == Status::Failed {
            self.first_failure.fetch_min(self.index, Relaxed);
        }
        self.send(Message::Outcome(Box::new(outcome)));
    }

    pub fn has_bailed(&self) -> bool {
        self.first_failure.load(Relaxed) <= self.index
    }

    /// Fails the running test and gives up on its file.
    fn abandon(&self, failure: crate::Finding, bail: bool) {
        let mut outcome = self.running.lock().unwrap_or_else(PoisonError::into_inner).clone();
        outcome.fail(failure);
        self.report(outcome, bail);
        self.send(Message::Finished { snapshots_written: 0, coverage: Default::default() });
    }

    /// Gives up on the file if its Lua gets stuck.
    pub fn monitor(&self, bail: bool) -> Monitor {
        let link = self.clone();
        Monitor::on_stuck(move |stuck| link.abandon(stuck.finding.clone(), bail))
    }

    fn start(self, job: Job, plan: Plan) {
        let bail = plan.bail;
        let thread = std::thread::Builder::new().stack_size(STACK).spawn(move || {
            if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| file::run(&job, &plan, &self)))
                .is_err()
            {
                self.abandon(
                    crate::Finding::new(crate::Code::LUA_ERROR, "towerhost itself failed; please report it"),
                    bail,
                );
            }
        });
        thread.expect("the system can start a thread");
    }
}

/// Gives each outcome to `report` in the files' order. Returns the number of snapshots written, and the coverage.
pub fn run(jobs: &[Job], plan: &Plan, mut report: impl FnMut(Outcome)) -> (usize, Vec<FileCoverage>) {
    let (sender, messages) = mpsc::channel();
    let first_failure = Arc::new(AtomicUsize::new(usize::MAX));
    let mut links = jobs.iter().enumerate().map(|(index, job)| {
        (
            job,
            Link {
                index,
                sender: sender.clone(),
                first_failure: first_failure.clone(),
                running: Arc::new(Mutex::new(job.outcome())),
            },
        )
    });
    let mut start_next = || links.next().map(|(job, link)| link.start(job.clone(), plan.clone()));
    let cores = if jobs.len() > 1 { std::thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    (0..cores).for_each(|_| _ = start_next());

    let (mut waiting, mut finished) = (vec![Vec::new(); jobs.len()], vec![false; jobs.len()]);
    let (mut next, mut written, mut hits) = (0, 0, Hits::default());
    while next < jobs.len() && next <= first_failure.load(Relaxed) {
        match messages.recv().expect("a sender is kept") {
            // A file that was given up on may come back to life.
            (index, _) if finished[index] => {}
            (index, Message::Outcome(outcome)) => waiting[index].push(*outcome),
            (index, Message::Finished { snapshots_written, coverage }) => {
                (finished[index], written) = (true, written + snapshots_written);
                coverage.into_iter().for_each(|run| hits.add(run));
                start_next();
            }
        }
        while next < jobs.len() && next <= first_failure.load(Relaxed) {
            waiting[next].drain(..).for_each(&mut report);
            if !finished[next] {
                break;
            }
            next += 1;
        }
    }
    (written, if plan.setup.coverage { hits.of_mods(jobs) } else { Vec::new() })
}

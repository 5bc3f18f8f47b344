//! Running spec files in parallel, and handing their outcomes over in order.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};

use super::coverage::Hits;
use super::file::{self, Follower, Totals};
use super::jobs::Job;
use super::{FileCoverage, Outcome, Request, Status};
use crate::base::threads::locked;
use crate::host::Monitor;
use crate::{Code, Finding};

const STACK: usize = 32 << 20;
/// Each thread reserves its stack, which adds up under a cap on address space.
const MOST_THREADS: usize = 16;

enum Message {
    Outcome(Box<Outcome>),
    Finished(Totals),
}

/// How the thread of one file talks to the scheduler.
#[derive(Clone)]
struct Link {
    /// The file's place among the jobs.
    index: usize,
    sender: mpsc::Sender<(usize, Message)>,
    bail: bool,
    /// Under `--bail`, the index of the first file with a failure.
    first_failure: Arc<AtomicUsize>,
    /// The test that is running. The watchdog's thread fails it if its Lua gets stuck.
    running: Arc<Mutex<Outcome>>,
}

impl Follower for Link {
    fn begin(&self, outcome: &Outcome) {
        locked(&self.running).clone_from(outcome);
    }

    fn report(&self, outcome: Outcome) {
        if self.bail && outcome.status == Status::Failed {
            self.first_failure.fetch_min(self.index, Relaxed);
        }
        self.send(Message::Outcome(Box::new(outcome)));
    }

    fn wants_to_stop(&self) -> bool {
        self.first_failure.load(Relaxed) <= self.index
    }
}

impl Link {
    fn send(&self, message: Message) {
        _ = self.sender.send((self.index, message));
    }

    /// Fails the running test and gives up on its file.
    fn abandon(&self, failure: Finding) {
        let mut outcome = locked(&self.running).clone();
        outcome.fail(failure);
        self.report(outcome);
        self.send(Message::Finished(Totals::default()));
    }

    fn start(self, job: Job, request: Request) {
        let unstarted = self.clone();
        let thread = std::thread::Builder::new().stack_size(STACK).spawn(move || {
            let link = self.clone();
            let monitor = Monitor::on_stuck(move |stuck| link.abandon(stuck.finding.clone()));
            match catch_unwind(AssertUnwindSafe(|| file::run(&job, &request, &monitor, &self))) {
                Ok(totals) => self.send(Message::Finished(totals)),
                Err(_) => {
                    self.abandon(Finding::new(Code::LUA_ERROR, "towerhost itself failed; please report it"))
                }
            }
        });
        if let Err(error) = thread {
            let message = format!("the system has no room for a thread to run this file on: {error}");
            unstarted.abandon(Finding::new(Code::LIMIT_EXCEEDED, message));
        }
    }
}

/// Gives each outcome to `report`, in the files' order. Returns the number of snapshots written, and the coverage.
pub fn run(jobs: &[Job], request: &Request, mut report: impl FnMut(Outcome)) -> (usize, Vec<FileCoverage>) {
    let (sender, messages) = mpsc::channel();
    let first_failure = Arc::new(AtomicUsize::new(usize::MAX));
    let mut links = jobs.iter().enumerate().map(|(index, job)| {
        (
            job,
            Link {
                index,
                sender: sender.clone(),
                bail: request.bail,
                first_failure: first_failure.clone(),
                running: Arc::new(Mutex::new(Outcome::of_file(job))),
            },
        )
    });
    let mut start_next = || links.next().map(|(job, link)| link.start(job.clone(), request.clone()));
    let cores = if jobs.len() > 1 { std::thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    (0..cores.min(MOST_THREADS)).for_each(|_| _ = start_next());

    let (mut waiting, mut finished) = (vec![Vec::new(); jobs.len()], vec![false; jobs.len()]);
    let (mut next, mut written, mut hits) = (0, 0, Hits::default());
    while next < jobs.len() && next <= first_failure.load(Relaxed) {
        match messages.recv().expect("a sender is kept") {
            // An abandoned file's thread can get unstuck and send more, which is ignored.
            (index, _) if finished[index] => {}
            (index, Message::Outcome(outcome)) => waiting[index].push(*outcome),
            (index, Message::Finished(Totals { snapshots_written, coverage })) => {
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
    let coverage = if request.coverage { hits.of_mods(jobs) } else { Vec::new() };
    (written, coverage)
}

//! Running one spec file under each game version that the request asks for.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::jobs::Job;
use super::library::{Library, Transcript};
use super::snapshots::Snapshots;
use super::walk::Walk;
use super::{Outcome, Request};
use crate::host::bridge::Coverage;
use crate::host::driver::Driver;
use crate::host::journal::Listener;
use crate::host::{LineRecording, Recording};
use crate::host::{Monitor, Setup};
use crate::package::{Files, settings};
use crate::{Game, Result};

/// Follows the run of one spec file, on the thread that runs it.
pub trait Follower {
    /// Hears a host's events as they happen, the mods' prints and changes included.
    fn listener(&self) -> Option<Listener> {
        None
    }
    /// A test, or the spec's code outside the tests, is about to run.
    fn begin(&self, outcome: &Outcome);
    fn report(&self, outcome: Outcome);
    /// Asked before each test. True ends the file's run.
    fn wants_to_stop(&self) -> bool;
}

/// What a file's run gives besides its outcomes.
#[derive(Default)]
pub struct Totals {
    pub snapshots_written: usize,
    /// One for each game version.
    pub coverage: Vec<Coverage>,
}

/// What stays the same while a file runs under one game version.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub job: &'a Job,
    pub request: &'a Request,
    pub follower: &'a dyn Follower,
    pub snapshots: &'a Rc<RefCell<Snapshots>>,
    /// Set if the request asks for all versions.
    pub game: Option<Game>,
}

/// Runs one spec file on the calling thread.
pub fn run(job: &Job, request: &Request, monitor: &Monitor, follower: &dyn Follower) -> Totals {
    let snapshots = Rc::new(RefCell::new(Snapshots::open(job, request.snapshots)));
    let games: Vec<Option<Game>> =
        if request.all_games { Game::known().map(Some).collect() } else { vec![None] };
    let fail_file = |game, error| {
        let mut outcome = Outcome { game, ..Outcome::of_file(job) };
        outcome.fail_with(&error);
        follower.report(outcome);
    };
    let (mut all_passed, mut totals) = (true, Totals::default());
    for game in games.into_iter().take_while(|_| !follower.wants_to_stop()) {
        let run = Run { job, request, follower, snapshots: &snapshots, game };
        all_passed &= run.start(monitor, &mut totals.coverage).unwrap_or_else(|error| {
            fail_file(game, error);
            false
        });
    }
    match snapshots.borrow().save(all_passed) {
        Ok(written) => totals.snapshots_written = written,
        Err(error) => fail_file(None, error),
    }
    totals
}

impl Run<'_> {
    /// Returns whether every test in the file ran and passed.
    fn start(self, monitor: &Monitor, coverage: &mut Vec<Coverage>) -> Result<bool> {
        let Self { job, request, follower, snapshots, game } = self;
        let (transcript, mut listener) = (Rc::<RefCell<Transcript>>::default(), follower.listener());
        let setup = Setup {
            game: game.or(request.setup.game),
            overrides: settings::relevant(&job.mods.packages, &request.setup.overrides),

            ..request.setup.clone()
        };
        let recorder = transcript.clone();
        let lines = request.coverage.then_some(LineRecording::Counted);
        let recording = Recording { quiet: listener.is_none(), lines, ..Recording::default() };
        let builder = setup.builder(monitor).recording(recording).on_event(move |event| {
            recorder.borrow_mut().hear(event);
            listener.iter_mut().for_each(|listener| listener(event));
        });
        let host = builder.start(job.mods.clone(), Vec::new())?;
        let files = &job.package.files;
        let driver =
            Driver::new(&host, vec![files.clone(), Arc::new(Files::in_folder(files.root.join("spec")))])?;
        let library = Library::load(&driver, &host, &transcript, snapshots)?;
        follower.begin(&Outcome { game, ..Outcome::of_file(job) });
        driver.run(&job.file, "the spec")?;
        let all_passed = Walk::new(self, &host, &driver, &library, &transcript).run_file();
        coverage.extend(host.take_coverage());
        all_passed
    }
}

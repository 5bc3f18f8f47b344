//! `--watch` for the commands that run to an end: doing it again after each save.

use std::path::PathBuf;
use std::sync::mpsc;

use super::options::print_stuck;
use crate::commands::live;
use crate::commands::worker::{Job, Worker};
use crate::frontends::report::{Report, out};
use crate::host::{Monitor, Saves};
use crate::package::discover;
use crate::{Error, Result};

/// The mods may be unreadable in the middle of a save, and some of the paths may be scripts.
fn stamp(paths: &[PathBuf]) -> u64 {
    let mods =
        paths.iter().flat_map(|path| discover(std::slice::from_ref(path)).unwrap_or_default().packages);
    live::stamp(paths, &Vec::from_iter(mods))
}

/// Runs a command's requests: in this process if it runs once, and in a worker if it stays running.
pub struct Runner<J>(Option<Worker<J>>);

impl<J: Job> Runner<J> {
    /// With a worker, `monitor` gets only the progress, and stuck Lua comes back as an error.
    pub fn run(
        &mut self,
        job: &J,
        monitor: &Monitor,
        mut on_event: impl FnMut(J::Event),
    ) -> Result<J::Response> {
        match &mut self.0 {
            Some(worker) => Ok(worker.run(job, monitor, |event| {
                on_event(event);
                out::flush();
            })?),
            None => job.run(&mut J::Kept::default(), monitor, &mut on_event),
        }
    }

    /// Ends the worker's process, with any thread that a run left behind. The next run starts another.
    pub fn end_worker(&mut self) {
        self.0.iter().for_each(|worker| worker.stopper().stop());
    }
}

/// Runs `action`, which says whether it failed. With `watch`, runs it again after each save under `paths`, until a signal.
pub fn once_or_on_save<J: Job>(
    watch: bool,
    paths: &[PathBuf],
    report: Report,
    mut action: impl FnMut(&mut Runner<J>) -> Result<bool>,
) -> Result<bool> {
    if !watch {
        return action(&mut Runner(None));
    }
    out::end_with_reader();
    // A save can mend any problem but a wrong path. The mods come first among the paths.
    discover(&paths[..paths.len().min(1)])?;
    _ = ctrlc::set_handler(|| out::exit(0));
    let (sender, wakes) = mpsc::channel();
    let mut saves = Saves::start(false, move |_| sender.send(()).is_ok())?;
    saves.follow(paths.iter().cloned());
    let mut runner = Runner(Some(Worker::default()));
    loop {
        let known = stamp(paths);
        match action(&mut runner) {
            Ok(_) => {}
            Err(Error::Script(finding)) => print_stuck(&finding, report),
            Err(error) => out::problem(&error.to_string()),
        }
        report.notice("Watching for saves.");
        out::flush();
        while wakes.recv().is_ok() && stamp(paths) == known {}
    }
}

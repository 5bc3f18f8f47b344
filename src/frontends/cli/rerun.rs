//! `--watch` for the commands that run to an end: doing it again after each save.

use std::path::PathBuf;
use std::sync::mpsc;

use super::options::print_stuck;
use crate::commands::worker::{Job, Worker};
use crate::frontends::report::{Report, out};
use crate::host::{Monitor, Saves, is_source};
use crate::package::Files;
use crate::{Error, Result};

/// The name, size and time of each source under the paths. What a run writes, such as a snapshot, isn't among them.
fn sources(paths: &[PathBuf]) -> Vec<impl PartialEq + use<>> {
    let mods = crate::package::discover(paths).unwrap_or_default().packages;
    let roots = paths
        .iter()
        .filter(|path| mods.is_empty() || path.is_file())
        .chain(mods.iter().map(|package| &package.files.root));
    let inside = |root: &PathBuf| {
        Files::in_folder(root)
            .list()
            .map_or(vec![root.clone()], |names| names.iter().map(|name| root.join(name)).collect())
    };
    let files = roots.flat_map(inside).filter(|path| path.extension().is_some() && is_source(path));
    files.map(|path| (path.metadata().ok().map(|it| (it.len(), it.modified().ok())), path)).collect()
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
            None => job.run(monitor, &mut on_event),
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
    // A save can mend any problem but a wrong path. The mods come first among the paths.
    crate::package::discover(&paths[..paths.len().min(1)])?;
    _ = ctrlc::set_handler(|| out::exit(0));
    let (sender, wakes) = mpsc::channel();
    let mut saves = Saves::start(false, move |_| sender.send(()).is_ok())?;
    saves.follow(paths.iter().cloned());
    let mut runner = Runner(Some(Worker::default()));
    loop {
        let known = sources(paths);
        match action(&mut runner) {
            Ok(_) => {}
            Err(Error::Script(finding)) => print_stuck(&finding, report),
            Err(error) => out::problem(&error.to_string()),
        }
        report.notice("Watching for saves.");
        out::flush();
        while wakes.recv().is_ok() && sources(paths) == known {}
    }
}

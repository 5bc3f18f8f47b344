//! `watch --install`: putting the mods into the game at the start, and again after each save.

use std::path::PathBuf;
use std::sync::mpsc;

use crate::Result;
use crate::commands::install::{Outcome, Request};
use crate::commands::live::{ModsOnDisk, Plan, source_of};
use crate::commands::pack;
use crate::commands::worker::Worker;
use crate::frontends::report::{self, Report, out};
use crate::host::{Monitor, Setup};

/// Installs now, so that a quick quit loses nothing, and goes on in a thread until the process ends.
pub fn after_each_save(plan: &Plan, to: PathBuf, report: Report) -> Result<()> {
    // The game gets the files, so overrides have no part in the check.
    let setup = Setup { overrides: Vec::new(), as_game: false, ..plan.setup.clone() };
    let (first, (sender, saved)) = (ModsOnDisk::read(&plan.paths)?, mpsc::channel());
    let saves = first.follow(plan.paths.clone(), plan.poll, move |on_disk| _ = sender.send(on_disk))?;
    let mut worker = Worker::default();
    let mut install = move |on_disk: ModsOnDisk, is_first: bool| {
        for package in &on_disk.packages {
            let pack = pack::Request {
                path: source_of(package),
                setup: setup.clone(),
                deny_warnings: report.deny_warnings,
            };
            match worker.run(&Request { pack, to: to.clone() }, &Monitor::default(), drop) {
                Ok(done) if !is_first && matches!(done.outcome, Outcome::Unchanged | Outcome::InPlace) => {}
                Ok(done) => report::install::print_after_save(&done, report),
                Err(failure) => report.notice(&format!("Didn't install {}: {failure}", package.id)),
            }
            out::flush();
        }
    };
    install(first, true);
    std::thread::spawn(move || {
        let _saves = saves;
        while let Ok(on_disk) = saved.recv() {
            install(saved.try_iter().last().unwrap_or(on_disk), false);
        }
    });
    Ok(())
}

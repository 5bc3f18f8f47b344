//! `--watch` for the commands that run to an end: doing it again after each save.

use std::path::PathBuf;
use std::sync::mpsc;

use crate::host::{Saves, is_source};
use crate::package::Files;
use crate::report::{Report, out};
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

/// Runs `action` now and after each save, until a signal. Only a problem in the first run ends it.
pub fn on_save(paths: &[PathBuf], report: Report, mut action: impl FnMut() -> Result<()>) -> Result<bool> {
    _ = ctrlc::set_handler(|| out::exit(0));
    let (sender, wakes) = mpsc::channel();
    let mut saves = Saves::start(false, move |_| sender.send(()).is_ok())?;
    saves.follow(paths.iter().cloned());
    let mut known = sources(paths);
    action()?;
    loop {
        report.notice("Watching for saves.");
        out::flush();
        while wakes.recv().is_ok() && sources(paths) == known {}
        known = sources(paths);
        action().unwrap_or_else(|error| out::problem(&error.to_string()));
    }
}

/// Like [`on_save`], with this same command as a process of its own each time, which a stuck mod can't outlast.
pub fn in_child(paths: &[PathBuf], report: Report) -> Result<bool> {
    crate::package::discover(paths)?;
    let program = std::env::current_exe().map_err(Error::io("towerhost"))?;
    let arguments: Vec<_> = std::env::args_os().skip(1).filter(|argument| argument != "--watch").collect();
    on_save(paths, report, || {
        std::process::Command::new(&program).args(&arguments).status().map(drop).map_err(Error::io(&program))
    })
}

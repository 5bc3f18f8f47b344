//! Noticing saves, and waiting until each is whole.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{EventKind, RecursiveMode, Watcher as _};

use super::Host;
use crate::package::{has_ending, is_editor_file};
use crate::{Error, Result};

/// The quiet that ends a save whose close the system has reported.
const AFTER_CLOSE: Duration = Duration::from_millis(12);
/// The quiet that ends any other save, and a burst of them.
const AFTER_CHANGE: Duration = Duration::from_millis(60);
/// A save this soon after the last belongs to a burst.
const BURST: Duration = Duration::from_millis(100);
/// How long a writer may keep a file open and silent, and a burst may last.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// The files are compared this often in case an event was lost.
const LOOK_EVERY: Duration = Duration::from_millis(1000);
/// And this often where the system sends no events.
const POLL_EVERY: Duration = Duration::from_millis(150);
/// Only inotify reports that a writer has closed its file.
const REPORTS_CLOSE: bool = cfg!(any(target_os = "linux", target_os = "android"));

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wake {
    /// Something was saved, and has settled.
    Saved,
    /// Time to compare the files, which may be in the middle of a save.
    Look,
}

/// Calls back, from a thread of its own, whenever the files under some folders may have changed.
pub struct Saves {
    system: Option<notify::RecommendedWatcher>,
    watched: BTreeSet<(PathBuf, bool)>,
    _keeps_thread: Sender<notify::Result<notify::Event>>,
}

impl Saves {
    /// The thread ends when this is dropped or `wake` returns false.
    pub fn start(poll: bool, wake: impl FnMut(Wake) -> bool + Send + 'static) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        // Where the system has no watches left to give, the regular look still finds every save.
        let system = (!poll)
            .then(|| {
                notify::recommended_watcher(sender.clone()).inspect_err(|error| tracing::warn!(%error)).ok()
            })
            .flatten();
        let look_every = if system.is_some() { LOOK_EVERY } else { POLL_EVERY };
        let thread = std::thread::Builder::new().name("towerhost-watcher".into());
        thread
            .spawn(move || settle(&events, look_every, wake))
            .map_err(|error| Error::Engine(error.to_string()))?;
        Ok(Self { system, watched: BTreeSet::new(), _keeps_thread: sender })
    }

    /// Watches each folder with all below it, and each file through its folder: a watch on a file ends at a rename.
    pub fn follow(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let Some(system) = &mut self.system else { return };
        let real = paths.into_iter().filter_map(|path| path.canonicalize().ok());
        let all: BTreeSet<_> = real
            .filter_map(|path| {
                if path.is_dir() { Some((path, true)) } else { Some((path.parent()?.to_owned(), false)) }
            })
            .collect();
        let is_covered = |entry: &(PathBuf, bool)| {
            all.iter().any(|outer| outer != entry && outer.1 && entry.0.starts_with(&outer.0))
        };
        let wanted: BTreeSet<_> = all.iter().filter(|entry| !is_covered(entry)).cloned().collect();
        self.watched.difference(&wanted).for_each(|(path, _)| _ = system.unwatch(path));
        for (path, recursive) in wanted.difference(&self.watched) {
            let mode = if *recursive { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            _ = system.watch(path, mode).inspect_err(|error| tracing::warn!(%error));
        }
        self.watched = wanted;
    }
}

/// Whether a path is a mod's source, or could be its folder. Other files, such as a log that this very command
/// is writing, may start a wait but never lengthen it.
fn is_source(path: &Path) -> bool {
    path.extension().is_none()
        || ["lua", "jsonc", "yaml", "zip"].iter().any(|ending| has_ending(path, ending))
}

/// A save in progress.
#[derive(Default)]
struct Pending {
    began: Option<Instant>,
    due: Option<Instant>,
    open: HashSet<PathBuf>,
    closes: usize,
}

impl Pending {
    fn note(&mut self, event: &notify::Event, in_burst: bool) {
        let closed = matches!(event.kind, EventKind::Access(AccessKind::Close(AccessMode::Write)));
        let is_wanted = |path: &&PathBuf| {
            path.file_name().is_some_and(|name| !is_editor_file(&name.to_string_lossy()))
                && !path.iter().any(|part| part == ".git")
        };
        // A plain read is an event too, and a reload mustn't cause itself.
        let Some(path) = event.paths.iter().rfind(is_wanted).filter(|_| closed || !event.kind.is_access())
        else {
            return;
        };
        let (now, began) = (Instant::now(), *self.began.get_or_insert_with(Instant::now));
        if !is_source(path)
            || (path.extension().is_none() && matches!(event.kind, EventKind::Modify(ModifyKind::Data(_))))
        {
            self.due.get_or_insert(now + AFTER_CHANGE);
            return;
        }
        if REPORTS_CLOSE && matches!(event.kind, EventKind::Modify(ModifyKind::Data(_))) {
            self.open.insert(path.clone());
        } else if closed || event.kind.is_remove() {
            self.open.remove(path);
        }
        let renamed_into_place =
            matches!(event.kind, EventKind::Modify(ModifyKind::Name(RenameMode::To | RenameMode::Both)));
        self.closes += usize::from(closed);
        let is_whole = REPORTS_CLOSE && (closed || renamed_into_place) && self.closes <= 1 && !in_burst;
        self.due = Some(match (self.open.is_empty(), is_whole) {
            (false, _) => now + LONGEST_WAIT,
            (true, true) => now + AFTER_CLOSE,
            (true, false) => (now + AFTER_CHANGE).min((began + LONGEST_WAIT).max(now + AFTER_CLOSE)),
        });
    }
}

fn settle(
    events: &Receiver<notify::Result<notify::Event>>,
    look_every: Duration,
    mut wake: impl FnMut(Wake) -> bool,
) {
    let (mut pending, mut last_save, mut next_look) =
        (Pending::default(), None::<Instant>, Instant::now() + look_every);
    loop {
        let due = pending.due.unwrap_or(next_look);
        match events.recv_timeout(due.saturating_duration_since(Instant::now())) {
            Ok(Ok(event)) => pending.note(&event, last_save.is_some_and(|last| last.elapsed() < BURST)),
            Ok(Err(error)) => tracing::warn!(%error),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                let finished = std::mem::take(&mut pending);
                last_save = if finished.closes > 0 { Some(Instant::now()) } else { last_save };
                next_look = Instant::now() + look_every;
                if !wake(if finished.due.is_some() { Wake::Saved } else { Wake::Look }) {
                    return;
                }
            }
        }
    }
}

/// Reloads a host's mods as their files are saved. Made by [`Host::watch`].
pub struct Watcher<'a> {
    host: &'a Host,
    saves: Saves,
    wakes: Receiver<Wake>,
}

impl Host {
    /// Starts watching the paths that the host was loaded from.
    ///
    /// # Errors
    /// [`Error::Engine`] if the watching thread can't be started.
    pub fn watch(&self) -> Result<Watcher<'_>> {
        let (sender, wakes) = mpsc::channel();
        let mut saves = Saves::start(false, move |wake| sender.send(wake).is_ok())?;
        saves.follow(self.watched_paths());
        Ok(Watcher { host: self, saves, wakes })
    }

    /// The paths that were given, and each mod's own, which may be a link to somewhere else.
    pub(crate) fn watched_paths(&self) -> Vec<PathBuf> {
        let collection = self.inner.collection.borrow();
        self.inner
            .paths
            .iter()
            .chain(collection.packages.iter().map(|package| &package.files.root))
            .cloned()
            .collect()
    }

    /// [`refresh`](Self::refresh), unless the files are still changing.
    pub(crate) fn refresh_on(&self, wake: Wake) -> Result<Vec<String>> {
        if wake == Wake::Look && self.inner.is_being_saved(AFTER_CHANGE * 2) {
            return Ok(Vec::new());
        }
        self.refresh()
    }
}

impl Watcher<'_> {
    /// Waits for a save and reloads what it changed. Returns those mods' ids, or none once `timeout` has passed.
    ///
    /// # Errors
    /// As for [`Host::reload`].
    pub fn reload_on_save(&mut self, timeout: Duration) -> Result<Vec<String>> {
        let started = Instant::now();
        while let Ok(wake) = self.wakes.recv_timeout(timeout.saturating_sub(started.elapsed())) {
            let reloaded = self.host.refresh_on(wake)?;
            self.saves.follow(self.host.watched_paths());
            if !reloaded.is_empty() {
                return Ok(reloaded);
            }
        }
        Ok(Vec::new())
    }
}

impl std::fmt::Debug for Watcher<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Watcher").field("watched", &self.saves.watched).finish_non_exhaustive()
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use notify::event::DataChange;

    use super::*;

    #[test]
    fn a_file_that_is_still_open_is_waited_for() {
        let (mut pending, start) = (Pending::default(), Instant::now());
        let event = |kind| notify::Event::new(kind).add_path("m/entry.lua".into());
        pending.note(&event(EventKind::Modify(ModifyKind::Data(DataChange::Any))), false);
        assert!(pending.due >= Some(start + LONGEST_WAIT));
        pending.note(&event(EventKind::Access(AccessKind::Close(AccessMode::Write))), false);
        assert!(pending.due <= Some(Instant::now() + AFTER_CLOSE));
    }
}

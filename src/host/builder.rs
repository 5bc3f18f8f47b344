//! Describing a host and starting it.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use super::Recording;
use super::{Extension, Host, HostInner, Monitor, Restart, Setup};
use crate::host::bridge::{Dispatch, SharedState, Watchdog};
use crate::host::journal::Listener;
use crate::package::{Collection, choose_game, discover, settings::Override};
use crate::world::World;
use crate::{Error, Event, Game, Limits, Result, Stuck};

/// Describes a [`Host`]. It starts with the `scaling`, `drops` and `contests` extensions.
#[must_use]
pub struct Builder {
    setup: Setup,
    recording: Recording,
    monitor: Monitor,
    listener: Option<Listener>,
    extensions: Vec<Box<dyn Extension>>,
}

impl Default for Builder {
    fn default() -> Self {
        Setup::default().builder(&Monitor::default())
    }
}

impl Setup {
    pub fn builder(&self, monitor: &Monitor) -> Builder {
        let (setup, monitor) = (self.clone(), monitor.clone());
        Builder {
            setup,
            recording: Recording::default(),
            monitor,
            listener: None,
            extensions: crate::host::extensions::bundled(),
        }
    }
}

impl Builder {
    /// Sets the game version. Without it, the newest that the most mods accept is used.
    pub fn game(mut self, game: Game) -> Self {
        self.setup.game = Some(game);
        self
    }

    /// Sets the seed of every random stream. It is 0 unless set.
    pub fn seed(mut self, seed: u64) -> Self {
        self.setup.seed = seed;
        self
    }

    /// Sets the sandbox's limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.setup.limits = limits;
        self
    }

    /// Overrides a value in the configuration block, as `--set` does. `key` is `KEY` or `MOD.KEY`. No file changes.
    pub fn set(mut self, key: &str, value: impl ToString) -> Self {
        self.setup.overrides.push(Override::new(key, value.to_string()));
        self
    }

    /// Hides the extensions from the mods, as the real game would.
    pub fn as_game(mut self, as_game: bool) -> Self {
        self.setup.as_game = as_game;
        self
    }

    /// Drops the events of mods' prints and changes, which makes long runs faster.
    pub fn quiet(mut self, quiet: bool) -> Self {
        self.recording.quiet = quiet;
        self
    }

    pub(crate) fn recording(self, recording: Recording) -> Self {
        Self { recording, ..self }
    }

    /// Adds an extension, in place of any other of its name.
    pub fn extension(mut self, extension: impl Extension) -> Self {
        self.extensions.retain(|known| known.name() != extension.name());
        self.extensions.push(Box::new(extension));
        self
    }

    /// Sets the function that receives each event as it happens.
    pub fn on_event(mut self, listener: impl FnMut(&Event) + 'static) -> Self {
        self.listener = Some(Box::new(listener));
        self
    }

    /// Sets the function that is called, on another thread, when Lua code is past the time limit and can't be
    /// interrupted. The host's own thread may never come back; only ending the process frees it.
    pub fn on_stuck(mut self, callback: impl Fn(&Stuck) + Send + Sync + 'static) -> Self {
        self.monitor.on_stuck = Some(Arc::new(callback));
        self
    }

    /// Loads the mods and starts a game. A path is a mod folder, a folder of mod folders, or a release zip.
    ///
    /// # Errors
    /// [`Error::Io`] or [`Error::NoMod`] for a path, and [`Error::Config`] for an override. A mod that fails to
    /// load is a finding, not an error.
    pub fn load(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Host> {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        self.start(discover(&paths)?, paths)
    }

    /// Starts with mods that are read already. `paths` are where a refresh looks for them.
    pub(crate) fn start(self, collection: Collection, paths: Vec<PathBuf>) -> Result<Host> {
        let Self { setup, recording, monitor, listener, extensions } = self;
        let watchdog = Watchdog::start(setup.limits.time, monitor.on_stuck, monitor.interrupted)
            .map_err(|error| Error::Engine(error.to_string()))?;
        let (game, _) = choose_game(setup.game, &collection.packages);
        let inner = Rc::new_cyclic(|this: &Weak<HostInner>| HostInner {
            shared: Rc::new(SharedState::new(
                World::new(game, setup.seed, setup.world, &[]),
                setup.limits,
                recording,
                monitor.observer,
                listener,
                watchdog,
                this.clone() as Weak<dyn Dispatch>,
            )),
            setup,
            paths,
            extensions,
            collection: RefCell::new(collection),
            overrides: RefCell::default(),
            mods: RefCell::default(),
            states: RefCell::default(),
            next_owner: Cell::new(0),
            used_inputs: RefCell::default(),
            set_by_scripts: RefCell::default(),
            judges_hooks: Cell::new(true),
        });
        inner.restart(&Restart::default())?;
        Ok(Host { inner })
    }
}

impl std::fmt::Debug for Builder {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Builder")
            .field("game", &self.setup.game)
            .field("seed", &self.setup.seed)
            .finish_non_exhaustive()
    }
}

//! Describing a host and starting it.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use super::{Core, Extension, Host, Restart};
use crate::bridge::{Dispatch, OnStuck, Stage, Watchdog};
use crate::journal::{Journal, Listener};
use crate::package::{Collection, choose_game, discover, settings::Override};
use crate::world::World;
use crate::{Error, Event, Game, Limits, Result, Stuck};

/// The part of a builder that can be copied, and sent to other threads.
#[derive(Clone, Default)]
pub struct Setup {
    pub game: Option<Game>,
    pub seed: u64,
    pub limits: Limits,
    pub overrides: Vec<Override>,
    pub as_game: bool,
    pub quiet: bool,
    pub profile: bool,
    pub coverage: bool,
    pub on_stuck: Option<OnStuck>,
}

/// Describes a [`Host`]. It starts with the `scaling`, `drops` and `contests` extensions.
#[must_use]
pub struct Builder {
    setup: Setup,
    listener: Option<Listener>,
    extensions: Vec<Box<dyn Extension>>,
}

impl Default for Builder {
    fn default() -> Self {
        Setup::default().builder()
    }
}

impl Setup {
    pub fn builder(&self) -> Builder {
        Builder { setup: self.clone(), listener: None, extensions: crate::extensions::bundled() }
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
        self.setup.overrides.push((key.to_owned(), value.to_string()));
        self
    }

    /// Hides the extensions from the mods, as the real game would.
    pub fn as_game(mut self, as_game: bool) -> Self {
        self.setup.as_game = as_game;
        self
    }

    /// Drops the events of mods' prints and changes, which makes long runs faster.
    pub fn quiet(mut self, quiet: bool) -> Self {
        self.setup.quiet = quiet;
        self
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
        self.setup.on_stuck = Some(Arc::new(callback));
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
        let Self { setup, listener, extensions } = self;
        let watchdog = Watchdog::start(setup.limits.time, setup.on_stuck.clone())
            .map_err(|error| Error::Engine(error.to_string()))?;
        let (game, _) = choose_game(setup.game, &collection.packages);
        let core = Rc::new_cyclic(|this: &Weak<Core>| Core {
            stage: Rc::new(Stage {
                world: RefCell::new(World::new(game, setup.seed)),
                seed: Cell::new(setup.seed),
                limits: setup.limits,
                journal: Journal::new(listener, setup.quiet),
                watchdog,
                stubs: RefCell::default(),
                mod_calls: Cell::new(0),
                unpaid: Cell::new(0),
                profile: setup.profile.then(RefCell::default),
                coverage: setup.coverage.then(RefCell::default),
                dispatch: this.clone() as Weak<dyn Dispatch>,
            }),
            setup,
            paths,
            extensions,
            collection: RefCell::new(collection),
            overrides: RefCell::default(),
            mods: RefCell::default(),
            states: RefCell::default(),
            next_owner: Cell::new(0),
        });
        core.restart(&Restart::default())?;
        Ok(Host { core })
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

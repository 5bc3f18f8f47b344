//! Loading mods in order, dispatching hooks to them, and reloading them.

mod actions;
pub mod bridge;
mod builder;
mod controls;
pub mod driver;
mod equipment;
mod extension;
pub mod extensions;
mod inspect;
pub mod journal;
mod keyboard;
mod loading;
mod player;
mod relaunch;
mod reload;
mod setup;
mod time;
mod watcher;

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::{Rc, Weak};

pub use actions::Spawn;
pub use bridge::{LineRecording, Recording};
pub use builder::Builder;
pub use extension::{Context, Extension, ModFile};
pub use loading::Restart;
pub use player::{Day, Player};
pub use setup::{Monitor, Setup};
pub use watcher::{Saves, Wake, Watcher};

use crate::Value;
use crate::host::bridge::{Dispatch, Label, Payload, Sandbox, SharedState};
use crate::package::{Collection, Package, settings::Override};
use crate::world::{Id, Owner};
use crate::{Finding, Game};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// A simulated game with mods loaded in it.
///
/// A host stays on the thread that made it; make one for each thread. Start with [`Host::builder`].
pub struct Host {
    inner: Rc<HostInner>,
}

struct HostInner {
    pub shared: Rc<SharedState>,
    pub setup: Setup,
    pub paths: Vec<PathBuf>,
    pub extensions: Vec<Box<dyn Extension>>,
    /// The mods as they were last read from disk. After a failed reload, `mods` still has the older version.
    pub collection: RefCell<Collection>,
    /// The setup's overrides, and those of the last restart.
    pub overrides: RefCell<Vec<Override>>,
    /// In load order. It is replaced, never edited, so that a hook dispatch can keep its own copy.
    mods: RefCell<Rc<[Running]>>,
    /// Every live state, including one that is still loading.
    states: RefCell<Vec<Weak<Sandbox>>>,
    next_owner: Cell<u32>,
    /// The keys, commands and buttons that have been used.
    used_inputs: RefCell<FxHashSet<String>>,
    /// What scripts have last set, by each object's number and property.
    set_by_scripts: RefCell<BTreeMap<(u32, String), Value>>,
    /// Whether loading a mod looks for its dead hooks, which takes parsing it.
    judges_hooks: Cell<bool>,
}

#[derive(Clone)]
struct Running {
    pub sandbox: Rc<Sandbox>,
    /// As it was read, without overrides.
    pub package: Package,
    owner: Owner,
    node: Id,
}

impl HostInner {
    pub fn mods(&self) -> Rc<[Running]> {
        self.mods.borrow().clone()
    }

    pub fn game(&self) -> Game {
        self.shared.world.borrow().game
    }

    pub fn extension(&self, module: &str) -> Option<&dyn Extension> {
        let name = module.strip_prefix("towerhost.")?;
        self.extensions.iter().map(Box::as_ref).find(|extension| extension.name() == name)
    }
}

impl Dispatch for HostInner {
    fn fire(&self, hook: &Label, payload: Payload) {
        self.mods().iter().for_each(|running| running.sandbox.hook(hook, payload));
    }

    fn sandbox_of(&self, owner: Owner) -> Option<Rc<Sandbox>> {
        self.states
            .borrow()
            .iter()
            .filter_map(Weak::upgrade)
            .find(|sandbox| sandbox.state().owner() == Some(owner))
    }

    fn native_module(self: Rc<Self>, sandbox: &Rc<Sandbox>, name: &str) -> Option<mlua::Result<mlua::Table>> {
        let extension =
            self.extension(name).filter(|_| !self.setup.as_game || sandbox.state().mod_id.is_none())?;
        Some(extension.module(sandbox.lua(), &Context::new(&self, sandbox)))
    }

    fn has_extension_hook(&self, name: &str) -> bool {
        !self.setup.as_game && self.extensions.iter().any(|extension| extension.hooks().contains(&name))
    }
}

impl Host {
    /// Starts describing a host.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// The game version that is simulated.
    pub fn game(&self) -> Game {
        self.inner.game()
    }

    /// The ids of the mods that run, in load order.
    pub fn mods(&self) -> Vec<String> {
        self.inner.mods().iter().map(|running| running.package.id.clone()).collect()
    }

    /// The findings since the last restart, without those of mods' earlier versions.
    pub fn findings(&self) -> Vec<Finding> {
        self.inner.shared.journal.findings()
    }

    /// What the mods have printed since the last restart. At least the latest megabyte is kept.
    pub fn logs(&self) -> Vec<String> {
        self.inner.shared.journal.logs()
    }
}

impl std::fmt::Debug for Host {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Host").field("game", &self.game()).field("mods", &self.mods()).finish_non_exhaustive()
    }
}

//! The settings of a host as plain data, and the progress of a job that runs hosts.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use crate::analysis::ExtensionNames;
use crate::game::content::Content;
use crate::host::bridge::{Observer, OnStuck};
use crate::package::settings::Override;
use crate::world::Assumption;
use crate::{Game, Limits, Stuck};

/// All that decides how mods behave. It is plain data, so it can go to another thread or process.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Setup {
    pub game: Option<Game>,
    pub seed: u64,
    pub world: Content,
    pub limits: Limits,
    pub overrides: Vec<Override>,
    pub as_game: bool,
    pub assumptions: Vec<Assumption>,
}

impl Setup {
    /// What reading must know of the extensions that a host with this setup has.
    pub fn extension_names(&self) -> ExtensionNames {
        let extensions = if self.as_game { Vec::new() } else { super::extensions::bundled() };
        ExtensionNames {
            modules: extensions.iter().map(|it| format!("towerhost.{}", it.name())).collect(),
            hooks: extensions.iter().flat_map(|it| it.hooks()).map(|hook| (*hook).to_owned()).collect(),
        }
    }
}

/// Lets another thread see how far a job has come, interrupt it, and hear if its Lua gets stuck.
#[derive(Clone, Default)]
pub struct Monitor {
    pub(super) on_stuck: Option<OnStuck>,
    pub(super) observer: Option<Arc<dyn Observer>>,
    pub(super) interrupted: Arc<AtomicBool>,
    /// The number of finished steps, and the total.
    steps: Arc<[AtomicUsize; 2]>,
}

impl Monitor {
    pub fn on_stuck(callback: impl Fn(&Stuck) + Send + Sync + 'static) -> Self {
        Self { on_stuck: Some(Arc::new(callback)), ..Self::default() }
    }

    /// Gives the job's hosts a debugger.
    pub fn observed_by(self, observer: Arc<dyn Observer>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// Stops the job's Lua, and fails its further calls of a host until [`take_interrupt`](Self::take_interrupt).
    pub fn interrupt(&self) {
        self.interrupted.store(true, Relaxed);
    }

    /// Lets the hosts run again, and says whether they were interrupted.
    pub fn take_interrupt(&self) -> bool {
        self.interrupted.swap(false, Relaxed)
    }

    pub fn add_steps(&self, steps: usize) {
        self.steps[1].fetch_add(steps, Relaxed);
    }

    pub fn finish_step(&self) {
        self.steps[0].fetch_add(1, Relaxed);
    }

    /// The number of finished steps, and the total.
    pub fn progress(&self) -> (usize, usize) {
        (self.steps[0].load(Relaxed), self.steps[1].load(Relaxed))
    }
}

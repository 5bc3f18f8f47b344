//! The settings of a host as plain data, and the progress of a job that runs hosts.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use crate::bridge::OnStuck;
use crate::package::settings::Override;
use crate::{Game, Limits, Stuck};

/// The plain data of a [`Builder`](super::Builder), which can go to another thread or process.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Setup {
    pub game: Option<Game>,
    pub seed: u64,
    pub limits: Limits,
    pub overrides: Vec<Override>,
    pub as_game: bool,
    pub quiet: bool,
    pub profile: bool,
    pub coverage: bool,
}

/// Lets another thread see how far a job has come, and hear if its Lua gets stuck.
#[derive(Clone, Default)]
pub struct Monitor {
    pub(super) on_stuck: Option<OnStuck>,
    /// The number of finished steps, and the total.
    steps: Arc<[AtomicUsize; 2]>,
}

impl Monitor {
    pub fn on_stuck(callback: impl Fn(&Stuck) + Send + Sync + 'static) -> Self {
        Self { on_stuck: Some(Arc::new(callback)), ..Self::default() }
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

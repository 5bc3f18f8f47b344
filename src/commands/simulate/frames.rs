//! When a mod that listens to every frame may be played with fewer of them, which is up to 600 times as quick.
//!
//! The first towers are played both ways, to their last day. If all comes out the same, later towers get coarse frames.
//! One that runs a line which those trials didn't is played again with the game's frames.

use std::collections::HashSet;
use std::path::PathBuf;

use super::Request;
use super::tower::{Played, SeriesSetup};
use crate::Result;
use crate::host::Monitor;

pub const TRIAL_RUNS: u32 = 2;
/// The frames in a coarse day.
pub const COARSE: u32 = 60;

pub type Lines = HashSet<(PathBuf, u32)>;

/// The lines of a series that are shown not to depend on the length of a frame.
pub struct Vouched(Lines);

impl Vouched {
    /// `trials` are the first runs, played with the game's frames.
    pub fn by(
        trials: &[&Played],
        series: &SeriesSetup,
        request: &Request,
        monitor: &Monitor,
    ) -> Result<Option<Self>> {
        if request.pace.frames.is_some()
            || request.runs <= TRIAL_RUNS
            || !trials.iter().any(|it| it.was_heard)
        {
            return Ok(None);
        }
        let mut lines = Lines::new();
        for (run, exact) in (0..).zip(trials) {
            monitor.add_steps(request.days as usize);
            let coarse = series.play(request, run, true, monitor)?;
            let findings =
                |played: &Played| played.findings.iter().map(crate::Finding::identity).collect::<Vec<_>>();
            let is_same = (&coarse.figures, &coarse.impact, coarse.random_draws)
                == (&exact.figures, &exact.impact, exact.random_draws);
            if !is_same || findings(&coarse) != findings(exact) {
                return Ok(None);
            }
            lines.extend(coarse.lines);
        }
        Ok(Some(Self(lines)))
    }

    pub fn play(
        &self,
        series: &SeriesSetup,
        request: &Request,
        run: u32,
        monitor: &Monitor,
    ) -> Result<Played> {
        let coarse = series.play(request, run, true, monitor)?;
        if coarse.lines.is_subset(&self.0) {
            return Ok(coarse);
        }
        monitor.add_steps(request.days as usize);
        series.play(request, run, false, monitor)
    }
}

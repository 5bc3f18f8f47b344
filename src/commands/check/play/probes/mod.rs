//! Experiments for the findings that no single call shows. Each has a file.

mod interruptions;
mod key_repeat;
mod key_while_typing;
pub mod pairs_order;
mod reload_unsafe;
mod unseeded_random;
mod unusable;

use super::clues::Clues;
use super::explorer::Explorer;
use crate::base::event::NetChanges;
use crate::commands::check::step::Step;
use crate::package::File;
use crate::{Change, Finding};
use std::sync::Arc;

/// A finding, and the steps that show it.
pub type Shown = (Finding, Vec<Step>);

/// What play has seen that makes an experiment worth its cost.
pub struct Suspicions {
    /// The mod changes something as a game starts.
    pub acts_at_start: bool,
    /// It changes something after F11.
    pub acts_on_reload: bool,
    /// A use of each key and command that it answers.
    pub inputs: Vec<Step>,
}

/// The probes reset the host's coverage, so they must come after all other play.
pub fn run(
    explorer: &mut Explorer,
    clues: &Clues,
    files: &[Arc<File>],
    suspicions: &Suspicions,
) -> Vec<Shown> {
    let mut shown = Vec::from_iter(unseeded_random::check(&explorer.played.reached, clues));
    shown.extend(key_repeat::check(explorer, clues));
    shown.extend(key_while_typing::check(explorer));
    shown.extend(unusable::check(explorer, clues, files, suspicions));
    shown.extend(reload_unsafe::check(explorer, clues, suspicions));
    shown.extend(interruptions::check(explorer, files, suspicions));
    shown
}

/// The steps that must come before an experiment for `shows` to hold: none if possible, or else `opening`.
fn opening_for(
    explorer: &mut Explorer,
    opening: &[Step],
    shows: impl FnOnce(&mut Explorer) -> bool,
) -> Vec<Step> {
    if explorer.restart(&[]).is_some() && shows(explorer) { Vec::new() } else { opening.to_vec() }
}

/// For each object and property, the last change with the value from before the first, unless they come out even.
fn net_changes(changes: &[Change]) -> Vec<Change> {
    let mut net = NetChanges::default();
    changes.iter().for_each(|change| _ = net.add(change, usize::MAX));
    net.list.into_iter().filter(|change| change.from != change.to).collect()
}

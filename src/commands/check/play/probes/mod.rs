//! Experiments for the findings that no single call shows. Each has a file.

mod key_repeat;
mod reload_unsafe;
mod unseeded_random;

use std::collections::HashMap;

use super::clues::Clues;
use super::player::Player;
use crate::commands::check::step::Step;
use crate::{Change, Finding};

/// A finding, and the steps that show it.
pub type Shown = (Finding, Vec<Step>);

/// What play has seen that makes an experiment worth its cost.
#[derive(Clone, Copy)]
pub struct Suspicions {
    /// The mod changes something as a game starts.
    pub acts_at_start: bool,
    /// It changes something after F11.
    pub acts_on_reload: bool,
}

/// The probes reset the host's coverage, so they must come after all other play.
pub fn run(player: &mut Player, clues: &Clues, suspicions: Suspicions) -> Vec<Shown> {
    let mut shown = Vec::from_iter(unseeded_random::check(&player.played.reached, clues));
    shown.extend(key_repeat::check(player, clues));
    shown.extend(reload_unsafe::check(player, suspicions));
    shown
}

/// The least that must come before an experiment for `shows` to hold: nothing, `opening`, or that in the real world.
fn opening_for(
    player: &mut Player,
    opening: &[Step],
    mut shows: impl FnMut(&mut Player) -> bool,
) -> Vec<Step> {
    for steps in [&[], opening] {
        if player.restart_in_sample_world() {
            player.play(steps);
            if shows(player) {
                return steps.to_vec();
            }
        }
    }
    [&[Step::real_world()], opening].concat()
}

/// For each object and property, the last change with the value from before the first, unless they come out even.
fn net_changes(changes: &[Change]) -> Vec<Change> {
    let (mut net, mut index) = (Vec::<Change>::new(), HashMap::new());
    for change in changes {
        let at = *index.entry((&change.object, &change.property)).or_insert(net.len());
        match net.get_mut(at) {
            Some(first) => *first = Change { from: first.from.clone(), ..change.clone() },
            None => net.push(change.clone()),
        }
    }
    net.retain(|change| change.from != change.to);
    net
}

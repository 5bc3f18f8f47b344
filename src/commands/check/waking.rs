//! Whether a fix that wakes dead code is safe: the mod must change the game as before, in each version that it accepts.

use super::step::Step;
use super::trace::Trace;
use crate::host::{Monitor, Setup};
use crate::package::{Collection, Package};
use crate::{Edit, Finding, Game, Result};

/// Marks the fixes that play vouches for as safe. Each is tried together with those before it, as `--fix` applies them.
pub fn vouch(
    findings: &mut [Finding],
    mods: &Collection,
    setup: &Setup,
    lives: &[Vec<Step>],
    monitor: &Monitor,
) -> Result<()> {
    let package = &mods.packages[0];
    let others = Game::known().filter(|game| package.accepts(*game) && Some(*game) != setup.game);
    let games: Vec<Game> = setup.game.into_iter().chain(others).collect();
    let mut vouched = Vec::<Edit>::new();
    for fix in findings.iter_mut().filter(|it| it.awaits_play).filter_map(|it| it.fix.as_mut()) {
        let edits = [&vouched[..], &fix.edits].concat();
        let Some(fixed) = package.with_edits(&edits) else { continue };
        let differs = |game: Game, steps: &[Step]| -> Result<bool> {
            let trace = |it: &Package| {
                Trace::of(
                    mods.with_first(it.clone()),
                    &Setup { game: Some(game), ..setup.clone() },
                    steps,
                    monitor,
                )
            };
            let (before, after) = (trace(package)?, trace(&fixed)?);
            Ok(before.steps.len() != after.steps.len() || before.differences(&after).next().is_some())
        };
        let mut trials = games.iter().flat_map(|game| lives.iter().map(|steps| differs(*game, steps)));
        fix.safe = trials.find(|differs| !matches!(differs, Ok(false))).transpose()?.is_none();
        if fix.safe {
            vouched = edits;
        }
    }
    Ok(())
}

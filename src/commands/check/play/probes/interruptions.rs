//! `save-unsafe` and `reload-unsafe`: the same days are played straight and with an interruption, to see where the
//! mod's effect differs.

use std::sync::Arc;

use super::{Shown, Suspicions, net_changes};
use crate::base::text::{excerpt, number};
use crate::commands::check::play::explorer::Explorer;
use crate::commands::check::play::state::{State, Variable};
use crate::commands::check::step::{self, Action, Step};
use crate::commands::check::stock_steps;
use crate::commands::check::trace::comparable;
use crate::game::api::Hook;
use crate::package::File;
use crate::{Change, Code, Finding, Severity};

/// Each way in which the game may load a save. A finding must hold for all.
const RELAUNCHES: [&str; 4] = [
    "game.relaunch()",
    "game.relaunch{ready_first = true}",
    "game.relaunch{spawns_again = true}",
    "game.relaunch{ready_first = true, spawns_again = true}",
];
const CASH: &str = "player_cash_balance";

/// One mod's changes to the game before an interruption, while it settles, and in each later step.
#[derive(Default)]
struct Life {
    before: Vec<Change>,
    during: Vec<Change>,
    after: Vec<Vec<Change>>,
    /// The errors and warnings from the interruption on.
    findings: Vec<Finding>,
}

struct Stage<'a, 'b> {
    explorer: &'a mut Explorer<'b>,
    later: Vec<Step>,
}

/// A write that one life has and the other lacks or makes with another value.
struct Difference {
    change: Change,
    /// In the straight life and in the interrupted one.
    outcomes: [Option<String>; 2],
}

pub fn check(explorer: &mut Explorer, files: &[Arc<File>], suspicions: &Suspicions) -> Vec<Shown> {
    let state = State::of(files);
    if explorer.played.footprint.writes.is_empty()
        || !explorer.can_afford_more()
        || state.is_empty() && !suspicions.acts_at_start
    {
        return Vec::new();
    }
    let has_save_hooks = explorer.recorder.host.game().calls(Hook::SAVE_EXPORT);
    let days = [Action::DayEnd.times(2)];
    let opening = [&[stock_steps::settling()], &stock_steps::few()[..], &suspicions.inputs, &days].concat();
    let later = [&stock_steps::few()[..], &days, &suspicions.inputs, &[Action::DayEnd.times(7)]].concat();
    let mut stage = Stage { explorer, later };

    let mut shown = stage.relaunched(&opening, &state).unwrap_or_default();
    shown
        .iter_mut()
        .filter(|(it, _)| !has_save_hooks && it.code == Code::SAVE_UNSAFE)
        .for_each(|(it, _)| it.severity = Severity::Note);
    if stage.explorer.played.changes_the_game
        && !state.is_empty()
        && let Some(fresh) = stage.live(&[], None)
    {
        shown.extend(stage.second_game(&fresh, &opening, &state));
        shown.extend(stage.reloaded(&fresh));
    }
    shown
}

impl Stage<'_, '_> {
    /// `None` if chance has a part, which could explain any difference.
    fn live(&mut self, opening: &[Step], interruption: Option<&str>) -> Option<Life> {
        let Explorer { recorder, package, .. } = &mut *self.explorer;
        let (mut life, game) = (Life::default(), recorder.host.game());
        recorder.take();
        let mut run = |lines: &mut dyn Iterator<Item = String>| {
            lines.for_each(|line| _ = recorder.run(&line));
            let mut heard = recorder.take();
            heard.changes.retain(|it| it.mod_id == package.id && it.from != it.to && it.is_to_the_game(game));
            heard.findings.retain(|it| {
                it.mod_id.as_ref() == Some(&package.id) && it.severity > Severity::Note && it.hook.is_some()
            });
            (recorder.host.random_draws() == 0).then_some(heard)
        };
        life.before = run(&mut std::iter::once(step::restart(&[])).chain(step::actions(opening)))?.changes;
        let heard = run(&mut interruption
            .map(Into::into)
            .into_iter()
            .chain(step::actions(&[stock_steps::settling()])))?;
        (life.during, life.findings) = (net_changes(&heard.changes), heard.findings);
        for line in step::actions(&self.later) {
            let heard = run(&mut std::iter::once(line))?;
            life.after.push(heard.changes);
            life.findings.extend(heard.findings);
        }
        Some(life)
    }

    fn scenario(&self, opening: &[Step], interruption: &str, steps: usize) -> Vec<Step> {
        let is_pause = |step: &&Step| matches!(step, Step::Act(Action::Frame, _));
        let hears_frames = self.explorer.recorder.host.hears_frames();
        let all =
            [opening, &[Step::lua(interruption), stock_steps::settling()], &self.later[..steps]].concat();
        all.iter().filter(|step| hears_frames || !is_pause(step)).cloned().collect()
    }

    fn relaunched(&mut self, opening: &[Step], state: &State) -> Option<Vec<Shown>> {
        let straight = self.live(opening, None)?;
        let judge = |life: &Life, stage: &Self| {
            let steps = |count| stage.scenario(opening, RELAUNCHES[0], count);
            let is_new =
                |finding: &&Finding| straight.findings.iter().all(|it| it.identity() != finding.identity());
            let mut shown: Vec<Shown> = life
                .findings
                .iter()
                .filter(is_new)
                .map(|it| (it.clone(), steps(stage.later.len())))
                .collect();
            shown.extend(repeated_at_load(&straight, life).map(|finding| (finding, steps(0))));
            shown.extend(
                straight.first_difference(life).and_then(|(index, difference)| {
                    Some((difference.lost_at_load(state)?, steps(index + 1)))
                }),
            );
            shown
        };
        let first = self.live(opening, Some(RELAUNCHES[0]))?;
        let mut shown = judge(&first, self);
        for relaunch in &RELAUNCHES[1..] {
            if !shown.is_empty() {
                let life = self.live(opening, Some(relaunch))?;
                let again = judge(&life, self);
                shown.retain(|(finding, _)| again.iter().any(|(it, _)| it.identity() == finding.identity()));
            }
        }
        Some(shown)
    }

    fn second_game(&mut self, fresh: &Life, opening: &[Step], state: &State) -> Option<Shown> {
        let (index, difference) =
            fresh.first_difference(&self.live(opening, Some(stock_steps::NEW_WORLD))?)?;
        let variable = state.behind(&difference.change.place()?)?;
        // It isn't known whether a new game fires on_save_import too.
        if variable.imported.is_some() {
            fresh.first_difference(&self.live(opening, Some("game.new_world() game.load({})"))?)?;
        }
        let message = format!(
            "`{}` lives on into the next game: {}",
            variable.name,
            difference.told("in a first game", "in a second")
        );
        let finding = Finding::new(Code::SAVE_UNSAFE, message)
            .help("a mod's variables outlive a world; reset it in on_game_state_ready")
            .about("next game");
        Some((
            variable.declared.of(difference.weigh(finding, variable)?),
            self.scenario(opening, stock_steps::NEW_WORLD, index + 1),
        ))
    }

    /// F11 resets every mod's variables, so only what stops altogether is a fault.
    fn reloaded(&mut self, fresh: &Life) -> Option<Shown> {
        let life = self.live(&[], Some(stock_steps::RELOAD))?;
        let (index, Difference { change, .. }) = fresh.first_difference(&life)?;
        let goes_on = life.after.iter().flatten().any(|it| it.property == change.property);
        let message =
            format!("after F11 this no longer changes `{}`, until another save is loaded", change.property);
        let help = "F11 doesn't fire on_game_state_ready; set things up in on_mod_load too, if there is a world by then";
        let finding =
            change.place()?.of(Finding::new(Code::RELOAD_UNSAFE, message).help(help).about(&change.property));
        (!goes_on && !change.hook.starts_with("command"))
            .then(|| (finding, self.scenario(&[], stock_steps::RELOAD, index + 1)))
    }
}

/// A write in a form that two plays can compare. Cash counts by its amount, since the balances of two lives may differ.
fn outcome(change: &Change) -> String {
    match (change.from.as_f64(), change.to.as_f64()) {
        (Some(from), Some(to)) if change.property == CASH => format!("changes by {}", number(to - from)),
        _ => format!("becomes {}", excerpt(&comparable(&change.to), 40)),
    }
}

/// A number that one line changes at the start, and changes again when a save loads.
fn repeated_at_load(straight: &Life, life: &Life) -> Option<Finding> {
    let change = life.during.iter().find(|change| {
        change.to.as_f64().is_some()
            && life.before.iter().any(|it| {
                it.is_from_same_line(change)
                    && it.target == change.target
                    && (it.to == change.from || it.property == CASH)
            })
            && !straight.after.iter().flatten().chain(&straight.during).any(|it| it.is_from_same_line(change))
    })?;
    let message =
        format!("each time that the player loads the save, `{}` {} again", change.property, outcome(change));
    let help = "do it only in a new game, as when n_days is 0, or undo it in on_save_export";
    Some(change.place()?.of(Finding::new(Code::SAVE_UNSAFE, message).help(help).about(&change.property)))
}

impl Life {
    /// The first write that differs, with the index of its step.
    ///
    /// Writes by ticks and timers are left out, since an interruption shifts their timing. So are those by one-shot
    /// commands, which work again after loading whatever the mod's variables hold.
    fn first_difference(&self, other: &Self) -> Option<(usize, Difference)> {
        let has_one_shots =
            self.findings.iter().chain(&other.findings).any(|it| it.code == Code::ONE_SHOT_CALLBACK);
        let is_compared = |it: &&Change| match it.hook.starts_with("command") {
            true => !has_one_shots,
            false => Hook::named(&it.hook).is_some() && it.hook != Hook::TICK.name,
        };
        // A hook that has failed explains the difference, and has a finding of its own.
        if other
            .findings
            .iter()
            .any(|theirs| self.findings.iter().all(|ours| ours.identity() != theirs.identity()))
        {
            return None;
        }
        self.after.iter().zip(&other.after).enumerate().find_map(|(index, (ours, theirs))| {
            let difference = ours.iter().chain(theirs).filter(is_compared).find_map(|change| {
                let [ours, theirs] = [ours, theirs].map(|all| {
                    Vec::from_iter(all.iter().filter(|it| it.is_from_same_line(change)).map(outcome))
                });
                let at = (0..ours.len().max(theirs.len())).find(|at| ours.get(*at) != theirs.get(*at))?;
                Some(Difference {
                    change: change.clone(),
                    outcomes: [ours, theirs].map(|all| all.get(at).cloned()),
                })
            });
            Some((index, difference?))
        })
    }
}

impl Difference {
    fn told(&self, straight: &str, interrupted: &str) -> String {
        let [one, other] = self.outcomes.each_ref().map(|it| it.as_deref().unwrap_or("is left alone"));
        format!("`{}` {one} {straight}, and {other} {interrupted}", self.change.property)
    }

    /// A mode that the player switches with a key needn't go with the save.
    fn weigh(&self, finding: Finding, variable: &Variable) -> Option<Finding> {
        let is_by_hand = self.change.hook == Hook::INPUT.name || self.change.hook.starts_with("command");
        let is_mode = is_by_hand && self.change.property != CASH
            || variable.is_switch && self.outcomes.iter().all(Option::is_some);
        let write = self.change.place()?;
        Some(
            finding
                .related(&write.file, write.line, "the difference shows here")
                .note_if(is_mode && variable.imported.is_none()),
        )
    }

    fn lost_at_load(&self, state: &State) -> Option<Finding> {
        let variable = state.behind(&self.change.place()?)?;
        let (fate, help) = match variable.imported {
            Some(_) => (
                "comes back from a save as another value",
                "a save gives back 1 or 0 for a boolean, and nothing for a table",
            ),
            None => (
                "is lost when the game is started again",
                "keep it with on_save_export and on_save_import, which game 0.12 and later have",
            ),
        };
        let message =
            format!("`{}` {fate}: {}", variable.name, self.told("in straight play", "after loading"));
        let finding =
            self.weigh(Finding::new(Code::SAVE_UNSAFE, message).help(help).about(variable.name), variable)?;
        Some(variable.imported.as_ref().unwrap_or(&variable.declared).of(finding))
    }
}

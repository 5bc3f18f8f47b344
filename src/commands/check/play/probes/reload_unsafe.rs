//! `reload-unsafe`: F11 gives a mod a fresh Lua state in the old world, and loading a save gives the old state a fresh
//! world. A mod that counts on the two starting together gives out a value again, or applies a change twice.

use std::collections::HashSet;

use super::{Shown, Suspicions, net_changes, opening_for};
use crate::commands::check::play::clues::Clues;
use crate::commands::check::play::explorer::Explorer;
use crate::commands::check::step::{Action, Step};
use crate::commands::check::stock_steps;
use crate::game::api::Hook;
use crate::{Change, Code, Finding, Value};

/// How many objects to spawn before F11. A mod that cycles through a shorter list repeats a value anyway, so it
/// isn't reported.
const SPAWNS: u32 = 20;

pub fn check(explorer: &mut Explorer, clues: &Clues, suspicions: &Suspicions) -> Vec<Shown> {
    let mut shown: Vec<Shown> = [stock_steps::USER, stock_steps::DEVICE]
        .iter()
        .flat_map(|spawn| given_again(explorer, spawn))
        .collect();
    shown.extend(lost_command(explorer));
    if clues.members.contains_key("add_child") {
        shown.extend(
            [stock_steps::NEW_WORLD, stock_steps::RELOAD]
                .into_iter()
                .find_map(|step| piled_up(explorer, clues, step)),
        );
    }
    if suspicions.acts_on_reload {
        shown.extend(applied_again(explorer));
    }
    if suspicions.acts_at_start {
        shown.extend(carried_over(explorer));
    }
    shown
}

/// The lasting changes to the game's own properties. Empty if a mod drew random numbers, which could explain any difference.
fn certain_changes(explorer: &Explorer, changes: &[Change]) -> Vec<Change> {
    let host = &explorer.recorder.host;
    let is_certain = |change: &Change| host.random_draws() == 0 && change.is_to_the_game(host.game());
    net_changes(changes).into_iter().filter(is_certain).collect()
}

fn after(explorer: &mut Explorer, steps: &[Step]) -> Vec<Change> {
    let changes = explorer.play(steps).changes;
    certain_changes(explorer, &changes)
}

fn shown(change: &Change, message: String, help: &str, steps: Vec<Step>) -> Option<Shown> {
    let finding = Finding::new(Code::RELOAD_UNSAFE, message).help(help).about(&change.property);
    Some((change.place()?.of(Finding { hook: Some(change.hook.clone()), ..finding }), steps))
}

/// A numbered name or address that no two objects share, until F11 resets the count.
fn given_again(explorer: &mut Explorer, spawn: &str) -> Option<Shown> {
    let is_numbered = |text: &str| text.contains(|letter: char| letter.is_ascii_digit());
    explorer
        .played
        .writes
        .iter()
        .find(|write| write.in_full.ends_with('"') && is_numbered(&write.in_full))?;
    let (spawn, reload) = (Step::lua(spawn), Step::lua(stock_steps::RELOAD));
    explorer.restart(&[])?;
    let before = after(explorer, &[spawn.times(SPAWNS)]);
    explorer.step(&reload);
    let is_repeat = |change: &Change| {
        let given: Vec<&str> =
            before.iter().filter(|it| it.is_from_same_line(change)).filter_map(|it| it.to.as_str()).collect();
        given.iter().collect::<HashSet<_>>().len() == SPAWNS as usize
            && change.to.as_str().is_some_and(|value| is_numbered(value) && given[0] == value)
    };
    let change = after(explorer, std::slice::from_ref(&spawn)).into_iter().find(is_repeat)?;
    let message = format!("after F11 this gives out {} as `{}` a second time", change.to, change.property);
    let help = "F11 resets the mod's variables and keeps the world; count from what the world holds already";
    shown(&change, message, help, vec![spawn.clone(), reload, spawn])
}

/// A change that each F11 makes on top of the last.
fn applied_again(explorer: &mut Explorer) -> Option<Shown> {
    let opening = &stock_steps::few();
    let reload = [Step::lua(stock_steps::RELOAD), stock_steps::settling()];
    explorer.episode(&[], &[opening, &reload[1..]]);
    let first = after(explorer, &reload);
    if first.is_empty() {
        return None;
    }
    let second = after(explorer, &reload);
    let anyway = explorer.play(&[Action::Frame.times(1200), Action::Second.times(700)]).changes;
    let builds_on_first = |change: &Change| {
        let grows = |list: &Value| list.items().len() > change.from.items().len();
        (change.to.as_f64().is_some() || change.to.as_str().is_some() || grows(&change.to))
            && first
                .iter()
                .any(|it| it.is_from_same_line(change) && it.target == change.target && it.to == change.from)
            && !anyway.iter().any(|it| it.is_from_same_line(change))
    };
    let change = second.into_iter().find(builds_on_first)?;
    let began = &first.iter().find(|it| it.target == change.target && it.property == change.property)?.from;
    let values =
        [began, &change.from, &change.to].map(|value| crate::base::text::excerpt(&value.to_string(), 40));
    let message = format!(
        "each F11 changes `{}` of {} again: {} becomes {}, then {}",
        change.property, change.label, values[0], values[1], values[2]
    );
    let is_at_once =
        [Hook::MOD_LOAD, Hook::MODS_LOADED, Hook::ENGINE_LOAD].iter().any(|it| it.name == change.hook);
    let reload = if is_at_once { &reload[..1] } else { &reload };
    let mut steps =
        opening_for(explorer, opening, |it| after(it, reload).iter().any(|it| it.is_from_same_line(&change)));
    steps.extend([reload, reload].concat());
    let help = "skip it when ModApiV1.has_mods_reloaded(), or mark what is done with set_meta";
    shown(&change, message, help, steps)
}

/// The same start gets another result in each world, because the mod's variables remember the last.
fn carried_over(explorer: &mut Explorer) -> Option<Shown> {
    let at_start = explorer.restart(&[])?.changes;
    let first = certain_changes(explorer, &at_start);
    if first.is_empty() {
        return None;
    }
    let next = Step::lua(stock_steps::NEW_WORLD);
    let [second, third] = [(); 2].map(|()| after(explorer, std::slice::from_ref(&next)));
    let drifts = |change: &Change| {
        let to = |changes: &[Change]| {
            changes.iter().find(|it| it.is_from_same_line(change) && it.from == change.from)?.to.as_f64()
        };
        let [one, two, three] = [to(&first)?, to(&second)?, to(&third)?];
        (one != two && two != three).then(|| (change.clone(), [one, two].map(crate::base::text::number)))
    };
    let (change, [one, two]) = first.iter().find_map(drifts)?;
    let message = format!(
        "`{}` becomes {one} in the first world, and {two} once another save is loaded",
        change.property
    );
    let help = "the mod's variables live on from world to world; reset them in on_game_state_ready";
    shown(&change, message, help, vec![next])
}

/// A command that only `on_game_state_ready` registers.
fn lost_command(explorer: &mut Explorer) -> Option<Shown> {
    explorer.played.footprint.commands.first_key_value()?;
    let (settling, reload) = (stock_steps::settling(), Step::lua(stock_steps::RELOAD));
    explorer.episode(&[], &[std::slice::from_ref(&settling)]);
    let commands = |explorer: &Explorer| explorer.recorder.host.commands_of(&explorer.package.id);
    let before = commands(explorer);
    explorer.play(&[reload.clone(), settling.clone()]);
    let (name, place) = explorer
        .played
        .footprint
        .commands
        .iter()
        .find(|(name, _)| before.contains(name) && !commands(explorer).contains(name))?;
    let message = format!("after F11 the command `{name}` is gone, until another save is loaded");
    let help =
        "F11 doesn't fire on_game_state_ready; register from on_mod_load too, if there is a world by then";
    Some((
        place.of(Finding::new(Code::RELOAD_UNSAFE, message).help(help).about("command")),
        vec![reload, settling, Step::call("command", name)],
    ))
}

/// A node that the mod adds again after each `step`, beside the last.
fn piled_up(explorer: &mut Explorer, clues: &Clues, step: &str) -> Option<Shown> {
    let steps = [Step::lua(step), stock_steps::settling()];
    explorer.episode(&[], &[&steps[1..]]);
    let counts = [&steps[1..], &steps, &steps, &steps[1..]].map(|steps| {
        explorer.play(steps);
        explorer.recorder.host.with_world(|world| world.mod_nodes().len())
    });
    // A node that comes with time alone, or that goes by itself, isn't what this looks for.
    (counts[0] < counts[1] && counts[1] < counts[2] && counts[2] == counts[3]).then_some(())?;
    explorer.recorder.host.take_coverage();
    explorer.play(&steps);
    let run = explorer.lines_run();
    let place = clues
        .places_of_member("add_child")
        .find(|it| run.get(&it.file).is_some_and(|lines| lines.contains(&it.line)))?;
    let (code, when) = if step == stock_steps::RELOAD {
        (Code::RELOAD_UNSAFE, "F11")
    } else {
        (Code::SAVE_UNSAFE, "save that is loaded")
    };
    let finding = Finding::new(
        code,
        format!("each {when} adds the mod's nodes again beside the old ones, so the player sees them twice"),
    );
    Some((
        place.of(finding
            .help("look for the node by its name first, and free it or use it")
            .about("add_child")),
        steps.into(),
    ))
}

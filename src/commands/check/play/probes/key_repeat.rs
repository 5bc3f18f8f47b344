//! `key-repeat`: the game sends an event when a key goes down, one for each echo while it is held, and one when it
//! comes up. A handler that doesn't tell them apart acts on each.

use std::collections::BTreeSet;

use super::{Shown, net_changes, opening_for};
use crate::base::text::lua_string;
use crate::commands::check::play::clues::Clues;
use crate::commands::check::play::explorer::Explorer;
use crate::commands::check::play::inputs::Shortcut;
use crate::commands::check::step::{Action, Step};
use crate::commands::check::stock_steps;
use crate::game::api::keys;
use crate::{Change, Code, Finding, Value};

const DOWN: &str = "pressed = true";
const ECHO: &str = "pressed = true, echo = true";
const UP: &str = "pressed = false";

/// A change that a key's press made, and on which other events it came again.
struct Repeat {
    change: Change,
    on_echo: bool,
    on_release: bool,
    /// It flips a switch of the UI, and leaves the game as it is.
    is_harmless: bool,
}

pub fn check(explorer: &mut Explorer, clues: &Clues) -> Vec<Shown> {
    let mut shortcuts = explorer.played.footprint.shortcuts.clone();
    shortcuts.retain(|shortcut| shortcut.changes_something);
    let opening = stock_steps::few();
    if !shortcuts.is_empty() {
        explorer.episode(&[], &[&opening]);
    }
    let repeats: Vec<_> = shortcuts.iter().filter_map(|it| Some((it, hold(explorer, it, clues)?))).collect();
    let mut lines = BTreeSet::new();
    let show = |(shortcut, repeat): (&Shortcut, Repeat)| {
        let place = repeat.change.place().filter(|place| lines.insert(place.clone()))?;
        let mut steps = opening_for(explorer, &opening, |explorer| hold(explorer, shortcut, clues).is_some());
        steps.extend(scenario(shortcut, &repeat));
        Some((place.of(finding(&shortcut.chord, &repeat)), steps))
    };
    repeats.into_iter().filter_map(show).collect()
}

/// One event of the key, and the frame that acts on it if the mod waits for one.
fn event(shortcut: &Shortcut, state: &str) -> Vec<Step> {
    let held = keys::parse(&shortcut.chord).map(|chord| chord.held).unwrap_or_default();
    let held: String = held.iter().map(|modifier| format!(", {modifier} = true")).collect();
    let codes = format!("keycode = {0}, physical_keycode = {0}", shortcut.code);
    let event = Step::lua(format!("game.input{{class = \"InputEventKey\", {codes}, {state}{held}}}"));
    std::iter::once(event).chain(shortcut.is_deferred.then(|| Action::Frame.times(1))).collect()
}

fn scenario(shortcut: &Shortcut, repeat: &Repeat) -> Vec<Step> {
    let (again, echoes) = if repeat.on_echo { (ECHO, ", {echoes = 2}") } else { (UP, "") };
    match shortcut.is_deferred {
        true => [event(shortcut, DOWN), event(shortcut, again)].concat(),
        false => vec![Step::lua(format!("game.press({}{echoes})", lua_string(&shortcut.chord)))],
    }
}

fn hold(explorer: &mut Explorer, shortcut: &Shortcut, clues: &Clues) -> Option<Repeat> {
    let game = explorer.recorder.host.game();
    let send = |explorer: &mut Explorer, state: &str| explorer.play(&event(shortcut, state)).changes;
    // Let a cooldown from the last key run out.
    explorer.step(&Action::Second.times(1));
    let down = send(explorer, DOWN);
    explorer.recorder.host.take_coverage();
    let echo = send(explorer, ECHO);
    // A handler that asks about the echo and then goes on means to repeat.
    let run = explorer.lines_run();
    let mut tests = ["is_echo", "echo"].into_iter().flat_map(|name| clues.places_of_member(name));
    let is_meant = tests.any(|place| run.get(&place.file).is_some_and(|lines| lines.contains(&place.line)));
    // A release that only undoes the press does nothing the second time.
    let releases = [(); 2].map(|()| send(explorer, UP));
    // A key may well move a panel or the camera for as long as it is held. It doesn't mean to make a switch flicker.
    let matters = |change: &Change| change.is_to_the_game(game) || matches!(change.to, Value::Bool(_));
    let judge = |change: Change| {
        let comes_in = |changes: &Vec<Change>| changes.iter().any(|later| is_again(&change, later));
        let (on_echo, on_release) = (!is_meant && comes_in(&echo), releases.iter().all(comes_in));
        (on_echo || on_release).then_some(Repeat {
            is_harmless: !change.is_to_the_game(game),
            change,
            on_echo,
            on_release,
        })
    };
    net_changes(&down).into_iter().filter(matters).filter_map(judge).min_by_key(|it| it.is_harmless)
}

fn is_again(first: &Change, later: &Change) -> bool {
    let rises = |change: &Change| Some(change.to.as_f64()? > change.from.as_f64()?);
    first.is_from_same_line(later) && first.target == later.target && rises(first) == rises(later)
}

fn finding(chord: &str, repeat: &Repeat) -> Finding {
    let (when, test) = match (repeat.on_echo, repeat.on_release) {
        (true, true) => {
            ("on each echo while it is held, and on release", "not event.is_pressed() or event.is_echo()")
        }
        (true, false) => ("on each echo while it is held", "event.is_echo()"),
        (false, _) => ("on release", "not event.is_pressed()"),
    };
    let message = format!("one press of {chord} changes `{}` again {when}", repeat.change.property);
    let finding =
        Finding::new(Code::KEY_REPEAT, message).help(format!("return first: if {test} then return end"));
    Finding { hook: Some(repeat.change.hook.clone()), ..finding }.note_if(repeat.is_harmless)
}

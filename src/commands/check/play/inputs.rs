//! Finding the keys, commands, text fields and buttons that a mod answers.

use std::collections::HashSet;

use super::clues::{Clues, Literal};
use super::explorer::{Explorer, Outcome};
use crate::base::text::lua_string;
use crate::commands::check::recorder::Place;
use crate::commands::check::step::{Action, Step};
use crate::commands::check::stock_steps;
use crate::game::api::{Hook, keys};

const MODIFIERS: [&str; 8] =
    ["", "shift+", "ctrl+", "alt+", "ctrl+shift+", "ctrl+alt+", "alt+shift+", "meta+"];
/// The modifiers that are tried with a key whose code isn't in the source.
const USUAL_MODIFIERS: usize = 4;
/// No mod is likely to use this key, so it shows what the mod does for any key.
const IDLE_KEY: &str = "meta";
const MOST_CONTROLS: usize = 100;
/// A mod that answers more keys than this is taking text, and has no shortcuts.
const MOST_SHORTCUTS: usize = 40;
/// The frames from a player's use of a control to the next. A mod may register a used callback again meanwhile.
const PAUSE: u32 = 30;
/// Enough presses to reach the end of a list of presets.
const MANY_PRESSES: u32 = 8;
/// What is entered in each text field.
const TYPED: [&str; 2] = ["word\n", "12\n"];

/// A key with its modifiers, at which the mod printed or changed something.
#[derive(Clone)]
pub struct Shortcut {
    pub chord: String,
    pub code: i64,
    pub place: Place,
    pub changes_something: bool,
    /// The key only sets a flag, and the next frame does the work.
    pub is_deferred: bool,
    /// The key did the same without these modifiers.
    pub is_variant: bool,
}

#[derive(Default)]
pub struct Inputs {
    /// One use of each.
    pub steps: Vec<Step>,
    pub shortcuts: Vec<Shortcut>,
}

/// Each step, and a pause after it.
pub fn paced(steps: &[Step]) -> Vec<Step> {
    steps.iter().flat_map(|step| [step.clone(), Action::Frame.times(PAUSE)]).collect()
}

pub fn discover(explorer: &mut Explorer, clues: &Clues) -> Inputs {
    let mut inputs = Inputs::default();
    if explorer.recorder.host.has_hook(Hook::INPUT) {
        inputs.try_keys(explorer, clues);
    }
    inputs.try_controls(explorer);
    inputs
}

/// Holds each named key while frames pass, and presses it while the player types in the terminal.
pub fn in_other_states(explorer: &mut Explorer, clues: &Clues, opening: &[Step]) {
    let host = &explorer.recorder.host;
    let asks_for_focus =
        ["gui_get_focus_owner", "has_focus"].iter().any(|name| clues.members.contains_key(name));
    let hears_frames = host.hears_frames();
    if !host.has_hook(Hook::INPUT) || !(hears_frames || asks_for_focus) || !explorer.can_afford_more() {
        return;
    }
    let named = all_keys(clues).into_iter().filter(|(.., is_named)| *is_named).take(MOST_SHORTCUTS);
    let chords: Vec<String> = named
        .flat_map(|(name, ..)| MODIFIERS[..USUAL_MODIFIERS].iter().map(move |held| format!("{held}{name}")))
        .collect();
    explorer.episode(&[], &[opening]);
    for chord in chords.iter().filter(|_| hears_frames) {
        explorer.step(&Step::lua(format!("game.press({}, {{frames = {PAUSE}}})", lua_string(chord))));
    }
    for chord in chords.iter().filter(|_| asks_for_focus) {
        explorer.play(&[stock_steps::typing(), Step::call("press", chord), Action::Frame.times(2)]);
    }
}

/// Each key once, with whether the source has its code.
fn all_keys(clues: &Clues) -> Vec<(String, i64, bool)> {
    let (numbers, mut codes) = (clues.numbers(), HashSet::new());
    let keys = keys::all().filter(|(name, code)| name != IDLE_KEY && codes.insert(*code));
    keys.map(|(name, code)| (name, code, numbers.contains(&code))).collect()
}

fn effects(outcome: &Outcome) -> usize {
    outcome.changes.len() + outcome.prints
}

impl Inputs {
    fn try_keys(&mut self, explorer: &mut Explorer, clues: &Clues) {
        let keys = all_keys(clues);
        let mut answered = HashSet::new();
        // A mistake that any key shows reads best with an ordinary key in its scenario.
        explorer.try_key("z", |outcome, _| outcome.is_new);
        for (index, held) in MODIFIERS.iter().enumerate() {
            let mut idle = (0, 0);
            // The first press may do what only a first does.
            for _ in 0..2 {
                explorer.try_key(&format!("{held}{IDLE_KEY}"), |outcome, activity| {
                    idle = (activity, effects(outcome));
                    outcome.is_new
                });
            }
            for (name, code, _) in keys.iter().filter(|(.., is_named)| *is_named || index < USUAL_MODIFIERS) {
                let chord = format!("{held}{name}");
                let Some(mut outcome) =
                    explorer.try_key(&chord, |it, activity| it.is_new || activity != idle.0)
                else {
                    continue;
                };
                let press = Step::call("press", &chord);
                let is_variant = !outcome.is_new && self.shortcuts.iter().any(|it| it.code == *code);
                let mut is_deferred = false;
                // A mod that ignores the modifiers answers the key again with each.
                if outcome.is_new || (!answered.contains(code) && answered.len() < MOST_SHORTCUTS) {
                    answered.insert(*code);
                    let later = press_again(explorer, &press).filter(|_| effects(&outcome) <= idle.1);
                    is_deferred = later.is_some();
                    outcome = later.unwrap_or(outcome);
                    self.steps.push(press);
                }
                if is_deferred || effects(&outcome) > idle.1 {
                    let (code, place) = (*code, place_of(*code, &outcome, explorer, clues));
                    let changes_something = !outcome.changes.is_empty();
                    self.shortcuts.push(Shortcut {
                        chord,
                        code,
                        place,
                        changes_something,
                        is_deferred,
                        is_variant,
                    });
                }
            }
        }
        if self.shortcuts.iter().map(|it| it.code).collect::<HashSet<_>>().len() > MOST_SHORTCUTS {
            self.shortcuts.clear();
        }
        self.try_keys_after_keys(explorer, &keys);
    }

    /// One key may open a mode in which others work, and a key may step through a list.
    fn try_keys_after_keys(&mut self, explorer: &mut Explorer, keys: &[(String, i64, bool)]) {
        for first in self.steps.clone() {
            if !explorer.has_lines_to_reach() {
                return;
            }
            explorer.step(&first.times(MANY_PRESSES));
            // A toggle needs a try in each of its states.
            for _ in 0..2 {
                explorer.step(&first);
                for (name, ..) in keys.iter().filter(|(.., is_named)| *is_named) {
                    if explorer
                        .try_key(name, |outcome, _| outcome.is_new || !outcome.changes.is_empty())
                        .is_some_and(|it| it.is_new)
                    {
                        self.steps.extend([first.clone(), Step::call("press", name)]);
                    }
                }
            }
        }
    }

    /// Uses each command, text field and button twice. A click may build more of them.
    fn try_controls(&mut self, explorer: &mut Explorer) {
        let mut tried = HashSet::new();
        while tried.len() < MOST_CONTROLS
            && let Some(control) = controls(explorer).into_iter().find(|control| !tried.contains(control))
        {
            let was_shown = is_shown(explorer, &control);
            let is_hidden = |explorer: &Explorer| was_shown && !is_shown(explorer, &control);
            let once = paced(std::slice::from_ref(&control));
            explorer.play(&once);
            // A button that hides itself can be clicked again only once something brings it back.
            for earlier in paced(&self.steps).chunks(2) {
                if is_hidden(explorer) {
                    explorer.play(earlier);
                }
            }
            if !is_hidden(explorer) {
                explorer.play(&once);
            }
            tried.insert(control.clone());
            self.steps.push(control);
        }
    }
}

/// Presses a key a second time. Gives what the next frame did, if a frame did something after each press and only then.
fn press_again(explorer: &mut Explorer, press: &Step) -> Option<Outcome> {
    let (frame, pause) = (Action::Frame.times(1), Action::Frame.times(PAUSE));
    let (first, between) = (explorer.step(&frame), explorer.step(&pause));
    explorer.step(press);
    let (second, after) = (explorer.step(&frame), explorer.step(&pause));
    ([&first, &between, &second, &after].map(|it| effects(it) > 0) == [true, false, true, false])
        .then_some(first)
}

fn place_of(code: i64, outcome: &Outcome, explorer: &Explorer, clues: &Clues) -> Place {
    let entry = &explorer.package.entry;
    let hook = entry.syntax().ok().and_then(|syntax| syntax.globals.assigned.get(Hook::INPUT.name).copied());
    clues.place_of(Literal::Number(code as f64)).or_else(|| outcome.changes.first()?.place()).unwrap_or_else(
        || Place { file: entry.name.clone(), line: hook.map_or(1, |span| entry.position(span.start).0) },
    )
}

fn controls(explorer: &Explorer) -> Vec<Step> {
    let host = &explorer.recorder.host;
    let commands = host.commands().into_iter().map(|name| Step::call("command", &name));
    let clicks = host.buttons().into_iter().map(|button| Step::call("click", &button.text));
    let typing = host.text_fields().into_iter().flat_map(|name| {
        let field = format!("local field = game.find({})", lua_string(&name));
        let enter =
            |text| format!("{field} field.text = \"\" field.grab_focus() game.type({})", lua_string(text));
        TYPED.map(|text| Step::lua(enter(text)))
    });
    commands.chain(typing).chain(clicks).collect()
}

/// Whether the step clicks a button that a player could see.
fn is_shown(explorer: &Explorer, step: &Step) -> bool {
    explorer.recorder.host.buttons().iter().any(|it| it.is_visible && Step::call("click", &it.text) == *step)
}

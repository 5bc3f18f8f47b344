//! The games that a mod is played through. `docs/checking.md` lists them. A restart costs as much as dozens of steps,
//! so each game serves several ends, and what a mod has no hook for is left out.

use super::Played;
use super::clues::{Clues, Literal};
use super::explorer::Explorer;
use super::probes::Suspicions;
use super::{guesses, inputs, settings};
use crate::commands::check::recorder::Place;
use crate::commands::check::step::{Action, Step};
use crate::commands::check::stock_steps;
use crate::game::api::Hook;

/// How often the first game goes on for another stretch, if each reaches new lines.
const MOST_ROUNDS: usize = 10;
const MOST_SINGLE_SWITCHES: usize = 12;
/// The members that a mod walks a whole tower by, so that its cost grows with the tower.
const WAYS_TO_WALK: [&str; 6] =
    ["get_devices", "get_users", "users", "get_children", "find_children", "device_unit_nodes"];

/// The steps that suit one mod.
struct Plan {
    /// A user and a device.
    few: Vec<Step>,
    /// Every kind of spawn that the mod has a hook for, and those with the values that it compares against.
    spawns: Vec<Step>,
    a_while: Vec<Step>,
    /// `a_while`, and a use of each key, command and button.
    round_of_inputs: Vec<Step>,
    /// The uses alone.
    inputs: Vec<Step>,
}

/// Ends with `None` after the first game, if that shows nothing that the play `earlier` didn't.
pub fn play(explorer: &mut Explorer, clues: &Clues, earlier: Option<&Played>) -> Option<Suspicions> {
    let acts_at_start = !explorer.collect().changes.is_empty();
    explorer.recorder.host.stop_judging_hooks();
    let plan = first_game(explorer, clues);
    if earlier.is_some_and(|earlier| !explorer.differs_from(earlier)) {
        return None;
    }
    let Plan { few, spawns, a_while, round_of_inputs, inputs } = &plan;
    let host = &explorer.recorder.host;
    // Enough frames for a mod that polls to look once.
    let frames = if host.hears_frames() { guesses::count(clues, 130, 1300) } else { 1 };
    let poll = [Action::Frame.times(frames)];
    let old_save = Vec::from_iter(host.has_hook(Hook::SAVE_IMPORT).then(|| Step::lua("game.load({})")));

    explorer.episode(&[], &[&old_save, round_of_inputs, few, a_while]);
    let acts_on_reload =
        !explorer.play(&[Step::lua(stock_steps::RELOAD), stock_steps::settling()]).changes.is_empty();
    explorer.play(&[&few[..], round_of_inputs].concat());

    explorer.episode(&[], &[few, a_while, &poll, &stock_steps::departures(), &poll, spawns, round_of_inputs]);
    if explorer.recorder.host.hears_frames() {
        let leaving = Step::lua(format!("game.new_world{{frames = {frames}}}"));
        let through_menu = [Step::lua("game.to_menu()"), poll[0].clone(), Step::lua(stock_steps::NEW_WORLD)];
        explorer.episode(&[], &[few, &poll, &[leaving], &poll, few, &poll, &through_menu, &poll]);
    }
    inputs::in_other_states(explorer, clues, few);

    for balance in guesses::balances(clues) {
        if explorer.can_afford_more() {
            explorer.episode(&[], &[&[balance], round_of_inputs, few]);
        }
    }
    other_settings(explorer, &plan);

    let long_runs = long_runs(explorer, clues);
    let life = [
        &spawns[..],
        &[stock_steps::settling()],
        round_of_inputs,
        &[Action::DayEnd.times(8), Step::lua(stock_steps::RELOAD)],
        few,
        a_while,
    ]
    .concat();
    let switched_on = Some(settings::configurations(explorer.package).on).filter(|on| !on.is_empty());
    explorer.played.lives = [Vec::new()]
        .into_iter()
        .chain(switched_on)
        .map(|settings| [settings, life.clone()].concat())
        .collect();
    explorer.episode(
        &[],
        &[
            few,
            &without_clicks(round_of_inputs),
            &[Step::lua(stock_steps::NEW_WORLD)],
            few,
            round_of_inputs,
            &long_runs,
        ],
    );
    // A finding keeps the first steps that show it, and a basement makes it a note. So this comes last.
    explorer.play(&[&stock_steps::basement()[..], a_while].concat());
    Some(Suspicions { acts_at_start, acts_on_reload, inputs: inputs::paced(&without_clicks(inputs)) })
}

/// Fills a tower, finds what the mod answers, and plays on while that reaches new lines.
fn first_game(explorer: &mut Explorer, clues: &Clues) -> Plan {
    let mut a_while = stock_steps::a_while();
    let is_required = |module: &str| clues.place_of(Literal::Text(module)).is_some();
    a_while.extend(stock_steps::of_extensions(is_required));
    explorer.play(
        &[stock_steps::users(), stock_steps::devices(), vec![stock_steps::equipment()], a_while.clone()]
            .concat(),
    );

    let found = inputs::discover(explorer, clues);
    let commands = explorer.recorder.host.commands_of(&explorer.package.id).into_iter().map(|name| {
        let entry = Place { file: explorer.package.entry.name.clone(), line: 1 };
        let place = clues.place_of(Literal::Text(&name)).unwrap_or(entry);
        (name, place)
    });
    explorer.played.footprint.commands = commands.collect();
    explorer.played.footprint.shortcuts = found.shortcuts;
    let host = &explorer.recorder.host;
    explorer.played.has_console =
        host.find("DebugLayer").is_some_and(|it| host.get(it, "enabled").is_ok_and(|it| it == true.into()));

    let round = [Action::Frame.times(300), Action::DayEnd.times(7), Action::PlayedDay.times(3)];
    for _ in 0..MOST_ROUNDS {
        if !explorer.play(&round).is_new || !explorer.can_afford_more() {
            break;
        }
    }
    let [hears_users, hears_floors, hears_devices] =
        [Hook::USER_SPAWNED, Hook::LOCATION_SPAWNED, Hook::DEVICE_SPAWNED]
            .map(|it| explorer.recorder.host.has_hook(it));
    if hears_devices && explorer.can_afford_more() {
        explorer.play(&stock_steps::every_product());
    }
    if hears_users && explorer.has_lines_to_reach() {
        explorer.play(&stock_steps::every_profile());
    }
    let spawns = [
        if hears_users || hears_floors { stock_steps::users() } else { vec![Step::lua(stock_steps::USER)] },
        if hears_devices { stock_steps::devices() } else { vec![Step::lua(stock_steps::DEVICE)] },
        guesses::spawns(clues, explorer.recorder.host.game()),
    ];
    let round_of_inputs = [&a_while[..], &inputs::paced(&found.steps)].concat();
    if WAYS_TO_WALK.iter().any(|name| clues.members.contains_key(name)) && explorer.can_afford_more() {
        explorer.play(&[stock_steps::grown(), without_clicks(&round_of_inputs)].concat());
    }
    Plan { few: stock_steps::few(), spawns: spawns.concat(), a_while, round_of_inputs, inputs: found.steps }
}

/// A button may hide itself for good, so a second round of inputs in one Lua state can't have the clicks too.
fn without_clicks(round_of_inputs: &[Step]) -> Vec<Step> {
    round_of_inputs.iter().filter(|step| !step.is_click()).cloned().collect()
}

/// The steps that bring each of the mod's counters past the numbers that it compares against.
fn long_runs(explorer: &Explorer, clues: &Clues) -> Vec<Step> {
    let host = &explorer.recorder.host;
    let runs = [
        (host.hears_frames(), Action::Frame, 0, 20_000),
        (host.hears_frames(), Action::Second, 120, 3_600),
        (host.hears_frames() || host.has_hook(Hook::END_OF_DAY), Action::DayEnd, 8, 400),
        (host.has_hook(Hook::USER_SPAWNED), Action::Lua(stock_steps::USER.into()), 0, 300),
        (host.has_hook(Hook::DEVICE_SPAWNED), Action::Lua(stock_steps::DEVICE.into()), 0, 300),
    ];
    let heard = runs.into_iter().filter(|(is_heard, ..)| *is_heard);
    let runs = heard.map(|(_, action, least, most)| action.times(guesses::count(clues, least, most)));
    runs.chain([Action::Frame.times(1)]).collect()
}

fn other_settings(explorer: &mut Explorer, plan: &Plan) {
    let settings::Configurations { on, off, values } = settings::configurations(explorer.package);
    let play = |explorer: &mut Explorer, settings: &[Step]| {
        if !settings.is_empty() && explorer.can_afford_more() {
            explorer.episode(settings, &[&plan.spawns, &plan.round_of_inputs]);
        }
    };
    let before = explorer.lines_run();
    play(explorer, &on);
    let wakes_code = explorer.lines_run() != before;
    play(explorer, &off);
    for values in &values {
        play(explorer, values);
        if wakes_code {
            play(explorer, &[&on[..], values].concat());
        }
    }
    // One switch can hide the code of another.
    for switch in [on, off].iter().filter(|all| all.len() > 1).flatten().take(MOST_SINGLE_SWITCHES) {
        if explorer.has_lines_to_reach() {
            play(explorer, std::slice::from_ref(switch));
        }
    }
}

//! The games that a mod is played through. `docs/checking.md` lists them. A restart costs as much as dozens of steps,
//! so each game serves several ends, and what a mod has no hook for is left out.

use super::clues::{Clues, Literal};
use super::player::Player;
use super::probes::Suspicions;
use super::{guesses, inputs, settings};
use crate::commands::check::session::Place;
use crate::commands::check::step::{Action, Step};
use crate::commands::check::tower;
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
    session: Vec<Step>,
}

pub fn play(player: &mut Player, clues: &Clues) -> Suspicions {
    let acts_at_start = player.restart(&[]).is_some_and(|outcome| !outcome.changes.is_empty());
    player.session.host.stop_judging_hooks();
    let plan = first_game(player, clues);
    let Plan { few, spawns, a_while, session } = &plan;

    player.episode(&[], &[session, few, a_while]);
    let acts_on_reload = !player.play(&[Step::lua(tower::RELOAD), tower::settling()]).changes.is_empty();
    player.play(&[&few[..], session].concat());

    player.episode(&[], &[few, a_while, &tower::departures(), spawns, session]);

    for balance in guesses::balances(clues) {
        if player.can_afford_more() {
            player.episode(&[], &[&[balance], session, few]);
        }
    }
    other_settings(player, &plan);

    let long_runs = long_runs(player, clues);
    player.episode(
        &[],
        &[few, &without_clicks(session), &[Step::lua(tower::NEW_WORLD)], few, session, &long_runs],
    );
    // A finding keeps the first steps that show it, and a basement makes it a note. So this comes last.
    player.play(&[&tower::basement()[..], a_while].concat());
    Suspicions { acts_at_start, acts_on_reload }
}

/// Fills a tower, finds what the mod answers, and plays on while that reaches new lines.
fn first_game(player: &mut Player, clues: &Clues) -> Plan {
    let mut a_while = tower::a_while();
    let is_required = |module: &str| clues.place_of(Literal::Text(module)).is_some();
    a_while.extend(tower::of_extensions(is_required));
    player.play(&[tower::users(), tower::devices(), vec![tower::equipment()], a_while.clone()].concat());

    let found = inputs::discover(player, clues);
    let commands = player.session.host.commands_of(&player.package.id).into_iter().map(|name| {
        let entry = Place { file: player.package.entry.name.clone(), line: 1 };
        let place = clues.place_of(Literal::Text(&name)).unwrap_or(entry);
        (name, place)
    });
    player.played.footprint.commands = commands.collect();
    player.played.footprint.shortcuts = found.shortcuts;

    let round = [Action::Frame.times(300), Action::DayEnd.times(7), Action::PlayedDay.times(3)];
    for _ in 0..MOST_ROUNDS {
        if !player.play(&round).is_new || !player.can_afford_more() {
            break;
        }
    }
    let [hears_users, hears_floors, hears_devices] =
        [Hook::USER_SPAWNED, Hook::LOCATION_SPAWNED, Hook::DEVICE_SPAWNED]
            .map(|it| player.session.host.has_hook(it));
    if hears_devices && player.can_afford_more() {
        player.play(&tower::every_product());
    }
    if hears_users && player.has_lines_to_reach() {
        player.play(&tower::every_profile());
    }
    let spawns = [
        if hears_users || hears_floors { tower::users() } else { vec![Step::lua(tower::USER)] },
        if hears_devices { tower::devices() } else { vec![Step::lua(tower::DEVICE)] },
        guesses::spawns(clues, player.session.host.game()),
    ];
    let session = [&a_while[..], &inputs::paced(&found.steps)].concat();
    if WAYS_TO_WALK.iter().any(|name| clues.members.contains_key(name)) && player.can_afford_more() {
        player.play(&[tower::grown(), without_clicks(&session)].concat());
    }
    Plan { few: tower::few(), spawns: spawns.concat(), a_while, session }
}

/// A button may hide itself for good, so a second session in one Lua state can't have the clicks too.
fn without_clicks(session: &[Step]) -> Vec<Step> {
    session.iter().filter(|step| !step.is_click()).cloned().collect()
}

/// The steps that bring each of the mod's counters past the numbers that it compares against.
fn long_runs(player: &Player, clues: &Clues) -> Vec<Step> {
    let host = &player.session.host;
    let runs = [
        (host.hears_frames(), Action::Frame, 0, 20_000),
        (host.hears_frames(), Action::Second, 120, 3_600),
        (host.hears_frames() || host.has_hook(Hook::END_OF_DAY), Action::DayEnd, 8, 400),
        (host.has_hook(Hook::USER_SPAWNED), Action::Lua(tower::USER.into()), 0, 300),
        (host.has_hook(Hook::DEVICE_SPAWNED), Action::Lua(tower::DEVICE.into()), 0, 300),
    ];
    let heard = runs.into_iter().filter(|(is_heard, ..)| *is_heard);
    let runs = heard.map(|(_, action, least, most)| action.times(guesses::count(clues, least, most)));
    runs.chain([Action::Frame.times(1)]).collect()
}

fn other_settings(player: &mut Player, plan: &Plan) {
    let settings::Configurations { on, off, values } = settings::configurations(player.package);
    let play = |player: &mut Player, settings: &[Step]| {
        if !settings.is_empty() && player.can_afford_more() {
            player.episode(settings, &[&plan.spawns, &plan.session]);
        }
    };
    let before = player.lines_run();
    play(player, &on);
    let wakes_code = player.lines_run() != before;
    play(player, &off);
    for values in &values {
        play(player, values);
        if wakes_code {
            play(player, &[&on[..], values].concat());
        }
    }
    // One switch can hide the code of another.
    for switch in [on, off].iter().filter(|all| all.len() > 1).flatten().take(MOST_SINGLE_SWITCHES) {
        if player.has_lines_to_reach() {
            play(player, std::slice::from_ref(switch));
        }
    }
}

//! Playing one mod as a player would. `docs/checking.md` lists the episodes.

mod clues;
mod guesses;
mod inputs;
mod player;
mod probes;
mod settings;
mod shorten;

use std::collections::{BTreeMap, BTreeSet};

pub use inputs::Shortcut;

use super::session::{Place, Session};
use super::step::{self, Action, Step};
use super::{Write, tower};
use crate::api::Hook;
use crate::bridge::lines_with_code;
use crate::host::{Monitor, Setup};
use crate::package::{Collection, Package};
use crate::{Finding, Result, Severity};
use clues::{Clues, Literal};
use player::Player;
use shorten::Shortener;

/// How often play goes on for another stretch, if each reaches new lines.
const MOST_ROUNDS: usize = 10;

/// Line numbers, by file.
pub type Reached = BTreeMap<String, BTreeSet<u32>>;

#[derive(Default)]
pub struct Played {
    pub findings: Vec<Finding>,
    /// The lines that have code, and those that ran.
    pub lines: Reached,
    pub reached: Reached,
    pub writes: Vec<Write>,
    pub footprint: Footprint,
}

/// What a mod takes and touches with its settings as they are, which another mod may too.
#[derive(Default)]
pub struct Footprint {
    pub shortcuts: Vec<Shortcut>,
    pub commands: BTreeMap<String, Place>,
    /// Each hook, with a property that is written in it.
    pub writes: BTreeSet<(String, String)>,
    /// The members that the source reads.
    pub reads: BTreeSet<String>,
}

/// `mods` are the package and those that it needs. Each scenario begins with `preamble`.
pub fn play(
    package: &Package,
    mods: Collection,
    setup: &Setup,
    preamble: &[Step],
    monitor: &Monitor,
) -> Result<Played> {
    let files = package.sources()?;
    let clues = Clues::of(&files);
    let session = Session::new(mods, &Setup { reach: true, ..setup.clone() }, monitor)?;
    let in_sample_world = session.take().findings;
    let lines = files.iter().map(|file| (file.name.clone(), lines_with_code(file))).collect();
    let mut player = Player::new(session, package, Played { lines, ..Played::default() });
    player.played.footprint.reads = clues.members.keys().map(|name| (*name).to_owned()).collect();

    let inputs = first_tower(&mut player, &clues);
    further_towers(&mut player, &clues, &inputs);
    let above_ground = player.found.len();
    player.episode(&[], &[&tower::basement(), &tower::a_while()]);
    let in_basement = above_ground..player.found.len();
    player.played.reached = player.lines_run();
    let probed = probes::run(&mut player, &clues);

    let Player { session, found, mut played, .. } = player;
    let mut shortener = Shortener::new(session, &in_sample_world);
    let shown_by = |finding: Finding, steps: Vec<Step>| Finding {
        scenario: (!steps.is_empty()).then(|| step::scenario(&[preamble, &steps].concat())),
        ..finding
    };
    for (index, (finding, trail)) in found.into_iter().enumerate() {
        let steps =
            if finding.severity == Severity::Note { Vec::new() } else { shortener.shorten(&finding, &trail) };
        let needs_basement = in_basement.contains(&index) && !steps.is_empty();
        played.findings.push(shown_by(if needs_basement { in_a_basement(finding) } else { finding }, steps));
    }
    let probed = probed.into_iter().map(|(finding, steps)| shown_by(finding, steps));
    played.findings.extend(probed.filter_map(|finding| package.attribute_unless_allowed(finding)));
    Ok(played)
}

fn in_a_basement(finding: Finding) -> Finding {
    let message = format!("{}; that takes a floor below 0, which the game may never build", finding.message);
    Finding { message, ..finding }.severity(Severity::Note)
}

/// Fills a tower, finds what the mod answers, and plays on while that reaches new lines. Returns a use of each input.
fn first_tower(player: &mut Player, clues: &Clues) -> Vec<Step> {
    player.episode(&[], &[&tower::spawns(), &tower::a_while()]);
    let found = inputs::discover(player, clues);
    let commands = player.session.host.commands_of(&player.package.id).into_iter().map(|name| {
        let entry = Place { file: player.package.entry.name.clone(), line: 1 };
        let place = clues.place_of(Literal::Text(&name)).unwrap_or(entry);
        (name, place)
    });
    player.played.footprint.commands = commands.collect();
    player.played.footprint.shortcuts = found.shortcuts;
    let inputs = inputs::paced(&found.steps);

    let round = [Action::Frame.times(300), Action::DayEnd.times(7), Action::PlayedDay.times(3)];
    for _ in 0..MOST_ROUNDS {
        if !player.play(&round).is_new || !player.can_afford_more() {
            break;
        }
    }
    let has_hook = |hook| player.session.host.has_hook(hook);
    let (hears_users, hears_devices) = (has_hook(Hook::USER_SPAWNED), has_hook(Hook::DEVICE_SPAWNED));
    if hears_devices && player.can_afford_more() {
        player.play(&tower::every_product());
    }
    if hears_users && player.has_lines_to_reach() {
        player.play(&tower::every_profile());
    }
    inputs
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

fn further_towers(player: &mut Player, clues: &Clues, inputs: &[Step]) {
    let (spawns, a_while, long_runs) = (tower::spawns(), tower::a_while(), long_runs(player, clues));
    let (few, session) = (&spawns[..2], [&a_while[..], inputs].concat());
    player.episode(&[], &[&session]);
    player.episode(&[], &[few, &a_while, &tower::departures(), &session]);
    player.episode(&[], &[few, &session, &[Step::lua(tower::RELOAD)], few, &session]);
    // A button may hide itself for good, so each is clicked only once in a Lua state.
    let without_clicks: Vec<Step> = session.iter().filter(|step| !step.is_click()).cloned().collect();
    player.episode(&[], &[few, &without_clicks, &[Step::lua(tower::NEW_WORLD)], few, &session]);
    player.episode(&[], &[few, &long_runs]);

    let guessed = guesses::spawns(clues, player.session.host.game());
    if player.can_afford_more() && !guessed.is_empty() {
        player.episode(&[], &[&guessed, &session]);
    }
    for balance in guesses::balances(clues) {
        if player.can_afford_more() {
            player.episode(&[], &[&[balance], &session, few]);
        }
    }
    let configurations = settings::configurations(player.package);
    for settings in &configurations.broad {
        if player.can_afford_more() {
            player.episode(settings, &[&spawns, &guessed, &session]);
        }
    }
    for settings in &configurations.narrow {
        if player.has_lines_to_reach() {
            player.episode(settings, &[&spawns, &session]);
        }
    }
}

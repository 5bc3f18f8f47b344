//! Playing one mod as a player would, and giving each finding a scenario.

mod clues;
mod episodes;
mod explorer;
mod guesses;
mod inputs;
mod probes;
mod settings;
mod shorten;
mod state;
pub mod unreached;

use std::collections::{BTreeMap, BTreeSet};

pub use inputs::Shortcut;

use super::Example;
use super::recorder::{Place, Recorder};
use super::step::{self, Step};
use super::stock_steps;
use crate::analysis::lines_with_code;
use crate::base::threads;
use crate::host::LineRecording;
use crate::host::{Monitor, Setup};
use crate::package::Collection;
use crate::{Finding, Result, Severity};
use clues::Clues;
use explorer::Explorer;

/// Line numbers, by file.
pub type Reached = BTreeMap<String, BTreeSet<u32>>;

#[derive(Default)]
pub struct Played {
    pub findings: Vec<Finding>,
    /// The lines that have code, and those that ran.
    pub lines: Reached,
    pub reached: Reached,
    pub writes: Vec<Example>,
    pub footprint: Footprint,
    /// Games that use all that the mod answers: one with its own settings, and one with every switch on.
    pub lives: Vec<Vec<Step>>,
    /// The debug console was on at the end of the first game.
    has_console: bool,
    /// Under its own settings, the mod has changed the game itself, and not only its UI.
    changes_the_game: bool,
}

/// The keys, commands and properties that a mod uses under its current settings. Conflict detection compares two
/// of these.
#[derive(Default)]
pub struct Footprint {
    pub shortcuts: Vec<Shortcut>,
    pub commands: BTreeMap<String, Place>,
    /// Each hook, with a property that is written in it.
    pub writes: BTreeSet<(String, String)>,
    /// The members that the source reads.
    pub reads: BTreeSet<String>,
}

/// `mods` are the mod to play, and then those that it needs. Each scenario begins with `preamble`.
///
/// `earlier` is a play of the same mod without its optional dependencies. If the mod never names those, and they do
/// nothing to the first game, this play would only repeat it, and ends there.
pub fn play(
    mods: &Collection,
    setup: &Setup,
    preamble: &[Step],
    earlier: Option<&Played>,
    monitor: &Monitor,
) -> Result<Played> {
    let package = &mods.packages[0];
    let files = package.sources()?;
    let clues = Clues::of(&files);
    let recorder = Recorder::new(mods.clone(), setup, Some(LineRecording::Reached), monitor)?;
    let at_start = recorder.host.findings();
    let lines = files.iter().map(|file| (file.name.clone(), lines_with_code(file))).collect();
    let mut explorer = Explorer::new(recorder, package, Played { lines, ..Played::default() });
    explorer.played.footprint.reads = clues.members.keys().map(|name| (*name).to_owned()).collect();

    let earlier = earlier.filter(|_| !mods.packages[1..].iter().any(|other| clues.mentions(&other.id)));
    let Some(suspicions) = episodes::play(&mut explorer, &clues, earlier) else {
        return Ok(Played::default());
    };
    explorer.played.reached = explorer.lines_run();
    let found = std::mem::take(&mut explorer.found);
    let (probed, shortened) = threads::beside(
        || -> Result<_> {
            let mut probed = probes::run(&mut explorer, &clues, &files, &suspicions);
            probed.extend(probes::pairs_order::check(mods, setup, &explorer.played, monitor)?);
            Ok(probed)
        },
        || shorten::all(&found, &at_start, || Recorder::new(mods.clone(), setup, None, monitor)),
    );
    let late = shorten::all(&explorer.found, &at_start, || Ok(explorer.recorder))?;
    let mut played = explorer.played;
    let shown_by = |finding: Finding, steps: Vec<Step>| Finding {
        scenario: (!steps.is_empty()).then(|| step::scenario(&[preamble, &steps].concat())),
        ..finding
    };
    for (finding, steps) in shortened?.into_iter().chain(late) {
        let needs_basement = stock_steps::basement().iter().any(|step| steps.contains(step));
        played.findings.push(shown_by(if needs_basement { in_a_basement(finding) } else { finding }, steps));
    }
    let probed = probed?.into_iter().map(|(finding, steps)| shown_by(finding, steps));
    played.findings.extend(probed.filter_map(|finding| package.attribute_unless_allowed(finding)));
    Ok(played)
}

fn in_a_basement(finding: Finding) -> Finding {
    let message = format!("{}; that takes a floor below 0, which the game may never build", finding.message);
    Finding { message, ..finding }.severity(Severity::Note)
}

impl Played {
    /// Adds what another play of the same mod has found and reached.
    pub fn add(&mut self, other: Self) {
        self.findings.extend(other.findings);
        other
            .reached
            .into_iter()
            .for_each(|(file, lines)| self.reached.entry(file).or_default().extend(lines));
    }
}

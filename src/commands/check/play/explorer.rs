//! Taking steps with one mod, and remembering which led to each finding.

use std::collections::{BTreeMap, HashSet};

use super::{Played, Reached};
use crate::base::finding::Identity;
use crate::commands::check::Example;
use crate::commands::check::recorder::Recorder;
use crate::commands::check::step::{self, Step};
use crate::package::Package;
use crate::{Change, Code, Finding};

/// In instructions. A repeated step ends early once it has cost this much.
const STEP_BUDGET: u64 = 2_000_000;
/// Past this, only the episodes that every mod gets are played.
const BUDGET: u64 = 15_000_000;
/// A repeated step runs in batches, of which this is the first.
const FIRST_BATCH: u32 = 32;
const MOST_EXAMPLES: usize = 3;

/// What the mod did in a step.
#[derive(Default)]
pub struct Outcome {
    pub changes: Vec<Change>,
    pub prints: usize,
    /// A line ran or a finding came for the first time.
    pub is_new: bool,
}

/// The steps since a restart, each with whether it brought something new.
pub type Trail = Vec<(Step, bool)>;

pub struct Explorer<'a> {
    pub recorder: Recorder,
    pub package: &'a Package,
    pub found: Vec<(Finding, Trail)>,
    pub played: Played,
    trail: Trail,
    seen: HashSet<Identity>,
    lines_reached: usize,
    /// For each line, file and property, the changes that are kept as examples.
    examples: BTreeMap<(u32, String, String), Vec<(String, String)>>,
    /// A mod that runs away would do so at every step, and take its whole limit each time.
    has_run_away: bool,
    have_others_acted: bool,
}

impl<'a> Explorer<'a> {
    pub fn new(recorder: Recorder, package: &'a Package, played: Played) -> Self {
        let (found, trail, seen, examples) = Default::default();
        Self {
            recorder,
            package,
            found,
            played,
            trail,
            seen,
            lines_reached: 0,
            examples,
            has_run_away: false,
            have_others_acted: false,
        }
    }

    pub fn can_afford_more(&self) -> bool {
        !self.has_run_away && self.recorder.work < BUDGET
    }

    /// Starts a fresh game. `None` if the settings are refused.
    pub fn restart(&mut self, settings: &[Step]) -> Option<Outcome> {
        (!self.has_run_away && self.recorder.run(&step::restart(settings))).then(|| {
            self.trail = settings.iter().map(|step| (step.clone(), true)).collect();
            self.collect()
        })
    }

    pub fn episode(&mut self, settings: &[Step], parts: &[&[Step]]) {
        if self.restart(settings).is_some() {
            parts.iter().for_each(|steps| _ = self.play(steps));
        }
    }

    pub fn play(&mut self, steps: &[Step]) -> Outcome {
        let mut all = Outcome::default();
        steps.iter().for_each(|step| all.add(self.step(step)));
        all
    }

    pub fn step(&mut self, step: &Step) -> Outcome {
        let (mut all, mut done, start) = (Outcome::default(), 0, self.recorder.work);
        let Step::Act(action, count) = step else { return all };
        while done < *count && !self.has_run_away && self.recorder.work - start < STEP_BUDGET {
            let batch = (count - done).min(done.max(FIRST_BATCH));
            let has_run = self.recorder.run(&action.lua(batch));
            if done > 0 {
                self.trail.pop();
            }
            done += batch;
            self.trail.push((step.times(done), all.is_new));
            all.add(self.collect());
            if !has_run {
                self.trail.pop();
                break;
            }
        }
        all
    }

    /// Presses a key. Unless `counts` accepts the outcome, the key stays out of later scenarios and this gives `None`.
    pub fn try_key(&mut self, chord: &str, counts: impl FnOnce(&Outcome, u64) -> bool) -> Option<Outcome> {
        if self.has_run_away {
            return None;
        }
        let before = self.recorder.host.activity();
        self.recorder.press(chord);
        self.trail.push((Step::call("press", chord), false));
        let outcome = self.collect();
        let counts = counts(&outcome, self.recorder.host.activity() - before);
        if !counts {
            self.trail.pop();
        }
        counts.then_some(outcome)
    }

    /// Whether a finding is this mod's. Dependencies are judged against all the mods, not the few that are loaded here.
    fn owns(&self, finding: &Finding) -> bool {
        finding.mod_id.as_ref() == Some(&self.package.id) && finding.code != Code::DEPENDENCY
    }

    /// What the mod has done since the last step, or since the start.
    pub fn collect(&mut self) -> Outcome {
        let mut heard = self.recorder.take();
        self.have_others_acted |= heard.changes.iter().any(|change| change.mod_id != self.package.id)
            || self.recorder.host.has_objects_beside(&self.package.id);
        heard.changes.retain(|change| change.mod_id == self.package.id);
        if !matches!(self.trail.first(), Some((Step::Setting(_), _))) {
            heard.changes.iter().for_each(|change| self.note_write(change));
        }
        heard.changes.retain(|change| change.from != change.to);
        self.has_run_away |=
            heard.findings.iter().any(|it| it.code == Code::LIMIT_EXCEEDED && it.subject != "depth");
        heard.findings.retain(|finding| self.owns(finding) && self.seen.insert(finding.identity()));
        let lines = self.recorder.host.lines_reached();
        let is_new = std::mem::replace(&mut self.lines_reached, lines) < lines || !heard.findings.is_empty();
        if let Some((_, was_new)) = self.trail.last_mut() {
            *was_new |= is_new;
        }
        self.found.extend(heard.findings.into_iter().map(|finding| (finding, self.trail.clone())));
        Outcome { changes: heard.changes, prints: heard.prints, is_new }
    }

    fn note_write(&mut self, change: &Change) {
        self.played.changes_the_game =
            self.played.changes_the_game || change.is_to_the_game(self.recorder.host.game());
        let Some(place) = change.place() else { return };
        let examples =
            self.examples.entry((place.line, place.file.clone(), change.property.clone())).or_default();
        if examples.len() == MOST_EXAMPLES {
            return;
        }
        self.played.footprint.writes.insert((change.hook.clone(), change.property.clone()));
        let values = (change.from.to_string(), change.to.to_string());
        if change.from != change.to && !examples.contains(&values) {
            examples.push(values);
            self.played.writes.extend(Example::of(change.clone()));
        }
    }

    /// The lines of the mod that have run since the host's coverage was last taken.
    pub fn lines_run(&self) -> Reached {
        let mut reached = Reached::new();
        for (file, lines) in self.recorder.host.coverage().unwrap_or_default().into_values() {
            if file.path.starts_with(&self.package.files.root) {
                reached.entry(file.name.clone()).or_default().extend(lines.keys());
            }
        }
        reached
    }

    /// Whether the other mods have done anything to the world, or this play has a line or a finding that `other` lacks.
    pub fn differs_from(&self, other: &Played) -> bool {
        let known: HashSet<Identity> = other.findings.iter().map(Finding::identity).collect();
        self.have_others_acted || !self.seen.is_subset(&known) || !covers(&other.reached, &self.lines_run())
    }

    pub fn has_lines_to_reach(&self) -> bool {
        self.can_afford_more() && !covers(&self.lines_run(), &self.played.lines)
    }
}

/// Whether `reached` has every line of `wanted`.
fn covers(reached: &Reached, wanted: &Reached) -> bool {
    wanted.iter().all(|(file, lines)| reached.get(file).is_some_and(|it| lines.is_subset(it)))
}

impl Outcome {
    pub fn add(&mut self, other: Self) {
        self.changes.extend(other.changes);
        self.prints += other.prints;
        self.is_new |= other.is_new;
    }
}

//! Cutting the steps that led to a finding down to those that it needs.

use std::collections::{HashMap, HashSet};

use super::explorer::Trail;
use crate::base::finding::Identity;
use crate::commands::check::recorder::Recorder;
use crate::commands::check::step::{self, Step};
use crate::{Code, Finding, Result, Severity};

/// For all the findings of one mod, in replays and in instructions.
const MOST_REPLAYS: usize = 300;
const BUDGET: u64 = 20_000_000;

/// Each finding with its steps. A note needs none. `recorder` is called only if there is something to replay.
pub fn all(
    found: &[(Finding, Trail)],
    at_start: &[Finding],
    recorder: impl FnOnce() -> Result<Recorder>,
) -> Result<Vec<(Finding, Vec<Step>)>> {
    let needs_steps = |finding: &Finding| finding.severity > Severity::Note;
    let recorder = found.iter().any(|(finding, _)| needs_steps(finding)).then(recorder).transpose()?;
    let mut shortener = recorder.map(|recorder| Shortener::new(recorder, at_start));
    let with_steps = |(finding, trail): &(Finding, Trail)| {
        let steps = shortener.as_mut().filter(|_| needs_steps(finding)).map(|it| it.shorten(finding, trail));
        (finding.clone(), steps.unwrap_or_default())
    };
    Ok(found.iter().map(with_steps).collect())
}

struct Shortener {
    recorder: Recorder,
    /// The findings that each list of steps gives.
    replays: HashMap<Vec<Step>, HashSet<Identity>>,
    /// What earlier findings needed before their last step. The next one is likely to need the same.
    openings: Vec<Vec<Step>>,
}

impl Shortener {
    /// `at_start` are the findings that come without any step.
    fn new(mut recorder: Recorder, at_start: &[Finding]) -> Self {
        recorder.work = 0;
        recorder.take();
        recorder.host.stop_judging_hooks();
        let replays = HashMap::from([(Vec::new(), at_start.iter().map(Finding::identity).collect())]);
        Self { recorder, replays, openings: vec![Vec::new()] }
    }

    fn shows(&mut self, steps: &[Step], finding: &Identity) -> bool {
        if !self.replays.contains_key(steps)
            && self.replays.len() < MOST_REPLAYS
            && self.recorder.work < BUDGET
        {
            let mut lines = std::iter::once(step::restart(steps)).chain(step::actions(steps));
            let all_ran = lines.all(|line| self.recorder.run(&line));
            let found =
                self.recorder.take().findings.iter().filter(|_| all_ran).map(Finding::identity).collect();
            self.replays.insert(steps.to_vec(), found);
        }
        self.replays.get(steps).is_some_and(|found| found.contains(finding))
    }

    fn shorten(&mut self, finding: &Finding, trail: &Trail) -> Vec<Step> {
        let identity = finding.identity();
        let all: Vec<Step> = trail.iter().map(|(step, _)| step.clone()).collect();
        let Some(last) = all.last().filter(|_| !self.shows(&[], &identity)) else { return Vec::new() };
        let after = |opening: &[Step]| [opening, std::slice::from_ref(last)].concat();
        let keeping = |keep: &dyn Fn(&(Step, bool)) -> bool| {
            after(
                &trail[..trail.len() - 1]
                    .iter()
                    .filter(|it| keep(it))
                    .map(|it| it.0.clone())
                    .collect::<Vec<_>>(),
            )
        };
        if let Some(steps) =
            self.openings.clone().iter().map(|it| after(it)).find(|it| self.shows(it, &identity))
        {
            return self.fewest_repeats(steps, &identity);
        }
        let likely = [
            keeping(&|(step, _)| step == last),
            keeping(&|(step, _)| !step.is_action()),
            keeping(&|(_, was_new)| *was_new),
        ];
        let mut steps = likely.into_iter().find(|steps| self.shows(steps, &identity)).unwrap_or(all.clone());
        // Each replay of a passed limit takes the whole limit.
        if finding.code != Code::LIMIT_EXCEEDED {
            self.drop_stretches(&mut steps, &identity);
        }
        let steps = self.fewest_repeats(steps, &identity);
        if let [opening @ .., _] = &steps[..]
            && opening.len() < 4
            && !opening.contains(last)
        {
            self.openings
                .insert(self.openings.partition_point(|it| it.len() <= opening.len()), opening.to_vec());
        }
        steps
    }

    /// Drops ever smaller stretches, keeping the last step, while the finding still comes.
    fn drop_stretches(&mut self, steps: &mut Vec<Step>, finding: &Identity) {
        let mut stretch = steps.len() / 2;
        while stretch > 0 {
            let (mut start, before) = (0, steps.len());
            while start + 1 < steps.len() {
                let shorter = [&steps[..start], &steps[(start + stretch).min(steps.len() - 1)..]].concat();
                if self.shows(&shorter, finding) { *steps = shorter } else { start += stretch }
            }
            // A step may have stayed only for the sake of a later one that is now gone.
            stretch = (stretch / 2).max(usize::from(steps.len() < before)).min(steps.len() - 1);
        }
    }

    /// Halves its way to the lowest count of each repeated step.
    fn fewest_repeats(&mut self, mut steps: Vec<Step>, finding: &Identity) -> Vec<Step> {
        for index in 0..steps.len() {
            let Step::Act(_, mut enough) = steps[index] else { continue };
            let mut too_few = 0;
            while too_few + 1 < enough && finding.code != Code::LIMIT_EXCEEDED {
                let count = if too_few == 0 { 1 } else { too_few.midpoint(enough) };
                steps[index] = steps[index].times(count);
                if self.shows(&steps, finding) { enough = count } else { too_few = count }
            }
            steps[index] = steps[index].times(enough);
        }
        steps
    }
}

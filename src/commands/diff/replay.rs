//! Playing a scenario on a scratch world, and telling how two such plays differ.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::base::event::NetChanges;
use crate::base::finding::new_findings;
use crate::host::driver::Scenario;
use crate::host::{Monitor, Setup};
use crate::package::Collection;
use crate::package::settings;
use crate::{Change, Event, Finding, Result, Severity};

/// A scenario can make millions of changes; the first are enough to show a difference.
const MOST_FOLLOWED: usize = 50_000;

/// What stays the same about an object from one replay to the next, where its number may not:
/// its floor, its label, its class, and how many like it came before.
type Subject<'a> = (Option<i64>, &'a str, &'a str, usize);

#[derive(Default)]
pub struct Replay {
    changes: NetChanges,
    findings: Vec<Finding>,
    log: Vec<String>,
    income: i128,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Difference {
    /// What was played, as in `the sample tower`.
    pub scenario: String,
    /// Each goes from the value that the old code left to the value that the new code leaves.
    pub changes: Vec<Change>,
    pub came: Vec<Finding>,
    pub went: Vec<Finding>,
    pub income: Option<(i128, i128)>,
    /// The log lines that are new, or else those that are gone.
    pub log: Vec<String>,
}

impl Replay {
    pub fn of(collection: Collection, setup: &Setup, scenario: &Scenario, monitor: &Monitor) -> Result<Self> {
        let setup =
            Setup { overrides: settings::relevant(&collection.packages, &setup.overrides), ..setup.clone() };
        let replay = Rc::new(RefCell::new(Self::default()));
        let recording = replay.clone();
        let host = setup
            .builder(monitor)
            .on_event(move |event| recording.borrow_mut().note(event))
            .start(collection, Vec::new())?;
        scenario.play(&host)?;
        let income = host.income().with_mods;
        Ok(Self {
            income,
            log: host.logs().iter().map(|line| without_line_numbers(line)).collect(),
            ..replay.take()
        })
    }

    fn note(&mut self, event: &Event) {
        match event {
            Event::Finding(finding) if finding.severity > Severity::Note => {
                self.findings.push(finding.clone())
            }
            Event::Change(change) => _ = self.changes.add(change, MOST_FOLLOWED),
            _ => {}
        }
    }

    fn by_subject(&self) -> BTreeMap<(Subject<'_>, &str), &Change> {
        let (mut ordinals, mut counts) = (HashMap::new(), HashMap::<_, usize>::new());
        let entries = self.changes.list.iter().map(|change| {
            let Change { floor, label, target, property, .. } = change;
            let count = || *counts.entry((floor, label, target.class)).and_modify(|it| *it += 1).or_default();
            let ordinal = *ordinals.entry(target).or_insert_with(count);
            (((*floor, label.as_str(), target.class, ordinal), property.as_str()), change)
        });
        entries.collect()
    }

    pub fn since(&self, old: &Self, scenario: &str) -> Difference {
        let (before, after) = (old.by_subject(), self.by_subject());
        let keys: std::collections::BTreeSet<_> = before.keys().chain(after.keys()).collect();
        let shift = |key| {
            // A property that one side left alone has the value that the other side started from.
            let (change, from, to) = match (before.get(key), after.get(key)) {
                (Some(old), Some(new)) => (new, &old.to, &new.to),
                (None, Some(new)) => (new, &new.from, &new.to),
                (old, None) => (old?, &old?.to, &old?.from),
            };
            // Objects of two worlds are never equal, but their names can be.
            (from.to_string() != to.to_string()).then(|| Change {
                from: from.clone(),
                to: to.clone(),
                ..(*change).clone()
            })
        };
        let new_lines = only_in(&self.log, &old.log);

        Difference {
            scenario: scenario.to_owned(),
            changes: keys.into_iter().filter_map(shift).collect(),
            came: new_findings(&self.findings, &old.findings),
            went: new_findings(&old.findings, &self.findings),
            income: Some((old.income, self.income)).filter(|(from, to)| from != to),
            log: if new_lines.is_empty() { only_in(&old.log, &self.log) } else { new_lines },
        }
    }
}

fn only_in(these: &[String], others: &[String]) -> Vec<String> {
    let others: HashSet<&String> = others.iter().collect();
    these.iter().filter(|line| !others.contains(line)).cloned().collect()
}

/// A logged error names its line, which an edit above it moves.
fn without_line_numbers(text: &str) -> String {
    let mut parts = text.split(".lua:");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + ".lua:" + part.trim_start_matches(|it: char| it.is_ascii_digit()))
}

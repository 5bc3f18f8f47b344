//! Playing the scenario on a scratch world, to tell what an edit changed.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::base::event::NetChanges;
use crate::host::driver::Scenario;
use crate::host::{Monitor, Setup};
use crate::package::settings;
use crate::{Change, Event, Finding, Host, Result, Severity};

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

#[derive(Serialize, Deserialize)]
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
    /// Plays with the code that runs in `live`, and touches nothing of it.
    pub fn of(live: &Host, scenario: &Scenario, monitor: &Monitor) -> Result<Self> {
        let collection = live.running_mods();
        let overrides = settings::relevant(&collection.packages, &live.setup().overrides);
        let setup = Setup { game: Some(live.game()), overrides, ..live.setup().clone() };
        let replay = Rc::new(RefCell::new(Self::default()));
        let recording = replay.clone();
        let host = setup
            .builder(monitor)
            .on_event(move |event| recording.borrow_mut().note(event))
            .start(collection, Vec::new())?;
        scenario.play(&host)?;
        let income = host.income().with_mods;
        Ok(Self { income, log: host.logs(), ..replay.take() })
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
        let new_lines = only_in(&self.log, &old.log, Clone::clone);
        // Without its line, a finding that an edit has only moved is the same one.
        let essence = |finding: &Finding| {
            (finding.code, finding.mod_id.clone(), finding.file.clone(), finding.message.clone())
        };
        Difference {
            scenario: scenario.to_owned(),
            changes: keys.into_iter().filter_map(shift).collect(),
            came: only_in(&self.findings, &old.findings, essence),
            went: only_in(&old.findings, &self.findings, essence),
            income: Some((old.income, self.income)).filter(|(from, to)| from != to),
            log: if new_lines.is_empty() { only_in(&old.log, &self.log, Clone::clone) } else { new_lines },
        }
    }
}

fn only_in<T: Clone, K: Eq + std::hash::Hash>(these: &[T], others: &[T], key: impl Fn(&T) -> K) -> Vec<T> {
    let others: HashSet<K> = others.iter().map(&key).collect();
    these.iter().filter(|item| !others.contains(&key(item))).cloned().collect()
}

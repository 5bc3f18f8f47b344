//! Playing the scenario on a scratch world, to tell what an edit changed.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::host::driver::Scenario;
use crate::host::{Monitor, Setup};
use crate::package::settings;
use crate::{Change, Event, Finding, Host, Result, Severity, Value};

/// A scenario can make millions of changes; the first are enough to show a difference.
const MOST_FOLLOWED: usize = 50_000;

/// What stays the same about an object from one replay to the next, where its number may not:
/// its floor, its label, its class, and how many like it came before.
type Subject = (Option<i64>, String, String, usize);

#[derive(Default)]
pub struct Replay {
    subjects: HashMap<String, Subject>,
    alike: HashMap<(Option<i64>, String, String), usize>,
    /// The first and the last value of each property that a mod changed.
    values: BTreeMap<(Subject, String), (Value, Value)>,
    findings: Vec<Finding>,
    log: Vec<String>,
    income: i128,
}

#[derive(Serialize, Deserialize)]
pub struct Shift {
    pub floor: Option<i64>,
    pub label: String,
    pub property: String,
    pub from: Value,
    pub to: Value,
}

#[derive(Serialize, Deserialize)]
pub struct Difference {
    /// What was played, as in `the sample tower`.
    pub scenario: String,
    pub changes: Vec<Shift>,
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
        let setup = Setup {
            game: Some(live.game()),
            overrides,
            quiet: false,
            profile: false,
            ..live.setup().clone()
        };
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
            Event::Change(change) if self.values.len() < MOST_FOLLOWED => self.note_change(change),
            // A restart numbers objects from the start again.
            Event::Start { .. } => self.subjects.clear(),
            _ => {}
        }
    }

    fn note_change(&mut self, change: &Change) {
        let subject = self.subjects.entry(change.object.clone()).or_insert_with(|| {
            let class = change.object.split('#').next().unwrap_or_default().to_owned();
            let seen = self.alike.entry((change.floor, change.label.clone(), class.clone())).or_default();
            *seen += 1;
            (change.floor, change.label.clone(), class, *seen)
        });
        let key = (subject.clone(), change.property.clone());
        self.values.entry(key).or_insert_with(|| (change.from.clone(), Value::Nil)).1 = change.to.clone();
    }

    pub fn since(&self, old: &Self, scenario: &str) -> Difference {
        let keys: std::collections::BTreeSet<_> = old.values.keys().chain(self.values.keys()).collect();
        let shift = |key @ ((floor, label, ..), property): &(Subject, String)| {
            // A property that one side left alone has the value that the other side started from.
            let (from, to) = match (old.values.get(key), self.values.get(key)) {
                (Some((_, from)), Some((_, to))) | (None, Some((from, to))) | (Some((to, from)), None) => {
                    (from.clone(), to.clone())
                }
                (None, None) => return None,
            };
            // Objects of two worlds are never equal, but their names can be.
            (from.to_string() != to.to_string()).then(|| Shift {
                floor: *floor,
                label: label.clone(),
                property: property.clone(),
                from,
                to,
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

//! Playing fixed steps, and comparing what two such plays did to the game.

use std::collections::{BTreeMap, BTreeSet};

use super::recorder::Recorder;
use super::step::{self, Step};
use crate::base::text::{excerpt, number};
use crate::host::{Monitor, Setup};
use crate::package::Collection;
use crate::{Change, Code, Result, Value};

/// An object's class, label and floor, and a property. Serial numbers won't do, since they may differ between two plays.
type Slot<'a> = (&'a str, &'a str, Option<i64>, &'a str);

pub struct Trace {
    /// The mods' writes in each step. The first step is the start.
    pub steps: Vec<Vec<Change>>,
    pub has_drawn_random: bool,
}

impl Trace {
    pub fn of(mods: Collection, setup: &Setup, steps: &[Step], monitor: &Monitor) -> Result<Self> {
        let mut recorder = Recorder::new(mods, setup, None, monitor)?;
        if !steps.iter().all(Step::is_action) {
            recorder.take();
            recorder.run(&step::restart(steps));
        }
        let mut trace = Self { steps: vec![recorder.take().changes], has_drawn_random: false };
        for line in step::actions(steps) {
            trace.has_drawn_random |= recorder.host.random_draws() > 0;
            recorder.run(&line);
            let heard = recorder.take();
            if heard.findings.iter().any(|finding| finding.code == Code::LIMIT_EXCEEDED) {
                break;
            }
            trace.steps.push(heard.changes);
        }
        trace.has_drawn_random |= recorder.host.random_draws() > 0;
        Ok(trace)
    }

    /// Each property that a step leaves differently in `other`, with the two values.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Change, [String; 2])> {
        self.steps.iter().zip(&other.steps).flat_map(|(one, other)| differences(one, other))
    }
}

pub fn slot(change: &Change) -> Slot<'_> {
    (change.target.class, &change.label, change.floor, &change.property)
}

/// A value without what order alone changes: the last digits of a sum, serial numbers, and the order of a list.
pub fn comparable(value: &Value) -> String {
    match value {
        Value::Float(value) => number(format!("{value:.9e}").parse().unwrap_or(*value)),
        Value::Object(object) => object.class().to_owned(),
        Value::List(items) => {
            let mut items: Vec<String> = items.iter().map(comparable).collect();
            items.sort();
            format!("{{{}}}", items.join(", "))
        }
        _ => value.to_string(),
    }
}

/// Each property that two plays of a step leave differently: its first write, and what each play leaves in it.
pub fn differences<'a>(one: &'a [Change], other: &'a [Change]) -> Vec<(&'a Change, [String; 2])> {
    // Several objects can share a slot, so each play leaves a list of values in it.
    let results = |changes: &'a [Change]| {
        let mut by_object = BTreeMap::<Slot, BTreeMap<&str, &Value>>::new();
        changes.iter().for_each(|it| _ = by_object.entry(slot(it)).or_default().insert(&it.object, &it.to));
        by_object
    };
    let (results, mut seen) = ([results(one), results(other)], BTreeSet::new());
    let differs = |first: &'a Change| {
        let [mut one, mut other] = results.each_ref().map(|results| match results.get(&slot(first)) {
            Some(values) => values.values().map(|value| comparable(value)).collect::<Vec<_>>(),
            None => vec![comparable(&first.from)],
        });
        one.sort();
        other.sort();
        let (one, other) = one.iter().zip(&other).find(|(one, other)| one != other)?;
        Some((first, [one, other].map(|value| excerpt(value, 60))))
    };
    one.iter().chain(other).filter(|change| seen.insert(slot(change))).filter_map(differs).collect()
}

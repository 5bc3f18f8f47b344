//! What the mods did to daily rates, in plain words: where the gain comes from, and where it stops growing.

use std::collections::{BTreeMap, BTreeSet};

use super::impact::Impact;
use super::remarks::Outcome;
use crate::base::text::{excerpt, listed, number};
use crate::host::extensions::rewards::floors::MAX_MULTIPLIER;

const KINDS_NAMED: usize = 3;
/// Fewer floors with one multiplier could be rounding.
const FLAT_FROM: i64 = 3;

/// Where the change in the last day's rates comes from. If some rates rise and others fall, it tells of the larger side.
pub fn sources(impact: &Impact) -> Vec<String> {
    let Impact { gain_by_floor, gain_by_floor_kind, gain_by_profile, .. } = impact;
    let net: f64 = gain_by_floor.values().sum();
    let (sign, word) = if net < 0.0 { (-1.0, "loss") } else { (1.0, "gain") };
    let floors: Vec<(i64, f64)> = shares(gain_by_floor, sign).map(|(floor, share)| (*floor, share)).collect();
    let Some((first, last, share)) = fewest_floors_with_half(&floors) else { return Vec::new() };
    let floors =
        if first == last { format!("floor {first} gives") } else { format!("floors {first} to {last} give") };
    let largest = |gains: &BTreeMap<String, f64>| {
        let mut kinds: Vec<_> = shares(gains, sign).collect();
        kinds.sort_by(|a, b| b.1.total_cmp(&a.1));
        let named = kinds
            .iter()
            .take(KINDS_NAMED)
            .map(|(name, share)| format!("{} ({:.0}%)", excerpt(name, 40), share * 100.0));
        listed(&named.collect::<Vec<_>>())
    };
    vec![
        format!("{floors} {:.0}% of the {word} in daily rates", share * 100.0),
        format!("the largest shares by kind of floor are {}", largest(gain_by_floor_kind)),
        format!("the largest shares by kind of user are {}", largest(gain_by_profile)),
    ]
}

/// Each key's share of the gains that have this sign.
fn shares<K>(gains: &BTreeMap<K, f64>, sign: f64) -> impl Iterator<Item = (&K, f64)> {
    let signed = gains.iter().map(move |(key, gain)| (key, gain * sign)).filter(|(_, gain)| *gain > 0.0);
    let total: f64 = signed.clone().map(|(_, gain)| gain).sum();
    signed.map(move |(key, gain)| (key, gain / total))
}

/// The shortest stretch of floors with over half, as its first and last floor and its share.
fn fewest_floors_with_half(floors: &[(i64, f64)]) -> Option<(i64, i64, f64)> {
    let (mut start, mut share, mut stretches) = (0, 0.0, Vec::new());
    for (floor, own) in floors {
        share += own;
        while share - floors[start].1 > 0.5 {
            share -= floors[start].1;
            start += 1;
        }
        stretches.extend((share > 0.5).then_some((floors[start].0, *floor, share)));
    }
    stretches.into_iter().min_by(|a, b| a.1.abs_diff(a.0).cmp(&b.1.abs_diff(b.0)).then(b.2.total_cmp(&a.2)))
}

pub fn cap(outcome: &Outcome) -> Option<String> {
    let rates = &outcome.impact.rates;
    if let Some((floor, rate)) = rate_cap(rates) {
        return Some(format!("rates reach a cap of {rate} from {}", outcome.floor_and_day(floor)));
    }
    let (floor, multiplier) = multiplier_cap(rates)?;
    let multiplier = number((multiplier * 100.0).round() / 100.0);
    Some(format!("the multiplier reaches a cap of x{multiplier} from {}", outcome.floor_and_day(floor)))
}

type Rates = BTreeMap<(i64, i64), (i64, i64)>;

/// The highest rate is a cap if users of several base rates are raised to just that, and others stay below it.
fn rate_cap(rates: &Rates) -> Option<(i64, i64)> {
    let highest = rates.values().map(|(_, high)| *high).max()?;
    let capped: Vec<_> =
        rates.iter().filter(|((_, base), (_, high))| *high == highest && *base != highest).collect();
    let bases: BTreeSet<i64> = capped.iter().map(|((_, base), _)| *base).collect();
    let has_lower = rates.iter().any(|((_, base), (low, _))| *low < highest && low != base);
    (capped.len() > 2 && bases.len() > 1 && has_lower).then(|| (capped[0].0.0, highest))
}

/// The first of the top floors that share one multiplier, if it is lower below them.
fn multiplier_cap(rates: &Rates) -> Option<(i64, f64)> {
    let mut paying = rates.iter().rev().filter(|((_, base), _)| *base > 0);
    let (&(top, top_base), &(_, top_rate)) = paying.clone().next()?;
    let multiplier = top_rate as f64 / top_base as f64;
    let mut rate_of_base = BTreeMap::new();
    let ((below, base), (low, _)) = paying.find(|((_, base), (low, high))| {
        // Each of the two rates was rounded by up to 1.
        let is_near = (*low as f64 - multiplier * *base as f64).abs() < 1.0 + *base as f64 / top_base as f64;
        !is_near || low != high || *rate_of_base.entry(*base).or_insert(*low) != *low
    })?;
    let first = rates.keys().map(|(floor, _)| *floor).find(|floor| floor > below)?;
    let is_sure = top.saturating_sub(first) >= FLAT_FROM - 1 || multiplier == MAX_MULTIPLIER;
    (is_sure && multiplier > 1.0 && (*low as f64) < multiplier * *base as f64).then_some((first, multiplier))
}

pub fn broken_rate(outcome: &Outcome) -> Option<String> {
    let floor = outcome.floor_and_day(outcome.impact.broken_floor?);
    Some(format!("a daily rate overflows or is NaN from {floor}; the figures after that mean nothing"))
}

//! What a series means, in plain words.

use std::collections::BTreeSet;

use super::Day;
use super::figures::Runs;
use super::figures::{Figures, spread};
use super::impact::Impact;
use super::omissions::Omissions;
use super::rates;
use crate::base::text::number;
use crate::base::text::{listed, some_listed};

const MOST_NAMED: usize = 12;

/// A series beside the one with no mods.
pub struct Outcome<'a> {
    pub days: &'a [Day],
    pub runs: &'a Runs,
    pub plain_days: &'a [Day],
    pub plain: &'a Runs,
    pub impact: &'a Impact,
    pub omissions: &'a Omissions,
}

pub fn remarks(outcome: &Outcome) -> Vec<String> {
    let sentences =
        |makers: &[fn(&Outcome) -> Option<String>]| makers.iter().filter_map(|make| make(outcome)).collect();
    let moved: Vec<_> =
        sentences(&[unmoved, ratios, costs, cash, own_payments, service, events, losses, growth]);
    let rest = sentences(&[rates::cap, rates::broken_rate, cash_overflow, debt, devices, uncounted, unused]);
    [moved, rates::sources(outcome.impact), rest].concat()
}

fn times(ratio: f64) -> String {
    if ratio.abs() < 1e9 { format!("x{ratio:.2}") } else { format!("x{ratio:.2e}") }
}

impl Outcome<'_> {
    /// A figure's mean with the mods, and without.
    fn means(&self, figure: impl Fn(&Figures) -> f64) -> (f64, f64) {
        (self.runs.mean(&figure), self.plain.mean(&figure))
    }

    /// As [`means`](Self::means), if the towers agree that it has moved: by over two standard errors of their differences.
    fn moved(&self, figure: impl Fn(&Figures) -> f64) -> Option<(f64, f64)> {
        let ((with, without), towers) = (self.means(&figure), self.runs.0.len() as f64);
        let pairs = self.runs.0.iter().zip(&self.plain.0);
        let squares: f64 =
            pairs.map(|(run, plain)| (figure(run) - figure(plain) - (with - without)).powi(2)).sum();
        let error = (squares / (towers - 1.0).max(1.0) / towers).sqrt();
        // A few towers say little about chance, and a large change needs no proof.
        let is_large = (with - without).abs() > without.abs() * 0.25;
        (is_large || (with - without).abs() > 2.0 * error).then_some((with, without))
    }

    fn last_days(&self) -> Option<(&Day, &Day)> {
        self.days.last().zip(self.plain_days.last())
    }

    pub fn floor_and_day(&self, floor: i64) -> String {
        let day = self.days.iter().find(|day| day.floors >= floor as f64);
        format!(
            "floor {floor}{}",
            day.map(|it| format!(", which is built on day {}", it.day)).unwrap_or_default()
        )
    }
}

/// "The same" is said only if all that the mods did was counted.
fn unmoved(outcome: &Outcome) -> Option<String> {
    let is_all_counted = outcome.omissions.uncounted.is_empty() && outcome.omissions.unused().is_empty();
    let sentence =
        if is_all_counted { "every figure is the same as with no mods" } else { "no counted figure moves" };
    (outcome.runs == outcome.plain).then(|| sentence.into())
}

fn ratios(outcome: &Outcome) -> Option<String> {
    let shown = outcome.days.iter().filter(|it| [10, 30, outcome.days.len() as u32].contains(&it.day));
    let shown: Vec<_> = shown.filter_map(|it| Some((times(it.ratio?), it.day))).collect();
    let (income, plain) = outcome.means(|run| run.income);
    let in_all = times(income / plain);
    let sure_in_all = outcome.moved(|run| run.income).map(|_| &in_all);
    let has_moved = shown.iter().map(|(ratio, _)| ratio).chain(sure_in_all).any(|ratio| *ratio != times(1.0));
    let shown: Vec<_> = shown.iter().map(|(ratio, day)| format!("{ratio} on day {day}")).collect();
    (has_moved && !shown.is_empty())
        .then(|| format!("against no mods, income is {} ({in_all} in all)", listed(&shown)))
}

/// Such as `38% less`. `None` if the two are within 1%.
fn apart((with, without): (f64, f64), [more, less]: [&str; 2]) -> Option<String> {
    let change = (with - without) / without.abs();
    match change.abs() {
        _ if with == without => None,
        ..0.01 => None,
        ..=1.0 if with * without >= 0.0 => {
            Some(format!("{:.0}% {}", change.abs() * 100.0, if change > 0.0 { more } else { less }))
        }
        _ => Some(format!("{} in all, in place of {}", number(with.round()), number(without.round()))),
    }
}

/// Each kind of cost that has moved, and the profit, as means of the totals over a run.
fn costs(outcome: &Outcome) -> Option<String> {
    let kinds: BTreeSet<&str> = [outcome.runs, outcome.plain]
        .iter()
        .flat_map(|runs| &runs.0)
        .flat_map(|run| run.gear.keys().copied())
        .collect();
    let gear = kinds
        .into_iter()
        .map(|kind| (kind, "cost", outcome.moved(|run| run.gear.get(kind).copied().unwrap_or(0.0))));
    let bills = [("links", "cost"), ("power", "costs"), ("administration", "costs")]
        .map(|(item, verb)| (item, verb, outcome.moved(|run| 0.0 - run.items.get(item).unwrap_or(&0.0))));
    let moved: Vec<_> = gear
        .chain(bills)
        .filter_map(|(what, verb, means)| Some(format!("{what} {verb} {}", apart(means?, ["more", "less"])?)))
        .collect();
    let profit =
        outcome.moved(|run| run.income - run.spent).and_then(|means| apart(means, ["higher", "lower"]));
    match (&moved[..], profit) {
        ([], None) => (outcome.runs != outcome.plain)
            .then(|| "profit moves by under 1%, or by no more than chance".into()),
        ([], Some(profit)) => Some(format!("profit is {profit}")),
        (_, Some(profit)) => Some(format!("{}, and profit is {profit}", moved.join(", "))),
        (_, None) => {
            Some(format!("{}, and profit moves by under 1%, or by no more than chance", moved.join(", ")))
        }
    }
}

fn service(outcome: &Outcome) -> Option<String> {
    let ((lost, plain_lost), (made, plain_made)) =
        (outcome.moved(|run| run.lost_requests)?, outcome.means(|run| run.requests));
    let [served, plain] = [(lost, made), (plain_lost, plain_made)]
        .map(|(lost, made)| format!("{:.1}%", (100.0 - 100.0 * lost / made.max(f64::MIN_POSITIVE)).max(0.0)));
    (served != plain).then(|| format!("{served} of the requests are served, against {plain} with no mods"))
}

fn events(outcome: &Outcome) -> Option<String> {
    let kinds = [
        ("device failures", outcome.moved(|run| run.failures)),
        ("outages", outcome.moved(|run| run.outages)),
        ("breaches of service", outcome.moved(|run| run.breaches)),
    ];
    let moved = kinds
        .iter()
        .filter_map(|(kind, means)| Some((kind, (*means)?)))
        .filter(|(_, (with, without))| (with - without).abs() >= (without * 0.05).max(0.5));
    let moved: Vec<_> = moved
        .map(|(kind, (with, without))| format!("{with:.1} {kind} ({without:.1} with no mods)"))
        .collect();
    (!moved.is_empty()).then(|| format!("a tower has {}, on average", listed(&moved)))
}

fn losses(outcome: &Outcome) -> Option<String> {
    let [lost, plain] =
        [outcome.runs, outcome.plain].map(|runs| Vec::from_iter(runs.0.iter().filter_map(Figures::last_day)));
    let when = spread(lost.iter().map(|day| *day as f64))
        .map(|(day, _)| format!(", half of them by day {day}"))
        .unwrap_or_default();
    (lost.len() != plain.len()).then(|| {
        format!(
            "{} of {} towers are lost{when}, against {} with no mods",
            lost.len(),
            outcome.runs.0.len(),
            plain.len()
        )
    })
}

fn cash(outcome: &Outcome) -> Option<String> {
    outcome.moved(Figures::cash)?;
    let (last, plain) = outcome.last_days().filter(|(last, plain)| last.cash != plain.cash)?;
    Some(format!(
        "cash on day {} is {}, against {} with no mods",
        last.day,
        number(last.cash),
        number(plain.cash)
    ))
}

/// Means, because a rare prize leaves the median at 0.
fn own_payments(outcome: &Outcome) -> Option<String> {
    let moved = [
        ("pay the player", outcome.runs.mean(|run| run.paid_by_mods)),
        ("take", outcome.runs.mean(|run| run.taken_by_mods)),
    ];
    let moved = moved.iter().filter(|(_, amount)| *amount > 0.0);
    let moved: Vec<_> = moved.map(|(verb, amount)| format!("{verb} {}", number(amount.round()))).collect();
    (!moved.is_empty())
        .then(|| format!("over a whole run the mods themselves {}, on average", listed(&moved)))
}

fn growth(outcome: &Outcome) -> Option<String> {
    let (last, plain) = outcome
        .last_days()
        .filter(|(last, plain)| (last.floors, last.users) != (plain.floors, plain.users))?;
    Some(format!(
        "the tower ends with {} floors and {} users, against {} and {} with no mods",
        last.floors, last.users, plain.floors, plain.users
    ))
}

fn cash_overflow(outcome: &Outcome) -> Option<String> {
    let (day, seed) = outcome.impact.cash_overflow?;
    Some(format!("cash overflows the game's 64-bit number on day {day} (seed {seed}), and wraps around"))
}

fn debt(outcome: &Outcome) -> Option<String> {
    let (day, _) = outcome
        .days
        .iter()
        .zip(outcome.plain_days)
        .find(|(day, plain)| day.cash < 0.0 && plain.cash >= 0.0)?;
    let is_real = outcome.impact.cash_overflow.is_none() && outcome.impact.broken_floor.is_none();
    is_real.then(|| format!("the median player is in debt on day {}", day.day))
}

fn devices(outcome: &Outcome) -> Option<String> {
    let Impact { devices, altered_devices, alterations, .. } = outcome.impact;
    let changes: Vec<String> = (alterations.iter())
        .map(
            |(name, (from, to))| {
                if *from == 0.0 { format!("{name} from 0") } else { format!("{name} {}", times(to / from)) }
            },
        )
        .collect();
    let paid = if alterations.contains_key("price") {
        ". A device's own price isn't what the player pays, which is its listing's"
    } else {
        ""
    };
    let [altered, all] = [altered_devices, devices].map(|total| total.div_ceil(outcome.runs.0.len()));
    (altered > 0).then(|| {
        format!("{altered} of a tower's {all} devices are changed, on average: {}{paid}", listed(&changes))
    })
}

fn uncounted(outcome: &Outcome) -> Option<String> {
    let members: BTreeSet<String> = outcome.omissions.uncounted.iter().map(ToString::to_string).collect();
    (!members.is_empty()).then(|| {
        format!(
            "not counted, since no figure depends on it: {}",
            some_listed(&Vec::from_iter(members), MOST_NAMED)
        )
    })
}

fn unused(outcome: &Outcome) -> Option<String> {
    let unused = outcome.omissions.unused();
    (!unused.is_empty())
        .then(|| format!("nobody used {}; a file for --each-day can", some_listed(&unused, MOST_NAMED)))
}

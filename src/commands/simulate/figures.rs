//! Each run's daily figures, and their medians and bands.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::host;
use crate::world::World;

/// One day's medians over the runs. Each band holds the middle 90% of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Day {
    /// From 1.
    pub day: u32,
    pub floors: f64,
    pub users: f64,
    pub income: f64,
    pub income_band: (f64, f64),
    pub spent: f64,
    pub spent_band: (f64, f64),
    pub profit: f64,
    pub profit_band: (f64, f64),
    pub cash: f64,
    pub cash_band: (f64, f64),
    /// The share of the requests that was served.
    pub service: f64,
    pub service_band: (f64, f64),
    /// What the core was offered in its busiest hour, in traversals a tick.
    pub load: f64,
    pub breaches: f64,
    /// The share of the towers that isn't lost. Unlike the others, it is no median.
    pub alive: f64,
    /// A run's income over that of the same tower with no mods. `None` if no such tower had any.
    pub ratio: Option<f64>,
    pub ratio_band: Option<(f64, f64)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Sample {
    floors: u32,
    users: u32,
    income: f64,
    spent: f64,
    cash: f64,
    service: f64,
    load: f64,
    breaches: u32,
    is_alive: bool,
}

/// One run. The public fields are totals over its days.
#[derive(Default, PartialEq)]
pub struct Figures {
    days: Vec<Sample>,
    pub income: f64,
    pub spent: f64,
    pub paid_by_mods: f64,
    pub taken_by_mods: f64,
    pub requests: f64,
    pub lost_requests: f64,
    pub failures: f64,
    pub outages: f64,
    pub breaches: f64,
    /// Each item of the ledger, negative for a cost.
    pub items: BTreeMap<String, f64>,
    /// What each kind of device has cost the operator.
    pub gear: BTreeMap<&'static str, f64>,
}

impl Figures {
    pub fn add(&mut self, day: &host::Day) {
        let host::Day { money, traffic, service, is_alive, .. } = *day;
        let (income, spent, cash) = (money.income as f64, money.spent as f64, day.cash as f64);
        let (floors, users, load, breaches) =
            (day.floors as u32, day.users as u32, traffic.load, traffic.breaches);
        self.days.push(Sample { floors, users, income, spent, cash, service, load, breaches, is_alive });
        self.income += income;
        self.spent += spent;
        self.paid_by_mods += money.paid_by_mods as f64;
        self.taken_by_mods += money.taken_by_mods as f64;
        self.requests += traffic.requests;
        self.lost_requests += traffic.lost_requests;
        self.failures += f64::from(traffic.failures);
        self.outages += f64::from(traffic.outages);
        self.breaches += f64::from(breaches);
    }

    /// Call it after the last day.
    pub fn close(&mut self, world: &mut World) {
        self.days.shrink_to_fit();
        self.items = world.ledger_items().iter().map(|(item, total)| (item.clone(), *total as f64)).collect();
        self.gear =
            world.spent_on_gear().into_iter().map(|(gear, cost)| (gear.name(), cost as f64)).collect();
    }

    pub fn cash(&self) -> f64 {
        self.days.last().map_or(0.0, |day| day.cash)
    }

    /// The day on which the tower was lost.
    pub fn last_day(&self) -> Option<usize> {
        self.days.iter().position(|day| !day.is_alive).map(|index| index + 1)
    }
}

/// All runs of one series.
#[derive(Default, PartialEq)]
pub struct Runs(pub Vec<Figures>);

/// The median and the band, each the value of a real run. `None` for no values.
pub fn spread(values: impl Iterator<Item = f64>) -> Option<(f64, (f64, f64))> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    let at = |share: f64| values[(last as f64 * share).round() as usize];
    Some((at(0.5), (at(0.05), at(0.95))))
}

impl Runs {
    pub fn mean(&self, figure: impl Fn(&Figures) -> f64) -> f64 {
        self.0.iter().map(figure).sum::<f64>() / self.0.len() as f64
    }

    /// Each item's median total, from the largest income to the largest cost.
    pub fn ledger(&self) -> Vec<(String, f64)> {
        let items: BTreeSet<&String> = self.0.iter().flat_map(|run| run.items.keys()).collect();
        let median = |item| {
            spread(self.0.iter().map(|run| run.items.get(item).copied().unwrap_or(0.0))).unwrap_or_default().0
        };
        let mut ledger: Vec<_> = items.into_iter().map(|item| (item.clone(), median(item))).collect();
        ledger.sort_by(|a, b| b.1.total_cmp(&a.1));
        ledger
    }

    /// `plain` has the same towers with no mods.
    pub fn days(&self, plain: &Self) -> Vec<Day> {
        let day = |index: usize| {
            let of = |figure: fn(&Sample) -> f64| {
                spread(self.0.iter().map(|run| figure(&run.days[index]))).unwrap_or_default()
            };
            let incomes = self
                .0
                .iter()
                .zip(&plain.0)
                .map(|(run, plain)| (run.days[index].income, plain.days[index].income));
            let ratio =
                spread(incomes.filter(|(_, plain)| *plain > 0.0).map(|(income, plain)| income / plain));
            let ((income, income_band), (spent, spent_band)) = (of(|it| it.income), of(|it| it.spent));
            let ((profit, profit_band), (cash, cash_band)) =
                (of(|it| it.income - it.spent), of(|it| it.cash));
            let (service, service_band) = of(|it| it.service);
            Day {
                day: index as u32 + 1,
                floors: of(|it| it.floors.into()).0,
                users: of(|it| it.users.into()).0,
                income,
                income_band,
                spent,
                spent_band,
                profit,
                profit_band,
                cash,
                cash_band,
                service,
                service_band,
                load: of(|it| it.load).0,
                breaches: of(|it| it.breaches.into()).0,
                alive: self.mean(|run| u8::from(run.days[index].is_alive).into()),
                ratio: ratio.map(|(median, _)| median),
                ratio_band: ratio.map(|(_, band)| band),
            }
        };
        (0..self.0.first().map_or(0, |run| run.days.len())).map(day).collect()
    }
}

//! Each run's daily figures, and their medians and bands.

use serde::{Deserialize, Serialize};

use crate::host;

/// One day's medians over the runs. Each band holds the middle 90% of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Day {
    /// From 1.
    pub day: u32,
    pub floors: f64,
    pub users: f64,
    pub income: f64,
    /// The band of `income`.
    pub low: f64,
    pub high: f64,
    pub spent: f64,
    pub spent_band: (f64, f64),
    pub spent_so_far: f64,
    pub spent_so_far_band: (f64, f64),
    pub cash: f64,
    pub cash_band: (f64, f64),
    /// A run's income over that of the same tower with no mods. `None` if no such tower had any.
    pub ratio: Option<f64>,
    pub ratio_band: Option<(f64, f64)>,
}

#[derive(Clone, Copy)]
struct Sample {
    floors: u32,
    users: u32,
    income: f64,
    spent: f64,
    spent_so_far: f64,
    cash: f64,
}

/// One run.
#[derive(Default)]
pub struct Figures {
    days: Vec<Sample>,
    /// These are totals over its days.
    pub income: f64,
    pub paid_by_mods: f64,
    pub taken_by_mods: f64,
}

impl Figures {
    pub fn add(&mut self, day: &host::Day) {
        let (income, spent) = (day.money.income as f64, day.money.spent as f64);
        let spent_so_far = spent + self.days.last().map_or(0.0, |last| last.spent_so_far);
        let (floors, users, cash) = (day.floors as u32, day.users as u32, day.cash as f64);
        self.days.push(Sample { floors, users, income, spent, spent_so_far, cash });
        self.income += income;
        self.paid_by_mods += day.money.paid_by_mods as f64;
        self.taken_by_mods += day.money.taken_by_mods as f64;
    }
}

/// All runs of one series.
#[derive(Default)]
pub struct Runs(Vec<Figures>);

/// The median and the band, each the value of a real run. `None` for no values.
fn spread(values: impl Iterator<Item = f64>) -> Option<(f64, (f64, f64))> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    let at = |share: f64| values[(last as f64 * share).round() as usize];
    Some((at(0.5), (at(0.05), at(0.95))))
}

impl Runs {
    pub fn add(&mut self, mut run: Figures) {
        run.days.shrink_to_fit();
        self.0.push(run);
    }

    pub fn mean(&self, figure: impl Fn(&Figures) -> f64) -> f64 {
        self.0.iter().map(figure).sum::<f64>() / self.0.len() as f64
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
            let ((income, (low, high)), (spent, spent_band), (cash, cash_band)) =
                (of(|it| it.income), of(|it| it.spent), of(|it| it.cash));
            let (spent_so_far, spent_so_far_band) = of(|it| it.spent_so_far);
            Day {
                day: index as u32 + 1,
                floors: of(|it| it.floors.into()).0,
                users: of(|it| it.users.into()).0,
                income,
                low,
                high,
                spent,
                spent_band,
                spent_so_far,
                spent_so_far_band,
                cash,
                cash_band,
                ratio: ratio.map(|(median, _)| median),
                ratio_band: ratio.map(|(_, band)| band),
            }
        };
        (0..self.0.first().map_or(0, |run| run.days.len())).map(day).collect()
    }
}

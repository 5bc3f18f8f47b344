//! Getting a curve's points: by spawning users through mods, or from an expression.

use super::users::{Rates, Trial};
use super::{Point, Series};
use crate::Finding;
use crate::base::error::refuse;
use crate::base::text::excerpt;
use crate::base::text::number;
use crate::game::content::Profile;
use crate::host::driver::Scenario;
use crate::host::extensions::rewards::floors::{self, MAX_MULTIPLIER};
use crate::{Error, Host, Result, Value};

/// For all the points of one random curve.
const MOST_SAMPLED: usize = 2_100_000;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Grid {
    pub floors: Vec<i64>,
    pub bases: Vec<i64>,
    pub samples: usize,
    /// The kind of user that is spawned.
    pub profile: String,
    /// Also tries other kinds of user and a day's end, to say what else the rate depends on.
    pub looks_further: bool,
}

impl Grid {
    pub fn usual(floors: Vec<i64>, base: i64) -> Self {
        Self {
            floors,
            bases: vec![base],
            samples: super::DEFAULT_SAMPLES.into(),
            profile: super::DEFAULT_PROFILE.into(),
            looks_further: true,
        }
    }

    fn cells(&self) -> impl Iterator<Item = (i64, i64)> {
        self.floors.iter().flat_map(|floor| self.bases.iter().map(move |base| (*floor, *base)))
    }

    /// The samples for each point: one, unless the curve is random.
    fn samples_if(&self, is_random: bool) -> Result<usize> {
        let samples = if is_random { self.samples } else { 1 };
        if samples * self.floors.len() * self.bases.len() > MOST_SAMPLED {
            refuse!(
                "the curve is random, and the limit for floors x bases x samples is {MOST_SAMPLED}; lower --samples"
            );
        }
        Ok(samples)
    }

    /// `taken` has each cell's samples in turn, as a multiplier and a rate.
    fn series(&self, name: String, mut taken: Vec<(f64, f64)>, caveats: Vec<String>) -> Series {
        let samples = taken.len() / self.cells().count();
        let points = self.cells().zip(taken.chunks_mut(samples)).map(|((floor, base), taken)| {
            taken.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            let at = |share: f64| taken[((taken.len() - 1) as f64 * share).round() as usize];
            // One NaN among the samples is a fault that the median would hide.
            let (multiplier, rate) = taken.iter().copied().find(|(_, rate)| rate.is_nan()).unwrap_or(at(0.5));
            let band = Some((at(0.05).1, at(0.95).1)).filter(|(low, high)| low < high);
            let mean = (at(0.0).1 < at(1.0).1)
                .then(|| taken.iter().map(|(_, rate)| rate).sum::<f64>() / samples as f64);
            Point { floor, base, multiplier, rate, band, mean }
        });
        Series { name, points: points.collect(), samples, caveats }
    }
}

pub fn measure_mods(host: &Host, name: String, grid: &Grid) -> Result<(Series, Vec<Finding>)> {
    let (mut rates, profile) = (Rates::new(host), Profile::named(&grid.profile)?);
    let trials = |samples| -> Vec<Trial> {
        grid.cells()
            .flat_map(|(floor, base)| (0..samples).map(move |sample| Trial { floor, base, profile, sample }))
            .collect()
    };
    let mut asked = trials(1);
    let (cells, top) = (asked.len(), asked[asked.len() - 1]);
    asked
        .extend(Profile::all().iter().filter(|_| grid.looks_further).map(|profile| Trial { profile, ..top }));
    let mut taken = rates.of(&asked)?;
    let of_profiles = taken.split_off(cells);
    let other =
        Profile::all().iter().zip(of_profiles).find(|(_, rate)| rate.total_cmp(&taken[cells - 1]).is_ne());
    let other = other.map(|(other, rate)| {
        format!(
            "the rate depends on the kind of user: on floor {}, {} pays {} and {} pays {}",
            top.floor,
            profile.name,
            number(taken[cells - 1]),
            other.name,
            number(rate)
        )
    });
    if rates.is_random {
        asked = trials(grid.samples_if(true)?);
        taken = rates.of(&asked)?;
    }
    let caveats = [
        other,
        rates.depends_on_others.then(|| {
            "the rate depends on how many users came before; each point is for a game's first".into()
        }),
        (grid.looks_further && rates.changes_overnight(top)?)
            .then(|| "the rate changes again at a day's end, which `simulate` follows".into()),
    ];
    let taken = asked.iter().zip(taken).map(|(trial, rate)| (rate / trial.base as f64, rate)).collect();
    Ok((grid.series(name, taken, caveats.into_iter().flatten().collect()), rates.findings))
}

pub fn measure_expression(host: &Host, expression: &str, grid: &Grid) -> Result<Series> {
    let shown = excerpt(expression, 60);
    let failed = |when: String| {
        let shown = &shown;
        move |error: Error| Error::Request(format!("--expr '{shown}' {when}: {error}"))
    };
    // Compiled alone first, so that a message speaks of what was typed.
    let alone = Scenario::inline("--expr", &format!("return {expression}"));
    if let Some(finding) = crate::analysis::check_syntax(&alone.file) {
        refuse!("--expr '{shown}' doesn't compile: {}", finding.message);
    }
    let source = format!(
        "local scaling = require('towerhost.scaling') return function(floor, base) return {expression}\nend"
    );
    let scenario = Scenario::inline("--expr", &source);
    let driver = scenario.driver(host)?;
    let made = driver.run(&scenario.file, "--expr").map_err(failed("doesn't compile".into()))?;
    let Some(Value::Function(function)) = made.first() else {
        refuse!("--expr '{shown}' isn't an expression")
    };
    let state = driver.sandbox.state();
    let take = |floor: i64, base: i64| {
        let results = function
            .call(&[floor.into(), base.into()])
            .map_err(|error| failed(format!("fails on floor {floor}"))(error))?;
        match results[..] {
            [ref result] if let Some(multiplier) = result.as_f64() => {
                Ok(match multiplier > f64::NEG_INFINITY {
                    true => (multiplier.min(MAX_MULTIPLIER), floors::apply(base as f64, multiplier)),
                    false => (f64::NAN, f64::NAN),
                })
            }
            [_, _, ..] => refuse!(
                "--expr '{shown}' gives {} values where one number is needed; decimals use a period",
                results.len()
            ),
            _ => refuse!(
                "--expr '{shown}' gives {} on floor {floor}, not a number",
                excerpt(&results.first().unwrap_or(&Value::Nil).to_string(), 40)
            ),
        }
    };
    let samples = |floor: i64, base, samples| {
        state.reseed(floor as u64);
        (0..samples).map(|_| take(floor, base)).collect::<Result<Vec<_>>>()
    };
    let (mut taken, mut is_random) = (Vec::new(), false);
    for (floor, base) in grid.cells() {
        taken.extend(samples(floor, base, 1)?);
        is_random |= state.random.borrow().position() > 0;
    }
    if let count @ 2.. = grid.samples_if(is_random)? {
        taken = grid
            .cells()
            .map(|(floor, base)| samples(floor, base, count))
            .collect::<Result<Vec<_>>>()?
            .concat();
    }
    Ok(grid.series(expression.trim().to_owned(), taken, Vec::new()))
}

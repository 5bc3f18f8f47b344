//! Getting a curve's points: by spawning users through mods, or from an expression.

use super::{Point, Series};
use crate::base::error::refuse;
use crate::base::text::excerpt;
use crate::game::content::Profile;
use crate::host::driver::Scenario;
use crate::host::extensions::rewards::floors::{self, MAX_MULTIPLIER};
use crate::{Error, Host, Result, Value};

/// Sampling a random curve stops short of spawning more users than this.
const MOST_SAMPLED: usize = 1_000_000;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Grid {
    pub floors: Vec<i64>,
    pub bases: Vec<i64>,
    pub samples: usize,
    /// The kind of user that is spawned.
    pub profile: String,
}

impl Grid {
    pub fn usual(floors: Vec<i64>, base: i64) -> Self {
        Self {
            floors,
            bases: vec![base],
            samples: super::DEFAULT_SAMPLES.into(),
            profile: super::DEFAULT_PROFILE.into(),
        }
    }

    /// `take` gives one multiplier and rate. `draws` grows when random numbers are used, which calls for sampling.
    fn measure(
        &self,
        name: String,
        draws: impl Fn() -> u128,
        mut take: impl FnMut(i64, i64) -> Result<(f64, f64)>,
    ) -> Result<Series> {
        let samples = self.samples.min(MOST_SAMPLED / (self.floors.len() * self.bases.len())).max(1);
        let mut points = Vec::new();
        for (&floor, &base) in
            self.floors.iter().flat_map(|floor| self.bases.iter().map(move |base| (floor, base)))
        {
            let before = draws();
            let mut taken = vec![take(floor, base)?];
            for _ in 1..if draws() == before { 1 } else { samples } {
                taken.push(take(floor, base)?);
            }
            taken.sort_by(|a, b| a.0.total_cmp(&b.0));
            let at = |share: f64| taken[((taken.len() - 1) as f64 * share).round() as usize];
            // One NaN among the samples is a fault that the median would hide.
            let (multiplier, rate) = taken.iter().copied().find(|(_, rate)| rate.is_nan()).unwrap_or(at(0.5));
            points.push(Point {
                floor,
                base,
                multiplier,
                rate,
                band: Some((at(0.05).1, at(0.95).1)).filter(|(low, high)| low < high),
                mean: (at(0.0).1 < at(1.0).1)
                    .then(|| taken.iter().map(|(_, rate)| rate).sum::<f64>() / taken.len() as f64),
            });
        }
        Ok(Series { name, points, samples })
    }
}

pub fn measure_mods(host: &Host, name: String, grid: &Grid) -> Result<Series> {
    let (draws, profile) = (|| host.random_draws(), Profile::named(&grid.profile)?);
    grid.measure(name, draws, |floor, base| {
        let user = host.spawn_resident(floor, profile, base)?;
        // The lowest int is what the game makes of NaN and of overflow. A mod may also have freed the user.
        let rate =
            host.get(user, "daily_rate").ok().and_then(|rate| rate.as_i64()).filter(|rate| *rate != i64::MIN);
        let rate = rate.map_or(f64::NAN, |rate| rate as f64);
        Ok((rate / base as f64, rate))
    })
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
    let draws = || driver.sandbox.state().random.borrow().position();
    grid.measure(expression.trim().to_owned(), draws, |floor, base| {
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
    })
}

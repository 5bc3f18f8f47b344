//! A search for the input that gives an output, where the function may be stepped, flat or not monotonic.

use crate::Result;

/// The community mod manager stores no more.
const DECIMALS: i32 = 6;
/// How far a side with no declared bound is searched.
const FARTHEST: f64 = 1e9;
/// A declared range is first sampled in this many parts.
const PARTS: u32 = 8;
const MOST_NARROWINGS: usize = 120;

pub struct Search {
    /// The present value. Of several solutions, one near it is taken.
    pub start: f64,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// If there are any, only these values are allowed.
    pub options: Vec<f64>,
    pub is_whole: bool,
    pub wanted: f64,
    pub tolerance: f64,
    /// While nothing is found, the range is sampled ever more finely, up to this many parts.
    pub most_parts: u32,
}

pub struct Tried {
    /// The value that came nearest, and what it gave.
    pub best: (f64, f64),
    pub range: (f64, f64),
    pub has_effect: bool,
}

/// The values tried so far, each with its result, in the order of trying.
struct Trials<'a, F> {
    search: &'a Search,
    measure: F,
    known: Vec<(f64, f64)>,
}

fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}

impl Search {
    /// `measure` gives NaN for a value with no result, and `None` to give up at once.
    pub fn run(&self, mut measure: impl FnMut(f64) -> Result<Option<f64>>) -> Result<Tried> {
        let start = if self.options.is_empty() || self.options.contains(&self.start) {
            self.allowed(self.start)
        } else {
            self.options[0]
        };
        let Some(first) = measure(start)? else {
            return Ok(Tried { best: (start, f64::NAN), range: (start, start), has_effect: true });
        };
        let mut trials = Trials { search: self, measure, known: vec![(start, first)] };
        let finer =
            std::iter::successors(Some(PARTS), |parts| Some(parts * 2).filter(|it| *it <= self.most_parts));
        for value in finer.flat_map(|parts| self.samples(start, parts)) {
            if trials.is_solved() {
                break;
            }
            if trials.known.iter().any(|(known, _)| *known == value) && trials.known.len() > PARTS as usize {
                continue;
            }
            trials.error_at(value)?;
            if self.options.is_empty() {
                trials.narrow_beside(value)?;
            }
        }
        let best = trials.simplest()?;
        let values = trials.known.iter().map(|(value, _)| *value);
        Ok(Tried {
            best,
            range: (values.clone().fold(start, f64::min), values.fold(start, f64::max)),
            has_effect: trials.known.len() == 1
                || trials.known.iter().any(|(_, got)| got.total_cmp(&first).is_ne()),
        })
    }

    /// The nearest value that may be stored.
    fn allowed(&self, value: f64) -> f64 {
        let (min, max) = (self.min.unwrap_or(f64::MIN), self.max.unwrap_or(f64::MAX));
        match self.is_whole {
            true => rounded(value, 0).min(max.floor()).max(min.ceil()),
            false => rounded(value, DECIMALS).min(max).max(min),
        }
    }

    /// Values across the range, those nearest to `start` first. Negative ones come last, unless `start` is one.
    fn samples(&self, start: f64, parts: u32) -> Vec<f64> {
        let mut samples = match (self.min, self.max) {
            _ if !self.options.is_empty() => self.options.clone(),
            (Some(min), Some(max)) => {
                (0..=parts).map(|part| min + (max - min) * f64::from(part) / f64::from(parts)).collect()
            }
            (min, max) => {
                let reaches = std::iter::successors(Some(start.abs().max(1.0) / 2.0), |reach| {
                    Some(reach * 4f64.powf(f64::from(PARTS) / f64::from(parts.min(256))))
                });
                let around = reaches
                    .take_while(|reach| *reach < FARTHEST * 4.0)
                    .flat_map(|reach| [start + reach, start - reach]);
                let (min, max) = (min.unwrap_or(start.min(-FARTHEST)), max.unwrap_or(start.max(FARTHEST)));
                around.chain([0.0]).map(|value| value.max(min).min(max)).collect()
            }
        };
        let changes_sign = |value: &f64| *value < 0.0 && start >= 0.0;
        samples.sort_by(|a, b| {
            changes_sign(a).cmp(&changes_sign(b)).then((a - start).abs().total_cmp(&(b - start).abs()))
        });
        samples.into_iter().map(|value| self.allowed(value)).collect()
    }

    /// No result counts as too much, since it is mostly an overflow.
    fn error(&self, got: f64) -> f64 {
        if got.is_nan() { f64::INFINITY } else { got - self.wanted }
    }
}

impl<F: FnMut(f64) -> Result<Option<f64>>> Trials<'_, F> {
    fn got(&mut self, value: f64) -> Result<f64> {
        if let Some((_, got)) = self.known.iter().find(|(known, _)| *known == value) {
            return Ok(*got);
        }
        let got = (self.measure)(value)?.unwrap_or(f64::NAN);
        self.known.push((value, got));
        Ok(got)
    }

    fn error_at(&mut self, value: f64) -> Result<f64> {
        self.got(value).map(|got| self.search.error(got))
    }

    /// The first of those that came nearest.
    fn best(&self) -> (f64, f64) {
        let distance = |(_, got): &(f64, f64)| self.search.error(*got).abs();
        self.known
            .iter()
            .copied()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .expect("the start was tried")
    }

    fn is_solved(&self) -> bool {
        self.search.error(self.best().1).abs() <= self.search.tolerance
    }

    /// Looks between `value` and each known neighbour whose result is on the other side of the wanted one.
    fn narrow_beside(&mut self, value: f64) -> Result<()> {
        let values = self.known.iter().map(|(known, _)| *known);
        let below = values.clone().filter(|known| *known < value).max_by(f64::total_cmp);
        let above = values.filter(|known| *known > value).min_by(f64::total_cmp);
        for neighbour in below.into_iter().chain(above) {
            if (self.error_at(value)? < 0.0) != (self.error_at(neighbour)? < 0.0) {
                self.narrow(value.min(neighbour), value.max(neighbour))?;
            }
        }
        Ok(())
    }

    /// Takes turns between a straight line through the ends, which is quick, and the middle, which is sure.
    fn narrow(&mut self, mut low: f64, mut high: f64) -> Result<()> {
        for turn in 0..MOST_NARROWINGS {
            let (at_low, at_high) = (self.error_at(low)?, self.error_at(high)?);
            let line = (turn % 2 == 0).then(|| low + (high - low) * at_low / (at_low - at_high));
            let guesses = line.into_iter().filter(|guess| guess.is_finite()).chain([low.midpoint(high)]);
            let inside =
                guesses.map(|guess| self.search.allowed(guess)).find(|guess| low < *guess && *guess < high);
            let Some(next) = inside.filter(|_| !self.is_solved()) else { break };
            if (self.error_at(next)? < 0.0) == (at_low < 0.0) { low = next } else { high = next }
        }
        Ok(())
    }

    /// The best value with as few decimals as do as well.
    fn simplest(&mut self) -> Result<(f64, f64)> {
        let (value, got) = self.best();
        if value == self.known[0].0 || !self.search.options.is_empty() {
            return Ok((value, got));
        }
        let good_enough = self.search.error(got).abs().max(self.search.tolerance);
        for decimals in 0..DECIMALS {
            let (near, unit) = (rounded(value, decimals), 10f64.powi(-decimals));
            let other_side = rounded(near + if near < value { unit } else { -unit }, decimals);
            for shorter in [near, other_side].map(|it| self.search.allowed(it)) {
                if !self.is_ruled_out(value, shorter, good_enough)
                    && self.error_at(shorter)?.abs() <= good_enough
                {
                    return Ok((shorter, self.got(shorter)?));
                }
            }
        }
        Ok((value, got))
    }

    /// Whether a value between the two has already missed, which spares a measurement.
    fn is_ruled_out(&self, best: f64, other: f64, good_enough: f64) -> bool {
        let between = best.min(other)..=best.max(other);
        self.known
            .iter()
            .any(|(value, got)| between.contains(value) && self.search.error(*got).abs() > good_enough)
    }
}

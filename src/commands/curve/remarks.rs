//! What a designer would miss in a curve.

use super::{Point, Series};
use crate::base::text::{count, number};
use crate::host::extensions::rewards::floors::MAX_MULTIPLIER;

const MOST_RUNS: usize = 4;
/// Fewer equal floors at the top could be rounding.
const FLAT_FROM: usize = 4;

/// The floors where `holds`, as in `floors 3 to 7, 12`.
fn floors_where(points: &[&Point], holds: impl Fn(usize) -> bool) -> Option<String> {
    let indexes: Vec<usize> = (0..points.len()).filter(|index| holds(*index)).collect();
    let runs: Vec<String> = (indexes.chunk_by(|a, b| a + 1 == *b))
        .map(|run| match run {
            [first, .., last] => format!("{} to {}", points[*first].floor, points[*last].floor),
            _ => points[run[0]].floor.to_string(),
        })
        .collect();
    let more = if runs.len() > MOST_RUNS { " and more" } else { "" };
    let noun = if indexes.len() == 1 { "floor" } else { "floors" };
    (!runs.is_empty()).then(|| format!("{noun} {}{more}", runs[..runs.len().min(MOST_RUNS)].join(", ")))
}

pub fn remarks(series: &Series) -> Vec<String> {
    // The largest base shows the shape with the least rounding.
    let base = series.points.iter().map(|point| point.base).max();
    let points: Vec<&Point> = series.points.iter().filter(|point| Some(point.base) == base).collect();
    let is_random = points.iter().any(|point| point.mean.is_some());
    // Medians wobble, so a random curve falls only where its bands part.
    let falls = |index: usize| {
        index > 0
            && points[index].band.map_or(points[index].rate, |band| band.1)
                < points[index - 1].band.map_or(points[index - 1].rate, |band| band.0)
    };
    let at_cap = floors_where(&points, |index| points[index].multiplier == MAX_MULTIPLIER);
    let level = points
        .iter()
        .rev()
        .take_while(|point| points.last().is_some_and(|last| last.rate == point.rate))
        .count();
    let flat = match at_cap {
        Some(floors) => Some(format!("it is flat at the cap of x{MAX_MULTIPLIER} on {floors}")),
        None if is_random => None,
        None if level == points.len() && level > 1 && points[0].multiplier == 1.0 => {
            series.caveats.is_empty().then(|| "no user's rate is changed".into())
        }
        None if level >= FLAT_FROM => points
            .get(points.len() - level)
            .map(|from| format!("it is flat at x{} from floor {}", number(from.multiplier), from.floor)),
        None => None,
    };
    let (with, without) = series
        .points
        .iter()
        .filter(|point| !point.rate.is_nan())
        .fold((0.0, 0.0), |(with, without), point| {
            (with + point.mean.unwrap_or(point.rate), without + point.base as f64)
        });
    let users = count(series.points.iter().filter(|point| !point.rate.is_nan()).count(), "user");
    [
        floors_where(&points, falls).map(|floors| format!("it falls on {floors}")),
        flat,
        floors_where(&points, |index| points[index].rate < 0.0)
            .map(|floors| format!("it is negative on {floors}, where users would cost money")),
        floors_where(&points, |index| points[index].rate.is_nan())
            .map(|floors| format!("it is NaN or overflows on {floors}")),
        is_random.then(|| {
            format!(
                "it is random: each point is the median of {}, and the band holds the middle 90%",
                count(series.samples, "user")
            )
        }),
        (without > 0.0).then(|| {
            let ratio = with / without;
            format!(
                "total daily income from {users} is {}{}, against {without} with no mod (x{})",
                if is_random { "on average " } else { "" },
                number(with.round()),
                if ratio.abs() < 1e9 { format!("{ratio:.2}") } else { number(ratio) }
            )
        }),
    ]
    .into_iter()
    .flatten()
    .chain(series.caveats.iter().cloned())
    .map(|remark| format!("{}: {remark}", series.name))
    .collect()
}

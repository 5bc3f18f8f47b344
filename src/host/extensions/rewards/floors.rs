//! Multipliers by floor. `lua/towerhost/scaling.lua` is their twin: keep each operation in the same order there.

use pxfm::{f_exp, f_log2, f_pow};

/// Keeps a rate far from the end of the game's integers.
pub const MAX_MULTIPLIER: f64 = 20_000.0;

/// A floor and the multiplier there.
pub type Point = (f64, f64);

pub fn logarithmic(floor: f64, factor: f64) -> f64 {
    1.0 + f_log2(floor + 2.0) * factor
}

pub fn linear(floor: f64, factor: f64) -> f64 {
    1.0 + floor * factor
}

pub fn exponential(floor: f64, factor: f64) -> f64 {
    f_pow(factor, floor)
}

pub fn power(floor: f64, factor: f64, exponent: f64) -> f64 {
    1.0 + f_pow(floor, exponent) * factor
}

/// `unit` is a random number from 0 to 1.
pub fn between(min: f64, max: f64, unit: f64) -> f64 {
    min + unit * (max - min)
}

pub fn sigmoid(floor: f64, low: f64, high: f64, midpoint: f64, steepness: f64) -> f64 {
    low + (high - low) / (1.0 + f_exp((midpoint - floor) * steepness))
}

/// Straight lines through points in rising order, of which there is at least one, and flat beyond both ends.
pub fn piecewise(floor: f64, points: &[Point]) -> f64 {
    match points.iter().position(|(x, _)| *x > floor) {
        Some(next @ 1..) => {
            let ((x0, y0), (x1, y1)) = (points[next - 1], points[next]);
            y0 + (y1 - y0) * (floor - x0) / (x1 - x0)
        }
        _ => steps(floor, points),
    }
}

/// The multiplier of the last point at or below the floor, or else of the first.
pub fn steps(floor: f64, points: &[Point]) -> f64 {
    points.iter().rfind(|(x, _)| *x <= floor).unwrap_or(&points[0]).1
}

/// Unchanged up to `knee`, then bending smoothly toward `cap`.
pub fn soft_cap(value: f64, knee: f64, cap: f64) -> f64 {
    if value <= knee { value } else { cap - (cap - knee) * f_exp((knee - value) / (cap - knee)) }
}

/// In plain doubles, as in the game: 100 x 1.1 is just over 110, and so becomes 111.
pub fn apply(rate: f64, multiplier: f64) -> f64 {
    (rate * multiplier.min(MAX_MULTIPLIER)).ceil()
}

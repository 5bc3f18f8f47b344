//! Measuring reward curves, and tabulating party rewards.

pub mod drops;
mod layout;
mod measure;
mod remarks;

pub use layout::chart;
pub use measure::{Grid, measure_expression, measure_mods};

#[derive(Clone)]
pub struct Series {
    pub name: String,
    /// By floor, then by base.
    pub points: Vec<Point>,
    /// How many users each point is the median of.
    pub samples: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Point {
    pub floor: i64,
    pub base: i64,
    /// NaN where the curve gives no number, and so is the rate.
    pub multiplier: f64,
    pub rate: f64,
    /// The 5th and 95th percentile of the rate, if it varies.
    pub band: Option<(f64, f64)>,
    /// The mean rate, if the samples differ at all. A rare prize shows only here.
    pub mean: Option<f64>,
}

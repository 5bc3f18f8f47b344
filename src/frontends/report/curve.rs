//! Measured series as a chart.

use serde_json::json;

use super::chart::{Chart, Dot, Line, Plot, Records};
use crate::Value;
use crate::base::text::number;
use crate::commands::curve::{Grid, Point, Series, remarks};
use crate::frontends::report::chart::Totals;

fn rate_cell(point: &Point) -> String {
    let band =
        point.band.map(|(low, high)| format!(" ({} to {})", number(low), number(high))).unwrap_or_default();
    if point.rate.is_nan() { "NaN".into() } else { format!("{}{band}", point.rate + 0.0) }
}

fn record(series: &Series, point: &Point) -> serde_json::Value {
    let finite = |number: f64| number.is_finite().then(|| Value::number(number));
    let mut record = json!({
        "type": "point", "series": series.name, "floor": point.floor, "base": point.base,
        "multiplier": point.multiplier, "daily_rate": finite(point.rate),
    });
    if let Some((low, high)) = point.band {
        (record["low"], record["high"]) = (json!(finite(low)), json!(finite(high)));
    }
    record
}

/// `previous` are the series before the last save, drawn for comparison where they differ.
pub fn chart(
    current: &[Series],
    previous: &[Series],
    grid: &Grid,
    configuration: Vec<(String, String)>,
) -> Chart {
    let changed = previous.iter().filter(|old| current.iter().all(|new| new.points != old.points));
    let changed: Vec<Series> =
        changed.map(|old| Series { name: format!("previous {}", old.name), ..old.clone() }).collect();
    let all: Vec<&Series> = current.iter().chain(&changed).collect();
    let largest = grid.bases.iter().enumerate().max_by_key(|(_, base)| **base).map_or(0, |(index, _)| index);

    let (mut header, mut lines) = (vec!["floor".to_owned()], Vec::new());
    let mut rows: Vec<Vec<String>> = grid.floors.iter().map(|floor| vec![floor.to_string()]).collect();
    for series in &all {
        let named =
            |column: String| if all.len() > 1 { format!("{}: {column}", series.name) } else { column };
        header.extend((all.len() == 1).then(|| "multiplier".to_owned()));
        header.extend(grid.bases.iter().map(|base| named(format!("base {base}"))));
        for (row, points) in rows.iter_mut().zip(series.points.chunks(grid.bases.len())) {
            row.extend((all.len() == 1).then(|| format!("{:.2}", points[largest].multiplier)));
            row.extend(points.iter().map(rate_cell));
        }
        lines.extend(grid.bases.iter().map(|base| {
            let drawn = series.points.iter().filter(|point| point.base == *base && point.rate.is_finite());
            let dot = |point: &Point| {
                // An axis can't reach an end that overflowed.
                let band = point.band.filter(|(low, high)| low.is_finite() && high.is_finite());
                Dot { x: point.floor as f64, y: point.rate, band }
            };
            let points = drawn.map(dot).collect();
            Line { label: format!("{}, base {base}", series.name), points }
        }));
    }
    let profile = configuration.iter().find(|(name, _)| name == "profile");
    let measured =
        profile.map(|(_, name)| format!("The users are of the kind {name}; --profile measures another."));
    Chart {
        title: if let [only] = current {
            format!("Daily rate by floor: {}", only.name)
        } else {
            "Daily rate by floor".into()
        },
        plots: vec![Plot { x_label: "floor", y_label: "daily rate", lines, starts_small: false }],
        header,
        rows,
        totals: Totals::default(),
        records: Records::of(current.to_vec(), |all, take| {
            all.iter().for_each(|it| it.points.iter().for_each(|point| take(record(it, point))))
        }),
        remarks: current.iter().flat_map(remarks).chain(measured).collect(),
        configuration,
    }
}

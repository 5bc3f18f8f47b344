//! Simulated series as a chart.

use serde_json::json;

use super::chart::{Chart, Dot, Line, Plot, Records, short};
use crate::Value;
use crate::base::text::{count, number};
use crate::commands::simulate::Uncounted;
use crate::commands::simulate::{Day, Response, Series};
use crate::frontends::report::chart::Totals;
use std::collections::BTreeSet;

/// The table has about this many days. JSON and CSV have all.
const DAYS_IN_TABLE: usize = 10;

type Figure = fn(&Day) -> Option<(f64, (f64, f64))>;

const PLOTS: [(&str, Figure); 6] = [
    ("daily income", |day| Some((day.income, day.income_band))),
    ("income over that with no mods", |day| day.ratio.zip(day.ratio_band)),
    ("daily profit", |day| Some((day.profit, day.profit_band))),
    ("cash", |day| Some((day.cash, day.cash_band))),
    ("requests served, in %", |day| {
        Some((day.service * 100.0, (day.service_band.0 * 100.0, day.service_band.1 * 100.0)))
    }),
    ("towers not lost, in %", |day| Some((day.alive * 100.0, (0.0, 0.0)))),
];

fn record(series: &Series, day: &Day) -> serde_json::Value {
    let whole = Value::number;
    json!({
        "type": "day", "series": series.name, "day": day.day, "floors": whole(day.floors), "users": whole(day.users),
        "income": whole(day.income), "low": whole(day.income_band.0), "high": whole(day.income_band.1),
        "spent": whole(day.spent), "cash": whole(day.cash), "ratio": day.ratio,
        "spent_low": whole(day.spent_band.0), "spent_high": whole(day.spent_band.1),
        "cash_low": whole(day.cash_band.0), "cash_high": whole(day.cash_band.1),
        "profit": whole(day.profit), "service": day.service, "load": day.load, "breaches": whole(day.breaches), "alive": day.alive,
    })
}

pub fn uncounted_record(it: &Uncounted) -> serde_json::Value {
    json!({"type": "uncounted", "mod": it.mod_id, "class": it.class, "member": it.member})
}

/// The ledger, with a column for each series.
fn totals(all: &[Series]) -> Totals {
    let (mut items, mut records) = (Vec::new(), Vec::new());
    for (series, (item, amount)) in
        all.iter().flat_map(|series| series.ledger.iter().map(move |entry| (series, entry)))
    {
        items.extend((!items.contains(&item)).then_some(item));
        records.push(
            json!({"type": "ledger", "series": series.name, "item": item, "amount": Value::number(*amount)}),
        );
    }
    records.extend(
        BTreeSet::from_iter(all.iter().flat_map(|series| &series.uncounted))
            .into_iter()
            .map(uncounted_record),
    );
    let amount = |series: &Series, item| {
        series
            .ledger
            .iter()
            .find(|(known, _)| known == item)
            .map_or(String::new(), |(_, amount)| number(*amount))
    };
    Totals {
        header: std::iter::once("in all".into())
            .chain(all.iter().map(|series| series.name.clone()))
            .collect(),
        rows: items
            .into_iter()
            .map(|item| {
                std::iter::once(item.clone()).chain(all.iter().map(|series| amount(series, item))).collect()
            })
            .collect(),
        records,
    }
}

/// `previous` are the series before the last save, drawn for comparison where they differ.
pub fn chart(response: &Response, previous: &[Series]) -> Chart {
    let current = &response.series;
    let changed = previous.iter().filter(|old| current.iter().all(|new| new.days != old.days));
    let changed: Vec<Series> =
        changed.map(|old| Series { name: format!("previous {}", old.name), ..old.clone() }).collect();
    let all: Vec<&Series> = current.iter().chain(&changed).collect();
    let plots = PLOTS.map(|(y_label, figure)| {
        let dot = |day: &Day| {
            let (y, band) = figure(day)?;
            Some(Dot { x: day.day.into(), y, band: Some(band).filter(|(low, high)| low < high) })
        };
        let line = |series: &&Series| Line {
            label: series.name.clone(),
            points: series.days.iter().filter_map(dot).collect(),
        };
        Plot { x_label: "day", y_label, lines: all.iter().map(line).collect(), starts_small: true }
    });
    Chart {
        title: format!(
            "The median of {}, with a band of the middle 90%",
            count(response.runs as usize, "tower")
        ),
        plots: plots.into(),
        header: ["day", "series", "floors", "users", "income", "profit", "cash", "served", "alive", "ratio"]
            .map(Into::into)
            .into(),
        rows: rows(&all),
        totals: totals(current),
        records: Records::of(current.clone(), |all, take| {
            all.iter().for_each(|it| it.days.iter().for_each(|day| take(record(it, day))))
        }),
        remarks: [remarks(current.get(1..).unwrap_or_default()), vec![response.assumptions.clone()]].concat(),
        configuration: response.configuration.clone(),
    }
}

/// What holds for all of several series is said once, after the rest.
fn remarks(with_mods: &[Series]) -> Vec<String> {
    let is_common =
        |remark: &String| with_mods.len() > 1 && with_mods.iter().all(|it| it.remarks.contains(remark));
    let own = with_mods.iter().flat_map(|it| {
        it.remarks.iter().filter(|remark| !is_common(remark)).map(|remark| format!("{}: {remark}", it.name))
    });
    let common = with_mods.iter().take(1).flat_map(|first| &first.remarks).filter(|remark| is_common(remark));
    own.chain(common.map(|remark| format!("each: {remark}"))).collect()
}

/// The first day, round ones, and the last.
fn rows(series: &[&Series]) -> Vec<Vec<String>> {
    let last = series.first().map_or(0, |first| first.days.len());
    let step = [1, 2, 5, 10, 20, 50].into_iter().find(|step| last <= step * DAYS_IN_TABLE).unwrap_or(100);
    let banded = |median: f64, (low, high): (f64, f64)| match low < high {
        true => format!("{} ({} to {})", number(median), short(low), short(high)),
        false => number(median),
    };
    let row = |series: &Series, day: &Day| {
        vec![
            day.day.to_string(),
            series.name.clone(),
            number(day.floors),
            number(day.users),
            banded(day.income, day.income_band),
            number(day.profit),
            banded(day.cash, day.cash_band),
            format!("{:.0}%", day.service * 100.0),
            format!("{:.0}%", day.alive * 100.0),
            day.ratio
                .map_or(String::new(), |it| if it < 1e9 { format!("{it:.2}") } else { format!("{it:.2e}") }),
        ]
    };
    let days = (1..=last).filter(|day| *day == 1 || *day == last || day % step == 0);
    days.flat_map(|day| series.iter().filter_map(move |it| Some(row(it, it.days.get(day - 1)?)))).collect()
}

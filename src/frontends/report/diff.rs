//! What a change did to the game, for `diff`, `watch` and the page.

use serde_json::json;

use super::changes::cell;
use super::chart::{Chart, ChartFormat, Dot, Line, Outputs, Plot, Records, Totals, text};
use super::style::{ERROR, FAINT, GOOD, STRONG, paint};
use super::{Report, Tally, out};
use crate::base::escape::safe;
use crate::base::text::{count, excerpt};
use crate::commands::check::fold;
use crate::commands::diff::{Compared, Difference, Request, Response, Shift};
use crate::commands::simulate::Day;
use crate::{Finding, Result, Value};

/// How many writes or points of a curve people are shown. JSON has them all.
const MOST_SHOWN: usize = 3;

/// A finding's message, with the hook that fails if it is an error.
fn told(finding: &Finding) -> String {
    match finding
        .hook
        .as_ref()
        .filter(|_| [crate::Code::LUA_ERROR, crate::Code::SWALLOWED_ERROR].contains(&finding.code))
    {
        Some(hook) => format!("{hook} fails: {}", finding.message),
        None => finding.message.clone(),
    }
}

/// A line for each finding, and for the first `most_listed` writes.
pub fn lines(difference: &Difference, most_listed: usize) -> Vec<String> {
    let mut lines: Vec<String> = (difference.changes.iter().take(most_listed))
        .map(|change| {
            let place = change.floor.map(|floor| format!("floor {floor}: ")).unwrap_or_default();
            let subject = paint(FAINT, safe(&format!("({} of {})", change.property, change.label)));
            let shift = match (&change.from, &change.to) {
                (Value::Nil, to) => format!("now {}", cell(to)),
                (from, Value::Nil) => format!("no longer {}", cell(from)),
                (from, to) => format!("{} to {}", cell(from), cell(to)),
            };
            format!("{place}{}  {subject}", safe(&shift))
        })
        .collect();
    lines.extend(
        difference
            .changes
            .len()
            .checked_sub(most_listed)
            .filter(|more| *more > 0)
            .map(|more| format!("and {more} more")),
    );
    lines.extend(difference.income.map(|(from, to)| format!("daily income: {from} to {to}")));
    let brief = |finding: &Finding| {
        let place = finding
            .file
            .as_ref()
            .zip(finding.line)
            .map(|(file, line)| format!(" ({file}:{line})"))
            .unwrap_or_default();
        safe(&format!("{}[{}] {}{place}", finding.severity, finding.code, told(finding))).into_owned()
    };
    lines.extend(
        fold(&difference.came).iter().map(|finding| format!("{} {}", paint(ERROR, "new"), brief(finding))),
    );
    lines.extend(
        fold(&difference.went).iter().map(|finding| format!("{} {}", paint(GOOD, "gone"), brief(finding))),
    );
    if let Some(first) = difference.log.first().filter(|_| lines.is_empty()) {
        lines.push(format!(
            "only the log differs, in {}, such as: {}",
            count(difference.log.len(), "line"),
            safe(first)
        ));
    }
    lines
}

/// Each difference as its kind, its name, and what it was and is.
fn shifts(compared: &Compared) -> Vec<Shift> {
    let Difference { changes, came, went, log, .. } = &compared.difference;
    let shift = |kind: &str, name: String, before, after| Shift { kind: kind.into(), name, before, after };
    let name = |it: &Finding| {
        format!(
            "{}[{}] {}:{}",
            it.severity,
            it.code,
            it.file.as_deref().unwrap_or_default(),
            it.line.unwrap_or(1)
        )
    };
    let mut all: Vec<Shift> =
        came.iter().map(|it| shift("finding", name(it), None, Some(told(it)))).collect();
    all.extend(went.iter().map(|it| shift("finding", name(it), Some(told(it)), None)));
    all.extend(changes.iter().map(|it| {
        let floor = it.floor.map(|floor| format!(" on floor {floor}")).unwrap_or_default();
        shift(
            "write",
            format!("{} of {}{floor}", it.property, it.label),
            Some(cell(&it.from)),
            Some(cell(&it.to)),
        )
    }));
    all.extend(compared.shifts.iter().cloned());
    all.extend(
        log.first()
            .filter(|_| all.is_empty())
            .map(|line| shift("log", count(log.len(), "line"), None, Some(line.clone()))),
    );
    all
}

/// The first writes, and a curve's first, middle and last point.
fn abridged(shifts: Vec<Shift>) -> Vec<Shift> {
    let shorten = |alike: &[Shift]| match &alike[0].kind[..] {
        "curve" if alike.len() > MOST_SHOWN => {
            [0, alike.len() / 2, alike.len() - 1].map(|at| alike[at].clone()).into()
        }
        "write" if alike.len() > MOST_SHOWN + 1 => {
            let more = Shift {
                name: format!("and {} more", alike.len() - MOST_SHOWN),
                before: None,
                after: None,
                ..alike[0].clone()
            };
            [&alike[..MOST_SHOWN], &[more]].concat()
        }
        _ => alike.to_vec(),
    };
    shifts.chunk_by(|a, b| a.kind == b.kind).flat_map(shorten).collect()
}

/// Each mod's heading, with a row of kind, name, before and after for each difference that people are shown.
pub fn tables(response: &Response) -> Vec<(String, Vec<Vec<String>>)> {
    let table = |compared: &Compared| {
        let row = |it: Shift| {
            vec![
                it.kind,
                it.name,
                excerpt(&it.before.unwrap_or_default(), 200),
                excerpt(&it.after.unwrap_or_default(), 200),
            ]
        };
        let rows: Vec<_> = abridged(shifts(compared)).into_iter().map(row).collect();
        (heading(compared, rows.is_empty()), rows)
    };
    response.mods.iter().map(table).collect()
}

fn heading(compared: &Compared, is_same: bool) -> String {
    let what = match compared {
        Compared { is_new: true, .. } => " is new, so it is compared with no mod",
        Compared { is_gone: true, .. } => " is gone, so it is compared with no mod",
        _ if is_same => ": nothing changed in what was played",
        Compared { playthroughs: [None, _] | [_, None], .. } => {
            ": one side can't run, so the playthroughs aren't compared"
        }
        _ => "",
    };
    format!("{}{what}", compared.id)
}

fn chart(request: &Request, response: &Response) -> Chart {
    let plot = |x_label, y_label, dots: &dyn Fn(&Compared, usize) -> Option<Vec<Dot>>| {
        let line = |it: &Compared, side: usize| Line {
            label: format!("{}, {}", it.id, ["before", "after"][side]),
            points: dots(it, side).unwrap_or_default(),
        };
        Plot {
            x_label,
            y_label,
            lines: response.mods.iter().flat_map(|it| [line(it, 0), line(it, 1)]).collect(),
            starts_small: x_label == "day",
        }
    };
    let by_day = |y_label, figure: fn(&Day) -> (f64, (f64, f64))| {
        let dot = |day: &Day| Dot { x: day.day.into(), y: figure(day).0, band: Some(figure(day).1) };
        plot("day", y_label, &|it, side| Some(it.playthroughs[side].as_ref()?.days.iter().map(dot).collect()))
    };
    let rates = plot("floor", "daily rate", &|it, side| {
        let points = it.curves[side].as_ref()?.points.iter().filter(|it| it.rate.is_finite());
        Some(points.map(|it| Dot { x: it.floor as f64, y: it.rate, band: None }).collect())
    });
    let record = |id: &str, it: Shift| json!({"type": "difference", "mod": id, "kind": it.kind, "name": it.name, "before": it.before, "after": it.after});
    let records: Vec<_> = response
        .mods
        .iter()
        .flat_map(|it| shifts(it).into_iter().map(|shift| record(&it.id, shift)))
        .collect();
    let tables = tables(response);
    let rows = response
        .mods
        .iter()
        .zip(&tables)
        .flat_map(|(it, (_, rows))| rows.iter().map(|row| [std::slice::from_ref(&it.id), row].concat()));
    let compared = format!(
        "Compared: findings, writes, keys, commands, settings, the curve, and {} of {}.",
        count(request.days as usize, "day"),
        count(request.runs as usize, "tower")
    );
    let closing = match (response.mods.len(), response.unchanged_mods) {
        (0, _) => "The files are the same, so nothing changed.".to_owned(),
        (_, 0) => compared,
        (_, others) => format!("{compared} The files of {} are the same.", count(others, "other mod")),
    };
    Chart {
        title: "Before and after the change".into(),
        plots: vec![
            rates,
            by_day("daily income", |it| (it.income, it.income_band)),
            by_day("cash", |it| (it.cash, it.cash_band)),
        ],
        header: ["mod", "kind", "name", "before", "after"].map(Into::into).into(),
        rows: rows.collect(),
        records: Records::of(records, |all, take| all.iter().cloned().for_each(take)),
        totals: Totals::default(),
        remarks: tables
            .into_iter()
            .map(|(heading, _)| heading)
            .filter(|it| it.contains(' '))
            .chain([closing])
            .collect(),
        configuration: vec![("seed".into(), request.setup.seed.to_string())],
    }
}

/// Returns whether a finding came that fails the command.
pub fn deliver(request: &Request, response: &Response, outputs: &Outputs, report: Report) -> Result<bool> {
    let (chart, came) = (
        chart(request, response),
        Tally::of(response.mods.iter().flat_map(|it| it.difference.came.clone()).collect()),
    );
    if matches!(outputs.format, ChartFormat::Json | ChartFormat::Csv) {
        return chart.deliver(outputs, &came, report).map(|()| came.fails(report));
    }
    chart.write_files(outputs)?;
    let closing = chart.remarks.last().map_or("", String::as_str);
    for (compared, (heading, rows)) in response.mods.iter().zip(tables(response)) {
        if outputs.format == ChartFormat::Markdown {
            let table = if rows.is_empty() {
                String::new()
            } else {
                text::markdown_table(&chart.header[1..], &rows, "---|")
            };
            out::line(format!("### {}\n\n{table}", text::escape(&heading)));
            continue;
        }
        out::line(paint(STRONG, safe(&heading)));
        let mut lines = lines(&compared.difference, MOST_SHOWN);
        lines.retain(|line| compared.shifts.is_empty() || !line.starts_with("only the log"));
        lines.extend(abridged(compared.shifts.clone()).iter().map(sentence));
        lines.iter().for_each(|line| out::line(format!("  {line}")));
    }
    out::line(closing);
    Ok(came.fails(report))
}

fn sentence(Shift { kind, name, before, after }: &Shift) -> String {
    let value =
        |value: &str| if kind == "setting" { format!(" = {}", excerpt(value, 60)) } else { String::new() };
    let text = match (before, after) {
        (Some(before), Some(after)) => format!("{name}: {} to {}", excerpt(before, 60), excerpt(after, 60)),
        (None, after) => format!("new {kind} {name}{}", value(after.as_deref().unwrap_or_default())),
        (Some(_), None) => format!("no longer the {kind} {name}"),
    };
    safe(&text).into_owned()
}

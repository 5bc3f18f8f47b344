//! Party rewards as a chart of levels by players.

use serde_json::json;

use super::chart::{Chart, Dot, Line, Plot, Records};
use crate::Severity;
use crate::base::text::count;
use crate::commands::curve::drops::{Request, Response};
use crate::frontends::report::chart::Totals;

pub fn chart(request: &Request, response: &Response) -> Chart {
    let (Request { prefab, levels, players, .. }, dropped) = (request, &response.dropped);
    let mut items: Vec<&str> = Vec::new();
    for (item, _) in dropped.iter().flatten() {
        items.extend((!items.contains(&item.as_str())).then_some(item.as_str()));
    }
    let (mut header, mut lines, mut records) = (vec!["level".to_owned()], Vec::new(), Vec::new());
    let mut rows: Vec<Vec<String>> = levels.iter().map(|level| vec![level.to_string()]).collect();
    for (item, (column, party)) in
        items.iter().flat_map(|item| players.iter().enumerate().map(move |column| (item, column)))
    {
        let label = format!("{item}, {}", count(*party as usize, "player"));
        let mut points = Vec::new();
        for ((level, row), stacks) in levels.iter().zip(&mut rows).zip(dropped.chunks(players.len())) {
            let stack: i64 =
                stacks[column].iter().filter(|(known, _)| known == item).map(|(_, stack)| stack).sum();
            row.push(stack.to_string());
            points.push(Dot { x: *level as f64, y: stack as f64, band: None });
            records.push(
                json!({"type": "drop", "prefab": item, "level": level, "players": party, "stack": stack}),
            );
        }
        header.push(label.clone());
        lines.push(Line { label, points });
    }
    let title = format!("What a {prefab} drops, by level and players");
    Chart {
        title,
        plots: vec![Plot { x_label: "level", y_label: "stack", lines, starts_small: false }],
        header,
        rows,
        totals: Totals::default(),
        records: Records::of(records, |all, take| all.iter().cloned().for_each(take)),
        remarks: (response.findings.iter().filter(|finding| finding.severity == Severity::Note))
            .map(|note| format!("note[{}] line {}: {}", note.code, note.line.unwrap_or(1), note.message))
            .collect(),
        configuration: vec![("rules".into(), response.file.clone()), ("creature".into(), prefab.clone())],
    }
}

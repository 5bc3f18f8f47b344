//! A chart as CSV and as Markdown. Names stay text in both.

use serde_json::Value as Json;

use super::Chart;
use crate::frontends::report::style::safe;

pub fn csv(chart: &Chart) -> String {
    let cell = |value: &Json| match value {
        // A spreadsheet would take these for the start of a formula.
        Json::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{}", safe(text))
        }
        Json::String(text) => safe(text).into_owned(),
        Json::Null => String::new(),
        other => other.to_string(),
    };
    let mut columns: Vec<String> = Vec::new();
    chart.records.for_each(|record| {
        if let Some(fields) = record.as_object().filter(|fields| fields.len() > columns.len() + 1) {
            columns = fields.keys().filter(|key| *key != "type").cloned().collect();
        }
    });
    let mut writer = csv::Writer::from_writer(Vec::new());
    _ = writer.write_record(&columns);
    chart.records.for_each(|record| _ = writer.write_record(columns.iter().map(|key| cell(&record[key]))));
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

pub fn escape(text: &str) -> String {
    let text = safe(text);
    let escaped = html_escape::encode_text(&text);
    escaped
        .chars()
        .flat_map(|letter| ["\\|*_`[]~$".contains(letter).then_some('\\'), Some(letter)])
        .flatten()
        .collect()
}

pub fn markdown_table(header: &[String], rows: &[Vec<String>], alignment: &str) -> String {
    let row = |cells: &[String]| {
        format!("| {} |\n", cells.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" | "))
    };
    let rule = format!("|{}\n", alignment.repeat(header.len()));
    row(header) + &rule + &rows.iter().map(|cells| row(cells)).collect::<String>()
}

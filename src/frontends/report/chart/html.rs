//! A chart as one page that needs no other file and no script.

use super::Chart;
use crate::frontends::report::style::safe;
use crate::package::PLOT_MARK;

const STYLE: &str = "body{font:15px/1.5 system-ui,sans-serif;max-width:860px;margin:2em auto;padding:0 1em;color:#1c1c1c}\
    h1{font-size:1.4em}h2{font-size:1.1em;margin-top:1.6em}svg{max-width:100%;height:auto}\
    table{border-collapse:collapse;font-variant-numeric:tabular-nums}th,td{padding:2px 14px;border-bottom:1px solid #ddd;text-align:left}\
    .values th,.values td{text-align:right}.values th{position:sticky;top:0;background:#fff}tr:hover td{background:#f2f6fa}";

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>", html_escape::encode_text(&safe(text)))
}

fn row(tag: &str, cells: &[String]) -> String {
    format!("<tr>{}</tr>\n", cells.iter().map(|cell| element(tag, cell)).collect::<String>())
}

pub fn render(chart: &Chart) -> String {
    let remarks: String = chart.remarks.iter().map(|remark| element("li", remark)).collect();
    let table = |header: &[String], rows: &[Vec<String>]| {
        let rows: String = rows.iter().map(|cells| row("td", cells)).collect();
        if rows.is_empty() {
            rows
        } else {
            format!("<table class=\"values\">\n{}{rows}</table>\n", row("th", header))
        }
    };
    let (totals, values) =
        (table(&chart.totals.header, &chart.totals.rows), table(&chart.header, &chart.rows));
    let configuration: String = chart
        .configuration
        .iter()
        .map(|(name, value)| format!("<tr>{}{}</tr>\n", element("th", name), element("td", value)))
        .collect();
    format!(
        "<!DOCTYPE html>\n{PLOT_MARK}\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n\
         {}<style>{STYLE}</style></head>\n<body>\n{}\n<ul>{remarks}</ul>\n{totals}\
         <h2>Configuration</h2>\n<table>\n{configuration}</table>\n\
         <h2>Values</h2>\n{values}</body></html>\n",
        element("title", &chart.title),
        chart.svg(),
    )
}

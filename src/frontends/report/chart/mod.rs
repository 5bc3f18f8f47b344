//! A table with a plot, in each format that `curve`, `simulate` and `drops` offer.

mod html;
mod svg;
mod terminal;
pub mod text;

use std::path::PathBuf;

use super::style::{STRONG, paint, safe};
use super::{Report, Tally, out, table};
use crate::Result;
use crate::commands::writing::Guard;

/// A plot whose largest value is this many times its smallest gets a log scale.
const LOG_SCALE_FROM: f64 = 200.0;
/// The y axis ends here either way, so that its length is a finite number.
const AXIS_END: f64 = 1e307;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ChartFormat {
    /// A table and a plot
    Human,
    /// JSON Lines: one object a line
    Json,
    /// One row for each point
    Csv,
    /// The table alone
    Markdown,
}

pub struct Chart {
    pub title: String,
    /// They share their lines' labels. A terminal shows only the first.
    pub plots: Vec<Plot>,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub records: Records,
    pub totals: Totals,
    pub remarks: Vec<String>,
    /// What was measured, as names and values.
    pub configuration: Vec<(String, String)>,
}

/// A second, short table. JSON has its records after the points, and CSV leaves it out.
#[derive(Default)]
pub struct Totals {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub records: Vec<serde_json::Value>,
}

pub struct Plot {
    pub x_label: &'static str,
    pub y_label: &'static str,
    pub lines: Vec<Line>,
    /// Whether the lines grow from next to nothing. Then only their peaks decide on a log scale.
    pub starts_small: bool,
}

type Take<'a> = &'a mut dyn FnMut(serde_json::Value);

/// A flat object for each point, with a `type`: the lines of JSON, and the rows of CSV. Each takes about a kilobyte,
/// so they are made one at a time.
pub struct Records(Box<dyn Fn(Take)>);

impl Records {
    pub fn of<T: 'static>(data: T, make: fn(&T, Take)) -> Self {
        Self(Box::new(move |take| make(&data, take)))
    }

    /// Returns how many there were.
    fn for_each(&self, mut take: impl FnMut(serde_json::Value)) -> usize {
        let mut count = 0;
        self.0(&mut |record| {
            count += 1;
            take(record);
        });
        count
    }
}

#[derive(Clone)]
pub struct Line {
    pub label: String,
    pub points: Vec<Dot>,
}

#[derive(Clone, Copy)]
pub struct Dot {
    pub x: f64,
    pub y: f64,
    /// The lower and upper end of what was sampled.
    pub band: Option<(f64, f64)>,
}

/// Where a chart goes.
pub struct Outputs {
    pub format: ChartFormat,
    pub svg: Option<PathBuf>,
    pub html: Option<PathBuf>,
    pub guard: Guard,
}

impl Outputs {
    /// Prints the errors that left nothing to chart. Files are left as they are.
    pub fn deliver_nothing(&self, findings: &Tally, report: Report) {
        match self.format {
            ChartFormat::Human => findings.print_folded(report),
            _ => self.print_findings(findings, report, 0),
        }
    }

    /// Beside output that a program will read.
    fn print_findings(&self, findings: &Tally, report: Report, points: usize) {
        if self.format == ChartFormat::Json {
            findings.findings.iter().for_each(|finding| report.finding(finding));
            findings.print_summary(serde_json::json!({"points": points}));
        } else {
            print_aside(findings);
        }
    }
}

fn print_aside(findings: &Tally) {
    findings.findings.iter().filter(|it| it.severity > crate::Severity::Note).for_each(out::aside);
}

struct Bounds {
    x: (f64, f64),
    y: (f64, f64),
    log: bool,
}

impl Plot {
    /// Never empty, whatever the data.
    fn bounds(&self) -> Bounds {
        let extent = |values: &mut dyn Iterator<Item = f64>| {
            let (low, high) = values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
                (low.min(value), high.max(value))
            });
            if low < high {
                (low, high)
            } else if low.is_finite() {
                (low - 1.0 - low.abs() / 100.0, high + 1.0 + high.abs() / 100.0)
            } else {
                (0.0, 1.0)
            }
        };
        let dots = || self.lines.iter().flat_map(|line| &line.points);
        let (low, high) = extent(&mut dots().flat_map(|dot| dot.band.map_or([dot.y; 2], Into::into)));
        let [low, high] = [low, high].map(|end| end.clamp(-AXIS_END, AXIS_END));
        let peaks = self.lines.iter().map(|line| line.points.iter().map(|dot| dot.y).fold(low, f64::max));
        let smallest = if self.starts_small { peaks.fold(high, f64::min) } else { low };
        let log = low > 0.0 && high / smallest >= LOG_SCALE_FROM;
        Bounds {
            x: extent(&mut dots().map(|dot| dot.x)),
            y: if log { (low, high) } else { (low.min(0.0), high.max(0.0)) },
            log,
        }
    }
}

impl Chart {
    pub fn svg(&self) -> String {
        svg::render(self)
    }

    pub fn csv(&self) -> String {
        text::csv(self)
    }

    pub fn write_files(&self, outputs: &Outputs) -> Result<()> {
        let svg = outputs.svg.iter().map(|path| (path.as_path(), self.svg()));
        let files: Vec<_> =
            svg.chain(outputs.html.iter().map(|path| (path.as_path(), html::render(self)))).collect();
        outputs.guard.write(&files.iter().map(|(path, text)| (*path, text.as_bytes())).collect::<Vec<_>>())
    }

    /// Writes the files first, so that a bad path fails before anything is printed.
    pub fn deliver(&self, outputs: &Outputs, findings: &Tally, report: Report) -> Result<()> {
        self.write_files(outputs)?;
        match outputs.format {
            ChartFormat::Human => self.print(findings, report),
            ChartFormat::Json => {
                let points = self.records.for_each(|record| out::json(&record));
                self.totals.records.iter().for_each(out::json);
                self.remarks
                    .iter()
                    .for_each(|text| out::json(&serde_json::json!({"type": "remark", "text": text})));
                outputs.print_findings(findings, report, points);
            }
            ChartFormat::Csv | ChartFormat::Markdown => {
                out::line(
                    if outputs.format == ChartFormat::Csv {
                        self.csv()
                    } else {
                        text::markdown_table(&self.header, &self.rows, "---:|")
                    }
                    .trim_end(),
                );
                print_aside(findings);
            }
        }
        Ok(())
    }

    fn print(&self, findings: &Tally, report: Report) {
        out::line(paint(STRONG, safe(&self.title)) + "\n");
        table::print(&self.header, &self.rows);
        self.plots.first().inspect(|plot| out::line(format!("\n{}\n", terminal::render(plot))));
        if !self.totals.rows.is_empty() {
            table::print(&self.totals.header, &self.totals.rows);
            out::line("");
        }
        self.remarks.iter().for_each(|remark| out::line(safe(remark)));
        findings.print_below_result(report);
    }
}

/// An axis label: whole where it can be, and with k or M once it is long.
pub fn short(value: f64) -> String {
    let rounded = |value: f64| crate::base::text::number((value * 100.0).round() / 100.0);
    match value.abs() {
        1e12.. => format!("{value:.1e}"),
        1e9.. => rounded(value / 1e9) + "G",
        1e6.. => rounded(value / 1e6) + "M",
        1e5.. => rounded((value / 1e3).round()) + "k",
        1e4.. if value % 1e3 == 0.0 => rounded(value / 1e3) + "k",
        100.0.. => rounded(value.round()),
        _ => rounded(value),
    }
}

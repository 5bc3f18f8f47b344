//! A plot in plain ASCII. Each line has its own mark, so it reads without colour and in any Windows console font.

use anstyle::AnsiColor;

use super::{Chart, short};
use crate::report::style::{FAINT, paint, safe};

const WIDTH: usize = 61;
const HEIGHT: usize = 15;
const MARKS: [(char, AnsiColor); 6] = [
    ('*', AnsiColor::Cyan),
    ('o', AnsiColor::Yellow),
    ('x', AnsiColor::Green),
    ('+', AnsiColor::Magenta),
    ('#', AnsiColor::Red),
    ('@', AnsiColor::Blue),
];

fn mark(line: usize, symbol: Option<char>) -> String {
    let (own, colour) = MARKS[line % MARKS.len()];
    paint(colour.on_default(), symbol.unwrap_or(own))
}

pub fn render(chart: &Chart) -> String {
    let bounds = chart.bounds();
    let scale = |y: f64| if bounds.log { y.ln() } else { y };
    let (bottom, top) = (scale(bounds.y.0), scale(bounds.y.1));
    let row = |y: f64| ((top - scale(y)) / (top - bottom) * (HEIGHT - 1) as f64).round() as usize;
    let column =
        |x: f64| ((x - bounds.x.0) / (bounds.x.1 - bounds.x.0) * (WIDTH - 1) as f64).round() as usize;

    // Each cell is a line's index, and whether it is only that line's band. The first line ends up on top.
    let mut cells = [[None; WIDTH]; HEIGHT];
    for (index, line) in chart.lines.iter().enumerate().rev() {
        for dot in &line.points {
            for band in dot.band.into_iter().flat_map(|(low, high)| row(high)..=row(low)) {
                cells[band.min(HEIGHT - 1)][column(dot.x)].get_or_insert((index, true));
            }
            cells[row(dot.y).min(HEIGHT - 1)][column(dot.x)] = Some((index, false));
        }
    }
    let mut text = vec![format!("  {}{}", chart.y_label, if bounds.log { " (log scale)" } else { "" })];
    for (index, cells) in cells.iter().enumerate() {
        let height = top - (top - bottom) * index as f64 / (HEIGHT - 1) as f64;
        let label = if index % (HEIGHT / 2) == 0 {
            short(if bounds.log { height.exp() } else { height })
        } else {
            String::new()
        };
        let drawn: String = cells
            .iter()
            .map(|cell| cell.map_or(" ".into(), |(line, band)| mark(line, band.then_some(':'))))
            .collect();
        text.push(format!("{label:>9} {}{}", paint(FAINT, '|'), drawn.trim_end()));
    }
    text.push(paint(FAINT, format!("{:>11}{}", '+', "-".repeat(WIDTH))));
    text.push(format!(
        "{:11}{:<10}{:^middle$}{:>10}",
        "",
        short(bounds.x.0),
        chart.x_label,
        short(bounds.x.1),
        middle = WIDTH - 20
    ));
    text.extend(
        chart
            .lines
            .iter()
            .enumerate()
            .map(|(index, line)| format!("{:11}{} {}", "", mark(index, None), safe(&line.label))),
    );
    text.join("\n")
}

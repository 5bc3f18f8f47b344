//! A plot in plain ASCII. Each line has its own mark, so it reads without colour and in any Windows console font.

use anstyle::{Ansi256Color, AnsiColor, Color};

use super::{Plot, short};
use crate::frontends::report::style::{FAINT, paint, safe};

const WIDTH: usize = 61;
const HEIGHT: usize = 15;
/// There are more marks than colours, so that the pairs differ for longer than either does.
const MARKS: [char; 12] = ['*', 'o', 'x', '+', '#', '@', '%', '=', '&', '^', 'v', '$'];
const COLOURS: [Color; 8] = [
    Color::Ansi(AnsiColor::Cyan),
    Color::Ansi(AnsiColor::Yellow),
    Color::Ansi(AnsiColor::Green),
    Color::Ansi(AnsiColor::Magenta),
    Color::Ansi(AnsiColor::Red),
    Color::Ansi(AnsiColor::Blue),
    // Orange and grey, which show on both a dark and a light background.
    Color::Ansi256(Ansi256Color(208)),
    Color::Ansi256(Ansi256Color(244)),
];

fn mark(line: usize, symbol: Option<char>) -> String {
    paint(COLOURS[line % COLOURS.len()].on_default(), symbol.unwrap_or(MARKS[line % MARKS.len()]))
}

pub fn render(plot: &Plot) -> String {
    let bounds = plot.bounds();
    let scale = |y: f64| if bounds.log { y.ln() } else { y };
    let (bottom, top) = (scale(bounds.y.0), scale(bounds.y.1));
    let row = |y: f64| ((top - scale(y)) / (top - bottom) * (HEIGHT - 1) as f64).round() as usize;
    // A slightly narrower plot gives each day or floor the same number of columns, and so leaves no odd gap.
    let span = bounds.x.1 - bounds.x.0;
    let width = Some(((WIDTH - 1) as f64 / span).floor() * span)
        .filter(|even| *even >= 54.0)
        .map_or(WIDTH, |even| even as usize + 1);
    let column = |x: f64| ((x - bounds.x.0) / span * (width - 1) as f64).round() as usize;

    // Every band is drawn with colons, so those of many series couldn't be told apart.
    let has_bands = !plot.starts_small || plot.lines.len() <= 2;
    // Each cell is a line's index, and whether it is only that line's band. The first line ends up on top.
    let mut cells = [[None; WIDTH]; HEIGHT];
    for (index, line) in plot.lines.iter().enumerate().rev() {
        for dot in &line.points {
            for band in
                dot.band.filter(|_| has_bands).into_iter().flat_map(|(low, high)| row(high)..=row(low))
            {
                cells[band.min(HEIGHT - 1)][column(dot.x)].get_or_insert((index, true));
            }
            cells[row(dot.y).min(HEIGHT - 1)][column(dot.x)] = Some((index, false));
        }
    }
    let mut text = vec![format!("  {}{}", plot.y_label, if bounds.log { " (log scale)" } else { "" })];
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
    text.push(paint(FAINT, format!("{:>11}{}", '+', "-".repeat(width))));
    text.push(format!(
        "{:11}{:<10}{:^middle$}{:>10}",
        "",
        short(bounds.x.0),
        plot.x_label,
        short(bounds.x.1),
        middle = width - 20
    ));
    text.extend(
        plot.lines
            .iter()
            .enumerate()
            .map(|(index, line)| format!("{:11}{} {}", "", mark(index, None), safe(&line.label))),
    );
    text.join("\n")
}

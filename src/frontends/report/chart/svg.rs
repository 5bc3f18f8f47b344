//! A chart as SVG, with each point's value shown on hover.

use std::fmt::Write;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use super::{Bounds, Chart, Plot, short};
use crate::base::text::{excerpt, number};
use crate::frontends::report::style::safe;
use crate::package::PLOT_MARK;

const WIDTH: i32 = 820;
const TITLE_HEIGHT: i32 = 34;
const FIRST_HEIGHT: i32 = 406;
/// Of each plot below the first.
const LATER_HEIGHT: i32 = 240;
const LEGEND_ROW: i32 = 20;
/// More markers than this on a line would only overlap.
const MOST_MARKERS: usize = 200;
/// Okabe and Ito's colours for colour-blind readers, with a wine red for their yellow, which is too faint on white.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(136, 34, 85),
];
const STYLE: &str = "<style>.dot text{display:none;font:bold 13px sans-serif;paint-order:stroke;stroke:#fff;stroke-width:5px}\
    .dot:hover text{display:block}.dot circle{stroke:transparent;stroke-width:12px}</style>";

fn colour(line: usize) -> RGBColor {
    COLOURS[line % COLOURS.len()]
}

fn css(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn shown(value: f64) -> String {
    number((value * 100.0).round() / 100.0)
}

fn text(label: &str) -> String {
    html_escape::encode_text(&safe(label)).into_owned()
}

/// The title, the first plot, the legend, and then the other plots.
pub fn render(chart: &Chart) -> String {
    let lines = chart.plots.first().map_or(&[][..], |plot| &plot.lines);
    let legend_top = TITLE_HEIGHT + FIRST_HEIGHT;
    let legend_end = legend_top + LEGEND_ROW * lines.len() as i32 + 8;
    let height = legend_end + LATER_HEIGHT * chart.plots.len().saturating_sub(1) as i32;
    let mut own = format!(
        "{STYLE}\n<text x=\"76\" y=\"26\" font-family=\"sans-serif\" font-size=\"16\">{}</text>\n",
        text(&excerpt(&chart.title, 80))
    );
    for (index, line) in lines.iter().enumerate() {
        let (y, fill) = (legend_top + index as i32 * LEGEND_ROW, css(colour(index)));
        _ = writeln!(own, "<rect x=\"76\" y=\"{}\" width=\"20\" height=\"4\" fill=\"{fill}\"/>", y + 3);
        _ = writeln!(
            own,
            "<text x=\"104\" y=\"{}\" font-family=\"sans-serif\" font-size=\"13\">{}</text>",
            y + 10,
            text(&line.label)
        );
    }
    let mut svg = format!("{PLOT_MARK}\n");
    let whole = SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area();
    _ = whole.fill(&WHITE);
    for (index, plot) in chart.plots.iter().enumerate() {
        let (top, height) = match index as i32 {
            0 => (TITLE_HEIGHT, FIRST_HEIGHT),
            later => (legend_end + (later - 1) * LATER_HEIGHT, LATER_HEIGHT),
        };
        let (area, bounds) = (whole.clone().shrink((0, top), (WIDTH, height)), plot.bounds());
        let (low, high) = bounds.y;
        own.extend(match bounds.log {
            true => draw(plot, &bounds, (low / 1.2..high * 1.2).log_scale(), &area),
            false => draw(plot, &bounds, low * 1.04..high * 1.04, &area),
        });
    }
    _ = whole.present();
    drop(whole);
    svg.insert_str(svg.rfind("</svg>").unwrap_or(svg.len()), &own);
    svg
}

/// Draws the axes, bands and lines, and returns the markup of the markers.
fn draw<Y>(data: &Plot, bounds: &Bounds, y_range: Y, area: &DrawingArea<SVGBackend, Shift>) -> Option<String>
where
    Y: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
{
    let x_label = data.x_label;
    let mut plot = (ChartBuilder::on(area).margin_top(10).margin_right(28))
        .x_label_area_size(46)
        .y_label_area_size(76)
        .build_cartesian_2d(bounds.x.0..bounds.x.1, y_range)
        .ok()?;
    (plot
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style(("sans-serif", 15)))
    .x_desc(x_label)
    .y_desc(format!("{}{}", data.y_label, if bounds.log { " (log scale)" } else { "" }))
    .x_label_formatter(&|x| if x.fract() == 0.0 { short(*x) } else { String::new() })
    .y_label_formatter(&|y| short(*y))
    .draw()
    .ok()?;
    let mut markers = String::new();
    for (index, line) in data.lines.iter().enumerate() {
        if line.points.iter().any(|dot| dot.band.is_some()) {
            let upper = line.points.iter().map(|dot| (dot.x, dot.band.map_or(dot.y, |band| band.1)));
            let lower = line.points.iter().rev().map(|dot| (dot.x, dot.band.map_or(dot.y, |band| band.0)));
            plot.draw_series([Polygon::new(upper.chain(lower).collect::<Vec<_>>(), colour(index).mix(0.18))])
                .ok()?;
        }
        plot.draw_series(LineSeries::new(
            line.points.iter().map(|dot| (dot.x, dot.y)),
            colour(index).stroke_width(2),
        ))
        .ok()?;
        let radius = if line.points.len() > 40 { 1 } else { 3 };
        for dot in line.points.iter().step_by(line.points.len().div_ceil(MOST_MARKERS).max(1)) {
            let (x, y) = plot.backend_coord(&(dot.x, dot.y));
            let band = dot
                .band
                .map(|(low, high)| format!(" ({} to {})", shown(low), shown(high)))
                .unwrap_or_default();
            let value = format!("{x_label} {}: {}{band}", dot.x, shown(dot.y));
            let anchor = if x > WIDTH / 2 { "end" } else { "start" };
            _ = writeln!(
                markers,
                "<g class=\"dot\"><title>{}, {value}</title><circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{}\"/>\
                 <text x=\"{x}\" y=\"{}\" text-anchor=\"{anchor}\">{value}</text></g>",
                text(&line.label),
                css(colour(index)),
                y - 10,
            );
        }
    }
    Some(markers)
}

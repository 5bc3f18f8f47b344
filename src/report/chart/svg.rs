//! A chart as SVG, with each point's value shown on hover.

use std::fmt::Write;

use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use super::{Bounds, Chart, short};
use crate::report::style::safe;
use crate::text::{excerpt, number};

const WIDTH: i32 = 820;
const PLOT_HEIGHT: i32 = 440;
const LEGEND_ROW: i32 = 20;
/// More markers than this on a line would only overlap.
const MOST_MARKERS: usize = 200;
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const STYLE: &str = "<style>.dot text{display:none;font:bold 13px sans-serif;paint-order:stroke;stroke:#fff;stroke-width:5px}\
    .dot:hover text{display:block}.dot circle{stroke:transparent;stroke-width:12px}</style>";

fn colour(line: usize) -> RGBColor {
    COLOURS[line % COLOURS.len()]
}

fn css(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn text(label: &str) -> String {
    html_escape::encode_text(&safe(label)).into_owned()
}

pub fn render(chart: &Chart) -> String {
    let (bounds, mut svg) = (chart.bounds(), String::new());
    let (low, high) = bounds.y;
    let markers = match bounds.log {
        true => draw(chart, &bounds, (low / 1.2..high * 1.2).log_scale(), &mut svg),
        false => draw(chart, &bounds, low * 1.04..high * 1.04, &mut svg),
    };
    let mut own = format!(
        "{STYLE}\n<text x=\"76\" y=\"26\" font-family=\"sans-serif\" font-size=\"16\">{}</text>\n",
        text(&excerpt(&chart.title, 80))
    );
    for (index, line) in chart.lines.iter().enumerate() {
        let (y, fill) = (PLOT_HEIGHT + index as i32 * LEGEND_ROW, css(colour(index)));
        _ = writeln!(own, "<rect x=\"76\" y=\"{}\" width=\"20\" height=\"4\" fill=\"{fill}\"/>", y + 3);
        _ = writeln!(
            own,
            "<text x=\"104\" y=\"{}\" font-family=\"sans-serif\" font-size=\"13\">{}</text>",
            y + 10,
            text(&line.label)
        );
    }
    svg.insert_str(svg.rfind("</svg>").unwrap_or(svg.len()), &(own + &markers.unwrap_or_default()));
    svg
}

/// Draws the axes, bands and lines, and returns the markup of the markers.
fn draw<Y>(chart: &Chart, bounds: &Bounds, y_range: Y, svg: &mut String) -> Option<String>
where
    Y: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
{
    let legend = LEGEND_ROW * chart.lines.len() as i32 + 8;
    let area =
        SVGBackend::with_string(svg, (WIDTH as u32, (PLOT_HEIGHT + legend) as u32)).into_drawing_area();
    area.fill(&WHITE).ok()?;
    let mut plot = (ChartBuilder::on(&area).margin_top(44).margin_right(28).margin_bottom(legend))
        .x_label_area_size(46)
        .y_label_area_size(76)
        .build_cartesian_2d(bounds.x.0..bounds.x.1, y_range)
        .ok()?;
    (plot
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style(("sans-serif", 15)))
    .x_desc(chart.x_label)
    .y_desc(format!("{}{}", chart.y_label, if bounds.log { " (log scale)" } else { "" }))
    .x_label_formatter(&|x| if x.fract() == 0.0 { short(*x) } else { String::new() })
    .y_label_formatter(&|y| short(*y))
    .draw()
    .ok()?;
    let mut markers = String::new();
    for (index, line) in chart.lines.iter().enumerate() {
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
        let radius = if line.points.len() > 60 { 1 } else { 3 };
        for dot in line.points.iter().step_by(line.points.len().div_ceil(MOST_MARKERS).max(1)) {
            let (x, y) = plot.backend_coord(&(dot.x, dot.y));
            let band = dot
                .band
                .map(|(low, high)| format!(" ({} to {})", number(low), number(high)))
                .unwrap_or_default();
            let value = format!("{} {}: {}{band}", chart.x_label, dot.x, number(dot.y));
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
    area.present().ok()?;
    Some(markers)
}

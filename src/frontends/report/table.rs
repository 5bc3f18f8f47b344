//! Plain aligned tables. Each line is printed as it is made, since a curve's table may have a million cells.

use unicode_width::UnicodeWidthStr;

use super::out;
use super::style::{FAINT, paint, safe};

/// Prints an indented table. A column whose cells all start like numbers is aligned to the right.
pub fn print(header: &[impl AsRef<str>], rows: &[Vec<String>]) {
    let header: Vec<String> = header.iter().map(|cell| cell.as_ref().to_owned()).collect();
    let is_number = |cell: &String| {
        cell.is_empty() || cell.starts_with(|first: char| first.is_ascii_digit() || first == '-')
    };
    let column = |(index, name): (usize, &String)| {
        let cells = rows.iter().filter_map(move |row| row.get(index));
        let width = cells.clone().chain([name]).map(|cell| safe(cell).width()).max();
        (width.unwrap_or(0), cells.clone().all(is_number))
    };
    let columns: Vec<(usize, bool)> = header.iter().enumerate().map(column).collect();
    let line = |cells: &[String]| {
        let mut line = String::new();
        for (cell, (width, is_right)) in cells.iter().map(|cell| safe(cell)).zip(&columns) {
            let padding = " ".repeat(width - cell.width());
            line.extend(if *is_right { ["  ", &padding, &cell] } else { ["  ", &cell, &padding] });
        }
        line.trim_end().to_owned()
    };
    out::line(paint(FAINT, line(&header)));
    rows.iter().for_each(|row| out::line(line(row)));
}

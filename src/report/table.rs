//! Plain aligned tables.

use comfy_table::{CellAlignment, Table, presets};

use super::style::{FAINT, paint, safe};

/// Prints an indented table. A column whose cells all start like numbers is aligned to the right.
pub fn print(header: &[impl AsRef<str>], rows: &[Vec<String>]) {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header.iter().map(|cell| safe(cell.as_ref())));
    table.add_rows(rows.iter().map(|row| row.iter().map(|cell| safe(cell))));
    let is_number = |cell: &String| {
        cell.is_empty() || cell.starts_with(|first: char| first.is_ascii_digit() || first == '-')
    };
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0));
        if rows.iter().filter_map(|row| row.get(index)).all(is_number) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    for (index, line) in table.lines().enumerate() {
        super::out::line(if index == 0 { paint(FAINT, line.trim_end()) } else { line.trim_end().to_owned() });
    }
}

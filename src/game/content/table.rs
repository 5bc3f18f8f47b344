//! Reads the tab-separated tables. They are compiled in, so a missing column is this crate's bug.

/// One line of a table: its cells that aren't empty, each with its column's name.
#[derive(Debug)]
pub struct Row(Vec<(&'static str, Cell)>);

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub text: &'static str,
    pub number: Option<f64>,
}

pub fn rows(table: &'static str) -> impl Iterator<Item = Row> {
    let mut lines = table.lines();
    let columns: Vec<_> = lines.next().unwrap_or_default().split('\t').collect();
    lines.map(move |line| {
        let cells = columns.iter().zip(line.split('\t')).filter(|(_, text)| !text.is_empty());
        Row(cells.map(|(column, text)| (*column, Cell { text, number: text.parse().ok() })).collect())
    })
}

impl Row {
    pub fn cells(&self) -> impl Iterator<Item = (&'static str, Cell)> + '_ {
        self.0.iter().copied()
    }

    fn cell(&self, column: &str) -> Option<Cell> {
        self.cells().find(|(name, _)| *name == column).map(|(_, cell)| cell)
    }

    pub fn text(&self, column: &str) -> &'static str {
        self.cell(column).map_or("", |cell| cell.text)
    }

    pub fn number(&self, column: &str) -> Option<f64> {
        self.cell(column)?.number
    }

    /// 0 for an empty cell.
    pub fn int(&self, column: &str) -> i64 {
        self.number(column).unwrap_or(0.0) as i64
    }
}

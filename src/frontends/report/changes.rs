//! The table of what each mod changed.

use std::collections::HashMap;

use super::style::{STRONG, paint, safe};
use super::{out, table};
use crate::base::text::excerpt;
use crate::{Change, Value};

/// Past this many objects for one property, changes are only counted.
const MOST_KEPT: usize = 2_000;
/// The rows that one mod's table aims at, shared among its properties.
const ROWS_FOR_A_MOD: usize = 30;
const FEWEST_ROWS: usize = 3;

#[derive(Default)]
pub struct Changes(Vec<Property>);

struct Property {
    mod_id: String,
    name: String,
    rows: Vec<Row>,
    by_object: HashMap<String, usize>,
    uncounted: usize,
}

/// An object's first value and its last.
struct Row {
    floor: Option<i64>,
    label: String,
    before: String,
    after: String,
    /// Of the last write.
    place: String,
}

/// The line that wrote, as in `entry.lua:12`.
pub fn place(change: &Change) -> Option<String> {
    Some(format!("{}:{}", change.file.as_ref()?, change.line?))
}

pub fn cell(value: &Value) -> String {
    match value {
        Value::Float(number) if number.abs() >= 0.01 => {
            crate::base::text::number((number * 1e4).round() / 1e4)
        }
        Value::Nil => "-".into(),
        _ => excerpt(&value.to_string(), 48),
    }
}

impl Changes {
    pub fn add(&mut self, change: &Change) {
        let known = self.0.iter().position(|it| it.mod_id == change.mod_id && it.name == change.property);
        let index = known.unwrap_or_else(|| {
            let (mod_id, name) = (change.mod_id.clone(), change.property.clone());
            self.0.push(Property { mod_id, name, rows: Vec::new(), by_object: HashMap::new(), uncounted: 0 });
            self.0.len() - 1
        });
        let property = &mut self.0[index];
        // Something that appears, such as a notification, doesn't replace the one before it.
        match property.by_object.get(&change.object).filter(|_| change.from != Value::Nil) {
            Some(row) => {
                let row = &mut property.rows[*row];
                (row.after, row.place) = (cell(&change.to), place(change).unwrap_or_default());
            }
            None if property.rows.len() == MOST_KEPT => property.uncounted += 1,
            None => {
                property.by_object.insert(change.object.clone(), property.rows.len());
                let (before, after) = (cell(&change.from), cell(&change.to));
                property.rows.push(Row {
                    floor: change.floor,
                    label: excerpt(&change.label, 30),
                    before,
                    after,
                    place: place(change).unwrap_or_default(),
                });
            }
        }
    }

    pub fn print(&self, mods: &[String]) {
        for id in mods {
            let properties: Vec<&Property> =
                self.0.iter().filter(|property| property.mod_id == *id).collect();
            if properties.is_empty() {
                continue;
            }
            let each = (ROWS_FOR_A_MOD / properties.len()).max(FEWEST_ROWS);
            let rows: Vec<_> = properties.iter().flat_map(|property| property.table_rows(each)).collect();
            out::line(format!("{} changed", paint(STRONG, safe(id))));
            table::print(&["property", "object", "floor", "before", "after", "written at"], &rows);
            out::line("");
        }
        let idle: Vec<_> = mods
            .iter()
            .filter(|id| self.0.iter().all(|property| property.mod_id != **id))
            .map(|id| safe(id))
            .collect();
        if !idle.is_empty() {
            out::line(format!("Changed nothing: {}", idle.join(", ")));
            out::line("To play more, add --world real, or a script such as -e \"game.press('M')\".\n");
        }
    }
}

impl Property {
    /// Objects on one floor with the same change share a row.
    fn table_rows(&self, most: usize) -> Vec<Vec<String>> {
        let (mut groups, mut left_out) = (Vec::<(&Row, usize)>::new(), self.uncounted);
        for row in &self.rows {
            let is_full = groups.len() == most;
            match groups.iter_mut().find(|(it, _)| {
                (it.floor, &it.before, &it.after, &it.place)
                    == (row.floor, &row.before, &row.after, &row.place)
            }) {
                Some((_, objects)) => *objects += 1,
                None if is_full => left_out += 1,
                None => groups.push((row, 1)),
            }
        }
        let cells = groups.iter().enumerate().map(|(index, (row, objects))| {
            let name = if index == 0 { self.name.clone() } else { String::new() };
            let label = if *objects == 1 {
                row.label.clone()
            } else {
                format!("{} and {} more", row.label, objects - 1)
            };
            let is_new_place = index == 0 || groups[index - 1].0.place != row.place;
            vec![
                name,
                label,
                row.floor.map(|floor| floor.to_string()).unwrap_or_default(),
                row.before.clone(),
                row.after.clone(),
                if is_new_place { row.place.clone() } else { String::new() },
            ]
        });
        cells.chain((left_out > 0).then(|| vec![String::new(), format!("({left_out} more)")])).collect()
    }
}

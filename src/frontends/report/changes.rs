//! The table of what each mod changed.

use super::style::{STRONG, paint, safe};
use super::{out, table};
use crate::Event;
use crate::base::event::NetChanges;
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
    changes: NetChanges,
    uncounted: usize,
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
    pub fn hear(&mut self, event: &Event) {
        match event {
            Event::Change(change) => self.add(change),
            // The table is about the last world, as the income is.
            Event::Start { .. } => self.0.clear(),
            _ => {}
        }
    }

    fn add(&mut self, change: &Change) {
        let known = self.0.iter().position(|it| it.mod_id == change.mod_id && it.name == change.property);
        let index = known.unwrap_or_else(|| {
            let (mod_id, name) = (change.mod_id.clone(), change.property.clone());
            self.0.push(Property { mod_id, name, changes: NetChanges::default(), uncounted: 0 });
            self.0.len() - 1
        });
        let property = &mut self.0[index];
        property.uncounted += usize::from(!property.changes.add(change, MOST_KEPT));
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
            out::line("To play more, add a script such as -e \"game.press('M')\".\n");
        }
    }
}

impl Property {
    /// Objects on one floor with the same change share a row.
    fn table_rows(&self, most: usize) -> Vec<Vec<String>> {
        let (mut groups, mut left_out) = (Vec::<([String; 4], &Change, usize)>::new(), self.uncounted);
        for change in &self.changes.list {
            let floor = change.floor.map(|floor| floor.to_string()).unwrap_or_default();
            let cells = [floor, cell(&change.from), cell(&change.to), place(change).unwrap_or_default()];
            match groups.iter().position(|(known, ..)| *known == cells) {
                Some(index) => groups[index].2 += 1,
                None if groups.len() == most => left_out += 1,
                None => groups.push((cells, change, 0)),
            }
        }
        let cells = groups.iter().enumerate().map(|(index, (cells, change, others))| {
            let name = if index == 0 { self.name.clone() } else { String::new() };
            let more = if *others == 0 { String::new() } else { format!(" and {others} more") };
            let mut row = [&[name, excerpt(&change.label, 30) + &more], &cells[..]].concat();
            if index > 0 && groups[index - 1].0[3] == cells[3] {
                row[5].clear();
            }
            row
        });
        cells.chain((left_out > 0).then(|| vec![String::new(), format!("({left_out} more)")])).collect()
    }
}

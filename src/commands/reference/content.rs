//! The game's devices, users and floors, as `towerhost api` shows them.

use crate::game::content::{Cell, FloorPlan, Product, Profile, Row};

pub struct Item {
    /// `device`, `user` or `floor`.
    pub kind: &'static str,
    /// What a scenario calls it.
    pub name: &'static str,
    /// The properties that tell most, for a list.
    pub main_columns: &'static [&'static str],
    pub row: &'static Row,
}

impl Item {
    /// Each property and its first value. Ids and the rooms, which are lists of ids, mean nothing outside the tables.
    pub fn values(&self) -> impl Iterator<Item = (&'static str, Cell)> {
        self.row.cells().filter(|(column, _)| !["id", "residents"].contains(column))
    }
}

fn all() -> impl Iterator<Item = Item> {
    let devices = Product::all().iter().map(|it| Item {
        kind: "device",
        name: it.name,
        main_columns: &[
            "device_hardware_class",
            "price",
            "logic_controller.installed_nbw",
            "logic_controller.power_load",
        ],
        row: &it.row,
    });
    let users = Profile::all().iter().map(|it| Item {
        kind: "user",
        name: it.name,
        main_columns: &["daily_rate", "init_grace_days", "satiety_sla_ratio"],
        row: &it.row,
    });
    let floors = FloorPlan::all().iter().map(|it| Item {
        kind: "floor",
        name: it.unique_end(),
        main_columns: &["display_name", "pool", "will_not_spawn_before_day"],
        row: &it.row,
    });
    devices.chain(users).chain(floors)
}

/// All of a kind, for `devices`, `users` or `floors`.
pub fn listed(kinds: &str) -> Vec<Item> {
    all().filter(|item| kinds.to_lowercase().strip_suffix('s') == Some(item.kind)).collect()
}

/// Several floors can share the name that the player sees.
pub fn named(name: &str) -> Vec<Item> {
    all()
        .filter(|item| {
            [item.name, item.row.text("display_name")].iter().any(|it| it.eq_ignore_ascii_case(name))
        })
        .collect()
}

pub fn names() -> impl Iterator<Item = &'static str> {
    all().map(|item| item.name)
}

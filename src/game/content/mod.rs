//! The game's users, devices, floors, merchants and proposals. Each table is parsed when it is first used.
//! `data/README.md` has their source and format.

mod floors;
mod goods;
mod table;

use std::sync::LazyLock;

pub use floors::{FloorPlan, Profile};
pub use goods::{Listing, Merchant, Product};
pub use table::{Cell, Row};

use crate::Result;
use crate::base::error::refuse;
use crate::base::text::{choices, excerpt, nearest};

/// The game version that the tables are from.
pub const VERSION: &str = "0.12.1";

/// The proposals of an ordinary game.
pub fn proposals() -> &'static [Row] {
    static ALL: LazyLock<Vec<Row>> = LazyLock::new(|| {
        table::rows(include_str!("data/proposals.tsv")).filter(|row| row.text("pack") == "standard").collect()
    });
    &ALL
}

/// A scene's path as the game spells it.
pub fn resource(scene: &str) -> String {
    format!("res://{scene}")
}

/// A scene's path without `res://` and `.tscn`.
fn bare(scene: &str) -> &str {
    let scene = scene.strip_prefix("res://").unwrap_or(scene);
    scene.strip_suffix(".tscn").unwrap_or(scene)
}

/// Whether `end` is the scene's path, or its last parts.
fn ends_with(scene: &str, end: &str) -> bool {
    let (scene, end) = (bare(scene).as_bytes(), bare(end).as_bytes());
    let start = scene.len().checked_sub(end.len());
    start.is_some_and(|at| scene[at..].eq_ignore_ascii_case(end) && (at == 0 || scene[at - 1] == b'/'))
}

fn unknown<'a, T>(kind: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Result<T> {
    let hint = match nearest(name, known.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => choices(name, known.collect::<std::collections::BTreeSet<_>>()),
    };
    refuse!("game {VERSION} has no {kind} `{}`; {hint}", excerpt(name, 100))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_are_whole_and_refer_to_each_other() {
        assert_eq!([Profile::all().len(), Product::all().len(), FloorPlan::all().len()], [152, 114, 176]);
        assert!(Profile::all().iter().zip(1..).all(|(profile, id)| profile.row.int("id") == id));
        assert_eq!(FloorPlan::pool().count(), 61);
        let listings = || Merchant::all().iter().flat_map(|merchant| &merchant.listings);
        assert_eq!([Merchant::all().len(), listings().count()], [24, 183]);
        assert_eq!(listings().filter(|listing| listing.product.is_none()).count(), 37);
        for merchant in Merchant::all() {
            assert!(merchant.listings.iter().all(|listing| listing.row.text("merchant") == merchant.name));
        }
    }

    #[test]
    fn a_pool_floor_has_three_residents_who_pay_537_on_average() {
        let mean = |of: fn(&Profile) -> f64| {
            let room = |layouts: &Vec<Vec<&Profile>>| {
                layouts.iter().flatten().map(|it| of(it)).sum::<f64>() / layouts.len() as f64
            };
            FloorPlan::pool().flat_map(|plan| &plan.rooms).map(room).sum::<f64>() / 61.0
        };
        assert_eq!(
            (mean(|_| 100.0).round(), mean(|it| it.row.int("daily_rate") as f64).round()),
            (303.0, 537.0)
        );
    }
}

//! The game's users, devices, floors, merchants and proposals. Each table is parsed when it is first used.
//! `data/README.md` has their source and format.

mod floors;
mod goods;
mod table;
mod traffic;

use std::sync::OnceLock;

pub use floors::{FloorPlan, Profile};
pub use goods::{Listing, Merchant, Product};
pub use table::{Cell, Row};
pub use traffic::{LinkQuote, Request};

use crate::Result;
use crate::base::error::refuse;
use crate::base::text::{choices, excerpt, nearest};
use crate::game::api::Member;
use serde::{Deserialize, Serialize};

/// The game version that the tables are from.
pub const VERSION: &str = "0.12.1";

/// Which rows a game is played with. The rules are the same for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    /// The game's own.
    #[default]
    Real,
    /// Two merchants, four products, five proposals and two kinds of floor, all made up.
    Sample,
}

/// One table's rows in each [`Content`], parsed on first use.
struct Tables<T> {
    texts: [&'static str; 2],
    parsed: [OnceLock<Vec<T>>; 2],
}

macro_rules! tables {
    ($file:literal) => {
        Tables {
            texts: [include_str!(concat!("data/", $file)), include_str!(concat!("data/sample/", $file))],
            parsed: [const { OnceLock::new() }; 2],
        }
    };
}

impl<T> Tables<T> {
    fn of(&'static self, content: Content, parse: impl FnMut(Row) -> T) -> &'static [T] {
        self.parsed[content as usize]
            .get_or_init(|| table::rows(self.texts[content as usize]).map(parse).collect())
    }
}

impl Content {
    pub fn name(self) -> &'static str {
        ["real", "sample"][self as usize]
    }

    fn floors(self) -> &'static [FloorPlan] {
        static ALL: Tables<FloorPlan> = tables!("floors.tsv");
        ALL.of(self, FloorPlan::of)
    }

    /// The floors that an ordinary game builds.
    pub fn pool(self) -> impl Iterator<Item = &'static FloorPlan> + Clone {
        self.floors().iter().filter(|plan| plan.in_pool)
    }

    fn products(self) -> &'static [Product] {
        static ALL: Tables<Product> = tables!("devices.tsv");
        ALL.of(self, Product::of)
    }

    fn all_merchants(self) -> &'static [Merchant] {
        static LISTINGS: Tables<Listing> = tables!("listings.tsv");
        static ALL: Tables<Merchant> = tables!("merchants.tsv");
        // The tutorials' merchants have other merchants' names, so only the order tells whose a listing is.
        let mut listings = LISTINGS
            .of(self, Listing::of)
            .chunk_by(|a, b| a.row.text("merchant") == b.row.text("merchant"))
            .peekable();
        ALL.of(self, |row| {
            let name = Some(row.text("display_name")).filter(|it| !it.is_empty()).unwrap_or(row.text("node"));
            let own = listings.next_if(|listings| listings[0].row.text("merchant") == name);
            Merchant { name, listings: own.unwrap_or_default(), row }
        })
    }

    /// All but the tutorials' merchants.
    pub fn merchants(self) -> impl Iterator<Item = &'static Merchant> {
        self.all_merchants().iter().filter(|merchant| !merchant.row.text("scene").contains("/tutorial_"))
    }

    /// The proposals of an ordinary game.
    pub fn proposals(self) -> impl Iterator<Item = &'static Row> + Clone {
        static ALL: Tables<Row> = tables!("proposals.tsv");
        ALL.of(self, |row| row).iter().filter(|row| row.text("pack") == "standard")
    }
}

impl std::str::FromStr for Content {
    type Err = crate::Error;

    fn from_str(name: &str) -> Result<Self> {
        match [Self::Real, Self::Sample].into_iter().find(|it| it.name().eq_ignore_ascii_case(name)) {
            Some(content) => Ok(content),
            None => refuse!("a world is `real` or `sample`, not `{}`", excerpt(name, 60)),
        }
    }
}

pub fn describes(member: &Member) -> bool {
    cells_of(member, 1).next().is_some()
}

/// A property's first value in each of the game's own things that has one.
pub fn numbers_of(member: &Member) -> Vec<f64> {
    cells_of(member, usize::MAX).filter_map(|cell| cell.number).collect()
}

/// A property's cells in the first `most` rows of its table.
fn cells_of(member: &Member, most: usize) -> impl Iterator<Item = Cell> {
    fn rows<T>(all: &'static [T], most: usize, row: fn(&T) -> &Row) -> Vec<&'static Row> {
        all.iter().take(most).map(row).collect()
    }
    let (real, products) = (Content::Real, || rows(Product::all(), most, |it| &it.row));
    let (rows, prefix) = match member.owner {
        "User" => (rows(Profile::all(), most, |it| &it.row), ""),
        "Location" => (rows(real.floors(), most, |it| &it.row), ""),
        "DeviceUnit" => (products(), ""),
        "LogicController" => (products(), "logic_controller."),
        "PowerController" => (products(), "power_controller."),
        "Merchant" | "DeviceMerchant" => (rows(real.all_merchants(), most, |it| &it.row), ""),
        _ => (Vec::new(), ""),
    };
    let cells = rows.into_iter().flat_map(Row::cells);
    cells.filter(move |(column, _)| column.strip_prefix(prefix) == Some(member.name)).map(|(_, cell)| cell)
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
        assert_eq!(Content::Real.pool().count(), 61);
        let listings = || Content::Real.all_merchants().iter().flat_map(|merchant| merchant.listings);
        assert_eq!([Content::Real.all_merchants().len(), listings().count()], [24, 183]);
        assert_eq!(listings().filter(|listing| listing.product.is_none()).count(), 37);
        for merchant in Content::Real.all_merchants() {
            assert!(merchant.listings.iter().all(|listing| listing.row.text("merchant") == merchant.name));
        }
    }

    #[test]
    fn a_pool_floor_has_three_residents_who_pay_537_on_average() {
        let mean = |of: fn(&Profile) -> f64| {
            let room = |layouts: &Vec<Vec<&Profile>>| {
                layouts.iter().flatten().map(|it| of(it)).sum::<f64>() / layouts.len() as f64
            };
            Content::Real.pool().flat_map(|plan| &plan.rooms).map(room).sum::<f64>() / 61.0
        };
        assert_eq!(
            (mean(|_| 100.0).round(), mean(|it| it.row.int("daily_rate") as f64).round()),
            (303.0, 537.0)
        );
    }
}

//! Devices, and the merchants who sell them.

use std::sync::LazyLock;

use super::table::{Row, rows};
use super::{ends_with, unknown};
use crate::Result;

#[derive(Debug)]
pub struct Product {
    /// Without `res://`.
    pub scene: &'static str,
    pub name: &'static str,
    pub row: Row,
}

impl Product {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Product>> = LazyLock::new(|| {
            let product =
                |row: Row| Product { scene: row.text("scene"), name: row.text("product_name"), row };
            rows(include_str!("data/devices.tsv")).map(product).collect()
        });
        &ALL
    }

    /// The product at a path, with or without `res://`.
    pub fn at(path: &str) -> Option<&'static Self> {
        let scene = path.strip_prefix("res://").unwrap_or(path);
        Self::all().iter().find(|product| product.scene == scene)
    }

    /// By its name, or else by the end of its scene's path.
    pub fn named(name: &str) -> Result<&'static Self> {
        let all = Self::all().iter();
        let found = all.clone().find(|it| it.name.eq_ignore_ascii_case(name));
        match found.or_else(|| all.clone().find(|it| ends_with(it.scene, name))) {
            Some(product) => Ok(product),
            None => unknown("product", name, all.map(|it| it.name)),
        }
    }

    pub fn warranty_days(&self) -> i64 {
        self.row.int("base_warranty_days") + 7 * self.row.int("base_warranty_cycles")
    }

    /// Each kind of port and its count. `part` is `logic_controller` or `power_controller`.
    pub fn ports(&self, part: &str) -> impl Iterator<Item = (&'static str, usize)> + use<> {
        let listed = self.row.text(&format!("{part}.ports")).split_whitespace();
        listed
            .filter_map(|port| port.split_once(':'))
            .filter_map(|(kind, count)| Some((kind, count.parse().ok()?)))
    }
}

#[derive(Debug)]
pub struct Merchant {
    pub name: &'static str,
    pub listings: Vec<Listing>,
    pub row: Row,
}

#[derive(Debug)]
pub struct Listing {
    /// `None` for a cable or a part.
    pub product: Option<&'static Product>,
    pub price: i64,
    /// The values of `n_days` on which it is on sale.
    pub days: std::ops::Range<i64>,
    pub row: Row,
}

impl Merchant {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Merchant>> = LazyLock::new(|| {
            // The tutorials' merchants have other merchants' names, so only the order tells whose a listing is.
            let mut listings = rows(include_str!("data/listings.tsv")).peekable();
            let merchant = |row: Row| {
                let name = row.text("display_name");
                let own = std::iter::from_fn(|| listings.next_if(|listing| listing.text("merchant") == name));
                Merchant { name, listings: own.map(Listing::of).collect(), row }
            };
            rows(include_str!("data/merchants.tsv")).map(merchant).collect()
        });
        &ALL
    }

    /// All but the tutorials' merchants.
    pub fn ordinary() -> impl Iterator<Item = &'static Self> {
        Self::all().iter().filter(|merchant| !merchant.row.text("scene").contains("/tutorial_"))
    }
}

impl Listing {
    fn of(row: Row) -> Self {
        Self {
            product: Product::at(row.text("device_scn")),
            price: row.int("price"),
            days: row.int("listed_on_day")..row.int("delisted_on_day"),
            row,
        }
    }

    /// The tables have no name for a cable or a part, so it goes by its scene's.
    pub fn title(&self) -> &'static str {
        let scene = super::bare(self.row.text("device_scn"));
        self.product.map_or(scene.rsplit('/').next().unwrap_or(scene), |product| product.name)
    }
}

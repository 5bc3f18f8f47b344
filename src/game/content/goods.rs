//! Devices, and the merchants who sell them.

use super::Content;
use super::table::Row;
use super::{ends_with, unknown};
use crate::Result;

#[derive(Debug)]
pub struct Product {
    /// Without `res://`.
    pub scene: &'static str,
    pub name: &'static str,
    /// A `DeviceUnit.DeviceHardwareClass`, if it is one that carries traffic; else 0.
    pub hardware_class: i64,
    pub cpu_memory_and_bandwidth: [i64; 3],
    pub row: Row,
}

impl Product {
    /// The game's own.
    pub fn all() -> &'static [Self] {
        Content::Real.products()
    }

    pub(super) fn of(row: Row) -> Self {
        let hardware_class = match row.text("device_hardware_class") {
            "NETWORK_SWITCH" => 1,
            "NETWORK_ROUTER" => 2,
            "COMPUTE_SERVER" => 7,
            _ => 0,
        };
        let cpu_memory_and_bandwidth =
            ["cpu", "mem", "nbw"].map(|it| row.int(&format!("logic_controller.installed_{it}")));
        Self {
            scene: row.text("scene"),
            name: row.text("product_name"),
            hardware_class,
            cpu_memory_and_bandwidth,
            row,
        }
    }

    /// The product at a path, with or without `res://`.
    pub fn at(path: &str) -> Option<&'static Self> {
        let scene = path.strip_prefix("res://").unwrap_or(path);
        Self::all().iter().chain(Content::Sample.products()).find(|product| product.scene == scene)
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
    pub listings: &'static [Listing],
    pub row: Row,
}

#[derive(Debug)]
pub struct Listing {
    /// `None` for a cable or a part.
    pub product: Option<&'static Product>,
    pub price: i64,
    pub row: Row,
}

impl Listing {
    pub(super) fn of(row: Row) -> Self {
        Self { product: Product::at(row.text("device_scn")), price: row.int("price"), row }
    }

    /// The tables have no name for a cable or a part, so it goes by its scene's.
    pub fn title(&self) -> &'static str {
        let scene = super::bare(self.row.text("device_scn"));
        self.product.map_or(scene.rsplit('/').next().unwrap_or(scene), |product| product.name)
    }
}

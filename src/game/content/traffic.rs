//! What users ask of the network, and the links that carry it between floors.

use std::sync::LazyLock;

use super::Profile;
use super::table::rows;

#[derive(Debug)]
pub struct Request {
    /// In traversals, without the look-up.
    pub weight: f64,
    /// How often it is made in each of the user's periods.
    pub probability: f64,
    /// Without a host in the tower, it isn't made.
    pub needs_host: bool,
    pub satiety_weight: f64,
    /// The ids of the profiles that can answer it.
    pub hosts: Vec<usize>,
}

impl Profile {
    pub fn id(&self) -> usize {
        self.row.int("id") as usize
    }

    pub fn requests(&self) -> &'static [Request] {
        static BY_ID: LazyLock<Vec<Vec<Request>>> = LazyLock::new(|| {
            let mut by_id = Vec::from_iter((0..=Profile::all().len()).map(|_| Vec::new()));
            for row in rows(include_str!("data/requests.tsv")) {
                let number = |column| row.number(column).unwrap_or(0.0);
                by_id[row.int("user") as usize].push(Request {
                    weight: number("traffic_weight"),
                    probability: number("manifest_probability"),
                    needs_host: row.text("never_manifest_without_any_provider") == "true",
                    satiety_weight: number("satiety_weight"),
                    hosts: row.text("hosts").split_whitespace().flat_map(str::parse).collect(),
                });
            }
            by_id
        });
        &BY_ID[self.id()]
    }
}

/// A link from the core to one floor, with its fees for that distance.
#[derive(Clone, Copy)]
pub struct LinkQuote {
    pub title: &'static str,
    pub capacity: i64,
    pub setup_fee: i64,
    pub daily_fee: i64,
}

impl LinkQuote {
    pub fn all_for(floor: i64) -> impl Iterator<Item = Self> + Clone {
        static ALL: LazyLock<Vec<super::Row>> =
            LazyLock::new(|| rows(include_str!("data/links.tsv")).collect());
        ALL.iter().map(move |row| {
            let fee = |fixed, per_floor| {
                row.int(per_floor).saturating_mul(floor.saturating_abs()).saturating_add(row.int(fixed))
            };
            Self {
                title: row.text("title"),
                capacity: row.int("link_installed_bw"),
                setup_fee: fee("setup_fixed", "setup_per_floor"),
                daily_fee: fee("daily_fixed", "daily_per_floor"),
            }
        })
    }
}

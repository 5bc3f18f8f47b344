//! The kinds of floor, and the kinds of user who live on them.

use std::sync::LazyLock;

use super::Content;
use super::table::{Row, rows};
use super::{bare, ends_with, unknown};
use crate::Result;
use crate::base::error::refuse;

#[derive(Debug)]
pub struct Profile {
    pub name: &'static str,
    pub row: Row,
}

impl Profile {
    /// In the order of their ids, which start at 1.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Profile>> = LazyLock::new(|| {
            rows(include_str!("data/users.tsv"))
                .map(|row| Profile { name: row.text("user_profile_name"), row })
                .collect()
        });
        &ALL
    }

    /// Of two profiles with one name, it gives the one that lives in an ordinary tower.
    pub fn named(name: &str) -> Result<&'static Self> {
        Self::find(name)
            .map_or_else(|| unknown("user profile", name, Self::all().iter().map(|it| it.name)), Ok)
    }

    /// As [`named`](Self::named), with no error to word.
    pub fn find(name: &str) -> Option<&'static Self> {
        let is_ordinary = |profile: &Self| {
            let mut residents = Content::Real.pool().flat_map(|plan| &plan.rooms).flatten().flatten();
            residents.any(|resident| std::ptr::eq(*resident, profile))
        };
        let found: Vec<_> = Self::all().iter().filter(|it| it.name.eq_ignore_ascii_case(name)).collect();
        match found[..] {
            [] | [_] => found.first().copied(),
            [first, ..] => Some(found.iter().copied().find(|it| is_ordinary(it)).unwrap_or(first)),
        }
    }
}

#[derive(Debug)]
pub struct FloorPlan {
    /// Without `res://`.
    pub scene: &'static str,
    /// Whether an ordinary game builds it.
    pub in_pool: bool,
    /// How many a tower may have.
    pub limit: Option<usize>,
    pub first_day: i64,
    /// Each room has one of its equally likely layouts, and a layout is a list of residents.
    pub rooms: Vec<Vec<Vec<&'static Profile>>>,
    pub row: Row,
}

impl FloorPlan {
    /// The game's own.
    pub fn all() -> &'static [Self] {
        Content::Real.floors()
    }

    pub(super) fn of(row: Row) -> Self {
        let layout = |ids: &str| {
            ids.split('+').filter_map(|id| id.parse().ok()).map(|id: usize| &Profile::all()[id - 1]).collect()
        };
        let rooms = row.text("residents").split_whitespace();
        Self {
            scene: row.text("scene"),
            in_pool: row.text("pool") == "true",
            limit: row.int("spawn_limit").try_into().ok(),
            first_day: row.int("will_not_spawn_before_day"),
            rooms: rooms.map(|room| room.split('|').map(layout).collect()).collect(),
            row,
        }
    }

    /// The floor at a whole path, such as the game's own methods take.
    pub fn at(path: &str) -> Option<&'static Self> {
        let scene = path.strip_prefix("res://")?;
        Self::all().iter().chain(Content::Sample.floors()).find(|plan| plan.scene == scene)
    }

    /// The floor whose path ends in `end`. One in the pool comes before all others.
    pub fn named(end: &str) -> Result<&'static Self> {
        let mut found: Vec<_> = Self::all().iter().filter(|plan| ends_with(plan.scene, end)).collect();
        if found.iter().any(|plan| plan.in_pool) {
            found.retain(|plan| plan.in_pool);
        }
        let parts = bare(end).split('/').count();
        match found[..] {
            [only] => Ok(only),
            [] => unknown("floor", bare(end), Self::all().iter().map(|plan| plan.last_parts(parts))),
            _ => {
                let longer: Vec<_> = found.iter().map(|plan| plan.unique_end()).collect();
                refuse!(
                    "`{end}` is the end of {} floors' paths; choose from: {}",
                    found.len(),
                    longer.join(", ")
                )
            }
        }
    }

    fn last_parts(&self, count: usize) -> &'static str {
        let path = bare(self.scene);
        path.rmatch_indices('/').nth(count - 1).map_or(path, |(slash, _)| &path[slash + 1..])
    }

    /// The shortest name that [`named`](Self::named) takes for this floor.
    pub fn unique_end(&self) -> &'static str {
        let rivals = || Self::all().iter().filter(|plan| plan.in_pool || !self.in_pool);
        (1..=self.scene.split('/').count())
            .map(|count| self.last_parts(count))
            .find(|end| rivals().filter(|plan| ends_with(plan.scene, end)).count() == 1)
            .unwrap_or(self.scene)
    }
}

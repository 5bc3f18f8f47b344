//! The model of a playthrough: what happens in one day. `docs/balance.md` states its assumptions.

use serde::{Deserialize, Serialize};

use super::Host;
use crate::base::error::refuse;
use crate::game::api::Hook;
use crate::game::content::FloorPlan;
use crate::world::{FLOOR_EVERY, Id, Ledger, World};
use crate::{Object, Result};

/// In seconds. A timer with a shorter wait fires only this often.
const SHORTEST_CUT: f64 = 1.0;
/// Of one frame, however long a mod has made the day.
const MOST_CUTS: f64 = 600.0;

/// How the simulated player plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pace {
    /// The days from one new floor to the next.
    pub floor_every: u32,
    /// The devices that are bought for each new floor.
    pub buys: u32,
    /// The frames that a day's time is cut into.
    pub frames: u32,
}

impl Default for Pace {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Pace {
    pub const DEFAULT: Self = Self { floor_every: FLOOR_EVERY, buys: 1, frames: 60 };
    pub const MOST_DAYS: u32 = 1000;

    pub fn check(self, days: u32) -> Result<()> {
        let limits = [
            ("days", days, 0..=Self::MOST_DAYS),
            ("days between floors", self.floor_every, 1..=Self::MOST_DAYS),
            ("devices for each floor", self.buys, 0..=100),
            ("frames in a day", self.frames, 1..=36_000),
        ];
        match limits.iter().find(|(_, given, allowed)| !allowed.contains(given)) {
            Some((what, given, it)) => {
                refuse!("the number of {what} is {} to {}, not {given}", it.start(), it.end())
            }
            None => Ok(()),
        }
    }
}

/// One played day, as it stands after the mods' `on_game_host_eod`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Day {
    /// Without the ground floor.
    pub floors: usize,
    pub users: usize,
    /// What came in and went out on this day alone.
    pub money: Ledger,
    pub cash: i64,
}

impl Host {
    /// Builds the next floor with its residents, and fires their hooks. With `None` it draws from the pool.
    pub(crate) fn build_floor(&self, name: Option<&str>) -> Result<Object> {
        let plan = name.map(FloorPlan::named).transpose()?;
        self.inner.step(|world| {
            let floor = world.build_floor(plan);
            Ok(world.handle(floor))
        })
    }

    /// Plays one day: builds a floor and buys for it if one is due, lets `player` act, runs frames, and ends the day.
    pub(crate) fn play_day(&self, pace: Pace, player: impl FnOnce() -> Result<()>) -> Result<Day> {
        self.inner.ensure_idle("play a day")?;
        let (before, is_due) = self.with_world(|world| {
            (world.open_day(), world.days_passed().rem_euclid(pace.floor_every.max(1).into()) == 0)
        });
        if is_due {
            self.inner.step(|world| Ok(world.build_floor(None)))?;
            for _ in 0..pace.buys {
                self.buy_for_top_floor()?;
            }
        }
        let world = self.world();
        player()?;
        if self.world() != world {
            refuse!("the game can't start over in the middle of a played day");
        }
        self.pass_time(pace, before.days)?;
        Ok(self.with_world(|world| Day {
            floors: world.floor_count().saturating_sub(1),
            users: world.user_count(),
            money: world.ledger().since(before),
            cash: world.cash(),
        }))
    }

    fn buy_for_top_floor(&self) -> Result<Option<Id>> {
        self.inner.step(|world| {
            let floor = world.top_floor().unwrap_or(0);
            Ok(world.buy_any_device(floor))
        })
    }

    /// Runs frames until the day ends by itself, and ends it if it doesn't, as when a mod has paused it.
    fn pass_time(&self, pace: Pace, days_before: u64) -> Result<()> {
        let has_ended = || self.with_world(|world| world.ledger().days != days_before);
        let frames = if self.hears_frames() { pace.frames.max(1) } else { 1 };
        let delta = self.with_world(World::day_seconds) / f64::from(frames);
        for _ in 0..frames {
            let mut left = delta;
            // A timer fires at most once in a frame, so a long frame is cut short where one falls due.
            while left > 0.0 && !has_ended() {
                let due = self.with_world(|world| world.seconds_to_next_timer()).unwrap_or(left);
                let seconds = due.max(SHORTEST_CUT).max(delta / MOST_CUTS).min(left);
                self.tick(1, Some(seconds))?;
                left -= seconds;
            }
        }
        if has_ended() { Ok(()) } else { self.end_day() }
    }

    /// Whether a frame can reach a mod. If none can, one long frame does what many short ones would.
    pub(crate) fn hears_frames(&self) -> bool {
        self.with_world(|world| world.has_listeners() || world.has_deferred_work())
            || self.inner.mods().iter().any(|it| it.sandbox.global_function(Hook::TICK.name).is_some())
    }

    /// Looks at the world, without running what that may queue.
    pub(crate) fn with_world<R>(&self, look: impl FnOnce(&mut World) -> R) -> R {
        look(&mut self.inner.shared.world.borrow_mut())
    }
}

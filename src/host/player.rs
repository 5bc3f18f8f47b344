//! The simulated player of `simulate`, `game.play_days` and the page: what it does in one day.

use serde::{Deserialize, Serialize};

use super::Host;
use crate::base::error::refuse;
use crate::game::api::Hook;
use crate::game::content::FloorPlan;
use crate::world::{FLOOR_EVERY, FRAME, Ledger, Traffic, World};
use crate::{Object, Result};

/// In seconds. When the frames of a day are given, a timer with a shorter wait fires only this often.
const SHORTEST_CUT: f64 = 1.0;
/// The frames of a usual day. One that a mod has paused is ended after this many.
const FRAMES_IN_A_DAY: u64 = 36_000;
/// Any day is ended after this many, however slow a mod has made it.
const MOST_FRAMES: u64 = 10 * FRAMES_IN_A_DAY;
/// The limits on purchases for one hop in one round: in all, and of those that add no capacity.
const MOST_PURCHASES: u32 = 20;
const MOST_USELESS_PURCHASES: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// The days from one new floor to the next.
    pub floor_every: u32,
    /// The devices that are bought at random for each new floor, besides those that the network needs.
    pub buys: u32,
    /// The frames that a day is cut into. `None` gives what the game's 60 a second would.
    pub frames: Option<u32>,
}

/// One played day, as it stands after the mods' `on_game_host_eod`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Day {
    /// Without the ground floor.
    pub floors: usize,
    pub users: usize,
    /// What came in and went out on this day alone.
    pub money: Ledger,
    pub cash: i64,
    pub traffic: Traffic,
    /// The share of the requests that was served. It is 0 on the days after a tower is lost.
    pub service: f64,
    pub is_alive: bool,
    /// A mod could be reached by each frame.
    pub was_heard: bool,
}

impl Player {
    pub const DEFAULT: Self = Self { floor_every: FLOOR_EVERY, buys: 0, frames: None };
    pub const MOST_DAYS: u32 = 1000;

    pub fn check(self, days: u32) -> Result<()> {
        let limits = [
            ("days", days, 0..=Self::MOST_DAYS),
            ("days between floors", self.floor_every, 1..=Self::MOST_DAYS),
            ("devices for each floor", self.buys, 0..=100),
            ("frames in a day", self.frames.unwrap_or(1), 1..=FRAMES_IN_A_DAY as u32),
        ];
        match limits.iter().find(|(_, given, allowed)| !allowed.contains(given)) {
            Some((what, given, it)) => {
                refuse!("the number of {what} is {} to {}, not {given}", it.start(), it.end())
            }
            None => Ok(()),
        }
    }

    /// Builds a floor if one is due, equips the network, lets `own_turn` act, and runs frames until the day ends.
    pub fn play_day(self, host: &Host, own_turn: impl FnOnce() -> Result<()>) -> Result<Day> {
        host.inner.ensure_idle("play a day")?;
        host.inner.ensure_world()?;
        let (before, was_lost) = host.with_world(|world| (world.open_day(), world.is_lost()));
        let mut was_heard = false;
        if !was_lost {
            self.build(host)?;
            equip(host)?;
            let world = host.world();
            own_turn()?;
            if host.world() != world {
                refuse!("the game can't start over in the middle of a played day");
            }
            was_heard = self.pass_time(host, before.days)?;
        }
        Ok(host.with_world(|world| {
            let traffic = if was_lost { Traffic::default() } else { world.traffic() };
            let service =
                if traffic.requests > 0.0 { 1.0 - traffic.lost_requests / traffic.requests } else { 1.0 };
            Day {
                floors: world.floor_count().saturating_sub(1),
                users: world.user_count(),
                money: world.ledger().since(before),
                cash: world.cash(),
                traffic,
                service: if was_lost { 0.0 } else { service.max(0.0) },
                is_alive: !world.is_lost(),
                was_heard,
            }
        }))
    }

    fn build(self, host: &Host) -> Result<()> {
        host.act(World::start_network)?;
        if host.with_world(|world| {
            world.days_passed().rem_euclid(self.floor_every.into()) == 0 && world.may_add_floor()
        }) {
            host.build_floor(None)?;
            (0..self.buys).try_for_each(|_| host.act(World::buy_any_device))?;
        }
        Ok(())
    }

    /// Runs frames until the day ends, and says whether a mod listened to each.
    ///
    /// Frames that no mod listens to pass many at once, up to the next moment at which something can happen.
    fn pass_time(self, host: &Host, days_before: u64) -> Result<bool> {
        let given = self.frames.map(|frames| host.with_world(World::day_seconds) / f64::from(frames));
        let (mut passed, mut left_of_given, mut is_heard, mut was_heard) = (0, 0.0, false, false);
        while host.with_world(|world| world.accounts().days == days_before) {
            if !is_heard || passed % 600 == 0 {
                is_heard = host.hears_each_frame();
                was_heard |= is_heard;
            }
            if is_heard && given.is_none() && passed < FRAMES_IN_A_DAY {
                host.tick(1, None)?;
                passed += 1;
            } else {
                let (timer, (replacement, day_end)) =
                    host.with_world(|world| (world.seconds_to_next_timer(), world.seconds_ahead()));
                let Some(most) = if day_end.is_some() { MOST_FRAMES } else { FRAMES_IN_A_DAY }
                    .checked_sub(passed)
                    .filter(|it| *it > 0)
                else {
                    host.end_day()?;
                    break;
                };
                let timer =
                    timer.map(|seconds| if given.is_some() { seconds.max(SHORTEST_CUT) } else { seconds });
                let quiet = [timer, day_end].into_iter().flatten().fold(replacement, f64::min);
                let frames = ((quiet / FRAME - 1e-4).ceil() as u64).clamp(1, most);
                passed += match given.filter(|_| is_heard) {
                    Some(given) => {
                        left_of_given = if left_of_given < FRAME / 2.0 { given } else { left_of_given };
                        let seconds = left_of_given.min(frames as f64 * FRAME);
                        left_of_given -= seconds;
                        host.tick(1, Some(seconds))?;
                        ((seconds / FRAME).round() as u64).max(1)
                    }
                    None => host.skip_frames(if is_heard { 1 } else { frames })?,
                };
            }
            if host.with_world(|world| world.has_replacement_due() && world.accounts().days == days_before) {
                equip(host)?;
            }
        }
        Ok(was_heard)
    }
}

/// Replaces what has failed, and buys until each hop has its headroom. Mods' hooks run after each purchase.
fn equip(host: &Host) -> Result<()> {
    host.act(World::discard_failed_devices)?;
    let mut next = host.with_world(|world| world.shortfall_from(0));
    let (mut purchases, mut useless) = (0, 0);
    while let Some(short) = next {
        let has_bought = host.inner.step(|world| Ok(world.buy_for(short)))?;
        next = host.with_world(|world| world.shortfall_from(short.hop));
        let still_short = next.filter(|next| next.hop == short.hop);
        purchases += 1;
        useless += u32::from(still_short.is_some_and(|it| it.missing >= short.missing));
        let gives_up = !has_bought || purchases == MOST_PURCHASES || useless == MOST_USELESS_PURCHASES;
        if still_short.is_some() && gives_up {
            next = host.with_world(|world| world.shortfall_from(short.hop + 1));
        }
        if still_short.is_none() || gives_up {
            (purchases, useless) = (0, 0);
        }
    }
    Ok(())
}

impl Host {
    /// Builds the next floor with its residents, and fires their hooks. With `None` it draws from the pool.
    pub(crate) fn build_floor(&self, name: Option<&str>) -> Result<Object> {
        self.inner.ensure_world()?;
        let plan = name.map(FloorPlan::named).transpose()?;
        self.inner.step(|world| {
            let floor = world.build_floor(plan);
            Ok(world.handle(floor))
        })
    }

    fn hears_each_frame(&self) -> bool {
        self.has_hook(Hook::TICK) || self.with_world(World::has_frame_listeners)
    }

    /// Whether some frame can reach a mod: by its hook, a signal or a timer.
    pub(crate) fn hears_frames(&self) -> bool {
        self.has_hook(Hook::TICK) || self.with_world(|world| world.has_listeners())
    }

    /// Looks at the world, without running what that may queue.
    pub(crate) fn with_world<R>(&self, look: impl FnOnce(&mut World) -> R) -> R {
        look(&mut self.inner.shared.world.borrow_mut())
    }
}

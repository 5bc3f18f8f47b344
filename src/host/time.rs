//! Moving the game on: frames, days, and the next world.

use super::Host;
use crate::Result;
use crate::base::error::refuse;
use crate::world::{FRAME, World};

const MOST_FRAMES: u64 = 10_000_000;
const MOST_DAYS: u64 = 1_000_000;

impl Host {
    /// Runs frames of `delta` seconds each, or of 1/60 s. Each day that they pass ends.
    ///
    /// # Errors
    /// [`Error::Request`](crate::Error::Request) for a negative `delta`, over ten million frames, or over a million days.
    pub fn tick(&self, frames: u64, delta: Option<f64>) -> Result<()> {
        let delta = delta.unwrap_or(FRAME);
        if frames > MOST_FRAMES || !delta.is_finite() || delta < 0.0 {
            refuse!("a tick is at most {MOST_FRAMES} frames, each of zero or more seconds");
        }
        let mut days = 0;
        for _ in 0..frames {
            let more_days = self.inner.step(|world| Ok(world.tick(delta, 1)))?;
            days = more_days.saturating_add(days);
            check_days(days)?;
            (0..more_days).try_for_each(|_| self.act(World::end_day))?;
        }
        Ok(())
    }

    /// Passes frames of 1/60 s as one, and gives their number back. They mustn't span more than a day's end.
    pub(super) fn skip_frames(&self, frames: u64) -> Result<u64> {
        self.act(|world| _ = world.tick(frames as f64 * FRAME, frames)).map(|()| frames)
    }

    /// Pays each user's daily rate and ends the day.
    ///
    /// # Errors
    /// [`Error::Request`](crate::Error::Request) if the world has reached its limit of objects.
    pub fn end_day(&self) -> Result<()> {
        self.inner.ensure_world()?;
        self.act(World::skip_to_day_end)
    }

    pub(crate) fn end_days(&self, days: u64) -> Result<()> {
        check_days(days)?;
        (0..days).try_for_each(|_| self.end_day())
    }

    /// Does what loading another save does: the game's objects are freed, the mods' Lua states live on, and
    /// `on_game_state_ready` fires for a fresh world. `frames` frames pass first, with the old world outside the tree.
    ///
    /// # Errors
    /// [`Error::Request`](crate::Error::Request) if a mod's call is under way, or for over ten million frames.
    pub fn new_world(&self, frames: u64) -> Result<()> {
        self.inner.ensure_idle("load another world")?;
        if frames > MOST_FRAMES {
            refuse!("at most {MOST_FRAMES} frames can pass between two worlds");
        }
        if self.inner.ensure_world().is_ok() {
            self.act(World::leave_game)?;
        }
        self.tick(frames, None)?;
        self.inner.note_merchant_hooks();
        self.act(World::next_game)
    }

    /// Leaves the world for the menu. Frames still pass, until [`new_world`](Self::new_world).
    pub(crate) fn to_menu(&self) -> Result<()> {
        self.inner.ensure_idle("go to the menu")?;
        self.inner.ensure_world()?;
        self.act(World::leave_game)?;
        self.act(World::enter_menu)
    }

    /// [`HostInner::step`](super::HostInner::step), for an action that can't fail.
    pub(super) fn act(&self, action: impl FnOnce(&mut World)) -> Result<()> {
        self.inner.step(|world| {
            action(world);
            Ok(())
        })
    }
}

fn check_days(days: u64) -> Result<()> {
    if days > MOST_DAYS {
        refuse!("one call ends at most {MOST_DAYS} days");
    }
    Ok(())
}

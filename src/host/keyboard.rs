//! The player's keys, and other input events.

use super::Host;
use crate::api::{Hook, keys};
use crate::error::refuse;
use crate::world::{Id, Stroke};
use crate::{Object, Result};

/// About an hour of a held key.
const MOST_ECHOES: u64 = 100_000;

impl Host {
    /// Presses a key and lets it go, with a name such as `"f4"` or `"shift+m"`.
    ///
    /// # Errors
    /// [`Error::Request`](crate::Error::Request) for an unknown key or modifier.
    pub fn press(&self, keys: &str) -> Result<()> {
        self.hold(keys, 0)
    }

    /// Like [`press`](Self::press), with the key held long enough to repeat `echoes` times.
    ///
    /// # Errors
    /// [`Error::Request`](crate::Error::Request) for an unknown key or modifier, or over 100,000 echoes.
    pub fn hold(&self, keys: &str, echoes: u64) -> Result<()> {
        let chord = keys::parse(keys)?;
        if echoes > MOST_ECHOES {
            refuse!("a held key echoes at most {MOST_ECHOES} times");
        }
        let repeats = std::iter::repeat_n(Stroke::Echo, echoes as usize);
        for stroke in [Stroke::Down].into_iter().chain(repeats).chain([Stroke::Up]) {
            self.send_input(self.inner.step(|world| Ok(world.key_event(&chord, stroke)))?);
        }
        Ok(())
    }

    /// Fires `on_player_input` with an event that [`create`](Self::create) has made.
    ///
    /// # Errors
    /// [`Error::Request`](crate::Error::Request) if the object is no `InputEvent`, is freed, or is from before a restart.
    pub fn input(&self, event: Object) -> Result<()> {
        let id = self.inner.step(|world| match world.live(event.id, event.epoch)? {
            id if world.is_a(id, "InputEvent") => Ok(id),
            _ => refuse!("{event} isn't an InputEvent"),
        })?;
        self.send_input(id);
        Ok(())
    }

    fn send_input(&self, event: Id) {
        self.inner.shared.fire(Hook::INPUT, &event.into());
        self.inner.finish();
    }
}

//! The player's keys, and other input events.

use super::Host;
use crate::base::error::refuse;
use crate::game::api::Hook;
use crate::game::api::keys::{self, Chord};
use crate::world::{Id, Stroke};
use crate::{Object, Result};

/// About an hour of a held key.
const MOST_ECHOES: u64 = 100_000;
const MOST_KEYS: usize = 10_000;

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
        self.hold_for(keys, echoes, 0)
    }

    /// Like [`hold`](Self::hold), with frames passing before the key comes up.
    pub(crate) fn hold_for(&self, keys: &str, echoes: u64, frames: u64) -> Result<()> {
        let chord = keys::parse(keys)?;
        if echoes > MOST_ECHOES {
            refuse!("a held key echoes at most {MOST_ECHOES} times");
        }
        self.note_used(&chord.to_string());
        self.strike(&chord, echoes, frames)
    }

    /// Types into the text field that has the focus, key by key. A line break is Enter.
    ///
    /// # Errors
    /// [`Error::Request`](crate::Error::Request) if no text field has the focus, or for a control character.
    pub fn type_text(&self, text: &str) -> Result<()> {
        let chords = text.replace("\r\n", "\n").chars().map(Chord::typing).collect::<Result<Vec<_>>>()?;
        if chords.len() > MOST_KEYS {
            refuse!("one call types at most {MOST_KEYS} characters; set the field's text, or paste it");
        }
        if self.inner.shared.world.borrow().focused_field().is_none() {
            refuse!(
                "no text field has the focus; give it one, as in game.find(\"TerminalInput\").grab_focus()"
            );
        }
        chords.iter().try_for_each(|chord| self.strike(chord, 0, 0))
    }

    /// Each event goes to the mods, and then to the focused field. The terminal keeps some keys to itself.
    fn strike(&self, chord: &Chord, echoes: u64, frames: u64) -> Result<()> {
        let send = |chord: &Chord, stroke| {
            self.inner.step(|world| Ok(world.key_event(chord, stroke))).map(|event| self.send_input(event))
        };
        chord.modifier_keys().try_for_each(|key| send(&key, Stroke::Down))?;
        let world = &self.inner.shared.world;
        let terminal = world.borrow().terminal_taking(chord);
        let repeats = std::iter::repeat_n(Stroke::Echo, echoes as usize);
        for stroke in [Stroke::Down].into_iter().chain(repeats).chain([Stroke::Up]) {
            if stroke == Stroke::Up {
                self.tick(frames, None)?;
            }
            if terminal.is_none() {
                send(chord, stroke)?;
            }
            match terminal {
                _ if stroke == Stroke::Up || world.borrow().focused_field().is_none() => {}
                Some(field) => self.act(|world| world.press_in_terminal(field, chord))?,
                None => self.act(|world| world.type_key(chord))?,
            }
        }
        chord.modifier_keys().rev().try_for_each(|key| send(&key, Stroke::Up))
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
        self.inner.shared.world.borrow_mut().keyboard.is_input_handled = false;
        self.inner.shared.fire(Hook::INPUT, &event.into());
        self.inner.finish();
    }
}

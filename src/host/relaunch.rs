//! Saving, quitting, starting the game again and loading that save.

use std::rc::Rc;

use super::HostInner;
use crate::base::error::refuse;
use crate::game::api::Hook;
use crate::package::settings;
use crate::world::World;
use crate::{Result, Value};

/// What isn't known of how the game loads a save.
#[derive(Clone, Copy, Default)]
pub struct Loading {
    /// `on_game_state_ready` comes before `on_save_import`.
    pub ready_first: bool,
    /// The spawn hooks fire for what the save holds.
    pub spawns_again: bool,
}

/// The key of the first value that no file can hold.
fn unwritable(data: &Value, key: &Value) -> Option<String> {
    match data {
        Value::Object(_) | Value::Function(_) => Some(key.to_string()),
        Value::List(items) => items.iter().find_map(|item| unwritable(item, key)),
        Value::Map(entries) => entries.iter().find_map(|(key, value)| unwritable(value, key)),
        _ => None,
    }
}

impl HostInner {
    pub fn relaunch(self: &Rc<Self>, loading: Loading) -> Result<()> {
        self.ensure_idle("be started again")?;
        let saved = self.exchange_save(Hook::SAVE_EXPORT, &Value::Map(Vec::new()))?;
        if let Some(key) = unwritable(&saved, &Value::Nil) {
            refuse!(
                "the save holds a game object or a function under {key}, which can't be written to a file"
            );
        }
        let old = self.mods();
        let as_read: Vec<_> = old.iter().map(|running| running.package.clone()).collect();
        let configured = settings::apply(&as_read, &self.overrides.borrow())?;
        old.iter().for_each(|running| self.retire(running));
        self.step(|world| {
            world.quit();
            Ok(())
        })?;

        // Mods load before there is a world.
        let game_world = self.shared.world.borrow_mut().roots.game_world.take();
        let started = self.start_mods(as_read.into_iter().zip(configured));
        self.shared.world.borrow_mut().roots.game_world = game_world;
        started?;

        let ready = || self.shared.fire(Hook::GAME_STATE_READY, &().into());
        loading.ready_first.then(ready);
        self.exchange_save(Hook::SAVE_IMPORT, &saved)?;
        self.step(|world| {
            loading.spawns_again.then(|| World::announce_all(world));
            Ok(())
        })?;
        (!loading.ready_first).then(ready);
        self.finish();
        Ok(())
    }
}

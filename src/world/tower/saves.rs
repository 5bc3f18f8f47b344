//! Leaving one world for the next, as loading another save does. The mods, the UI and the console live on.

use super::floors::Tower;
use crate::game::api::Hook;
use crate::world::{Effect, Variant, World};

impl World {
    /// Takes the game world out of the tree. Until [`next_game`](Self::next_game), mods still get it from
    /// `get_game_world`, and its day stands still.
    pub fn leave_game(&mut self) {
        self.tower = Tower::new(self.game);
        self.clock.overrun = 0.0;
        if let Some(old) = self.roots.game_world {
            self.remove_from_parent(old, |_| ());
        }
    }

    /// Frees the old world, begins another, and fires `on_game_state_ready`.
    pub fn next_game(&mut self) {
        if let Some(old) = self.roots.game_world {
            self.free(old);
        }
        self.then(|world| {
            // Mods may have paid or built in the old world since `leave_game`.
            world.tower = Tower::new(world.game);
            world.begin_game();
            world.effects.push(Effect::Hook(Hook::GAME_STATE_READY, Variant::Nil));
        });
    }
}

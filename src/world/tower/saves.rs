//! Leaving a world: for the menu or another save, where the mods, the UI and the console live on; or by quitting.

use super::floors::Tower;
use crate::game::api::Hook;
use crate::world::Id;
use crate::world::{Effect, Variant, World};

impl World {
    /// Takes the game world out of the tree. Until [`next_game`](Self::next_game), mods still get it from
    /// `get_game_world`, and its day stands still.
    pub fn leave_game(&mut self) {
        self.roots.lost_devices = self.roots.lost_devices.max(self.tower.devices.len());
        self.tower = Tower::new(self.game);
        self.clock.overrun = 0.0;
        if let Some(old) = self.roots.game_world {
            self.remove_from_parent(old, |_| ());
        }
    }

    /// Frees the world that was left, so that `get_game_world` gives nothing.
    pub fn enter_menu(&mut self) {
        self.roots.is_in_menu = true;
        self.roots.game_world.into_iter().for_each(|old| self.free(old));
    }

    /// The nodes that mods have made and that are in the tree, without those below another such.
    pub fn mod_nodes(&mut self) -> Vec<Id> {
        let mut nodes = self.descendants(self.roots.root);
        nodes.retain(|node| {
            self.is_mod_made(*node) && self.parent(*node).is_some_and(|parent| !self.is_mod_made(parent))
        });
        nodes
    }

    /// Drops what no save holds, as quitting does.
    pub fn quit(&mut self) {
        self.mod_nodes().into_iter().for_each(|node| self.free(node));
        self.forget(self.roots.loader, "has_reloaded");
        self.screen = Default::default();
        for node in self.children(self.roots.root) {
            if self.is_a(node, "DebugLayer") {
                self.forget(node, "enabled");
            }
        }
    }

    /// Queues the spawn hook of each floor, user and device.
    pub fn announce_all(&mut self) {
        let floors = self
            .numbered_floors()
            .into_iter()
            .skip(1)
            .map(|(_, floor)| (Hook::LOCATION_SPAWNED, Variant::from(floor)));
        let users = self.users("Node").items().into_iter().map(|user| (Hook::USER_SPAWNED, user));
        let devices = self
            .live_array("Node", self.tower.devices.clone())
            .items()
            .into_iter()
            .map(|device| (Hook::DEVICE_SPAWNED, device));
        self.effects
            .extend(floors.chain(users).chain(devices).map(|(hook, object)| Effect::Hook(hook, object)));
    }

    /// Frees the old world, begins another, and fires `on_game_state_ready`.
    pub fn next_game(&mut self) {
        if let Some(old) = self.roots.game_world.filter(|old| !self.is_freed(*old)) {
            self.free(old);
        }
        self.then(|world| {
            // Mods may have paid or built in the old world since `leave_game`.
            world.tower = Tower::new(world.game);
            (world.roots.is_in_menu, world.roots.lost_devices) = (false, 0);
            world.begin_game();
            world.effects.push(Effect::Hook(Hook::GAME_STATE_READY, Variant::Nil));
        });
    }
}

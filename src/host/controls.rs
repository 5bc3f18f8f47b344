//! What a player could do next, and whether the mods answered the last thing.

use super::Host;
use crate::base::error::refuse;
use crate::game::api::Hook;
use crate::world::{Id, World};
use crate::{Object, Result};

pub struct Button {
    pub text: String,
    pub is_visible: bool,
}

impl Host {
    pub(crate) fn has_hook(&self, hook: &Hook) -> bool {
        self.inner.has_hook(hook)
    }

    pub(super) fn note_used(&self, input: &str) {
        self.inner.used_inputs.borrow_mut().insert(input.to_owned());
    }

    /// The keys that were pressed, the commands that were run and the buttons that were clicked.
    pub(crate) fn used_inputs(&self) -> Vec<String> {
        self.inner.used_inputs.borrow().iter().cloned().collect()
    }

    /// The control with these places among its siblings, each counted from 0, from the outermost.
    pub(super) fn control_at(&self, places: &[u64]) -> Result<Object> {
        self.with_world(|world| {
            let all = world.controls();
            let found = places.iter().try_fold((None, &all), |(_, among), place| {
                among.get(*place as usize).map(|it| (it.id, &it.children))
            });
            let Some((Some(id), _)) = found else {
                refuse!("no control is in that place; game.controls() lists them")
            };
            Ok(world.handle(id))
        })
    }

    pub(super) fn use_control(
        &self,
        control: Object,
        class: &str,
        action: impl FnOnce(&mut World, Id) -> Result<()>,
    ) -> Result<()> {
        self.inner.step(|world| match super::actions::live(world, control)? {
            id if world.is_a(id, class) => {
                self.note_used(world.get(id, "text").text());
                action(world, id)
            }
            _ => refuse!("{control} isn't a {class}"),
        })
    }

    /// Later restarts and reloads report no dead hooks, and are quicker for it.
    pub(crate) fn stop_judging_hooks(&self) {
        self.inner.judges_hooks.set(false);
    }

    /// The names of the console commands that the mods have registered.
    pub(crate) fn commands(&self) -> Vec<String> {
        let world = self.inner.shared.world.borrow();
        world.screen.commands.iter().map(|(name, _)| name.text().to_owned()).collect()
    }

    /// Those of them that one mod has registered.
    pub(crate) fn commands_of(&self, mod_id: &str) -> Vec<String> {
        let owner = self.inner.mods().iter().find(|it| it.package.id == mod_id).map(|it| it.owner);
        let world = self.inner.shared.world.borrow();
        let own = world.screen.commands.iter().filter(|(_, target)| target.owner() == owner);
        own.map(|(name, _)| name.text().to_owned()).collect()
    }

    /// Whether any other mod has made an object that still lives.
    pub(crate) fn has_objects_beside(&self, mod_id: &str) -> bool {
        let world = self.inner.shared.world.borrow();
        self.inner.mods().iter().any(|it| it.package.id != mod_id && world.created_by(it.owner) > 0)
    }

    /// The Lua instructions that the mods have run since they were loaded.
    pub(crate) fn instructions(&self) -> u64 {
        self.inner.mods().iter().map(|running| running.sandbox.state().meter.instructions.get()).sum()
    }

    pub(crate) fn buttons(&self) -> Vec<Button> {
        let mut world = self.inner.shared.world.borrow_mut();
        let buttons = world.buttons().into_iter();
        buttons.map(|(button, text)| Button { text, is_visible: world.is_visible_in_tree(button) }).collect()
    }

    /// The names of the mods' own text fields that a player could see.
    pub(crate) fn text_fields(&self) -> Vec<String> {
        let (mut world, mut names) = (self.inner.shared.world.borrow_mut(), Vec::new());
        let root = world.roots.root;
        world.search(root, |world, node| {
            if world.is_mod_made(node) && world.is_field(node) && world.is_visible_in_tree(node) {
                names.push(world.name(node).text().to_owned());
            }
            false
        });
        names
    }

    /// Grows whenever a mod prints, changes a property or calls one of the game's own methods.
    pub(crate) fn activity(&self) -> u64 {
        self.inner.shared.journal.activity.get() + self.inner.shared.world.borrow().script_calls
    }
}

//! Starting a fresh world with fresh mods, in the game's order.

use std::rc::Rc;

use super::{Context, Host, HostInner, ModFile, Running};
use crate::analysis::wording;
use crate::base::error::refuse;
use crate::game::api::Hook;
use crate::game::content::Content;
use crate::host::bridge::{Payload, Role, Sandbox};
use crate::package::settings::{self, Override};
use crate::package::{BRIDGE_ID, Package, choose_game, dependency_findings, load_order};
use crate::world::Assumption;
use crate::world::{Owner, World};
use crate::{Event, Game, Result};

/// What a restart changes from the host's setup.
#[derive(Default)]
pub struct Restart {
    pub game: Option<Game>,
    pub seed: Option<u64>,
    pub world: Option<Content>,
    pub overrides: Vec<Override>,
    pub assumptions: Vec<Assumption>,
}

impl Host {
    /// Starts over with a fresh world and fresh mod states. Every earlier [`Object`](crate::Object) is dead.
    ///
    /// # Errors
    /// [`Error::Request`](crate::Error::Request) if a mod's call is under way.
    pub fn restart(&self) -> Result<()> {
        self.inner.restart(&Restart::default())
    }
}

impl HostInner {
    pub(super) fn ensure_idle(&self, what: &str) -> Result<()> {
        if self.shared.mod_calls.get() > 0 {
            refuse!("the game can't {what} in the middle of a mod's call");
        }
        Ok(())
    }

    pub fn restart(self: &Rc<Self>, restart: &Restart) -> Result<()> {
        self.ensure_idle("restart")?;
        let packages = self.collection.borrow().packages.clone();
        let overrides = [&self.setup.overrides[..], &restart.overrides].concat();
        let configured = settings::apply(&packages, &overrides)?;
        let (game, reason) = choose_game(restart.game.or(self.setup.game), &packages);
        let seed = restart.seed.unwrap_or(self.setup.seed);
        tracing::debug!(%game, seed, mods = packages.len(), "starting a world");

        self.overrides.replace(overrides);
        self.mods.take();
        self.shared.stubs.take();
        self.shared.journal.clear();
        self.shared.seed.set(seed);
        self.shared.pending_cost.set(self.shared.pending_cost.get() + 50_000);
        self.shared.history.take();
        self.set_by_scripts.take();
        let assumptions = [&self.setup.assumptions[..], &restart.assumptions].concat();
        let world = World::new(game, seed, restart.world.unwrap_or(self.setup.world), &assumptions);

        self.shared.world.replace(world);
        self.shared.cycles.borrow_mut().collect();
        self.extensions.iter().for_each(|extension| extension.reset());

        let (ordered, disorder) = load_order(&configured, game);
        let mods = ordered.iter().map(|package| package.id.clone()).collect();
        self.shared.emit(&Event::Start { game: game.version().into(), seed, mods, reason });
        packages.iter().for_each(|package| self.report_package(package));
        let native = self.collection.borrow().native.clone();
        let skipped = native
            .iter()
            .filter(|id| *id != BRIDGE_ID)
            .map(|id| wording::unmodelled(&format!("the native mod {id}")));
        disorder.into_iter().chain(skipped).for_each(|finding| self.shared.report(finding));

        let as_read = |package: &Package| {
            packages.iter().find(|it| it.files.root == package.files.root).unwrap_or(package).clone()
        };
        self.start_mods(ordered.into_iter().map(|package| (as_read(&package), package)))?;
        self.note_merchant_hooks();
        self.shared.world.borrow_mut().begin_game();
        self.shared.run_effects();
        self.shared.fire(Hook::GAME_STATE_READY, &().into());
        self.finish();
        self.shared.ensure_uninterrupted()
    }

    /// Loads each mod, given as it was read and with its overrides.
    pub(super) fn start_mods(
        self: &Rc<Self>,
        packages: impl Iterator<Item = (Package, Package)>,
    ) -> Result<()> {
        for (as_read, configured) in packages {
            // As in the game, hooks that were defined before an error in the entry file stay live.
            let (running, _) = self.boot(as_read, configured, None)?;
            self.mods.replace(self.mods().iter().chain([&running]).cloned().collect());
            running.sandbox.hook(&Hook::MOD_LOAD.name.into(), Payload::Plain(&[]));
        }
        self.mods().iter().for_each(|running| _ = self.finish_loading(running));
        Ok(())
    }

    pub(super) fn has_hook(&self, hook: &Hook) -> bool {
        self.mods().iter().any(|running| running.sandbox.global_function(hook.name).is_some())
    }

    /// Call it before a world begins.
    pub(super) fn note_merchant_hooks(&self) {
        let is_heard = self.has_hook(Hook::MERCHANT_SPAWNED);
        self.shared.world.borrow_mut().announces_merchants = is_heard;
    }

    /// Reports what is wrong with a mod's manifests and dependencies.
    pub(super) fn report_package(&self, package: &Package) {
        let collection = self.collection.borrow();
        let unmet = dependency_findings(package, &collection.packages, &collection.native, self.game());
        drop(collection);
        let findings = package.problems.iter().cloned().chain(unmet);
        findings
            .filter_map(|finding| package.attribute_unless_allowed(finding))
            .for_each(|finding| self.shared.report(finding));
    }

    /// Makes a mod's state and runs its entry file. Also says whether that ran to its end.
    pub(super) fn boot(
        &self,
        as_read: Package,
        configured: Package,
        earlier: Option<&Running>,
    ) -> Result<(Running, bool)> {
        let owner = Owner(self.next_owner.replace(self.next_owner.get().wrapping_add(1)));
        let objects = self.shared.world.borrow_mut().add_mod(&configured, owner);
        let entry = configured.entry.clone();
        let sandbox = Sandbox::new(self.shared.clone(), Role::Mod { package: configured, owner })?;
        sandbox.open_bridge(objects);
        earlier.into_iter().for_each(|earlier| sandbox.inherit_from(&earlier.sandbox));
        let mut states = self.states.borrow_mut();
        states.retain(|state| state.strong_count() > 0);
        states.push(Rc::downgrade(&sandbox));
        drop(states);
        let loaded = sandbox.reporting(sandbox.run_file(&entry, &"the entry file".into(), &[])).is_some();
        Ok((Running { sandbox, package: as_read, owner, node: objects[0] }, loaded))
    }

    /// The steps after every mod's `on_mod_load`. False if an extension refused one of the mod's files.
    pub(super) fn finish_loading(self: &Rc<Self>, running: &Running) -> bool {
        for hook in [Hook::ENGINE_LOAD, Hook::MODS_LOADED].into_iter().filter(|hook| self.game().calls(hook))
        {
            running.sandbox.hook(&hook.name.into(), Payload::Plain(&[]));
        }
        if self.judges_hooks.get() {
            running.sandbox.report_dead_hooks();
        }
        let (context, files) = (Context::new(self, &running.sandbox), &running.package.files);
        let mut accepted = true;
        for extension in self.extensions.iter().filter(|_| !self.setup.as_game) {
            let wanted = files
                .top_level()
                .iter()
                .filter(|name| extension.reads(name))
                .filter_map(|name| files.get(name));
            let wanted: Vec<_> =
                wanted.map(|file| ModFile { name: file.name.clone(), text: file.text.clone() }).collect();
            if let Err(finding) = extension.load(&context, &wanted) {
                context.report(*finding);
                accepted = false;
            }
        }
        accepted
    }
}

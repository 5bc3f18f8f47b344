//! Giving mods fresh states while the world lives on, as F11 does.

use std::io::ErrorKind;
use std::rc::Rc;
use std::sync::Arc;

use super::{Host, HostInner, Running};
use crate::game::api::Hook;
use crate::host::bridge::Payload;
use crate::package::{Collection, Package, load_order, settings};
use crate::{Code, Error, Event, Finding, Result};

impl Host {
    /// Reads every mod again and gives it a fresh Lua state, as F11 does. The world lives on, and a mod whose new
    /// code doesn't load keeps its old state. Returns the mods' ids.
    ///
    /// # Errors
    /// [`Error::Io`] if a mod's files can't be read, and [`Error::Request`] if a mod's call is under way.
    pub fn reload(&self) -> Result<Vec<String>> {
        self.inner.reload(true)
    }

    /// Like [`reload`](Self::reload), for only the mods whose files were saved, and those that were added or removed.
    ///
    /// # Errors
    /// As for [`reload`](Self::reload).
    pub fn refresh(&self) -> Result<Vec<String>> {
        self.inner.reload(false)
    }
}

fn same_place(a: &Package, b: &Package) -> bool {
    a.files.root == b.files.root
}

impl HostInner {
    fn is_stale(&self, package: &Package) -> bool {
        let files = &package.files;
        let for_extensions = |names: &[String]| -> Vec<String> {
            names
                .iter()
                .filter(|name| self.extensions.iter().any(|extension| extension.reads(name)))
                .cloned()
                .collect()
        };
        files.fingerprint() != files.fingerprint_now()
            || for_extensions(files.top_level()) != for_extensions(&files.top_level_now())
    }

    /// Whether a changed file changes again within `pause`, and so is only half written.
    pub(super) fn is_being_saved(&self, pause: std::time::Duration) -> bool {
        let packages = self.collection.borrow().packages.clone();
        let now = || packages.iter().map(|package| package.files.fingerprint_now()).collect::<Vec<_>>();
        let first = now();
        packages.iter().zip(&first).any(|(package, now)| package.files.fingerprint() != *now) && {
            std::thread::sleep(pause);
            now() != first
        }
    }

    fn read_again(&self, known: &[Package], everything: bool) -> Result<Collection> {
        let unchanged =
            known.iter().filter(|package| !everything && !self.is_stale(package)).cloned().collect();
        let mut found = Collection { unchanged, ..Collection::default() };
        for path in &self.paths {
            match found.add(path) {
                Err(Error::Io { cause, .. }) if cause.kind() == ErrorKind::NotFound => {}
                other => other?,
            }
        }
        // Keep a mod whose folder is there without its entry file: an editor is in the middle of saving it. A host
        // without paths keeps all its mods.
        let is_there = |old: &&Package| self.paths.is_empty() || old.files.root.is_dir();
        found.packages.extend(known.iter().filter(is_there).cloned());
        found.drop_repeats();
        found.unchanged.clear();
        Ok(found)
    }

    pub fn reload(self: &Rc<Self>, everything: bool) -> Result<Vec<String>> {
        self.ensure_idle("reload")?;
        let known = self.collection.borrow().packages.clone();
        let found = self.read_again(&known, everything)?;
        let packages = found.packages.clone();
        self.collection.replace(found);
        let is_new = |package: &Package| {
            everything || !known.iter().any(|old| Arc::ptr_eq(&old.files, &package.files))
        };
        let gone: Vec<Running> = self
            .mods()
            .iter()
            .filter(|it| !packages.iter().any(|now| same_place(now, &it.package)))
            .cloned()
            .collect();
        if gone.is_empty() && !packages.iter().any(is_new) {
            return Ok(Vec::new());
        }
        let mut ids: Vec<String> = gone.into_iter().map(|running| self.unload(running)).collect();
        self.shared.world.borrow_mut().mark_reloaded();
        self.shared.pending_cost.set(self.shared.pending_cost.get() + 50_000);

        let (ordered, disorder) = load_order(&packages, self.game());
        let position = |package: &Package| ordered.iter().position(|other| same_place(other, package));
        let mut changed: Vec<&Package> = packages.iter().filter(|package| is_new(package)).collect();
        changed.sort_by_key(|package| position(package));
        let mut outcomes = Vec::new();
        for package in changed {
            known
                .iter()
                .filter(|old| same_place(old, package) && !Arc::ptr_eq(&old.files, &package.files))
                .for_each(|old| package.files.follow(&old.files));
            package.files.top_level();
            let old = self.mods().iter().find(|running| same_place(&running.package, package)).cloned();
            let id =
                old.as_ref().filter(|_| !package.loadable).map_or(&package.id, |old| &old.package.id).clone();
            tracing::debug!(id, "reloading");
            self.shared.journal.forget(Some(&id));
            self.report_package(package);
            outcomes.push((
                id,
                if position(package).is_some() { self.replace(old, package, &packages)? } else { None },
            ));
        }
        let mut mods = self.mods().to_vec();
        mods.sort_by_key(|running| position(&running.package));
        self.mods.replace(mods.into());
        disorder.into_iter().for_each(|finding| self.shared.report(finding));
        for (mod_id, running) in outcomes {
            let ok = running.is_some_and(|running| self.finish_loading(&running));
            self.finish();
            ids.push(mod_id.clone());
            self.shared.emit(&Event::Reload { mod_id, ok });
        }
        Ok(ids)
    }

    /// Loads `package` beside its old state. If it loads, the old state is dropped; if not, the new one.
    fn replace(&self, old: Option<Running>, package: &Package, all: &[Package]) -> Result<Option<Running>> {
        let configured = settings::apply(all, &self.overrides.borrow()).unwrap_or_else(|error| {
            let finding =
                Finding::new(Code::CONFIG_MISMATCH, format!("the overrides no longer apply: {error}"));
            package
                .attribute_unless_allowed(finding.help("put the key back, or start again without --set"))
                .into_iter()
                .for_each(|it| self.shared.report(it));
            Vec::new()
        });
        let configured = configured
            .into_iter()
            .find(|other| same_place(other, package))
            .unwrap_or_else(|| package.clone());
        let (new, loaded) = self.boot(package.clone(), configured, old.as_ref())?;
        if !loaded {
            new.sandbox.crediting(|| self.retire(&new));
            old.iter().for_each(|old| old.sandbox.inherit_from(&new.sandbox));
            return Ok(None);
        }
        if let Some(old) = old {
            new.sandbox.crediting(|| self.retire(&old));
            if old.package.id != package.id {
                self.extensions.iter().for_each(|extension| extension.unload(&old.package.id));
            }
        }
        self.mods.replace(self.mods().iter().chain([&new]).cloned().collect());
        new.sandbox.hook(&Hook::MOD_LOAD.name.into(), Payload::Plain(&[]));
        Ok(Some(new))
    }

    pub(super) fn retire(&self, running: &Running) {
        self.mods.replace(self.mods().iter().filter(|other| other.owner != running.owner).cloned().collect());
        self.shared.world.borrow_mut().remove_mod(running.node, running.owner);
        self.shared.cycles.borrow_mut().collect();
    }

    fn unload(&self, running: Running) -> String {
        let mod_id = running.package.id.clone();
        self.retire(&running);
        self.extensions.iter().for_each(|extension| extension.unload(&mod_id));
        self.shared.journal.forget(Some(&mod_id));
        self.shared.emit(&Event::Unload { mod_id: mod_id.clone() });
        mod_id
    }
}

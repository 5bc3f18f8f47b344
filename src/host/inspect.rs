//! What the tools may ask of a host beyond its public API.

use std::sync::Arc;

use super::{Host, Setup};
use crate::host::bridge::{Coverage, Profile, Pulse};
use crate::package::settings::Override;
use crate::package::{Collection, Package};
use crate::world::Ledger;
use crate::{Change, Finding, Object, Result};

/// What the tower's users pay in a day.
#[derive(Clone, Copy)]
pub struct Income {
    pub users: usize,
    pub with_mods: i128,
    pub without_mods: i128,
    /// What the mods have added to the balance and taken from it themselves, since the game began.
    pub paid_by_mods: i128,
    pub taken_by_mods: i128,
}

impl Host {
    /// A second handle on the same host.
    pub(crate) fn share(&self) -> Self {
        Self { inner: self.inner.clone() }
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.inner.setup
    }

    pub(crate) fn is_quiet(&self) -> bool {
        self.inner.shared.recording.quiet
    }

    /// The setup's overrides, and those of the last restart.
    pub(crate) fn overrides(&self) -> Vec<Override> {
        self.inner.overrides.borrow().clone()
    }

    /// The versions of the mods that run now, in load order.
    pub(crate) fn running_mods(&self) -> Collection {
        let packages: Vec<Package> =
            self.inner.mods().iter().map(|running| running.package.clone()).collect();
        Collection {
            packages,
            native: self.inner.collection.borrow().native.clone(),
            ..Collection::default()
        }
    }

    pub(crate) fn income(&self) -> Income {
        let world = &mut *self.inner.shared.world.borrow_mut();
        let ((users, with_mods, without_mods), Ledger { paid_by_mods, taken_by_mods, .. }) =
            (world.daily_income(), world.ledger());
        Income { users, with_mods, without_mods, paid_by_mods, taken_by_mods }
    }

    /// What a user pays for a day of full service; `None` if it is freed.
    pub(crate) fn full_payment(&self, user: Object) -> Option<i128> {
        self.with_world(|world| Some(world.full_payment(world.live(user.id, user.epoch).ok()?)))
    }

    /// Starts each mod's random numbers over, as the seed and `salt` decide.
    pub(crate) fn reseed(&self, salt: u64) {
        self.inner.mods().iter().for_each(|running| running.sandbox.state().reseed(salt));
    }

    /// Grows whenever a mod draws a random number.
    pub(crate) fn random_draws(&self) -> u128 {
        self.inner.mods().iter().map(|running| running.sandbox.state().random.borrow().position()).sum()
    }

    pub(crate) fn profile(&self) -> Option<Profile> {
        self.inner.shared.profile.as_ref().map(|profile| profile.borrow().clone())
    }

    /// `None` unless the recording asks for lines.
    pub(crate) fn coverage(&self) -> Option<Coverage> {
        self.inner.shared.lines.as_ref().map(|lines| lines.coverage())
    }

    /// As [`coverage`](Self::coverage), and then no line has run or been reached.
    pub(crate) fn take_coverage(&self) -> Option<Coverage> {
        self.inner.shared.lines.as_ref().map(|lines| lines.take())
    }

    /// How many different lines of the mods have run, over all restarts.
    pub(crate) fn lines_reached(&self) -> usize {
        self.inner.shared.lines.as_ref().map_or(0, |lines| lines.reached())
    }

    /// The mods' latest writes to a property since the last restart, oldest first.
    pub(crate) fn writes(&self, object: Object, property: &str) -> Result<Vec<Change>> {
        let world = &mut *self.inner.shared.world.borrow_mut();
        let id = world.known(object.id, object.epoch)?;
        let field = world.class(id).expect_field(property)?;
        Ok(self
            .inner
            .shared
            .history
            .borrow()
            .of(id, field.name)
            .iter()
            .map(|write| write.described(world))
            .collect())
    }

    /// [`writes`](Self::writes) for every property that has some, in the order of their first.
    pub(crate) fn all_writes(&self) -> Vec<Vec<Change>> {
        let (world, history) =
            (&mut *self.inner.shared.world.borrow_mut(), self.inner.shared.history.borrow());
        history
            .all()
            .iter()
            .map(|writes| writes.iter().map(|write| write.described(world)).collect())
            .collect()
    }

    pub(crate) fn set_by_scripts(&self) -> std::collections::BTreeMap<(u32, String), crate::Value> {
        self.inner.set_by_scripts.borrow().clone()
    }

    /// Lets the mods' errors be reported again if they recur.
    pub(crate) fn forget_errors(&self) {
        self.inner.shared.journal.forget_errors();
    }

    pub(crate) fn pulse(&self) -> Arc<Pulse> {
        self.inner.shared.watchdog.pulse.clone()
    }

    /// Reports a finding, unless it is a repeat.
    pub(crate) fn report(&self, finding: Finding) {
        self.inner.shared.report(finding);
    }

    /// Prints a line as a script would.
    pub(crate) fn print(&self, text: &str) {
        self.inner.shared.print(None, text.as_bytes());
    }

    /// Lets the scripts' findings be reported again if they recur.
    pub(crate) fn forget_script_findings(&self) {
        self.inner.shared.journal.forget(None);
    }
}

#[cfg(test)]
mod tests;

//! What the tools may ask of a host beyond its public API.

use std::cell::RefCell;
use std::sync::Arc;

use super::{Host, Setup};
use crate::Finding;
use crate::bridge::{Coverage, Profile, Pulse};
use crate::package::settings::Override;
use crate::package::{Collection, Package};

/// What the tower's users pay in a day.
#[derive(Clone, Copy)]
pub struct Income {
    pub users: usize,
    pub with_mods: i128,
    pub without_mods: i128,
}

impl Host {
    /// A second handle on the same host.
    pub(crate) fn share(&self) -> Self {
        Self { inner: self.inner.clone() }
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.inner.setup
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
        let (users, with_mods, without_mods) = self.inner.shared.world.borrow_mut().daily_income();
        Income { users, with_mods, without_mods }
    }

    /// Grows whenever a mod draws a random number.
    pub(crate) fn random_draws(&self) -> u128 {
        self.inner.mods().iter().map(|running| running.sandbox.state().random.borrow().position()).sum()
    }

    pub(crate) fn profile(&self) -> Option<Profile> {
        self.inner.shared.profile.as_ref().map(|profile| profile.borrow().clone())
    }

    pub(crate) fn take_coverage(&self) -> Option<Coverage> {
        self.inner.shared.coverage.as_ref().map(RefCell::take)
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

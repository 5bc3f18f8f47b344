//! The [`Extension`] trait, with which an embedder adds Lua modules, hooks and driver calls.

use std::rc::{Rc, Weak};

use super::HostInner;
use crate::host::bridge::{Dispatch, Payload, Sandbox};
use crate::{Error, Finding, Function, Value};

/// Adds a native Lua module to a host, and with it hooks, driver calls and files to watch.
///
/// One extension serves every mod and outlives their reloads, so state that must survive a reload belongs in it.
/// Share that state with the Lua functions through an `Rc<RefCell<_>>`, and borrow it no longer than needed:
/// [`Context::fire`] and [`Context::call`] run mods, which may call the extension again.
#[allow(unused_variables, reason = "the names document the default methods")]
pub trait Extension: 'static {
    /// Mods get the module with `require("towerhost.NAME")`, and scripts get the driver calls as `game.NAME`.
    fn name(&self) -> &str;

    /// Builds the module for one Lua state, when that state first requires it. An error that one of its functions
    /// returns reaches Lua as a string.
    ///
    /// # Errors
    /// An error fails the `require`.
    fn module(&self, lua: &mlua::Lua, context: &Context) -> mlua::Result<mlua::Table>;

    /// Builds `game.NAME` for a scenario, a spec or the console.
    ///
    /// # Errors
    /// An error fails the script.
    fn driver(&self, lua: &mlua::Lua, context: &Context) -> mlua::Result<Option<mlua::Table>> {
        Ok(None)
    }

    /// The global functions that it calls with [`Context::fire`], so that they aren't reported as dead.
    fn hooks(&self) -> &[&str] {
        &[]
    }

    /// The module as ASCII-only Lua source, for `towerhost pack` to ship to the real game.
    fn lua_twin(&self) -> Option<&str> {
        None
    }

    /// Whether it wants a file of this name from beside each mod's `entry.lua`. Saving one reloads the mod.
    fn reads(&self, file_name: &str) -> bool {
        false
    }

    /// Takes the files that it [`reads`](Self::reads), sorted by name, each time that a mod has loaded.
    ///
    /// # Errors
    /// The finding is reported, and a reload counts as failed. Keep what the last good files gave.
    fn load(&self, context: &Context, files: &[ModFile]) -> Result<(), Box<Finding>> {
        Ok(())
    }

    /// A mod has been removed. This isn't called for a reload.
    fn unload(&self, mod_id: &str) {}

    /// A fresh world is about to start: forget everything.
    fn reset(&self) {}
}

/// A file of a mod's that an extension has asked for.
#[derive(Clone, Debug)]
pub struct ModFile {
    /// Its name, for [`Finding::at`].
    pub name: String,
    /// Its text, decoded from whichever encoding it was saved in.
    pub text: String,
}

/// An extension's link to the host, on behalf of one mod or script. It keeps neither alive.
#[derive(Clone, Debug)]
pub struct Context {
    inner: Weak<HostInner>,
    sandbox: Weak<Sandbox>,
    mod_id: Option<std::sync::Arc<str>>,
}

impl Context {
    pub(super) fn new(inner: &Rc<HostInner>, sandbox: &Rc<Sandbox>) -> Self {
        Self {
            inner: Rc::downgrade(inner),
            sandbox: Rc::downgrade(sandbox),
            mod_id: sandbox.state().mod_id.clone(),
        }
    }

    /// The mod's id; `None` for a script.
    pub fn mod_id(&self) -> Option<&str> {
        self.mod_id.as_deref()
    }

    /// The state that this was made for, or after a reload the mod's new one.
    fn sandbox(&self) -> Option<Rc<Sandbox>> {
        self.sandbox.upgrade().or_else(|| {
            let mods = self.inner.upgrade()?.mods();
            mods.iter()
                .find(|running| Some(running.package.id.as_str()) == self.mod_id())
                .map(|running| running.sandbox.clone())
        })
    }

    /// The next number of the mod's own `math.random` stream, from 0 up to but not including 1.
    pub fn random(&self) -> f64 {
        self.sandbox().map_or(0.0, |sandbox| sandbox.state().random.borrow_mut().unit())
    }

    /// Reports a finding as the mod's. One without a place gets the line that is running.
    pub fn report(&self, finding: Finding) {
        if let Some(sandbox) = self.sandbox() {
            sandbox.with_stack(|stack, state| state.report(finding, state.here(stack)));
        }
    }

    /// Calls the global function `hook` in each mod that has one, in load order.
    pub fn fire(&self, hook: &str, arguments: &[Value]) {
        if let Some(inner) = self.inner.upgrade().filter(|inner| !inner.setup.as_game) {
            inner.fire(&hook.to_owned().into(), Payload::Plain(arguments));
            inner.finish();
        }
    }

    /// Calls a handler as the game calls a hook: an error becomes a finding. It gives `None` after an error, and for a
    /// handler whose mod has been reloaded.
    pub fn call(&self, handler: &Function, arguments: &[Value]) -> Option<Vec<Value>> {
        match (handler.call(arguments), self.inner.upgrade()) {
            (Err(Error::Script(finding)), Some(inner)) => {
                // Skip a finding that an allow comment has silenced, which has a line number but no source line.
                if finding.source_line.is_some() || finding.line.is_none() {
                    inner.shared.report(*finding);
                }
                None
            }
            (result, _) => result.ok(),
        }
    }
}

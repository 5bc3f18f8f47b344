//! What all the Lua states of one host share.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use super::calls::Failure;
use super::debugging::Debugging;
use super::history::History;
use super::lines::LineCounts;
use super::{Label, Observer, Payload, Profile, Sandbox, Watchdog};
use crate::host::journal::Journal;
use crate::host::journal::Listener;
use crate::world::{Cycles, Effect, Id, Owner, Variant, World};
use crate::{Event, Finding, Function, Limits};
use serde::{Deserialize, Serialize};

/// How the bridge reaches the other mods. The host implements it.
pub trait Dispatch: Any {
    fn fire(&self, hook: &Label, payload: Payload);
    fn sandbox_of(&self, owner: Owner) -> Option<Rc<Sandbox>>;
    /// The native module of that name, made for `sandbox`.
    fn native_module(self: Rc<Self>, sandbox: &Rc<Sandbox>, name: &str) -> Option<mlua::Result<mlua::Table>>;
    /// Whether an extension fires a hook of that name.
    fn has_extension_hook(&self, name: &str) -> bool;
}

/// A script's function that runs in place of a game method.
pub struct Stub {
    pub target: StubTarget,
    pub method: &'static str,
    pub function: Function,
}

#[derive(Clone, Copy)]
pub enum StubTarget {
    Object(Id),
    /// Every object of the class.
    Class(&'static str),
}

pub struct SharedState {
    pub world: RefCell<World>,
    /// After `world`, so that it is dropped once the world has let go of its containers.
    pub cycles: RefCell<Cycles>,
    pub seed: Cell<u64>,
    pub limits: Limits,
    pub journal: Journal,
    pub watchdog: Watchdog,
    pub stubs: RefCell<Vec<Stub>>,
    /// How many calls into mods are under way.
    pub mod_calls: Cell<u32>,
    /// Numbers the steps of the game from 1: a spawn, a frame or an input, each with all that it causes.
    pub(super) step: Cell<u64>,
    /// The mod for whose call the watchdog's clock last started.
    pub(super) timed: Cell<Option<Owner>>,
    /// Work that the host has done for a script, in instructions, and not yet charged to it.
    pub pending_cost: Cell<usize>,
    pub profile: Option<RefCell<Profile>>,
    pub lines: Option<LineCounts>,
    pub history: RefCell<History>,
    pub recording: Recording,
    pub(super) debugging: Option<Debugging>,
    pub dispatch: Weak<dyn Dispatch>,
}

/// What a host observes. None of it changes how a mod behaves.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Recording {
    /// The mods' prints and changes make no events.
    pub quiet: bool,
    pub profile: bool,
    pub lines: Option<LineRecording>,
    /// A write of the value that a property has already makes an event too.
    pub equal_writes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum LineRecording {
    /// Whether each line ran, which is much cheaper than counting.
    Reached,
    Counted,
}

impl SharedState {
    pub fn new(
        world: World,
        limits: Limits,
        recording: Recording,
        observer: Option<Arc<dyn Observer>>,
        listener: Option<Listener>,
        watchdog: Watchdog,
        dispatch: Weak<dyn Dispatch>,
    ) -> Self {
        Self {
            world: RefCell::new(world),
            cycles: RefCell::default(),
            seed: Cell::new(0),
            limits,
            journal: Journal::new(listener),
            watchdog,
            stubs: RefCell::default(),
            mod_calls: Cell::new(0),
            step: Cell::new(1),
            timed: Cell::new(None),
            pending_cost: Cell::new(0),
            profile: recording.profile.then(RefCell::default),
            lines: recording.lines.map(|lines| LineCounts::new(lines == LineRecording::Counted)),
            history: RefCell::default(),
            recording,
            debugging: observer.map(Debugging::new),
            dispatch,
        }
    }

    /// Fails while the host is told to stop.
    #[inline]
    pub fn ensure_uninterrupted(&self) -> crate::Result<()> {
        if self.watchdog.pulse.is_interrupted() { Err(Failure::Interrupted.into()) } else { Ok(()) }
    }

    pub fn emit(&self, event: &Event) {
        self.watchdog.paused(|| self.journal.emit(event));
    }

    pub fn report(&self, finding: Finding) {
        let is_paused = self.debugging.as_ref().is_some_and(|debugging| debugging.is_paused.get());
        if !is_paused && self.journal.keep(&finding) {
            tracing::debug!(code = finding.code.name(), mod_id = finding.mod_id, "{}", finding.message);
            self.emit(&Event::Finding(finding));
        }
    }

    /// A mod's line, or with `None` a script's, which is shown even when the host is quiet.
    pub fn print(&self, mod_id: Option<&str>, text: &[u8]) {
        if mod_id.is_some() {
            self.journal.keep_line(text);
        }
        if mod_id.is_none() || !self.recording.quiet {
            self.emit(&Event::Print {
                mod_id: mod_id.map(Into::into),
                text: String::from_utf8_lossy(text).into_owned(),
            });
        }
    }

    /// Gives the next callbacks a fresh budget and a fresh clock.
    #[inline]
    pub fn end_step(&self) {
        self.step.set(self.step.get() + 1);
        self.watchdog.beat();
    }

    /// Carries out the effects of something that no mod did.
    pub fn run_effects(&self) {
        if self.world.borrow().effects.is_empty() {
            return;
        }
        let effects = std::mem::take(&mut self.world.borrow_mut().effects);
        effects.into_iter().for_each(|effect| self.carry_out(effect));
    }

    pub(super) fn carry_out(&self, effect: Effect) {
        match effect {
            Effect::Hook(hook, argument) => self.fire(hook, &argument),
            Effect::Callback { owner, slot, arguments, label } => {
                _ = self.call_back(owner, slot, &arguments, label)
            }
            Effect::Deferred(owner, call) if let Some(sandbox) = owner.and_then(|it| self.sandbox_of(it)) => {
                sandbox.run_deferred(call);
            }
            Effect::Then(rest) | Effect::Deferred(_, rest) => {
                rest(&mut self.world.borrow_mut());
                self.run_effects();
            }
            Effect::Log(text) => self.print(None, text.as_bytes()),
            Effect::Finding(finding) | Effect::Fault(finding) => self.report(*finding),
            Effect::Changed { .. } | Effect::UnmodelledNil(_) | Effect::Placeholder(_) => {}
        }
    }

    /// Calls a hook in every mod, if this game version has it.
    pub fn fire(&self, hook: &'static crate::game::api::Hook, argument: &Variant) {
        let payload = if hook.argument == crate::game::api::Type::Void {
            Payload::Plain(&[])
        } else {
            Payload::Game(argument)
        };
        let game = self.world.borrow().game;
        if let Some(dispatch) = self.dispatch.upgrade().filter(|_| game.calls(hook)) {
            dispatch.fire(&hook.name.into(), payload);
        }
    }

    pub(super) fn call_back(
        &self,
        owner: Owner,
        slot: u32,
        arguments: &[Variant],
        label: String,
    ) -> Option<Variant> {
        Some(self.sandbox_of(owner)?.run_callback(slot, arguments, label))
    }

    fn sandbox_of(&self, owner: Owner) -> Option<Rc<Sandbox>> {
        self.dispatch.upgrade()?.sandbox_of(owner)
    }
}

//! Entering a Lua state: every call gets a budget, a scope for its handles, and a finding if it ends badly.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use super::meter::Cause;
use super::raw::{Lua, Vm};
use super::state::PRELUDE_NAME;
use super::watchdog::Phase;
use super::{Exit, Role, SandboxState, SharedState, Slot, Stack, library, plain};
use crate::package::{Compiled, File};
use crate::world::{Variant, held_bytes};
use crate::{Code, Error, Finding, Value, diagnosis};

/// The name of a hook, or a few words for another kind of call.
pub type Label = Cow<'static, str>;

/// The game's sandbox drops a call when this many are under way.
const MOST_NESTED: u32 = 3;
/// After this many abandoned calls, a mod is switched off.
const MOST_STRIKES: u32 = 3;
/// The Lua heap that the game is reported to allow a mod.
const GAME_HEAP: usize = 1800 << 10;

/// A hook's arguments.
#[derive(Clone, Copy)]
pub enum Payload<'a> {
    Game(&'a Variant),
    Plain(&'a [Value]),
}

/// Why a call gave no result.
pub enum Failure {
    /// An error that the caller decides about.
    Error(Box<Finding>),
    /// A limit, a fault or an error that is reported already.
    Reported(Box<Finding>),
    SwitchedOff,
    Interrupted,
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Error(finding) | Failure::Reported(finding) => Self::Script(finding),
            Failure::SwitchedOff => Self::Request("the mod was switched off for passing its limits".into()),
            Failure::Interrupted => Self::Request("interrupted".into()),
        }
    }
}

pub struct Sandbox {
    vm: Option<Vm>,
    depth: Cell<u32>,
    strikes: Cell<u32>,
    next_heap_check: Cell<usize>,
}

/// In a call's stack, the error handler comes first.
const HANDLER: Slot = 0;

impl Stack<'_> {
    /// Calls the function in that slot with all that is above it, inside [`Sandbox::enter`].
    pub fn run(&mut self, function: Slot) -> Result<(), Exit> {
        self.call(function, Some(HANDLER))
    }
}

impl Sandbox {
    /// A state with the standard library as the game has it.
    pub fn new(shared: Rc<SharedState>, role: Role) -> crate::Result<Rc<Self>> {
        let mut problem = None;
        let sandbox = Rc::new_cyclic(|this| Self {
            vm: Vm::new(SandboxState::new(shared, role, this.clone()))
                .map_err(|error| problem = Some(error))
                .ok(),
            depth: Cell::new(0),
            strikes: Cell::new(0),
            next_heap_check: Cell::new(GAME_HEAP),
        });
        problem.map_or(Ok(()), Err)?;
        sandbox.lua().set_app_data(Rc::downgrade(&sandbox));
        sandbox
            .with_stack(library::open)
            .map_err(|_| Error::Engine("the memory limit leaves no room for the standard library".into()))?;
        Ok(sandbox)
    }

    fn vm(&self) -> &Vm {
        self.vm.as_ref().expect("a sandbox without a state is never handed out")
    }

    pub fn state(&self) -> &SandboxState {
        self.vm().state()
    }

    pub fn lua(&self) -> &mlua::Lua {
        self.vm().lua()
    }

    /// Sets the state's hook as its meter now wants it.
    pub(super) fn rearm(&self) {
        self.vm().rearm();
    }

    /// For work that runs no code of the mod's.
    pub fn with_stack<R>(&self, work: impl FnOnce(&mut Stack, &SandboxState) -> R) -> R {
        self.vm().with_stack(|stack| work(stack, self.state()))
    }

    /// Runs `body`, which calls Lua with [`Stack::run`], as one call into the state.
    pub fn enter<R>(
        &self,
        label: &Label,
        body: impl FnOnce(&mut Stack, &SandboxState) -> Result<R, Exit>,
    ) -> Result<R, Failure> {
        self.with_stack(|stack, state| {
            stack.push_ref(state.prelude().on_error);
            self.metered(label, || body(stack, state))
        })
    }

    #[inline]
    fn metered<R>(&self, label: &Label, body: impl FnOnce() -> Result<R, Exit>) -> Result<R, Failure> {
        let (state, depth) = (self.state(), self.depth.get());
        let shared = &*state.shared;
        if let Some(refusal) = self.refusal(label) {
            return Err(refusal);
        }
        let is_mod = state.mod_id.is_some();
        let (outer_label, outer_phase) = (state.label.replace(label.clone()), shared.watchdog.phase());
        let outer_scope = state.handles.borrow_mut().open_scope();
        if depth == 0 {
            let limits = &shared.limits;
            state
                .meter
                .begin(if is_mod { limits.instructions } else { limits.script_instructions }, limits.nesting);
            state.printed.set(0);
            state.held.set(state.held.get() - held_bytes());
        }
        // Calls inside a mod's call run on its clock.
        let is_outermost = shared.mod_calls.get() == 0;
        if is_outermost {
            shared.watchdog.beat();
        }
        shared.watchdog.show(if is_mod { Phase::Mod } else { Phase::Script }, state.mod_id.as_ref(), label);
        let profiled = shared
            .profile
            .as_ref()
            .filter(|_| is_mod)
            .map(|profile| (profile, state.counters(), Instant::now()));
        self.depth.set(depth + 1);
        shared.mod_calls.set(shared.mod_calls.get() + u32::from(is_mod));

        shared.debugging.iter().for_each(|debugging| debugging.begin_call(state.sandbox(), label));
        let result = body();
        shared.debugging.iter().for_each(|debugging| debugging.end_call());

        shared.mod_calls.set(shared.mod_calls.get() - u32::from(is_mod));
        self.depth.set(depth);
        shared.watchdog.set_phase(outer_phase);
        if is_outermost {
            shared.watchdog.beat();
        }
        if let Some((profile, before, started)) = profiled {
            let key = (state.mod_id.as_deref().unwrap_or_default().to_owned(), label.to_string());
            profile.borrow_mut().entry(key).or_default().add_call(
                before,
                state.counters(),
                started.elapsed(),
            );
        }
        state.handles.borrow_mut().close_scope(outer_scope);
        let result = match result {
            Ok(result) if !state.meter.is_stopped() => Ok(result),
            Ok(_) => Err(self.failure(Exit::Failed)),
            Err(exit) => Err(self.failure(exit)),
        };
        if depth == 0 {
            // Others free things too, so a mod never holds more than there is.
            state.held.set((state.held.get() + held_bytes()).min(held_bytes()).max(0));
            state.report_swallowed();
            if is_mod && state.meter.used.get() > self.next_heap_check.get() {
                self.check_heap();
            }
        }
        state.label.replace(outer_label);
        result
    }

    #[inline]
    fn refusal(&self, label: &Label) -> Option<Failure> {
        let state = self.state();
        if state.shared.watchdog.pulse.is_interrupted() {
            return Some(Failure::Interrupted);
        }
        if self.strikes.get() >= MOST_STRIKES || (self.depth.get() > 0 && state.meter.is_stopped()) {
            return Some(Failure::SwitchedOff);
        }
        (self.depth.get() >= MOST_NESTED && state.mod_id.is_some()).then(|| {
            let message = format!("{label} is dropped: Too many VM calls in progress, as {MOST_NESTED} of this mod's are under way");
            let finding = Finding::new(Code::LIMIT_EXCEEDED, message).help("keep a hook from causing itself, or defer the call that fires it");
            let finding = state.locate(finding.about("depth"), self.with_stack(|stack, _| state.here(stack)));
            state.report(finding.clone(), None);
            Failure::Reported(Box::new(finding))
        })
    }

    #[cold]
    fn failure(&self, exit: Exit) -> Failure {
        let state = self.state();
        let quoted =
            |finding: Finding| Box::new(state.locate_unless_allowed(finding.clone()).unwrap_or(finding));
        if state.shared.watchdog.pulse.is_interrupted() {
            // The interruption can arrive as an error of a game call. It is no one's mistake, so nothing is reported.
            _ = (state.meter.resume(), state.errors.take(), state.stopped_at.take());
            self.rearm();
            return Failure::Interrupted;
        }
        let Some(cause) = state.meter.resume() else {
            return match state.error_finding(exit) {
                (finding, true) => Failure::Reported(quoted(finding)),
                (finding, false) => Failure::Error(quoted(finding)),
            };
        };
        let (out_of_time, out_of_memory) = (matches!(cause, Cause::Time), matches!(cause, Cause::Memory));
        let finding = state.stop_finding(cause);
        state.errors.borrow_mut().failure = None;
        let is_limit = finding.code == Code::LIMIT_EXCEEDED;
        if state.mod_id.is_some() {
            state.report(finding.clone(), None);
        }
        if is_limit && self.depth.get() > 0 {
            // The calls around this one share its budget.
            state.meter.stop(Cause::Fault(Box::new(finding.clone())));
        } else if is_limit && state.mod_id.is_some() {
            self.strike(&finding, if out_of_time { MOST_STRIKES } else { 1 });
        }
        self.vm().rearm();
        if out_of_memory {
            self.collect_garbage();
        }
        if state.mod_id.is_some() {
            Failure::Reported(quoted(finding))
        } else {
            Failure::Error(quoted(finding))
        }
    }

    fn strike(&self, cause: &Finding, strikes: u32) {
        self.strikes.set(self.strikes.get() + strikes);
        if self.strikes.get() >= MOST_STRIKES {
            let message = format!(
                "{} keeps passing its limits, so it is switched off until its next reload",
                cause.mod_id.as_deref().unwrap_or_default()
            );
            let finding = Finding { message, frames: Vec::new(), ..cause.clone() };
            self.state().report(
                finding.help("fix the limit that is reported before this").about("switched off"),
                None,
            );
        }
    }

    fn collect_garbage(&self) {
        let state = self.state();
        let was_stopped = state.meter.is_stopped();
        _ = self.lua().gc_collect();
        // Asking for a collection allocates a little, which is no reason to stop the next call.
        if !was_stopped && state.meter.resume().is_some() {
            self.vm().rearm();
        }
    }

    #[cold]
    fn check_heap(&self) {
        self.collect_garbage();
        let (state, live) = (self.state(), self.state().meter.used.get());
        // A heap just under the budget mustn't cost a full collection on every call.
        self.next_heap_check.set(if live > GAME_HEAP {
            usize::MAX
        } else {
            GAME_HEAP.max(live + GAME_HEAP / 8)
        });
        if let Some(package) = state.package().filter(|_| live > GAME_HEAP) {
            let label = state.label.borrow().to_string();
            let message = format!(
                "the mod's live heap is {} KB after {label}; the game is reported to allow about {} KB",
                live >> 10,
                GAME_HEAP >> 10
            );
            let line = package.entry.line_where(|line| line.contains("function") && line.contains(&label));
            state.report(
                Finding::new(Code::HEAP_BUDGET, message)
                    .at(&package.entry.name, line)
                    .help("keep less: let go of old log lines, objects and caches"),
                None,
            );
        }
    }

    /// Reports a failure unless that is done already, and gives the result if there is one.
    pub fn reporting<R>(&self, result: Result<R, Failure>) -> Option<R> {
        if let Err(Failure::Error(finding)) = &result {
            self.state().report((**finding).clone(), None);
        }
        result.ok()
    }

    /// Calls a global function, if the mod has one of that name now.
    #[inline]
    pub fn hook(&self, name: &Label, payload: Payload) {
        self.with_stack(|stack, state| {
            stack.push_ref(state.prelude().on_error);
            let function = stack.push_field(stack.push_globals(), name.as_bytes());
            if matches!(stack.get(function), Lua::Function) {
                self.reporting(self.metered(name, || {
                    match payload {
                        Payload::Game(argument) => _ = state.push_variant(stack, argument, false),
                        Payload::Plain(arguments) => plain::push_all(stack, state, arguments)?,
                    }
                    stack.run(function)
                }));
            }
        });
    }

    /// Runs Lua of the host's own, whose lines appear in no message.
    pub fn run_builtin(
        &self,
        source: &str,
        cache: &Compiled,
        arguments: &[Value],
    ) -> crate::Result<Vec<Value>> {
        Ok(self.enter(&"the host's Lua".into(), |stack, state| {
            stack
                .load_cached(|| source.into(), PRELUDE_NAME, cache)
                .map_err(|message| Exit::Error(message.into()))?;
            let function = stack.top();
            plain::push_all(stack, state, arguments)?;
            stack.run(function)?;
            plain::read_from(stack, state, function)
        })?)
    }

    /// Compiles a file and runs it with `arguments`. A syntax error comes back as a `syntax-error` finding.
    pub fn run_file(
        &self,
        file: &Arc<File>,
        label: &Label,
        arguments: &[Value],
    ) -> Result<Vec<Value>, Failure> {
        let (state, name) = (self.state(), format!("@{}", file.name));
        state.add_chunk(&name, file);
        let mut unreadable = (file.is_utf16 && state.mod_id.is_some()).then(|| diagnosis::utf16_source(file));
        let results = self.enter(label, |stack, state| {
            if unreadable.is_none() {
                let loaded = stack.load_cached(|| file.text.clone().into_bytes(), &name, &file.compiled);
                unreadable = loaded.err().map(|message| diagnosis::syntax_error(file, &message));
            }
            if unreadable.is_some() {
                return Ok(Vec::new());
            }
            let function = stack.top();
            plain::push_all(stack, state, arguments)?;
            stack.run(function)?;
            if state.mod_id.is_some() { Ok(Vec::new()) } else { plain::read_from(stack, state, function) }
        })?;
        match unreadable.map(|finding| state.locate(finding, None)) {
            Some(finding) => {
                Err(Failure::Error(Box::new(file.locate_unless_allowed(finding.clone()).unwrap_or(finding))))
            }
            None => Ok(results),
        }
    }
}

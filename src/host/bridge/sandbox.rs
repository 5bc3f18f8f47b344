//! One Lua state, and the ways to run code in it.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use super::calls::{Budget, Failure};
use super::memory::GAME_HEAP;
use super::raw::{Lua, Vm};
use super::state::PRELUDE_NAME;
use super::{Exit, Role, SandboxState, SharedState, Slot, Stack, library, plain};
use crate::analysis::wording;
use crate::host::bridge::Compiled;
use crate::package::File;
use crate::world::Variant;
use crate::{Error, Value};

/// The name of a hook, or a few words for another kind of call.
pub type Label = Cow<'static, str>;

/// A hook's arguments.
#[derive(Clone, Copy)]
pub enum Payload<'a> {
    Game(&'a Variant),
    Plain(&'a [Value]),
}

pub struct Sandbox {
    vm: Option<Vm>,
    /// How many calls into it are under way.
    pub(super) depth: Cell<u32>,
    /// How many calls have passed a limit.
    pub(super) strikes: Cell<u32>,
    /// The step of the game in which it last got a fresh budget, and whether that is used up.
    pub(super) step: Cell<u64>,
    pub(super) has_passed_a_limit: Cell<bool>,
    pub(super) next_heap_check: Cell<usize>,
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
            step: Cell::new(0),
            has_passed_a_limit: Cell::new(false),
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
        self.enter_with(Budget::Fresh, label, body)
    }

    pub(super) fn enter_with<R>(
        &self,
        budget: Budget,
        label: &Label,
        body: impl FnOnce(&mut Stack, &SandboxState) -> Result<R, Exit>,
    ) -> Result<R, Failure> {
        self.with_stack(|stack, state| {
            stack.push_ref(state.prelude().on_error);
            self.metered(label, budget, || body(stack, state))
        })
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
                self.reporting(self.metered(name, Budget::Fresh, || {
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
                .load_cached(source.as_bytes(), PRELUDE_NAME, cache)
                .map_err(|message| Exit::Error(message.into()))?;
            let function = stack.top();
            plain::push_all(stack, state, arguments)?;
            stack.run(function)?;
            plain::read_from(stack, state, function)
        })?)
    }

    /// Compiles a file and runs it with `arguments`. A syntax error comes back as a `syntax-error` finding.
    ///
    /// It never caches bytecode, which would give `#{1, nil, 3}` another result than the game's 1.
    pub fn run_file(
        &self,
        file: &Arc<File>,
        label: &Label,
        arguments: &[Value],
    ) -> Result<Vec<Value>, Failure> {
        let (state, name) = (self.state(), format!("@{}", file.name));
        state.add_chunk(&name, file);
        let mut unreadable = (file.is_utf16 && state.mod_id.is_some()).then(|| wording::utf16_source(file));
        let results = self.enter(label, |stack, state| {
            if unreadable.is_none() {
                let loaded = stack.load_text(file.text.as_bytes(), &name);
                unreadable = loaded.err().map(|message| wording::syntax_error(file, &message));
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

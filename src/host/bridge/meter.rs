//! Counts what a Lua state uses, and remembers why it must stop.
//!
//! A stop is sticky: from then on every instruction and every native raises, so no `pcall` can swallow it.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::watchdog::Pulse;
use crate::{Code, Finding};

/// Native stack that stays free for the calls that can nest between two checks of the depth.
const STACK_RESERVE: usize = 400 << 10;

/// The instructions between two calls of the hook, unless a profile counts each.
pub const STEP: u32 = 100;

pub enum Cause {
    Instructions,
    Memory,
    Nesting,
    Time,
    /// Another thread asked the host to stop.
    Interrupted,
    /// Anything else that abandons a hook, with the finding that says why.
    Fault(Box<Finding>),
}

pub struct Meter {
    /// Instructions between two calls of the hook.
    pub step: u32,
    pub traces_lines: bool,
    pub memory: usize,
    pub used: Cell<usize>,
    pub instructions: Cell<u64>,
    call_cost: i64,
    fuel: Cell<i64>,
    lowest_address: Cell<usize>,
    stopped: Cell<bool>,
    cause: RefCell<Option<Cause>>,
    pulse: Arc<Pulse>,
}

#[inline(always)]
fn stack_address() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker) as usize
}

impl Meter {
    pub fn new(memory: usize, call_cost: i64, step: u32, traces_lines: bool, pulse: Arc<Pulse>) -> Self {
        Self {
            step,
            traces_lines,
            memory,
            used: Cell::new(0),
            instructions: Cell::new(0),
            call_cost,
            fuel: Cell::new(i64::MAX),
            lowest_address: Cell::new(0),
            stopped: Cell::new(false),
            cause: RefCell::new(None),
            pulse,
        }
    }

    /// The native stack that a call may use ends after `nesting` bytes, or before the thread's does.
    #[inline]
    pub fn limit_nesting(&self, nesting: usize) {
        let available = stacker::remaining_stack().map_or(nesting, |left| left.saturating_sub(STACK_RESERVE));
        self.lowest_address.set(stack_address().saturating_sub(nesting.min(available)));
    }

    /// The instructions that are left of the budget.
    pub fn remaining(&self) -> u64 {
        self.fuel.get().max(0) as u64
    }

    #[inline]
    pub fn set_remaining(&self, instructions: u64) {
        self.fuel.set(i64::try_from(instructions).unwrap_or(i64::MAX));
    }

    /// Counts work that the host does for the state as instructions.
    #[inline]
    pub fn charge(&self, instructions: usize) {
        self.fuel.set(self.fuel.get().saturating_sub(instructions as i64));
    }

    /// Counts a step of instructions. False if the state must stop.
    #[inline]
    pub fn admit_step(&self) -> bool {
        self.instructions.set(self.instructions.get() + u64::from(self.step));
        if stack_address() < self.lowest_address.get() {
            self.stop(Cause::Nesting);
        } else if self.pulse.is_overdue() {
            self.stop(Cause::Time);
        } else if self.pulse.is_interrupted() {
            self.stop(Cause::Interrupted);
        }
        // The budget falls in whole steps even when each instruction is counted, so a limit is passed at one place.
        self.admit(if self.instructions.get().is_multiple_of(STEP.into()) { STEP.into() } else { 0 })
    }

    /// Counts a call of a native. False if the state must stop.
    #[inline]
    pub fn admit_call(&self) -> bool {
        self.admit(self.call_cost)
    }

    #[inline]
    fn admit(&self, cost: i64) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub(cost));
        if self.fuel.get() < 0 {
            self.stop(Cause::Instructions);
        }
        !self.is_stopped()
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stopped.get()
    }

    /// A later cause doesn't replace the first.
    #[cold]
    pub fn stop(&self, cause: Cause) {
        if !self.stopped.replace(true) {
            self.cause.replace(Some(cause));
        }
    }

    pub fn run_out_of_memory(&self) {
        self.stop(Cause::Memory);
    }

    pub fn stop_for_panic(&self, panic: &(dyn Any + Send)) {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let message = format!("towerhost itself failed here: {}", text.unwrap_or("a panic"));
        self.stop(Cause::Fault(Box::new(
            Finding::new(Code::LUA_ERROR, message).help("this is the host's bug; please report it"),
        )));
    }

    /// Lifts a stop, and says what it was for.
    pub fn resume(&self) -> Option<Cause> {
        self.stopped.set(false);
        self.cause.take()
    }
}

//! Lets a debugger stop at any line of any state, and look at the calls that are under way.

mod variables;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

pub use variables::{Scope, Variable};

use super::raw::Frame;
use super::state::Place;
use super::{Label, Sandbox, SandboxState, Stack};
use crate::Finding;
use crate::package::File;

/// A runaway recursion has far more frames than anyone would read.
const MOST_FRAMES: usize = 200;

/// Hears of each line of the mods and scripts before it runs. It may block: that time counts against no limit.
pub trait Observer: Send + Sync {
    fn on_line(&self, at: &mut Paused);

    /// An error that no `pcall` will catch, while its frames are still there.
    fn on_error(&self, _at: &mut Paused, _message: &str) {}

    /// A finding about the line that is running, each time that it happens.
    fn on_finding(&self, _at: &mut Paused, _finding: &Finding) {}
}

/// A host's observer, and the calls into its states.
pub struct Debugging {
    observer: Arc<dyn Observer>,
    /// Outermost first.
    calls: RefCell<Vec<Call>>,
    /// While the observer runs, the Lua that it causes isn't observed and makes no findings.
    pub is_paused: Cell<bool>,
    /// Whether a function of the state's own files has been called, and hasn't run a line yet.
    is_entering: Cell<bool>,
}

struct Call {
    sandbox: Rc<Sandbox>,
    label: Label,
    /// How many frames the state had when this call began.
    frames_below: usize,
}

impl Debugging {
    pub fn new(observer: Arc<dyn Observer>) -> Self {
        Self {
            observer,
            calls: RefCell::default(),
            is_paused: Cell::new(false),
            is_entering: Cell::new(false),
        }
    }

    pub(super) fn begin_call(&self, sandbox: Rc<Sandbox>, label: &Label) {
        let frames_below = frames_of(&sandbox);
        self.calls.borrow_mut().push(Call { sandbox, label: label.clone(), frames_below });
    }

    pub(super) fn end_call(&self) {
        self.calls.borrow_mut().pop();
    }
}

fn frames_of(sandbox: &Sandbox) -> usize {
    sandbox.with_stack(|stack, _| frame_count(stack))
}

/// Finding a frame walks the stack from its top, so this bisects.
fn frame_count(stack: &Stack) -> usize {
    let has = |level| stack.frame(level, false).is_some();
    let (mut least, mut most) = (0, 1);
    while has(most) {
        (least, most) = (most, most * 2);
    }
    while least < most {
        let middle = least.midpoint(most);
        (least, most) = if has(middle) { (middle + 1, most) } else { (least, middle) };
    }
    least
}

/// A function of a mod's or script's own files that is running.
#[derive(Clone)]
pub struct StackFrame {
    pub name: String,
    pub file: Arc<File>,
    pub line: u32,
    sandbox: Rc<Sandbox>,
    level: usize,
    /// Whether `level` counts on the thread that is paused, or else on the main thread of its state.
    is_on_paused_thread: bool,
}

/// Lua that has stopped for an [`Observer`].
pub struct Paused<'a, 'lua> {
    stack: &'a mut Stack<'lua>,
    state: &'a SandboxState,
    debugging: &'a Debugging,
    file: Arc<File>,
    line: u32,
    /// What each [`Variable::children`] stands for.
    parents: Vec<variables::Parent>,
}

impl SandboxState {
    pub(super) fn observe_call(&self, stack: &Stack) {
        if let Some(debugging) = self.shared.debugging.as_ref().filter(|it| !it.is_paused.get()) {
            debugging.is_entering.set(stack.frame(0, false).is_some_and(|it| self.place_of(&it).is_some()));
        }
    }

    pub(super) fn observe_line(&self, stack: &mut Stack, place: Place) {
        self.pause(stack, place, |observer, at| observer.on_line(at));
        self.shared.debugging.iter().for_each(|debugging| debugging.is_entering.set(false));
    }

    pub(super) fn observe_error(&self, stack: &mut Stack, message: &str) {
        if let Some(place) = self.shared.debugging.as_ref().and_then(|_| self.here(stack)) {
            self.pause(stack, place, |observer, at| observer.on_error(at, message));
        }
    }

    pub(super) fn observe_finding(&self, finding: &Finding, place: Option<Place>) {
        let Some(place) = place.filter(|_| self.shared.debugging.is_some()) else { return };
        self.sandbox().with_stack(|stack, _| {
            if frame_count(stack) > 0 {
                self.pause(stack, place, |observer, at| observer.on_finding(at, finding));
            }
        });
    }

    fn pause(&self, stack: &mut Stack, place: Place, tell: impl FnOnce(&dyn Observer, &mut Paused)) {
        let Some(debugging) = &self.shared.debugging else { return };
        if self.meter.is_stopped() || debugging.is_paused.replace(true) {
            return;
        }
        let (file, line) = (self.file_at(place), place.line);
        let mut at = Paused { stack, state: self, debugging, file, line, parents: Vec::new() };
        tell(&*debugging.observer, &mut at);
        at.forget_tables();
        debugging.is_paused.set(false);
        // An evaluation starts the count of instructions over, so a loop with a condition never reaches the meter's look at the time.
        if self.shared.watchdog.pulse.is_overdue() {
            self.meter.stop(super::meter::Cause::Time);
            self.sandbox().rearm();
        }
    }
}

impl Paused<'_, '_> {
    /// Waits for the person, which doesn't count against the time limit. Conditions and log points do.
    pub fn off_the_clock<R>(&mut self, wait: impl FnOnce(&mut Self) -> R) -> R {
        self.state.shared.watchdog.paused(|| wait(self))
    }

    pub fn file(&self) -> &Arc<File> {
        &self.file
    }

    pub fn line(&self) -> u32 {
        self.line
    }

    /// `None` in a scenario or a spec.
    pub fn mod_id(&self) -> Option<&str> {
        self.state.mod_id.as_deref()
    }

    /// Whether this is the first line of a call. LuaJIT also reports a line again when a call returns into it.
    pub fn begins_a_call(&self) -> bool {
        self.debugging.is_entering.get()
    }

    /// Grows with each call and shrinks with each return, across all states.
    pub fn depth(&self) -> usize {
        let calls = self.debugging.calls.borrow();
        let first_of_each_state = calls.iter().filter(|call| call.frames_below == 0);
        let in_coroutine = if self.stack.is_main() { 0 } else { frame_count(self.stack) };
        in_coroutine + first_of_each_state.map(|call| frames_of(&call.sandbox)).sum::<usize>()
    }

    /// Innermost first, running on from a hook into the script that fired it.
    pub fn frames(&self) -> Vec<StackFrame> {
        let (calls, mut frames) = (self.debugging.calls.borrow(), Vec::new());
        let mut list = |stack: &Stack, state: &SandboxState, levels: std::ops::Range<usize>, label: &str| {
            let is_on_paused_thread =
                std::ptr::eq(state, self.state) && stack.is_main() == self.stack.is_main();
            let describe = |level, frame: Frame| {
                let place = state.place_of(&frame)?;
                Some(StackFrame {
                    name: frame
                        .name
                        .map(|name| String::from_utf8_lossy(name).into_owned())
                        .unwrap_or_default(),
                    file: state.file_at(place),
                    line: place.line,
                    sandbox: state.sandbox(),
                    level,
                    is_on_paused_thread,
                })
            };
            let levels = levels.take(MOST_FRAMES);
            let mut found: Vec<_> =
                levels.filter_map(|level| describe(level, stack.frame(level, true)?)).collect();
            for (outward, frame) in found.iter_mut().rev().enumerate().filter(|(_, it)| it.name.is_empty()) {
                frame.name = if outward == 0 { label } else { "a function" }.into();
            }
            frames.extend(found);
        };
        if !self.stack.is_main() {
            list(self.stack, self.state, 0..frame_count(self.stack), "a coroutine");
        }
        for (index, call) in calls.iter().enumerate().rev() {
            call.sandbox.with_stack(|stack, state| {
                let all = frame_count(stack);
                let inner = calls[index + 1..].iter().find(|inner| Rc::ptr_eq(&inner.sandbox, &call.sandbox));
                let first = inner.map_or(0, |inner| all - inner.frames_below);
                list(stack, state, first..all - call.frames_below, &call.label);
            });
        }
        frames
    }
}

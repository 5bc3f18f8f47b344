//! One call into a Lua state: it gets a budget, a scope for its handles, and a finding if it ends badly.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Instant;

use super::meter::Cause;
use super::raw::StackFull;
use super::watchdog::Phase;
use super::{Exit, Label, Sandbox, raise};
use crate::{Code, Error, Finding};

/// The game's sandbox drops a call when this many are under way.
const MOST_NESTED: u32 = 3;
/// After this many abandoned calls, a mod is switched off.
const MOST_STRIKES: u32 = 3;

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Budget {
    Fresh,
    /// What is left of the budget of the mod's last call in this step of the game. A hook could otherwise queue any
    /// number of callbacks, each with limits of its own.
    OfThisStep,
}

impl Sandbox {
    #[inline]
    pub(super) fn metered<R>(
        &self,
        label: &Label,
        budget: Budget,
        body: impl FnOnce() -> Result<R, Exit>,
    ) -> Result<R, Failure> {
        let (state, depth) = (self.state(), self.depth.get());
        let (shared, is_mod) = (&*state.shared, state.mod_id.is_some());
        let continues = budget == Budget::OfThisStep && self.step.get() == shared.step.get();
        if let Some(refusal) = self.refusal(label, continues) {
            return Err(refusal);
        }
        let (outer_label, outer_phase) = (state.label.replace(label.clone()), shared.watchdog.phase());
        let outer_scope = state.handles.borrow_mut().open_scope();
        if depth == 0 {
            self.begin_outermost(continues);
        }
        // Calls inside a mod's call run on its clock, and so does a run of one mod's callbacks.
        let starts_clock = shared.mod_calls.get() == 0;
        if starts_clock && (shared.timed.replace(state.owner()) != state.owner() || !continues) {
            shared.watchdog.beat();
        }
        shared.watchdog.show(if is_mod { Phase::Mod } else { Phase::Script }, state.mod_id.as_ref(), label);
        let profiled = (shared.profile.is_some() && is_mod).then(|| (state.counters(), Instant::now()));
        self.depth.set(depth + 1);
        shared.mod_calls.set(shared.mod_calls.get() + u32::from(is_mod));
        shared.debugging.iter().for_each(|debugging| debugging.begin_call(state.sandbox(), label));

        let result = catch_unwind(AssertUnwindSafe(body));

        shared.debugging.iter().for_each(|debugging| debugging.end_call());
        shared.mod_calls.set(shared.mod_calls.get() - u32::from(is_mod));
        self.depth.set(depth);
        shared.watchdog.set_phase(outer_phase);
        if starts_clock && (budget == Budget::Fresh || state.meter.is_stopped()) {
            shared.watchdog.beat();
        }
        if let Some((before, started)) = profiled {
            state.add_to_profile(label, before, started.elapsed());
        }
        state.handles.borrow_mut().close_scope(outer_scope);
        let was_stopped = state.meter.is_stopped();
        let result = match result.unwrap_or_else(|panic| {
            if panic.is::<StackFull>() { raise(StackFull::MESSAGE) } else { resume_unwind(panic) }
        }) {
            Ok(result) if !was_stopped => Ok(result),
            Ok(_) => Err(self.failure(Exit::Failed)),
            Err(exit) => Err(self.failure(exit)),
        };
        if depth == 0 {
            self.end_outermost(was_stopped);
        }
        state.label.replace(outer_label);
        result
    }

    #[inline]
    fn begin_outermost(&self, continues: bool) {
        let state = self.state();
        let limits = &state.shared.limits;
        if !continues {
            let is_mod = state.mod_id.is_some();
            state.meter.set_remaining(if is_mod { limits.instructions } else { limits.script_instructions });
            state.printed.set(0);
            self.step.set(state.shared.step.get());
            self.has_passed_a_limit.set(false);
        }
        state.meter.limit_nesting(limits.nesting);
        state.begin_game_cost();
        state.begin_holding();
    }

    #[inline]
    fn end_outermost(&self, was_stopped: bool) {
        let state = self.state();
        state.end_holding();
        state.report_swallowed();
        if state.mod_id.is_none() {
            // LuaJIT lets garbage grow as large as the live heap, which mustn't count against the next test.
            if state.meter.used.get() > state.meter.memory / 2 {
                self.collect_garbage();
            }
            return state.finish_line();
        }
        state.end_game_cost(was_stopped);
        self.check_heap();
    }

    #[inline]
    fn refusal(&self, label: &Label, continues: bool) -> Option<Failure> {
        let (state, depth) = (self.state(), self.depth.get());
        if state.shared.watchdog.pulse.is_interrupted() {
            return Some(Failure::Interrupted);
        }
        let is_spent =
            if depth > 0 { state.meter.is_stopped() } else { continues && self.has_passed_a_limit.get() };
        if is_spent || self.strikes.get() >= MOST_STRIKES {
            return Some(Failure::SwitchedOff);
        }
        (depth >= MOST_NESTED && state.mod_id.is_some()).then(|| self.drop_nested_call(label))
    }

    #[cold]
    fn drop_nested_call(&self, label: &Label) -> Failure {
        let state = self.state();
        let message = format!(
            "{label} is dropped: Too many VM calls in progress, as {MOST_NESTED} of this mod's are under way"
        );
        let finding = Finding::new(Code::LIMIT_EXCEEDED, message)
            .help("keep a hook from causing itself, or defer the call that fires it");
        let finding = state.locate(finding.about("depth"), self.with_stack(|stack, _| state.here(stack)));
        state.report(finding.clone(), None);
        Failure::Reported(Box::new(finding))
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
            self.has_passed_a_limit.set(true);
            self.strike(&finding, if out_of_time { MOST_STRIKES } else { 1 });
        }
        self.rearm();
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
}

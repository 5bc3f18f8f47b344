//! What the game's sandbox would charge for a call, in its emulated instructions. It abandons a call that costs too much.
//!
//! The figures were measured on the game's emulator with godot-sandbox v0.48's defaults. An operation that wasn't
//! measured costs nothing here, so the estimate errs low.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::state::Place;
use super::{SandboxState, Stack};
use crate::{Code, Finding, Related};

const LIMIT: u64 = 8_000 << 20;
const EMPTY_CALL: u64 = 1_358;
/// Measured between 30 and 47.
const BYTECODE: u64 = 38;

/// Finding the running line is slow, so it is done about once for this much charge.
const SAMPLE_EVERY: u64 = LIMIT / 500;
const MOST_LINES_SHOWN: usize = 4;

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Operation {
    /// A property that is no object, or a method.
    Read = 961_000,
    ReadObject = 1_470_000,
    Write = 551_000,
    /// Of a method that has been read.
    Call = 645,
    /// An object in an Array.
    ReadElement = 921_000,
}

#[derive(Default)]
pub struct GameCost {
    /// For all the state's operations so far.
    operations: Cell<u64>,
    /// [`SandboxState::charge`] when the outermost call began.
    at_start: Cell<u64>,
    /// The values of `operations` at the last sample and for the next.
    last_sample: Cell<u64>,
    next_sample: Cell<u64>,
    by_line: RefCell<FxHashMap<Place, u64>>,
}

/// The part of the game's time limit that one call uses, from [`SandboxState::charge`] before and after it.
pub(super) fn budget_share(before: u64, after: u64) -> f64 {
    (after - before + EMPTY_CALL) as f64 / LIMIT as f64
}

impl SandboxState {
    /// The charge for all that the state has run.
    #[inline]
    pub(super) fn game_cost(&self) -> u64 {
        self.game_cost.operations.get() + self.meter.instructions.get() * BYTECODE
    }

    #[inline]
    pub(super) fn bill(&self, stack: &Stack, operation: Operation) {
        let charge = &self.game_cost;
        charge.operations.set(charge.operations.get() + operation as u64);
        if charge.operations.get() >= charge.next_sample.get() {
            self.sample_line(stack);
        }
    }

    #[cold]
    fn sample_line(&self, stack: &Stack) {
        let (charge, now) = (&self.game_cost, self.game_cost.operations.get());
        let since = now - charge.last_sample.replace(now);
        // An even stride could fall on the same line in each round of a loop.
        let jitter = (now.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) % SAMPLE_EVERY;
        charge.next_sample.set(now + SAMPLE_EVERY / 2 + jitter);
        if let Some(place) = self.here(stack) {
            *charge.by_line.borrow_mut().entry(place).or_default() += since;
        }
    }

    #[inline]
    pub(super) fn begin_game_cost(&self) {
        let charge = &self.game_cost;
        charge.at_start.set(self.game_cost());
        charge.last_sample.set(charge.operations.get());
        charge.next_sample.set(charge.operations.get() + SAMPLE_EVERY);
    }

    /// Our limit on instructions isn't the game's, so this says how far the call had come toward that.
    pub(super) fn advice_on_instructions(&self) -> String {
        let share =
            budget_share(self.game_cost.at_start.get().min(self.game_cost()), self.game_cost()) * 100.0;
        let compared =
            format!("the limit is towerhost's own, and the call had used about {share:.0}% of the game's; ");
        format!("{}look for a loop that never ends", if self.mod_id.is_some() { &compared } else { "" })
    }

    /// A call that was stopped has a finding already.
    #[inline]
    pub(super) fn end_game_cost(&self, was_stopped: bool) {
        if self.game_cost.by_line.borrow().is_empty() {
            return;
        }
        let (share, lines) =
            (budget_share(self.game_cost.at_start.get(), self.game_cost()), self.game_cost.by_line.take());
        if share > 1.0 && !was_stopped {
            let label = self.label.borrow().to_string();
            self.judge_once(None, Code::GAME_TIMEOUT, label.as_bytes(), || {
                self.timeout_finding(&label, share, lines)
            });
        }
    }

    fn timeout_finding(&self, label: &str, share: f64, lines: FxHashMap<Place, u64>) -> Option<Finding> {
        let percent = |cost: u64| (cost as f64 / LIMIT as f64 / share * 100.0).round();
        let mut lines: Vec<_> = lines.into_iter().collect();
        lines.sort_by_key(|(place, cost)| (std::cmp::Reverse(*cost), *place));
        let ((costliest, cost), others) = lines.split_first()?;
        let message = format!(
            "the game would abandon {label} at its time limit: this call costs about {:.0}% of it, \
             and this line is {}% of the cost",
            (share * 100.0).ceil(),
            percent(*cost)
        );
        let help = "the game's sandbox allows about 8,700 property reads or method calls in one call, if it keeps its \
                    default; keep what you read in locals, or spread the work over several ticks";
        let others = others.iter().take(MOST_LINES_SHOWN - 1).filter(|(_, cost)| percent(*cost) >= 5.0);
        let related = others.map(|(place, cost)| Related {
            mod_id: self.mod_id.as_deref().map(Into::into),
            file: self.file_at(*place).name.clone(),
            line: place.line,
            message: format!("about {}% of the charge", percent(*cost)),
        });
        let finding = Finding { related: related.collect(), ..Finding::new(Code::GAME_TIMEOUT, message) };
        Some(finding.at(&self.file_at(*costliest).name, costliest.line).help(help).about(label))
    }
}

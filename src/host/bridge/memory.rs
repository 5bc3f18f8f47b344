//! A mod's memory between its calls: its Lua heap against the game's, and what it has left in the world.

use super::raw::Lua;
use super::{Sandbox, SandboxState};
use crate::world::held_bytes;
use crate::{Code, Finding};

/// The Lua heap that the game is reported to allow a mod.
pub(super) const GAME_HEAP: usize = 1800 << 10;

/// A script that holds this many of a mod's functions keeps memory alive that the game wouldn't, so the heap isn't judged.
const MANY_LOANS: usize = 256;

impl SandboxState {
    /// From here to [`end_holding`](Self::end_holding), what the world's values grow by is this mod's.
    #[inline]
    pub(super) fn begin_holding(&self) {
        self.held.set(self.held.get() - held_bytes());
    }

    #[inline]
    pub(super) fn end_holding(&self) {
        // Other code can free this mod's values, so cap its byte count at the thread's total.
        self.held.set((self.held.get() + held_bytes()).min(held_bytes()).max(0));
    }
}

impl Sandbox {
    /// Counts what an earlier state of the same mod has left in the world against this one.
    pub fn inherit_from(&self, earlier: &Self) {
        self.state().held.set(earlier.state().held.get());
    }

    /// Runs `work` between calls, and credits this mod with the world's memory that it frees.
    pub fn crediting(&self, work: impl FnOnce()) {
        self.state().begin_holding();
        work();
        self.state().end_holding();
    }

    /// Calls LuaJIT's own `collectgarbage`, and says whether it gave true.
    fn ask_collector(&self, request: &str) -> bool {
        let was_stopped = self.state().meter.is_stopped();
        let answer = self.with_stack(|stack, state| {
            stack.push_ref(state.prelude().collectgarbage);
            stack.push_bytes(request);
            stack.call(0, None).is_ok() && matches!(stack.get(0), Lua::Bool(true))
        });
        // Asking allocates a little, which is no reason to stop the next call.
        if !was_stopped && self.state().meter.resume().is_some() {
            self.rearm();
        }
        answer
    }

    /// A collection starts the collector again, so this stops it if the mod had.
    pub(super) fn collect_garbage(&self) {
        let was_running = self.ask_collector("isrunning");
        // Each collection only halves LuaJIT's buffer for building strings, and its table of strings.
        let used = &self.state().meter.used;
        loop {
            let before = used.get();
            self.ask_collector("collect");
            if used.get() <= GAME_HEAP || used.get() + GAME_HEAP / 16 > before {
                break;
            }
        }
        if !was_running {
            self.ask_collector("stop");
        }
    }

    #[inline]
    pub(super) fn check_heap(&self) {
        if self.state().meter.used.get() > self.next_heap_check.get() {
            self.measure_heap();
        }
    }

    #[cold]
    fn measure_heap(&self) {
        let state = self.state();
        // With the collector stopped, the game keeps the garbage too.
        let is_collecting = self.ask_collector("isrunning");
        if is_collecting {
            self.with_stack(|stack, state| state.release_functions(stack));
            self.collect_garbage();
        }
        let heap = state.meter.used.get();
        // A heap just under the budget mustn't cost a full collection on every call.
        self.next_heap_check.set(if heap > GAME_HEAP {
            usize::MAX
        } else {
            GAME_HEAP.max(heap + GAME_HEAP / 8)
        });
        let is_over = heap > GAME_HEAP && state.functions_on_loan() < MANY_LOANS;
        let Some(package) = state.package().filter(|_| is_over) else { return };
        let label = state.label.borrow().to_string();
        let (what, help) = match is_collecting {
            true => ("live heap", "keep less: let go of old log lines, objects and caches"),
            false => (
                "heap, with its collector stopped,",
                "call collectgarbage(\"restart\"), or collectgarbage(\"step\") in a hook that runs often",
            ),
        };
        let message = format!(
            "the mod's {what} is {} KB after {label}; the game is reported to allow about {} KB",
            heap >> 10,
            GAME_HEAP >> 10
        );
        let line = package.entry.line_where(|line| line.contains("function") && line.contains(&label));
        state.report(Finding::new(Code::HEAP_BUDGET, message).at(&package.entry.name, line).help(help), None);
    }
}

//! Lua functions as Callables. Before game 0.12 each is used up by its first call.

use rustc_hash::FxHashSet;

use super::calls::Budget;
use super::raw::{Lua, Ref};
use super::state::Place;
use super::{Exit, Sandbox, SandboxState, Slot, Stack};
use crate::game::api::Hook;
use crate::world::{Callable, Effect, Variant, World};
use crate::{Code, Finding};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Callbacks {
    slots: Vec<Callback>,
    /// The addresses of the functions that were handed over. The registry keeps each alive, so none is reused.
    converted: FxHashSet<usize>,
    /// For each line that hands functions over on ticks: its first and its latest frame, and in how many it has.
    handovers: FxHashMap<Place, (i64, i64, i64)>,
}

#[derive(Clone, Copy)]
struct Callback {
    /// What the next call runs.
    next: Option<Ref>,
    registered_at: Option<Place>,
}

impl SandboxState {
    /// A bridge with one-shot callbacks never frees them, and each holds a coroutine.
    fn watch_for_pile_up(&self, place: Place) {
        const JUDGED_AT: i64 = 20;
        const HARMLESS_GAP: i64 = 120;
        if self.game().bridge().reuses_callbacks || *self.label.borrow() != Hook::TICK.name {
            return;
        }
        let (frame, mut callbacks) = (self.shared.world.borrow().clock.frames, self.callbacks.borrow_mut());
        let (first, latest, count) = callbacks.handovers.entry(place).or_insert((frame, -1, 0));
        *count += i64::from(std::mem::replace(latest, frame) != frame);
        let (gap, is_due) = ((frame - *first) / (JUDGED_AT - 1), *count == JUDGED_AT);
        drop(callbacks);
        if is_due && gap < HARMLESS_GAP {
            let message = format!(
                "this hands the game a new function again and again, and game {} keeps each for good, until the mod runs out of memory",
                self.game()
            );
            let help = "hand over a new one only after the last was used";
            self.report(Finding::new(Code::HEAP_BUDGET, message).help(help).about("callbacks"), Some(place));
        }
    }

    pub(super) fn to_callable(&self, stack: &Stack, function: Slot) -> Result<Variant, Exit> {
        let registered_at = self.here(stack);
        let is_new = self.callbacks.borrow_mut().converted.insert(stack.identity(function));
        let Some(owner) = self.owner().filter(|_| is_new) else {
            return Err(self.fault(crate::analysis::wording::handed_twice(), registered_at));
        };
        registered_at.into_iter().for_each(|place| self.watch_for_pile_up(place));
        let mut callbacks = self.callbacks.borrow_mut();
        callbacks.slots.push(Callback { next: Some(stack.keep(function)), registered_at });
        Ok(Callable::Lua(owner, callbacks.slots.len() as u32 - 1).into())
    }
}

impl Sandbox {
    /// Makes a call that this mod has deferred, on what is left of its budget. Past a limit, the rest are dropped.
    pub(super) fn run_deferred(&self, call: Box<dyn FnOnce(&mut World)>) {
        let shared = &self.state().shared;
        let outcome = self.enter_with(Budget::OfThisStep, &"deferred call".into(), |stack, state| {
            let mut world = shared.world.borrow_mut();
            (world.actor, world.work) = (state.owner(), 0);
            call(&mut world);
            world.actor = None;
            state.meter.charge(world.work);
            // The changes are this mod's. The other effects wait until its call is over.
            let is_change = |effect: &mut Effect| matches!(effect, Effect::Changed { .. });
            let changes: Vec<_> = world.effects.extract_if(.., is_change).collect();
            drop(world);
            for change in changes {
                if let Effect::Changed { object, property, from, to } = change {
                    state.announce(object, property, &from, &to, None);
                }
            }
            if state.meter.admit_call() { state.check_footprint(stack) } else { Err(Exit::Failed) }
        });
        match outcome {
            Ok(()) => shared.run_effects(),
            Err(_) => shared.world.borrow_mut().effects.clear(),
        }
    }

    /// Runs the callback in that slot, and gives what the game gets from it.
    pub(super) fn run_callback(&self, slot: u32, arguments: &[Variant], label: String) -> Variant {
        let state = self.state();
        let Callback { next, registered_at } = state.callbacks.borrow().slots[slot as usize];
        let one_shot = !state.game().bridge().reuses_callbacks;
        let Some(function) = next else {
            let message = format!(
                "{label} works only once: in game {} its first call uses the callback up, and the next fails with \"attempt to call a nil value\"",
                state.game()
            );
            let finding = Finding::new(Code::ONE_SHOT_CALLBACK, message)
                .help("register a fresh closure from inside the callback, after each use");
            state.report(Finding { hook: Some(label), ..finding }, registered_at);
            return Variant::Nil;
        };
        let set_next = |next| state.callbacks.borrow_mut().slots[slot as usize].next = next;
        let result = self.enter_with(Budget::OfThisStep, &label.into(), |stack, state| {
            stack.push_ref(function);
            let first = stack.top();
            arguments.iter().for_each(|argument| _ = state.push_variant(stack, argument, true));
            if one_shot {
                set_next(None);
            }
            stack.run(first)?;
            // The first result lands where the function was, and the bridge takes it for the function.
            if one_shot && matches!(stack.get(first), Lua::Function) {
                set_next(Some(stack.keep(first)));
            }
            match stack.get(first) {
                // Nothing in this host uses a callback's result but the mod itself, so a lost one isn't worth a finding.
                Lua::Table => Ok(Variant::Nil),
                _ if one_shot && stack.len() < first + 2 => Ok(Variant::Nil),
                _ => state.to_variant(stack, first),
            }
        });
        self.reporting(result).unwrap_or_default()
    }
}

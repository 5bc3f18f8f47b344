//! Calling a method as Godot would: bad calls are dropped, shifted or forced, and never raise.

use super::behaviours::{Arguments, BEHAVIOURS};
use super::properties::path;
use super::{Callable, Effect, Id, RecordedCall, Variant, World};
use crate::analysis::wording::{self, Argument, CallOutcome};
use crate::game::api::{Member, Type};
use crate::{Code, Finding};

const MOST_RECORDED: usize = 50_000;
/// The record keeps its arguments alive, and they count as the memory of the mod that made them.
const MOST_RECORDED_BYTES: usize = 4 << 20;
/// Signals that lead to signals can make far more callbacks due than any budget would run.
const MOST_QUEUED: usize = 500_000;

/// Counts methods that call methods, through `callv` and signals. No Lua runs between them, so the Lua limits
/// can't stop such a loop.
#[derive(Default)]
pub struct Nesting {
    depth: usize,
    calls: usize,
}

const DEEPEST: usize = 16;
const MOST_NESTED: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CallStyle {
    Dot,
    /// The first argument is the object itself, put there by Lua's `:`.
    Colon,
}

impl World {
    /// The arguments as the method gets them, or `None` if it doesn't run.
    pub fn check_arguments(
        &mut self,
        method: &'static Member,
        arguments: &[Variant],
        style: CallStyle,
    ) -> Option<Vec<Variant>> {
        let signature = method.signature()?;
        let mut parameters = signature.parameters();
        let described: Vec<Argument> = (arguments.iter())
            .map(|value| match parameters.next() {
                Some(parameter) if !self.fits(value, parameter.ty) => Argument::Misfit(self.type_name(value)),
                _ => Argument::Fits,
            })
            .collect();
        if let Some((finding, outcome)) = wording::bad_call(method, &described, style == CallStyle::Colon) {
            match outcome {
                CallOutcome::Crashes => self.fault(finding),
                CallOutcome::Dropped | CallOutcome::Runs => self.report(finding),
            }
            if outcome != CallOutcome::Runs {
                return None;
            }
        }
        let mut converted = Vec::with_capacity(arguments.len());
        for (value, parameter) in arguments.iter().zip(signature.parameters()) {
            self.check_number(value, parameter.ty, || format!("{} of {}", parameter.name, method.name));
            converted.push(self.force(value.clone(), parameter.ty));
        }
        if crate::game::api::is_variadic(method) {
            converted.extend_from_slice(&arguments[converted.len()..]);
        }
        Some(converted)
    }

    pub fn record(&mut self, object: Id, method: &'static Member, arguments: &[Variant]) {
        self.script_calls += u64::from(method.script);
        self.note_touched(object, method);
        let bytes = arguments.iter().map(Variant::own_bytes).sum();
        self.recorded_bytes += bytes;
        self.work += bytes / 64;
        while (self.calls.len() == MOST_RECORDED || self.recorded_bytes > MOST_RECORDED_BYTES)
            && let Some(oldest) = self.calls.pop_front()
        {
            self.recorded_bytes -= oldest.bytes;
        }
        self.calls.push_back(RecordedCall { object, method, arguments: arguments.to_vec(), bytes });
    }

    pub fn recorded(&self, object: Id, method: &str) -> Vec<Vec<Variant>> {
        let matching = self.calls.iter().filter(|call| call.object == object && call.method.name == method);
        matching.map(|call| call.arguments.clone()).collect()
    }

    /// Runs a method on arguments that [`check_arguments`](Self::check_arguments) has passed.
    pub fn perform(&mut self, id: Id, method: &'static Member, arguments: &[Variant]) -> Variant {
        if let Some(behaviour) = BEHAVIOURS.method(method) {
            return behaviour(self, id, Arguments(arguments));
        }
        if let Some(result) = self.access(id, method, arguments) {
            return result;
        }
        match method.signature().map_or(Type::Void, |signature| signature.returns()) {
            Type::Void => self.report(wording::unmodelled(&path(method))).into(),
            returns => self.unmodelled(&path(method), Variant::empty(returns)),
        }
    }

    /// What a method gives when it doesn't run.
    pub fn dropped_result(method: &Member) -> Variant {
        method
            .signature()
            .filter(|_| method.script)
            .map_or(Variant::Nil, |signature| Variant::empty(signature.returns()))
    }

    /// A call that the engine makes. A mod's function runs later, as an effect, so its result is nil here.
    pub fn invoke(&mut self, callable: &Callable, arguments: &[Variant], label: &str) -> Variant {
        match callable {
            Callable::Lua(..) if self.effects.len() >= MOST_QUEUED => {
                // More work than any limit allows, so the mod is stopped before these callbacks run.
                self.work = self.work.max(1 << 40);
                Variant::Nil
            }
            Callable::Lua(owner, slot) => {
                self.work += 100;
                let (arguments, label) = (arguments.to_vec(), label.to_owned());
                self.effects.push(Effect::Callback { owner: *owner, slot: *slot, arguments, label }).into()
            }
            Callable::Packing(inner) => {
                self.nested(|world| world.invoke(inner, &[Variant::array(None, arguments.to_vec())], label))
            }
            Callable::Unlisted(id, name) => {
                self.unmodelled(&format!("{}.{name}", self.engine_class_name(*id)), Variant::Nil)
            }
            Callable::Method(id, _) if self.is_freed(*id) => Variant::Nil,
            Callable::Method(id, method) => {
                self.nested(|world| match world.check_arguments(method, arguments, CallStyle::Dot) {
                    Some(arguments) => {
                        world.record(*id, method, &arguments);
                        world.perform(*id, method, &arguments)
                    }
                    None => Self::dropped_result(method),
                })
            }
        }
    }

    fn nested(&mut self, call: impl FnOnce(&mut Self) -> Variant) -> Variant {
        let Nesting { depth, calls } = self.nested_calls;
        let calls = if depth == 0 { 0 } else { calls + 1 };
        if depth == DEEPEST || calls > MOST_NESTED {
            if calls <= MOST_NESTED + 1 {
                let message = format!("the game's methods call each other more than {DEEPEST} deep");
                self.fault(
                    Finding::new(Code::LIMIT_EXCEEDED, message)
                        .help("look for a signal or callv that leads back to itself"),
                );
            }
            self.nested_calls.calls = MOST_NESTED + 1;
            return Variant::Nil;
        }
        self.work += 100;
        self.nested_calls = Nesting { depth: depth + 1, calls };
        let result = call(self);
        self.nested_calls.depth = depth;
        result
    }
}

//! A mod acts on the world, and what follows from that is carried out.

use super::history::Write;
use super::state::Place;
use super::{Exit, SandboxState, Stack};
use crate::Event;
use crate::base::value::Allowance;
use crate::world::{Effect, Id, Variant, World, held_bytes};

impl SandboxState {
    /// Runs `action` on the world, lets go of it, and then carries out its effects, which may run other Lua.
    /// Findings go to `place`, or else to the line that is running.
    #[inline]
    pub(super) fn act<R>(
        &self,
        stack: &Stack,
        place: Option<Place>,
        action: impl FnOnce(&mut World) -> R,
    ) -> Result<R, Exit> {
        self.bridge_calls.set(self.bridge_calls.get() + 1);
        let mut world = self.shared.world.borrow_mut();
        (world.actor, world.work) = (self.owner(), 0);
        let result = action(&mut world);
        world.actor = None;
        let (work, has_effects) = (world.work, !world.effects.is_empty());
        drop(world);
        self.meter.charge(work);
        if work > 0 || self.held.get() + held_bytes() > self.meter.memory as isize {
            self.check_footprint(stack)?;
        }
        if has_effects {
            self.carry_out(stack, place)?;
        }
        Ok(result)
    }

    pub(super) fn check_footprint(&self, stack: &Stack) -> Result<(), Exit> {
        let mut world = self.shared.world.borrow_mut();
        let (objects, memory) = (self.shared.limits.objects, self.meter.memory);
        let finding =
            if self.owner().is_some_and(|owner| world.created_by(owner) > objects) || world.is_full() {
                self.over_limit(
                    &format!("{objects} objects"),
                    "free the nodes that the mod no longer needs",
                    "--max-objects",
                )
            } else if self.held.get() + held_bytes() > memory as isize {
                let limit = format!("{} MiB of memory for values handed to the game", memory >> 20);
                self.over_limit(&limit, "look for an Array or a property that keeps growing", "--max-memory")
            } else {
                return Ok(());
            };
        world.effects.clear();
        drop(world);
        Err(self.fault(finding, self.here(stack)))
    }

    fn carry_out(&self, stack: &Stack, place: Option<Place>) -> Result<(), Exit> {
        let mut effects = std::mem::take(&mut self.shared.world.borrow_mut().effects);
        let place = || place.or_else(|| self.here(stack));
        for effect in effects.drain(..) {
            match effect {
                Effect::Changed { object, property, from, to } => {
                    self.announce(object, property, &from, &to, place())
                }
                Effect::Log(text) => self.log(stack, text.as_bytes())?,
                Effect::Finding(finding) => {
                    let place = place();
                    let finding = self.excused(*finding, place);
                    match place {
                        Some(here) => {
                            let (finding, place) = self.blaming_caller(stack, finding, here);
                            self.report(finding, Some(place));
                        }
                        None => self.report(finding, None),
                    }
                }
                Effect::Placeholder(field) => self.note_placeholder(field, place()),
                Effect::Fault(finding) => return Err(self.fault(*finding, place())),
                Effect::UnmodelledNil(what)
                    if self.package().is_some_and(|it| it.names_optional_dependency(&what)) => {}
                Effect::UnmodelledNil(what) => self.note_gap(what, place()),
                Effect::Then(rest) => self.act(stack, place(), rest)?,
                Effect::Hook(..) | Effect::Callback { .. } | Effect::Deferred(..) => {
                    self.shared.carry_out(effect);
                    self.shared.watchdog.show(
                        self.shared.watchdog.phase(),
                        self.mod_id.as_ref(),
                        &self.label.borrow(),
                    );
                }
            }
        }
        // Handing the empty list back spares the next write an allocation.
        let queued = &mut self.shared.world.borrow_mut().effects;
        if queued.is_empty() {
            *queued = effects;
        }
        Ok(())
    }

    pub(super) fn announce(
        &self,
        object: Id,
        property: &'static str,
        from: &Variant,
        to: &Variant,
        place: Option<Place>,
    ) {
        let (shared, is_change) = (&self.shared, from != to);
        let Some(mod_id) = self.mod_id.clone().filter(|_| is_change || shared.recording.equal_writes) else {
            return;
        };
        let mut allowance = Allowance::FOR_SHOWING;
        let [from, to] = [from, to].map(|value| shared.world.borrow().export_within(value, &mut allowance));
        let place = place.map(|place| (self.file_at(place), place.line));
        let write = Write { object, property, from, to, mod_id, hook: self.label.borrow().clone(), place };
        if !shared.recording.quiet {
            let change = write.described(&mut shared.world.borrow_mut());
            shared.emit(&Event::Change(change));
        }
        if is_change {
            self.meter.charge(500 + (Allowance::FOR_SHOWING.left() - allowance.left()) * 16);
            shared.journal.activity.set(shared.journal.activity.get() + 1);
            shared.history.borrow_mut().add(write);
        }
    }
}

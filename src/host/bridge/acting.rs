//! A mod acts on the world, and what follows from that is carried out.

use super::state::Place;
use super::{Exit, SandboxState, Stack};
use crate::base::value::Allowance;
use crate::world::{Effect, Id, Variant, World, held_bytes};
use crate::{Change, Event};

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
        let effects = std::mem::take(&mut self.shared.world.borrow_mut().effects);
        let place = || place.or_else(|| self.here(stack));
        for effect in effects {
            match effect {
                Effect::Changed { object, property, from, to } => {
                    self.announce(object, property, &from, &to, place())
                }
                Effect::Log(text) => self.log(stack, text.as_bytes())?,
                Effect::Finding(finding) => {
                    let place = place();
                    self.report(self.excused(*finding, place), place);
                }
                Effect::UnmodelledZero(field) => self.note_zero(field, place()),
                Effect::Fault(finding) => return Err(self.fault(*finding, place())),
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
        let journal = &self.shared.journal;
        journal.activity.set(journal.activity.get() + u64::from(from != to));
        let mut world = self.shared.world.borrow_mut();
        let (floor, label) = world.describe(object);
        let mut allowance = Allowance::FOR_SHOWING;
        let [from, to] = [from, to].map(|value| world.export_within(value, &mut allowance));
        self.meter.charge(500 + (Allowance::FOR_SHOWING.left() - allowance.left()) * 16);
        let written_at = place.map(|place| {
            let file = self.file_at(place);
            (file.name.clone(), file.line_of_write(place.line, property))
        });
        let (file, line) = written_at.unzip();
        let change = Change {
            mod_id: self.mod_id.as_deref().unwrap_or_default().to_owned(),
            hook: self.label.borrow().to_string(),
            object: world.handle(object).to_string(),
            property: property.to_owned(),
            from,
            to,
            floor,
            label,
            file,
            line,
        };
        drop(world);
        let event = Event::Change(change);
        if !journal.quiet {
            self.shared.emit(&event);
        }
        if let (Some(history), Event::Change(change)) = (&self.shared.history, event) {
            history.borrow_mut().add(object, property, change);
        }
    }
}

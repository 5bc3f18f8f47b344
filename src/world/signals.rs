//! Signals and their connections.

use std::rc::Rc;

use super::weight::Weight;
use super::{Callable, Effect, Id, Owner, Variant, World};

pub struct Connection {
    signal: Variant,
    target: Rc<Callable>,
    once: bool,
    _weight: Weight,
}

impl Callable {
    pub fn owner(&self) -> Option<Owner> {
        match self {
            Self::Lua(owner, _) => Some(*owner),
            Self::Packing(inner) => inner.owner(),
            Self::Method(..) | Self::Unlisted(..) => None,
        }
    }
}

impl World {
    pub(super) fn connect(&mut self, id: Id, signal: Variant, target: Rc<Callable>, once: bool) {
        self.listened.insert(id);
        let _weight = Weight::of(size_of::<Connection>());
        self.extra_mut(id).connections.push(Connection { signal, target, once, _weight });
    }

    pub(super) fn disconnect(&mut self, id: Id, signal: &str, target: &Variant) {
        let connections = &mut self.extra_mut(id).connections;
        connections
            .retain(|it| it.signal.text() != signal || Variant::Callable(it.target.clone()) != *target);
    }

    pub fn targets(&mut self, id: Id, signal: &str) -> Vec<Rc<Callable>> {
        let connections = self.extra(id).map_or(&[][..], |extra| &extra.connections);
        let targets =
            connections.iter().filter(|it| it.signal.text() == signal).map(|it| it.target.clone()).collect();
        self.work += connections.len();
        targets
    }

    pub fn emit(&mut self, id: Id, signal: &str, arguments: &[Variant]) {
        let targets = self.targets(id, signal);
        if targets.is_empty() {
            return;
        }
        self.extra_mut(id).connections.retain(|it| !it.once || it.signal.text() != signal);
        let label = format!("signal {}", crate::text::excerpt(signal, 60));
        for target in targets {
            self.invoke(&target, arguments, &label);
        }
    }

    /// Runs `rest` once the listeners that were just told have run, so that they see the world as it is now.
    pub(super) fn then(&mut self, rest: impl FnOnce(&mut Self) + 'static) {
        match self.effects.last() {
            Some(Effect::Hook(..) | Effect::Callback { .. } | Effect::Then(_)) => {
                self.effects.push(Effect::Then(Box::new(rest)));
            }
            _ => rest(self),
        }
    }

    /// Drops the connections and console commands that call into a mod state that is gone.
    pub fn retire(&mut self, owner: Owner) {
        let mut listened = std::mem::take(&mut self.listened);
        listened.retain(|id| !self.is_freed(*id));
        for id in &listened {
            self.extra_mut(*id).connections.retain(|connection| connection.target.owner() != Some(owner));
        }
        self.listened = listened;
        self.screen.commands.retain(|(_, target)| target.owner() != Some(owner));
        self.created.retain(|(creator, _)| *creator != owner);
    }
}

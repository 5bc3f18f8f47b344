//! Signals and their connections.

use std::rc::Rc;

use super::held_bytes::Weight;
use super::{Callable, Effect, Id, Owner, Variant, World};

pub const CONNECT_DEFERRED: i64 = 1;
pub const CONNECT_ONE_SHOT: i64 = 4;
pub const CONNECT_REFERENCE_COUNTED: i64 = 8;
pub const CONNECT_APPEND_SOURCE_OBJECT: i64 = 16;

/// The loose value that is set on an object that sends no signals.
pub const BLOCKS_SIGNALS: &str = "towerhost/blocks_signals";

pub struct Connection {
    signal: Variant,
    target: Rc<Callable>,
    flags: i64,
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
    pub(super) fn connect(&mut self, id: Id, signal: Variant, target: Rc<Callable>, flags: i64) {
        self.listened.insert(id);
        let _weight = Weight::of(size_of::<Connection>());
        self.extra_mut(id).connections.push(Connection { signal, target, flags, _weight });
    }

    pub(super) fn disconnect(&mut self, id: Id, signal: &str, target: &Variant) {
        let connections = &mut self.extra_mut(id).connections;
        let is_it =
            |it: &Connection| it.signal.text() == signal && Variant::Callable(it.target.clone()) == *target;
        let searched = connections.len();
        if let Some(index) = connections.iter().position(is_it) {
            connections.remove(index);
        }
        self.work += searched;
    }

    /// What is connected to a signal, each with its flags.
    pub fn targets(&mut self, id: Id, signal: &str) -> Vec<(Rc<Callable>, i64)> {
        let connections = self.extra(id).map_or(&[][..], |extra| &extra.connections);
        let connected = connections.iter().filter(|it| it.signal.text() == signal);
        let targets = connected.map(|it| (it.target.clone(), it.flags)).collect();
        self.work += connections.len();
        targets
    }

    pub fn emit(&mut self, id: Id, signal: &str, arguments: &[Variant]) {
        let targets = self.targets(id, signal);
        if targets.is_empty() || self.loose(id, BLOCKS_SIGNALS).is_some() {
            return;
        }
        self.extra_mut(id)
            .connections
            .retain(|it| it.flags & CONNECT_ONE_SHOT == 0 || it.signal.text() != signal);
        let label = format!("signal {}", crate::base::text::excerpt(signal, 60));
        let with_source = [arguments, &[id.into()]].concat();
        for (target, flags) in targets {
            let arguments = if flags & CONNECT_APPEND_SOURCE_OBJECT == 0 { arguments } else { &with_source };
            if flags & CONNECT_DEFERRED == 0 {
                self.invoke(&target, arguments, &label);
            } else {
                self.defer(target, arguments);
            }
        }
    }

    /// Runs `rest` once the listeners that were just told have run, so that they see the world as it is now.
    pub(super) fn then(&mut self, rest: impl FnOnce(&mut Self) + 'static) {
        let runs_later = |effect: &Effect| {
            matches!(
                effect,
                Effect::Hook(..) | Effect::Callback { .. } | Effect::Deferred(..) | Effect::Then(_)
            )
        };
        if self.effects.iter().rev().any(runs_later) {
            self.effects.push(Effect::Then(Box::new(rest)));
        } else {
            rest(self);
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

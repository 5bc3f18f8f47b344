//! Nodes entering the tree, leaving it and being freed, with the signals that Godot sends, in its order.

use super::Effect;
use super::{Id, World};
use std::rc::{Rc, Weak};

/// While the listeners of `node` run, its ancestors up to `top` are walking their children, and so take no new ones.
pub(super) struct Walk {
    node: Id,
    top: Id,
    /// Ends when the listeners have run, or were dropped.
    lasts: Weak<()>,
}

impl World {
    /// Sends a node's signals as part of a walk from `top`.
    fn during_walk(&mut self, node: Id, top: Id, send: impl FnOnce(&mut Self)) {
        let before = self.effects.len();
        send(self);
        if self.effects.len() > before {
            let lasting = Rc::new(());
            let walk = Walk { node, top, lasts: Rc::downgrade(&lasting) };
            self.effects.insert(
                before,
                Effect::Then(Box::new(|world| {
                    world.walks.retain(|walk| walk.lasts.strong_count() > 0);
                    world.walks.push(walk);
                })),
            );
            self.effects.push(Effect::Then(Box::new(|_| drop(lasting))));
        }
    }

    /// Whether Godot refuses to change a node's children now. If so, the mod is told.
    pub(super) fn refuses_as_busy(&mut self, method: &str, parent: Id) -> bool {
        let is_busy =
            self.walks.iter().filter(|walk| walk.lasts.strong_count() > 0 && walk.node != walk.top).any(
                |walk| {
                    self.lineage(walk.node).skip(1).find(|it| [parent, walk.top].contains(it)) == Some(parent)
                },
            );
        if is_busy {
            self.refuse_call(
                method,
                "the parent is busy adding or removing its children",
                "wait for the frame's end with call_deferred",
            );
        }
        is_busy
    }

    /// Sends the signals of a node that has just been given a parent.
    pub fn announce_entry(&mut self, id: Id) {
        let Some(parent) = self.parent(id) else { return };
        if self.is_inside_tree(id) {
            for node in self.subtree(id) {
                self.announce_first_sight(node);
                self.during_walk(node, id, |world| {
                    world.emit(node, "tree_entered", &[]);
                    world.emit(world.roots.tree, "node_added", &[node.into()]);
                    world.tell_parent(node, "child_entered_tree");
                });
            }
            for node in self.children_first(id) {
                if !self.entity(node).has_left_tree {
                    self.autostart(node);
                    self.during_walk(node, id, |world| world.emit(node, "ready", &[]));
                }
            }
        }
        self.announce_new_order(parent);
    }

    pub(super) fn announce_new_order(&mut self, parent: Id) {
        self.emit(parent, "child_order_changed", &[]);
        if self.is_inside_tree(parent) {
            self.emit(self.roots.tree, "tree_changed", &[]);
        }
    }

    fn tell_parent(&mut self, node: Id, signal: &str) {
        if let Some(parent) = self.parent(node) {
            self.emit(parent, signal, &[node.into()]);
        }
    }

    /// The subtree with each node after its children.
    fn children_first(&self, id: Id) -> Vec<Id> {
        let (mut nodes, mut waiting) = (Vec::new(), vec![id]);
        while let Some(node) = waiting.pop() {
            nodes.push(node);
            waiting.extend(self.made_children(node));
        }
        nodes.reverse();
        nodes
    }

    /// Takes a node from its parent, and runs `rest` once the listeners of that have run.
    pub(super) fn remove_from_parent(&mut self, id: Id, rest: impl FnOnce(&mut Self) + 'static) {
        let Some(parent) = self.parent(id) else { return rest(self) };
        let leaving = if self.is_inside_tree(id) { self.subtree(id) } else { Vec::new() };
        for &node in leaving.iter().rev() {
            self.release_focus(node);
            self.during_walk(node, parent, |world| {
                world.emit(node, "tree_exiting", &[]);
                world.emit(world.roots.tree, "node_removed", &[node.into()]);
                world.tell_parent(node, "child_exiting_tree");
            });
        }
        self.then(move |world| {
            // A listener may have moved or freed it.
            if world.parent(id) == Some(parent) {
                world.detach(id);
                world.announce_new_order(parent);
                leaving.into_iter().rev().for_each(|node| world.emit(node, "tree_exited", &[]));
            }
            world.then(rest);
        });
    }

    /// Frees a node and all below it. Those that listen for its exit run first, and can still use it.
    pub fn free(&mut self, id: Id) {
        self.leave_tower(id);
        self.remove_from_parent(id, move |world| world.discard(id));
    }

    /// Frees a node and all below it at once, with no signal.
    pub fn discard(&mut self, id: Id) {
        self.leave_tower(id);
        self.detach(id);
        // Parents go first, so that their lists needn't be emptied one entry at a time.
        for node in self.subtree(id) {
            if node != id {
                self.leave_tower(node);
            }
            self.unplug(node);
            self.release(node);
        }
    }
}

//! The scene tree that all mods share. A mod can make it any depth, so nothing here recurses.

use std::collections::VecDeque;

use super::children::Section;
use super::{Id, Variant, World};

impl World {
    pub fn parent(&self, id: Id) -> Option<Id> {
        self.entity(id).parent
    }

    /// The node, then its ancestors.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> + '_ {
        std::iter::successors(Some(id), |node| self.parent(*node))
    }

    /// The node or its nearest ancestor of that class.
    pub fn enclosing(&self, id: Id, class: &str) -> Option<Id> {
        self.lineage(id).find(|node| self.is_a(*node, class))
    }

    pub fn is_inside_tree(&self, id: Id) -> bool {
        self.entity(id).inside_tree
    }

    pub fn name(&mut self, id: Id) -> Variant {
        self.get(id, "name")
    }

    /// The children that exist so far. Unlike [`children`](Self::children), it doesn't create the lazy ones.
    pub(super) fn made_children(&self, id: Id) -> &VecDeque<Id> {
        static NONE: VecDeque<Id> = VecDeque::new();
        self.extra(id).map_or(&NONE, |extra| &extra.children.order)
    }

    pub fn children(&mut self, id: Id) -> Vec<Id> {
        self.make_parts(id);
        self.work += 10 + self.made_children(id).len();
        self.made_children(id).iter().copied().collect()
    }

    /// Visits every node below `id`, each before its children, until `visit` returns true.
    pub fn search(&mut self, id: Id, mut visit: impl FnMut(&mut Self, Id) -> bool) -> Option<Id> {
        let mut waiting = vec![id];
        while let Some(node) = waiting.pop() {
            if node != id && visit(self, node) {
                return Some(node);
            }
            waiting.extend(self.children(node).into_iter().rev());
        }
        None
    }

    pub fn descendants(&mut self, id: Id) -> Vec<Id> {
        let mut all = Vec::new();
        self.search(id, |_, node| {
            all.push(node);
            false
        });
        all
    }

    /// Makes a node that has no parent the last child of `parent`. It sends no signal.
    #[inline]
    pub fn attach(&mut self, parent: Id, child: Id) {
        self.attach_in(parent, child, Section::Ordinary);
    }

    #[inline]
    pub(super) fn attach_in(&mut self, parent: Id, child: Id, section: Section) {
        let inside = self.is_inside_tree(parent);
        self.extra_mut(parent).children.add(child, section);
        let entity = self.entity_mut(child);
        (entity.parent, entity.inside_tree) = (Some(parent), inside);
        if inside && entity.extra.is_some() {
            self.subtree(child).into_iter().for_each(|node| self.entity_mut(node).inside_tree = true);
        }
    }

    /// Takes a node from its parent. It sends no signal.
    pub(super) fn detach(&mut self, child: Id) {
        let Some(parent) = self.entity_mut(child).parent.take() else { return };
        self.extra_mut(parent).children.remove(child);
        if self.is_inside_tree(child) {
            for node in self.subtree(child) {
                let entity = self.entity_mut(node);
                (entity.inside_tree, entity.has_left_tree) = (false, true);
            }
        }
    }

    pub fn create_child(&mut self, parent: Id, class: &str, name: &str) -> Id {
        let child = self.create(class);
        self.init(child, "name", name);
        self.attach(parent, child);
        child
    }

    /// Follows a node path. The error is the last node that it reached.
    pub fn resolve(&mut self, from: Id, path: &str) -> Result<Id, Id> {
        let (mut node, rest) =
            match path.strip_prefix('/').map(|rest| rest.split_once('/').unwrap_or((rest, ""))) {
                Some(("root", rest)) if self.is_inside_tree(from) => (self.roots.root, rest),
                None if !path.is_empty() => (from, path),
                _ => return Err(from),
            };
        for step in rest.split('/').filter(|step| !matches!(*step, "" | ".")) {
            node = if step == ".." { self.parent(node) } else { self.child_named(node, step) }.ok_or(node)?;
        }
        Ok(node)
    }

    pub fn path(&mut self, id: Id) -> String {
        let nodes: Vec<Id> = self.lineage(id).collect();
        self.work += nodes.len() * 10;
        nodes.into_iter().rev().fold(String::new(), |path, node| path + "/" + self.name(node).text())
    }

    /// The node and all that has been made below it so far, in the tree's order: each node before its children.
    pub(super) fn subtree(&mut self, id: Id) -> Vec<Id> {
        let (mut nodes, mut waiting) = (Vec::new(), vec![id]);
        while let Some(node) = waiting.pop() {
            nodes.push(node);
            waiting.extend(self.made_children(node).iter().rev());
        }
        self.work += nodes.len();
        nodes
    }

    /// Whether `node` is somewhere below `id`.
    pub(super) fn is_ancestor_of(&mut self, id: Id, node: Id) -> bool {
        if self.made_children(id).is_empty() {
            return false;
        }
        let mut steps = 0;
        let found = self.lineage(node).skip(1).inspect(|_| steps += 1).any(|ancestor| ancestor == id);
        self.work += steps;
        found
    }
}

//! The scene tree that all mods share. A mod can make it any depth, so nothing here recurses.

use super::behaviours::BEHAVIOURS;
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
        self.lineage(id).last() == Some(self.roots.root)
    }

    pub fn name(&mut self, id: Id) -> Variant {
        self.get(id, "name")
    }

    /// The children that exist so far. Unlike [`children`](Self::children), it doesn't create the lazy ones.
    pub(super) fn made_children(&self, id: Id) -> &[Id] {
        self.extra(id).map_or(&[], |extra| &extra.children)
    }

    pub fn children(&mut self, id: Id) -> Vec<Id> {
        let class = self.class(id);
        if class.script {
            for (_, field) in BEHAVIOURS.parts.iter().filter(|(owner, _)| class.is_a(owner)) {
                self.get(id, field);
            }
        }
        self.work += 10 + self.made_children(id).len();
        self.made_children(id).to_vec()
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

    pub fn child_named(&mut self, id: Id, name: &str) -> Option<Id> {
        // Take the newest: during a reload a mod's old and new node have the same name.
        self.children(id).into_iter().rfind(|child| self.name(*child).text() == name)
    }

    /// Makes a node that has no parent the last child of `parent`.
    pub fn attach(&mut self, parent: Id, child: Id) {
        self.entity_mut(child).parent = Some(parent);
        self.extra_mut(parent).children.push(child);
    }

    pub fn detach(&mut self, child: Id) {
        if let Some(parent) = self.entity_mut(child).parent.take() {
            let siblings = &mut self.extra_mut(parent).children;
            if let Some(index) = siblings.iter().rposition(|sibling| *sibling == child) {
                siblings.remove(index);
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

    /// The node and all that has been made below it so far, level by level.
    pub(super) fn subtree(&self, id: Id) -> Vec<Id> {
        let (mut nodes, mut next) = (vec![id], 0);
        while let Some(node) = nodes.get(next) {
            nodes.extend(self.made_children(*node));
            next += 1;
        }
        nodes
    }

    /// Frees a node and all below it, at once.
    pub fn free(&mut self, id: Id) {
        let doomed = self.subtree(id);
        doomed.iter().for_each(|node| self.leave_tower(*node));
        self.detach(id);
        doomed.into_iter().for_each(|node| self.release(node));
    }
}

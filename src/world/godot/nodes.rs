//! Building the tree: adding, moving, naming and removing nodes.

use std::ops::Range;

use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::children::Section;
use crate::world::{Id, Variant, World};

const NOT_IN_NAMES: [char; 6] = ['.', ':', '@', '/', '"', '%'];

impl World {
    /// Whether `child` can be added to `parent`. If not, the mod is told why.
    fn can_adopt(&mut self, method: &str, parent: Id, child: Option<Id>) -> bool {
        let (reason, help) = match child.filter(|child| !self.is_freed(*child)) {
            Some(child) if self.parent(child).is_some() => {
                ("the node already has a parent", "use reparent, or remove_child first")
            }
            Some(child)
                if child == parent || child == self.roots.root || self.is_ancestor_of(child, parent) =>
            {
                ("the node would be its own ancestor", "add it to a node that isn't below it")
            }
            Some(_) => return !self.refuses_as_busy(method, parent),
            None => return false,
        };
        self.refuse_call(method, reason, help);
        false
    }

    /// Gives a node a parent, and a name that its new siblings don't have. It sends no signal.
    fn adopt(&mut self, parent: Id, child: Id, readable: bool, section: Section) {
        let name = self.name(child);
        if name.text().is_empty() || self.child_named(parent, name.text()).is_some() {
            let class = self.engine_class_name(child);
            let name = match name.text() {
                _ if !readable => format!("@{class}@{}", self.instance_id(child)),
                "" => self.free_name(parent, &class),
                taken => self.free_name(parent, taken),
            };
            self.init(child, "name", name);
        }
        self.attach_in(parent, child, section);
    }

    /// `name`, or if a child has that, the first free one of `name2`, `name3` and so on. `Row07` goes on with `Row08`.
    fn free_name(&mut self, parent: Id, name: &str) -> String {
        let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
        let (digits, mut attempt) = (name.len() - stem.len(), name.to_owned());
        let mut number: u64 = name[stem.len()..].parse::<u32>().map_or(1, u64::from);
        while self.child_named(parent, &attempt).is_some() {
            number += 1;
            attempt = format!("{stem}{number:0width$}", width = digits.min(20));
        }
        attempt
    }

    /// Sets a node's name as Godot does. An empty name is refused.
    pub fn rename(&mut self, id: Id, name: &str) {
        let mut name = name.replace(NOT_IN_NAMES, "_");
        if name.is_empty() || self.name(id).text() == name {
            return;
        }
        if let Some(parent) = self.parent(id) {
            // Its old name is free for it to take again.
            self.init(id, "name", "");
            name = self.free_name(parent, &name);
            self.extra_mut(parent).children.note_name(id);
        }
        self.init(id, "name", name);
        if self.is_inside_tree(id) {
            self.emit(id, "renamed", &[]);
            self.emit(self.roots.tree, "node_renamed", &[id.into()]);
            self.emit(self.roots.tree, "tree_changed", &[]);
        }
    }

    /// A child's index among all its siblings, and the indices of its section.
    pub(super) fn place_of(&mut self, child: Id) -> Option<(usize, Range<usize>)> {
        let parent = self.parent(child)?;
        self.make_parts(parent);
        let children = &self.extra(parent)?.children;
        let (index, count) = (children.index_of(child)?, children.order.len());
        let section = children.range(children.section_at(index));
        self.work += index.min(count - index) / 4;
        Some((index, section))
    }

    fn move_to(&mut self, parent: Id, from: usize, to: usize) {
        let order = &mut self.extra_mut(parent).children.order;
        order.remove(from).into_iter().for_each(|child| order.insert(to, child));
    }

    fn move_child(&mut self, parent: Id, child: Id, to: i64) {
        if self.refuses_as_busy("move_child", parent) {
            return;
        }
        let Some((from, section)) = self.place_of(child).filter(|_| self.parent(child) == Some(parent))
        else {
            return self.refuse_call(
                "move_child",
                "the node isn't a child of this one",
                "call it on the node's parent",
            );
        };
        let count = section.len() as i64;
        let to = if to < 0 { to.saturating_add(count) } else { to };
        // Godot takes one place past the end for the last.
        if !(0..=count).contains(&to) && self.has_known_children(parent) {
            return self.refuse_call(
                "move_child",
                "there is no such index",
                "count from 0, or give -1 for the last",
            );
        }
        let to = section.start + to.clamp(0, count - 1) as usize;
        if to != from {
            self.move_to(parent, from, to);
            self.announce_new_order(parent);
        }
    }

    /// Clears the `owner` of each node that is no longer below it.
    fn drop_lost_owners(&mut self, id: Id) {
        for node in self.subtree(id) {
            let owner = self.get_stored(node, "owner").and_then(Variant::object);
            if owner.is_some_and(|owner| !self.is_ancestor_of(owner, node)) {
                self.init(node, "owner", ());
            }
        }
    }
}

fn add_child(world: &mut World, this: Id, arguments: Arguments) {
    let child = arguments.at(0).object();
    let section = match arguments.int(2, 0) {
        1 => Section::InternalFront,
        2 => Section::InternalBack,
        _ => Section::Ordinary,
    };
    if let Some(child) = child.filter(|_| world.can_adopt("add_child", this, child)) {
        world.adopt(this, child, arguments.flag(1, false), section);
        world.announce_entry(child);
    }
}

fn add_sibling(world: &mut World, this: Id, arguments: Arguments) {
    let (Some(parent), Some((index, _))) = (world.parent(this), world.place_of(this)) else {
        return world.refuse_call(
            "add_sibling",
            "this node has no parent",
            "add this node to a parent first",
        );
    };
    let sibling = arguments.at(0).object();
    if let Some(sibling) = sibling.filter(|_| world.can_adopt("add_sibling", parent, sibling)) {
        let section = world.extra_mut(parent).children.section_at(index);
        world.adopt(parent, sibling, arguments.flag(1, false), section);
        let last = world.extra_mut(parent).children.range(section).end - 1;
        world.move_to(parent, last, index + 1);
        world.announce_entry(sibling);
    }
}

fn remove_child(world: &mut World, this: Id, arguments: Arguments) {
    if world.refuses_as_busy("remove_child", this) {
        return;
    }
    match arguments.at(0).object() {
        Some(child) if world.parent(child) == Some(this) => {
            world.remove_from_parent(child, move |world| world.drop_lost_owners(child));
        }
        _ => world.refuse_call(
            "remove_child",
            "the node isn't a child of this one",
            "call it on the node's parent",
        ),
    }
}

fn reparent(world: &mut World, this: Id, arguments: Arguments) {
    let Some(parent) = arguments.at(0).object().filter(|parent| world.parent(this) != Some(*parent)) else {
        return;
    };
    if world.parent(this).is_none() {
        return world.refuse_call(
            "reparent",
            "the node has no parent yet",
            "use add_child on the new parent",
        );
    }
    if parent == this || world.is_ancestor_of(this, parent) {
        return world.refuse_call(
            "reparent",
            "the node would be its own ancestor",
            "give a node that isn't below it",
        );
    }
    let kept = arguments.flag(1, true).then(|| world.global_transform(this));
    world.remove_from_parent(this, move |world| {
        if !world.is_freed(parent) && world.can_adopt("reparent", parent, Some(this)) {
            world.adopt(parent, this, false, Section::Ordinary);
            world.drop_lost_owners(this);
            kept.into_iter().for_each(|kept| world.restore_global_transform(this, kept));
            world.announce_entry(this);
        }
    });
}

fn set_owner(world: &mut World, this: Id, owner: Variant) {
    if owner.object().is_none_or(|owner| world.is_ancestor_of(owner, this)) {
        return world.init(this, "owner", owner);
    }
    world.refuse_write("owner", "an owner must be an ancestor of the node", "set it after add_child");
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("Node")
        .derived("name", |world, this| format!("{}{}", world.class(this).name, world.instance_id(this)))
        .on_write("name", |world, this, name| world.rename(this, name.text()))
        .derived("owner", |world, this| match world.is_mod_made(this) {
            true => Variant::Nil,
            false => world.unmodelled("the owners of the game's nodes", Variant::Nil),
        })
        .on_write("owner", set_owner)
        .method("add_child", add_child)
        .method("add_sibling", add_sibling)
        .method("remove_child", remove_child)
        .method("reparent", reparent)
        .method("move_child", |world, this, arguments| {
            arguments.at(0).object().map(|child| world.move_child(this, child, arguments.at(1).int()))
        })
        .method("queue_free", |world, this, _| world.queue_free(this))
        .method("is_inside_tree", |world, this, _| world.is_inside_tree(this))
        .method("is_node_ready", |world, this, _| {
            world.is_inside_tree(this) || world.entity(this).has_left_tree
        })
        .method("is_multiplayer_authority", |_, _, _| true);
    behaviours.class("CanvasItem").method("move_to_front", |world, this, _| {
        world.parent(this).map(|parent| world.move_child(parent, this, -1))
    });
}

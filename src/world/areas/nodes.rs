//! Node's methods: building, walking and searching the tree.

use wildmatch::WildMatch;

use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Id, Variant, World};
use crate::{Code, Finding};

impl World {
    fn add_child(&mut self, parent: Id, child: Option<Id>) {
        let Some(child) = child.filter(|child| !self.is_freed(*child)) else { return };
        let ancestors: Vec<Id> = self.lineage(parent).collect();
        self.work += ancestors.len();
        if self.parent(child).is_some() || ancestors.contains(&child) || child == self.roots.root {
            let message =
                "`add_child` does nothing here: the node already has a parent, or would be its own ancestor";
            return self.report(
                Finding::new(Code::BAD_CALL, message)
                    .help("use reparent, or remove_child first")
                    .about("add_child"),
            );
        }
        let name = self.name(child);
        if name.text().is_empty() || self.child_named(parent, name.text()).is_some() {
            self.init(child, "name", format!("@{}@{}", self.engine_class_name(child), child.number()));
        }
        self.attach(parent, child);
        if self.is_a(child, "Timer") && self.get(child, "autostart").is_true() {
            let wait = self.get(child, "wait_time").float();
            self.start_timer(child, wait);
        }
        if ancestors.last() == Some(&self.roots.root) {
            ["tree_entered", "ready"].into_iter().for_each(|signal| self.emit(child, signal, &[]));
        }
    }

    fn move_child(&mut self, parent: Id, child: Option<Id>, to: i64) {
        let children = &mut self.extra_mut(parent).children;
        if let Some(from) = children.iter().position(|known| Some(*known) == child) {
            let (to, child) = (to.rem_euclid(children.len() as i64), children.remove(from));
            children.insert(to as usize, child);
        }
    }

    /// Nil for a node that wasn't found. Below one of the game's nodes it is also `unmodelled`, because the real
    /// tree is far larger and may have it.
    fn missing_node(&mut self, last_reached: Id, sought: &str) -> Variant {
        if self.extra(last_reached).is_some_and(|extra| extra.creator.is_some()) {
            return Variant::Nil;
        }
        self.unmodelled(&format!("the node `{}`", crate::text::excerpt(sought, 80)), Variant::Nil)
    }

    /// With `owned`, which is Godot's default, nodes that a mod made are skipped because they have no owner.
    fn find_children(&mut self, id: Id, pattern: &str, class: &str, recursive: bool, owned: bool) -> Vec<Id> {
        let mut nodes = if recursive { self.descendants(id) } else { self.children(id) };
        self.work += nodes.len() * pattern.len();
        let pattern = WildMatch::new(if pattern.is_empty() { "*" } else { pattern });
        nodes.retain(|&node| {
            let has_owner = self.extra(node).is_none_or(|extra| extra.creator.is_none())
                || self.get(node, "owner").is_true();
            (has_owner || !owned)
                && (class.is_empty() || self.is_a(node, class) || self.engine_class_name(node) == class)
                && pattern.matches(self.name(node).text())
        });
        nodes
    }

    pub(super) fn is_in_group(&self, id: Id, group: &str) -> bool {
        self.loose(id, &group_path(group)).is_some()
    }
}

fn group_path(group: &str) -> String {
    format!("groups/{group}")
}

fn get_node(world: &mut World, this: Id, arguments: Arguments) -> Variant {
    world
        .resolve(this, arguments.text(0))
        .map_or_else(|reached| world.missing_node(reached, arguments.text(0)), Variant::from)
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("Node")
        .derived("name", |world, this| format!("{}{}", world.class(this).name, this.number()))
        .method("add_child", |world, this, arguments| world.add_child(this, arguments.at(0).object()))
        .method("add_sibling", |world, this, arguments| {
            world.parent(this).map(|parent| world.add_child(parent, arguments.at(0).object()))
        })
        .method("remove_child", |world, this, arguments| {
            arguments
                .at(0)
                .object()
                .filter(|child| world.parent(*child) == Some(this))
                .map(|child| world.detach(child))
        })
        .method("reparent", |world, this, arguments| {
            arguments.at(0).object().filter(|parent| world.lineage(*parent).all(|node| node != this)).map(
                |parent| {
                    world.detach(this);
                    world.add_child(parent, Some(this));
                },
            )
        })
        .method("move_child", |world, this, arguments| {
            world.move_child(this, arguments.at(0).object(), arguments.at(1).int())
        })
        .method("queue_free", |world, this, _| world.queue_free(this))
        .method("get_parent", |world, this, _| world.parent(this))
        .method("get_children", |world, this, _| Variant::array(Some("Node"), world.children(this)))
        .method("get_child_count", |world, this, _| world.children(this).len())
        .method("get_child", |world, this, arguments| {
            let (children, index) = (world.children(this), arguments.at(0).int());
            let index = if index < 0 { index.saturating_add(children.len() as i64) } else { index };
            usize::try_from(index).ok().and_then(|index| children.get(index).copied())
        })
        .method("get_index", |world, this, _| {
            let index = world
                .parent(this)
                .and_then(|parent| world.children(parent).iter().position(|child| *child == this));
            index.map_or(-1, |index| index as i64)
        })
        .method("get_node", get_node)
        .method("get_node_or_null", get_node)
        .method("has_node", |world, this, arguments| world.resolve(this, arguments.text(0)).is_ok())
        .method(
            "get_path",
            |world, this, _| if world.is_inside_tree(this) { world.path(this) } else { String::new() },
        )
        .method("find_child", |world, this, arguments| {
            let found = world.find_children(
                this,
                arguments.text(0),
                "",
                arguments.flag(1, true),
                arguments.flag(2, true),
            );
            found.first().map_or_else(|| world.missing_node(this, arguments.text(0)), |node| (*node).into())
        })
        .method("find_children", |world, this, arguments| {
            let (recursive, owned) = (arguments.flag(2, true), arguments.flag(3, true));
            Variant::array(
                Some("Node"),
                world.find_children(this, arguments.text(0), arguments.text(1), recursive, owned),
            )
        })
        .method("find_parent", |world, this, arguments| {
            let (pattern, ancestors) =
                (WildMatch::new(arguments.text(0)), world.lineage(this).skip(1).collect::<Vec<_>>());
            ancestors.into_iter().find(|node| pattern.matches(world.name(*node).text()))
        })
        .method("is_ancestor_of", |world, this, arguments| {
            arguments
                .at(0)
                .object()
                .is_some_and(|node| world.lineage(node).skip(1).any(|ancestor| ancestor == this))
        })
        .method("is_inside_tree", |world, this, _| world.is_inside_tree(this))
        .method("is_node_ready", |world, this, _| world.is_inside_tree(this))
        .method("get_tree", |world, this, _| world.is_inside_tree(this).then_some(world.roots.tree))
        .method("get_viewport", |world, this, _| world.is_inside_tree(this).then_some(world.roots.root))
        .method("get_window", |world, this, _| world.enclosing(this, "Window"))
        .method("add_to_group", |world, this, arguments| {
            world.set_loose(this, &group_path(arguments.text(0)), true.into())
        })
        .method("remove_from_group", |world, this, arguments| {
            world.set_loose(this, &group_path(arguments.text(0)), Variant::Nil)
        })
        .method("is_in_group", |world, this, arguments| world.is_in_group(this, arguments.text(0)))
        .method("is_multiplayer_authority", |_, _, _| true);
}

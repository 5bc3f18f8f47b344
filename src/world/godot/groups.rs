//! Groups of nodes. Only those that mods make are known.

use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Id, Variant, World};

const GROUPS: &str = "groups/";

fn path(arguments: Arguments) -> String {
    format!("{GROUPS}{}", arguments.text(0))
}

/// The group's nodes that are in the tree, in its order. The game may have a group that no mod has ever added to.
fn members(world: &mut World, arguments: Arguments) -> Vec<Id> {
    let path = path(arguments);
    if world.loose(world.roots.tree, &path).is_none() {
        world.note_unmodelled("the game's own groups");
    }
    let mut nodes = world.subtree(world.roots.root);
    nodes.retain(|node| world.loose(*node, &path).is_some());
    nodes
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("Node")
        .method("add_to_group", |world, this, arguments| {
            // The tree keeps the names of all groups that were ever used.
            [this, world.roots.tree]
                .into_iter()
                .for_each(|id| world.set_loose(id, &path(arguments), true.into()));
        })
        .method("remove_from_group", |world, this, arguments| {
            world.set_loose(this, &path(arguments), Variant::Nil)
        })
        .method("is_in_group", |world, this, arguments| world.loose(this, &path(arguments)).is_some())
        .method("get_groups", |world, this, _| {
            Variant::array(Some("StringName"), world.loose_names(this, GROUPS))
        });
    behaviours
        .class("SceneTree")
        .method("get_nodes_in_group", |world, _, arguments| {
            Variant::array(Some("Node"), members(world, arguments))
        })
        .method("get_first_node_in_group", |world, _, arguments| members(world, arguments).first().copied())
        .method("get_node_count_in_group", |world, _, arguments| members(world, arguments).len())
        .method("has_group", |world, _, arguments| !members(world, arguments).is_empty());
}

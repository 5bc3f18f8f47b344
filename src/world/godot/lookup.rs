//! Finding nodes: children, paths and searches.

use std::ops::Range;

use wildmatch::WildMatch;

use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::children::Section;
use crate::world::{Id, Variant, World};

const GAME_CONTROL: &str = "towerhost/game_control";

/// What `find_child` and `find_children` look for.
struct Search<'a> {
    pattern: &'a str,
    class: &'a str,
    recursive: bool,
    /// Passes over a node that has no owner, and all below it. That is Godot's default, and a mod's nodes have none.
    owned: bool,
    most: usize,
}

impl World {
    /// False for the game's own nodes, which have far more children than are simulated.
    pub(super) fn has_known_children(&self, id: Id) -> bool {
        self.is_mod_made(id) || self.is_a(id, "Mod")
    }

    /// Whether a script that looks for `class` means this node. The game's controls are passed over, so that `Label`
    /// finds a mod's own.
    pub fn is_found_as(&self, id: Id, class: &str) -> bool {
        let is_engine_class = || self.game.class(class).is_some_and(|it| !it.script);
        self.is_a(id, class) && !(self.loose(id, GAME_CONTROL).is_some() && is_engine_class())
    }

    /// Adds one of the game's own controls.
    pub fn create_control(&mut self, parent: Id, class: &str, name: &str) -> Id {
        let control = self.create_child(parent, class, name);
        self.set_loose(control, GAME_CONTROL, true.into());
        control
    }

    /// `stand_in` for a node that wasn't found. Below one of the game's nodes that is `unmodelled` too.
    fn missing_node(&mut self, last_reached: Id, sought: &str, stand_in: Variant) -> Variant {
        if self.has_known_children(last_reached) && !sought.contains('%') {
            return stand_in;
        }
        self.unmodelled(&format!("the node `{}`", crate::base::text::excerpt(sought, 80)), stand_in)
    }

    /// The indices of a node's children, with or without the internal ones.
    fn child_range(&mut self, id: Id, with_internal: bool) -> Range<usize> {
        self.make_parts(id);
        match self.extra(id) {
            Some(extra) if !with_internal => extra.children.range(Section::Ordinary),
            _ => 0..self.made_children(id).len(),
        }
    }

    fn find_below(&mut self, id: Id, search: &Search) -> Vec<Id> {
        let pattern = WildMatch::new(if search.pattern.is_empty() { "*" } else { search.pattern });
        let (mut found, mut waiting) = (Vec::new(), self.children(id));
        waiting.reverse();
        while let Some(node) = waiting.pop().filter(|_| found.len() < search.most) {
            if search.owned && self.is_mod_made(node) && !self.get(node, "owner").is_true() {
                continue;
            }
            let class = search.class;
            self.work += search.pattern.len();
            if (class.is_empty() || self.is_a(node, class) || self.engine_class_name(node) == class)
                && pattern.matches(self.name(node).text())
            {
                found.push(node);
            }
            if search.recursive {
                waiting.extend(self.children(node).into_iter().rev());
            }
        }
        found
    }

    /// Empty if the two have no common ancestor.
    fn path_to(&mut self, from: Id, to: Id) -> String {
        let (mut up, mut down): (Vec<Id>, Vec<Id>) =
            (self.lineage(from).collect(), self.lineage(to).collect());
        self.work += (up.len() + down.len()) * 10;
        if up.last() != down.last() {
            return String::new();
        }
        while !up.is_empty() && up.last() == down.last() {
            up.pop();
            down.pop();
        }
        let names = down.into_iter().rev().map(|node| self.name(node).text().to_owned());
        let steps: Vec<String> = up.iter().map(|_| "..".to_owned()).chain(names).collect();
        if steps.is_empty() { ".".to_owned() } else { steps.join("/") }
    }

    /// The nearest Viewport at or above a node in the tree.
    pub fn viewport(&self, id: Id) -> Option<Id> {
        self.enclosing(id, "Viewport").filter(|_| self.is_inside_tree(id))
    }
}

/// The node that a call's path leads to, or `stand_in`.
fn node_at(world: &mut World, this: Id, arguments: Arguments, stand_in: Variant) -> Result<Id, Variant> {
    // Godot reads `Panel:size` as a property of the node `Panel`, and looks up only the node.
    let path = arguments.text(0);
    let path = path.split(':').next().filter(|nodes| !nodes.is_empty()).unwrap_or(path);
    world.resolve(this, path).map_err(|reached| world.missing_node(reached, path, stand_in))
}

fn get_node(world: &mut World, this: Id, arguments: Arguments) -> Variant {
    node_at(world, this, arguments, Variant::Nil).map_or_else(|stand_in| stand_in, Variant::from)
}

fn has_node(world: &mut World, this: Id, arguments: Arguments) -> Variant {
    node_at(world, this, arguments, false.into()).map_or_else(|stand_in| stand_in, |_| true.into())
}

fn get_child(world: &mut World, this: Id, arguments: Arguments) -> Variant {
    let (mut range, index) = (world.child_range(this, arguments.flag(1, false)), arguments.at(0).int());
    let found = match usize::try_from(index) {
        Ok(index) => range.nth(index),
        Err(_) => range.nth_back(index.unsigned_abs() as usize - 1),
    };
    match found {
        Some(index) => world.made_children(this)[index].into(),
        None if world.has_known_children(this) => Variant::Nil,
        None => world.unmodelled(&format!("all the children of {}", world.class(this).name), Variant::Nil),
    }
}

fn find_child(world: &mut World, this: Id, arguments: Arguments) -> Variant {
    let (pattern, recursive, owned) = (arguments.text(0), arguments.flag(1, true), arguments.flag(2, true));
    if pattern.is_empty() {
        return world
            .refuse_call("find_child", "the pattern is empty", "give a name, or \"*\" for any")
            .into();
    }
    let found = world.find_below(this, &Search { pattern, class: "", recursive, owned, most: 1 });
    found.first().map_or_else(|| world.missing_node(this, pattern, Variant::Nil), |node| (*node).into())
}

fn find_children(world: &mut World, this: Id, arguments: Arguments) -> Variant {
    let (pattern, class) = (arguments.text(0), arguments.text(1));
    let (recursive, owned) = (arguments.flag(2, true), arguments.flag(3, true));
    let mut found = Vec::new();
    if pattern.is_empty() && class.is_empty() {
        world.refuse_call(
            "find_children",
            "the pattern and the type are both empty",
            "give \"*\" for any name",
        );
    } else {
        found = world.find_below(this, &Search { pattern, class, recursive, owned, most: usize::MAX });
    }
    Variant::array(Some("Node"), found)
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("Node")
        .method("get_parent", |world, this, _| world.parent(this))
        .method("get_children", |world, this, arguments| {
            let range = world.child_range(this, arguments.flag(0, false));
            world.work += range.len();
            Variant::array(Some("Node"), world.made_children(this).range(range).copied())
        })
        .method("get_child_count", |world, this, arguments| {
            world.child_range(this, arguments.flag(0, false)).len()
        })
        .method("get_child", get_child)
        .method("get_index", |world, this, arguments| match world.place_of(this) {
            Some((index, _)) if arguments.flag(0, false) => index as i64,
            Some((index, section)) => (index - section.start) as i64,
            None => -1,
        })
        .method("get_node", get_node)
        .method("get_node_or_null", get_node)
        .method("has_node", has_node)
        .method(
            "get_path",
            |world, this, _| if world.is_inside_tree(this) { world.path(this) } else { String::new() },
        )
        .method("get_path_to", |world, this, arguments| {
            if arguments.flag(1, false) {
                world.note_unmodelled("paths through unique names");
            }
            arguments.at(0).object().map(|node| world.path_to(this, node)).unwrap_or_default()
        })
        .method("find_child", find_child)
        .method("find_children", find_children)
        .method("find_parent", |world, this, arguments| {
            let ancestors: Vec<Id> = world.lineage(this).skip(1).collect();
            let pattern = WildMatch::new(arguments.text(0));
            world.work += ancestors.len() * arguments.text(0).len();
            ancestors.into_iter().find(|node| pattern.matches(world.name(*node).text()))
        })
        .method("is_ancestor_of", |world, this, arguments| {
            arguments.at(0).object().is_some_and(|node| world.is_ancestor_of(this, node))
        })
        .method("get_tree", |world, this, _| world.is_inside_tree(this).then_some(world.roots.tree))
        .method("get_viewport", |world, this, _| world.viewport(this))
        .method("get_window", |world, this, _| {
            world.enclosing(this, "Window").filter(|_| world.is_inside_tree(this))
        });
}

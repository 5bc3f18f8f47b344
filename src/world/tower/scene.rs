//! The fixed nodes of the tree, and the game world.

use crate::world::behaviours::Behaviours;
use crate::world::{Id, World};

#[derive(Default)]
pub struct Roots {
    pub root: Id,
    pub tree: Id,
    pub engine: Id,
    pub loader: Id,
    pub ui: Id,
    /// `None` while the mods first load.
    pub game_world: Option<Id>,
    pub is_in_menu: bool,
    /// Between two worlds, `get_devices` holds a null for each device of the old one.
    pub lost_devices: usize,
}

impl World {
    pub(in crate::world) fn build_roots(&mut self) {
        let root = self.create("Window");
        self.init(root, "name", "root");
        self.entity_mut(root).inside_tree = true;
        let loader = self.create_child(root, "ModLoader", "ModLoader");
        let ui = self.create_child(root, "BaseUI", "BaseUI");
        self.create_child(root, "DebugLayer", "DebugLayer");
        self.roots = Roots {
            root,
            loader,
            ui,
            tree: self.create("SceneTree"),
            engine: self.create("Engine"),
            ..Roots::default()
        };
    }

    /// Starts a game: the world and its ground floor. Its other parts are made when they are first used.
    pub fn begin_game(&mut self) {
        self.roots.game_world = Some(self.create_child(self.roots.root, "GameWorld", "GameWorld"));
        self.floor(0);
        self.open_market();
    }

    /// The game world, or the root where a mod has freed it.
    pub(in crate::world) fn game_node(&self) -> Id {
        self.roots.game_world.filter(|world| !self.is_freed(*world)).unwrap_or(self.roots.root)
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("GameWorld")
        .starts_as("scenario_name", "towerhost")
        .starts("play_options", |world, _| world.create("PlayOptions"));
    behaviours
        .class("SceneTree")
        .derived("root", |world, _| world.roots.root)
        .derived("current_scene", |world, _| {
            world.roots.game_world.filter(|game| world.is_inside_tree(*game))
        })
        .method("get_node_count", |world, _, _| {
            let known = world.descendants(world.roots.root).len() + 1;
            world.unmodelled("all of the game's nodes, so it counts too few", known.into())
        });
    behaviours
        .class("Engine")
        .method("get_main_loop", |world, _, _| world.roots.tree)
        .method("is_editor_hint", |_, _, _| false);
}

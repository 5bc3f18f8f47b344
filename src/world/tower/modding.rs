//! The objects that the bridge gives each mod: `Mod`, `ModApiV1` and `ModFileSystem`.

use crate::package::Package;
use crate::world::behaviours::Behaviours;
use crate::world::{Callable, Effect, Id, Owner, Variant, World};

impl World {
    /// Makes a mod's node, and returns it with its API object and its file system.
    pub fn add_mod(&mut self, package: &Package, owner: Owner) -> [Id; 3] {
        let node = self.create_child(self.roots.loader, "ModLua", &package.id);
        let api = self.create_child(node, "ModApiV1", "ModApiV1");
        let file_system = self.create_child(node, "ModFileSystem", "ModFileSystem");
        self.init(node, "api_v1", api);
        self.init(node, "filesystem", file_system);
        self.init(node, "mod_dir", format!("user://mods/{}", package.folder));
        if self.class(node).field("manifest").is_some() {
            let manifest = self.create("ModManifest");
            let name = package.manifest.as_ref().and_then(|manifest| manifest.name.as_deref());
            self.init(manifest, "id", package.id.as_str());
            self.init(manifest, "name", name.unwrap_or(&package.id));
            self.set_loose(manifest, VERSION, package.version().into());
            self.init(node, "manifest", manifest);
        }
        self.touched.mod_ids.push((owner, package.id.clone()));
        let extra = self.extra_mut(file_system);
        (extra.files, extra.reader) = (Some(package.files.clone()), Some(owner));
        [node, api, file_system]
    }

    /// Frees a mod's node, and drops its connections and console commands.
    pub fn remove_mod(&mut self, node: Id, owner: Owner) {
        self.retire(owner);
        self.get(node, "manifest").object().into_iter().chain([node]).for_each(|object| self.free(object));
    }

    pub fn mark_reloaded(&mut self) {
        self.init(self.roots.loader, "has_reloaded", true);
    }

    fn version(&mut self, text: &str) -> Id {
        let version = self.create("SemVerVersion");
        for (name, part) in VERSION_PARTS.into_iter().zip(text.split(['.', '-', '+'])) {
            self.init(version, name, part.parse::<i64>().unwrap_or(0));
        }
        version
    }
}

const VERSION: &str = "towerhost/version";
const VERSION_PARTS: [&str; 3] = ["major", "minor", "patch"];

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("ModApiV1")
        .method("sanity", |_, _, _| ())
        .method("get_game_world", |world, _, _| world.roots.game_world.filter(|game| !world.is_freed(*game)))
        .method("get_base_ui", |world, _, _| world.roots.ui)
        .method("get_game_version", |world, _, _| world.version(world.game.version()))
        .method("has_mods_reloaded", |world, _, _| world.get(world.roots.loader, "has_reloaded"))
        .method("get_users", |world, _, _| world.users("Node"))
        .method("get_locations", |world, _, _| world.locations("Node"))
        .method("get_devices", |world, _, _| match world.roots.lost_devices {
            0 => world.live_array("Node", world.tower.devices.clone()),
            lost => Variant::array(Some("Node"), vec![Variant::Nil; lost]),
        })
        .method("get_merchants", |world, _, _| {
            Variant::array(Some("Node"), world.get(world.game_node(), "device_merchants").items())
        });
    behaviours
        .class("Mod")
        .starts_as("mod_type", "lua")
        .method("has_critical_error", |_, _, _| false)
        .method("mod_log", |world, _, arguments| {
            world.effects.push(Effect::Log(arguments.text(0).to_owned()))
        })
        .method("str_", |world, _, arguments| world.text_of(arguments.at(0)))
        .method("instance_from_id_", |world, _, arguments| {
            world.with_instance_id(arguments.at(0).int()).filter(|id| !world.is_freed(*id))
        })
        .method("callable_args_to_array", |world, _, arguments| match arguments.value(0) {
            Variant::Callable(inner) if !matches!(*inner, Callable::Packing(_)) => {
                Callable::Packing(inner).into()
            }
            other => world.unmodelled("Mod.callable_args_to_array, applied twice", other),
        });
    behaviours.class("ModLua").starts_as("lua_entry_file", crate::package::ENTRY);
    behaviours
        .class("ModLoader")
        .simulates("has_reloaded")
        .derived("loaded_mods", |world, this| Variant::array(Some("Mod"), world.children(this)));
    behaviours.class("ModManifest").starts("version", |world, this| {
        world.version(world.loose(this, VERSION).unwrap_or_default().text())
    });
    behaviours.class("SemVerVersion").method("to_version_string", |world, this, _| {
        VERSION_PARTS.map(|part| world.get(this, part).int().to_string()).join(".")
    });
}

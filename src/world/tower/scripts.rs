//! Telling objects apart by their GDScript class, which only the newest bridge allows.

use crate::world::behaviours::Behaviours;
use crate::world::{Id, Variant, World};

/// Where a Script keeps the name of its class.
const SCRIPT_CLASS: &str = "towerhost/script_class";

/// The game's typings don't give its scripts' paths, so this makes one up.
fn path_of(class: &str) -> String {
    format!("res://scripts/{class}.gd")
}

impl World {
    /// Whether an object is of a class, which `target` gives by its name, its script's path, or its Script.
    pub fn is_of_class(&mut self, id: Id, target: &Variant) -> bool {
        let name =
            target.object().and_then(|script| self.loose(script, SCRIPT_CLASS)).unwrap_or(target.clone());
        let (class, name) = (self.class(id), name.text());
        if !name.starts_with("res://") {
            return name == self.engine_class_name(id) || (class.is_a(name) && name != "Unlisted");
        }
        let is_made_up = |class: &str| path_of(class) == name;
        if !self.game.classes().any(|class| is_made_up(class.name)) {
            self.note_unmodelled("the paths of the game's scripts");
        }
        self.work += 10_000;
        class.lineage().any(|class| is_made_up(class.name))
    }

    /// One Script stands for all objects of a class. An object of an engine class has none.
    fn script_of(&mut self, id: Id) -> Variant {
        let class = self.class(id);
        if !class.script {
            return Variant::Nil;
        }
        let key = format!("towerhost/script/{}", class.name);
        let script = self.loose(self.roots.engine, &key).unwrap_or_else(|| {
            let script = self.create("GDScript");
            self.set_loose(script, SCRIPT_CLASS, class.name.into());
            self.set_loose(script, "resource_path", path_of(class.name).into());
            self.set_loose(self.roots.engine, &key, script.into());
            script.into()
        });
        self.unmodelled("the paths of the game's scripts", script)
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours.class("Object").method("get_script", |world, this, _| world.script_of(this));
    behaviours.class("Mod").method("is_", |world, _, arguments| {
        arguments.at(0).object().is_some_and(|id| world.is_of_class(id, arguments.at(1)))
    });
}

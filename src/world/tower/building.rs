//! Building floors with their residents: `add_location`, floor builders and the driver's `build_floor`.

use crate::base::random::Stream;
use crate::game::api::Hook;
use crate::game::content::{self, FloorPlan};
use crate::world::behaviours::Behaviours;
use crate::world::{Effect, Id, Variant, World};
use crate::{Code, Finding};

/// The assumed number of days from one new floor to the next.
pub const FLOOR_EVERY: u32 = 2;

#[derive(Default)]
pub struct Building {
    /// The draws that no mod caused. They have their own stream, so a tower is the same with and without mods.
    draws: Option<Stream>,
    /// The floors with a `spawn_limit` that were built, and whether a mod built each.
    limited: Vec<(&'static FloorPlan, bool)>,
}

impl World {
    fn draw_for_building(&mut self, count: usize) -> usize {
        match self.actor {
            Some(_) => self.random.below(count),
            None => {
                let seed = self.seed;
                self.tower.building.draws.get_or_insert_with(|| Stream::new(seed, "/floors", 0)).below(count)
            }
        }
    }

    /// Floors that mods built count only against mods, so the game builds the same ones with and without them.
    fn may_build(&self, plan: &FloorPlan, day: i64) -> bool {
        let built = (self.tower.building.limited.iter())
            .filter(|(known, by_mod)| std::ptr::eq(*known, plan) && (!by_mod || self.actor.is_some()));
        plan.first_day <= day.max(0) && plan.limit.is_none_or(|limit| built.count() < limit)
    }

    /// Builds the next floor and moves its residents in, and queues their hooks. With `None` it draws from the pool.
    pub fn build_floor(&mut self, plan: Option<&'static FloorPlan>) -> Id {
        let plan = plan.unwrap_or_else(|| {
            let day = self.days_passed();
            let open: Vec<_> = self.content.pool().filter(|plan| self.may_build(plan, day)).collect();
            open[self.draw_for_building(open.len())]
        });
        if plan.limit.is_some() {
            self.tower.building.limited.push((plan, self.actor.is_some()));
        }
        let (floor, mut users) = (self.add_next_floor(content::resource(plan.scene).into()), Vec::new());
        self.furnish_from(floor, &plan.row);
        for layouts in &plan.rooms {
            for profile in &layouts[self.draw_for_building(layouts.len())] {
                let user = self.add_user(floor);
                self.furnish(user, &self.profile_properties(profile));
                self.tower.profiles.insert(user, profile);
                users.push(user);
            }
        }
        self.open_floor(floor, &users);
        floor
    }

    fn add_next_floor(&mut self, scene: Variant) -> Id {
        let number = self.top_floor().map_or(0, |top| top.saturating_add(1));
        let (floor, _) = self.floor(number);
        self.init(floor, "scene_file_path", scene);
        self.announce(floor, "floor_num", Variant::Nil, number.into());
        floor
    }

    /// Queues the tree's signals for a finished floor, then its hook, then its residents' hooks.
    fn open_floor(&mut self, floor: Id, users: &[Id]) {
        if self.has_listeners() {
            self.announce_entry(floor);
        }
        self.effects.push(Effect::Hook(Hook::LOCATION_SPAWNED, floor.into()));
        self.effects.extend(users.iter().map(|user| Effect::Hook(Hook::USER_SPAWNED, (*user).into())));
    }

    fn build_scene(&mut self, scene: Variant) {
        if let Some(plan) = FloorPlan::at(scene.text()) {
            self.build_floor(Some(plan));
            return;
        }
        self.report(unknown_scene(scene.text()));
        let floor = self.add_next_floor(scene);
        self.open_floor(floor, &[]);
    }

    fn build_random_option(&mut self, builder: Id, is_forced: bool) {
        let (mut scenes, day) = (self.get(builder, "spawn_paths").items(), self.days_passed());
        self.work += scenes.len() * 100;
        scenes.retain(|scene| {
            is_forced || FloorPlan::at(scene.text()).is_none_or(|it| self.may_build(it, day))
        });
        if let Some(scene) = scenes.get(self.random.below(scenes.len())).cloned() {
            self.build_scene(scene);
        }
    }
}

/// Only a note, because another version of the game may have the floor.
fn unknown_scene(path: &str) -> Finding {
    let shown = crate::base::text::excerpt(path, 200);
    let message = format!("game {} has no floor at `{shown}`, so nobody lives on it here", content::VERSION);
    let near = FloorPlan::named(path).ok().map(|plan| plan.scene).or_else(|| {
        let path = path.strip_prefix("res://").unwrap_or(path);
        let scenes = FloorPlan::all().iter().map(|plan| plan.scene);
        scenes.min_by_key(|scene| strsim::levenshtein(scene, &crate::base::text::excerpt(path, 200)))
    });
    let help = format!("the nearest is `{}`", content::resource(near.unwrap_or_default()));
    Finding::new(Code::UNMODELLED, message).help(help).about(shown)
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("GameWorld")
        .parts("floor_builders", |world, this| {
            let builder = world.create_child(this, "FloorBuilder", "FloorBuilder");
            world.init(builder, "build_interval", i64::from(FLOOR_EVERY));
            Variant::array(Some("FloorBuilder"), [builder])
        })
        .method("add_location", |world, _, arguments| world.build_scene(arguments.value(0)));
    behaviours
        .class("FloorBuilder")
        .starts("spawn_paths", |world, _| {
            Variant::array(None, world.content.pool().map(|plan| content::resource(plan.scene)))
        })
        .method("build_floor_with_sfp", |world, _, arguments| world.build_scene(arguments.value(0)))
        .method("execute_random_build_option", |world, this, arguments| {
            world.build_random_option(this, arguments.flag(0, false));
        });
}

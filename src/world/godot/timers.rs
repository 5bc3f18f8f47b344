//! Timer nodes, the tree's one-shot timers, and pausing.

use std::collections::BTreeMap;

use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::tower::frames::ROUNDING;
use crate::world::{Id, Variant, World};

/// Godot's `PROCESS_MODE_` values, besides 0, which inherits.
const PAUSABLE: i64 = 1;
const WHEN_PAUSED: i64 = 2;
const ALWAYS: i64 = 3;

/// The running timers.
pub type Timers = BTreeMap<Id, Countdown>;

#[derive(Clone, Copy)]
pub struct Countdown {
    seconds_left: f64,
    /// `None` for a Timer node, whose properties say how it runs.
    options: Option<Options>,
}

#[derive(Clone, Copy)]
struct Options {
    process_always: bool,
    ignore_time_scale: bool,
}

impl World {
    fn stored_flag(&self, id: Id, name: &str) -> bool {
        self.get_stored(id, name).is_some_and(Variant::is_true)
    }

    /// Whether a node is in the tree, and its `process_mode` lets it run now.
    pub fn can_process(&self, id: Id) -> bool {
        let own_mode = |node: Id| self.get_stored(node, "process_mode").map(Variant::int);
        let mode = self.lineage(id).filter_map(own_mode).find(|mode| *mode != 0).unwrap_or(PAUSABLE);
        let running_mode = if self.stored_flag(self.roots.tree, "paused") { WHEN_PAUSED } else { PAUSABLE };
        self.is_inside_tree(id) && (mode == running_mode || mode == ALWAYS)
    }

    /// Whether a timer ignores `Engine.time_scale`; `None` if it is paused or outside the tree.
    fn ignores_time_scale(&self, id: Id, countdown: Countdown) -> Option<bool> {
        match countdown.options {
            Some(options) => (options.process_always || !self.stored_flag(self.roots.tree, "paused"))
                .then_some(options.ignore_time_scale),
            None => (self.can_process(id) && !self.stored_flag(id, "paused"))
                .then(|| self.stored_flag(id, "ignore_time_scale")),
        }
    }

    /// `scaled` is `delta` times `Engine.time_scale`.
    pub fn run_timers(&mut self, delta: f64, scaled: f64) {
        let (mut timers, mut due) = (std::mem::take(&mut self.timers), Vec::new());
        timers.retain(|id, countdown| {
            if let Some(is_unscaled) = self.ignores_time_scale(*id, *countdown) {
                countdown.seconds_left -= if is_unscaled { delta } else { scaled };
                due.extend((countdown.seconds_left <= ROUNDING).then_some(*id));
            }
            !self.is_freed(*id)
        });
        self.work += timers.len();
        self.timers = timers;
        // One listener may stop another timer that is due in the same frame.
        due.into_iter().for_each(|id| self.then(move |world| world.time_out(id)));
    }

    /// The seconds until the next timer that is running falls due.
    pub fn seconds_to_next_timer(&self) -> Option<f64> {
        let running = self.timers.iter().filter(|(id, it)| self.ignores_time_scale(**id, **it).is_some());
        // Some timers ignore the time scale, so a scale below 1 mustn't lengthen the wait.
        running
            .map(|(_, countdown)| countdown.seconds_left / self.time_scale().max(1.0))
            .min_by(f64::total_cmp)
    }

    fn time_out(&mut self, id: Id) {
        let Some(countdown) = self.timers.get(&id).copied() else { return };
        if countdown.seconds_left > ROUNDING || self.is_freed(id) {
            return;
        }
        self.timers.remove(&id);
        if countdown.options.is_none() && !self.stored_flag(id, "one_shot") {
            let seconds_left = countdown.seconds_left + self.get(id, "wait_time").float();
            self.timers.insert(id, Countdown { seconds_left, options: None });
        }
        self.emit(id, "timeout", &[]);
        if countdown.options.is_some() {
            // It isn't freed, because a mod's wrapper keeps a RefCounted alive.
            self.drop_extra(id);
        }
    }

    fn start_timer(&mut self, id: Id) {
        let seconds_left = self.get(id, "wait_time").float();
        self.timers.insert(id, Countdown { seconds_left, options: None });
    }

    /// Starts a Timer with `autostart` that has just become ready.
    pub fn autostart(&mut self, id: Id) {
        if self.stored_flag(id, "autostart") && self.is_a(id, "Timer") {
            self.start_timer(id);
            self.init(id, "autostart", false);
        }
    }

    fn time_left(&mut self, id: Id) -> f64 {
        self.timers.get(&id).map_or(0.0, |countdown| countdown.seconds_left.max(0.0))
    }
}

fn start(world: &mut World, this: Id, arguments: Arguments) {
    if !world.is_inside_tree(this) {
        return world.refuse_call(
            "start",
            "the timer isn't in the tree",
            "call add_child first, or set autostart",
        );
    }
    if arguments.at(0).float() > 0.0 {
        world.set(this, "wait_time", arguments.value(0));
    }
    world.start_timer(this);
}

fn create_timer(world: &mut World, _: Id, arguments: Arguments) -> Id {
    let timer = world.create_owned("SceneTreeTimer");
    let options =
        Options { process_always: arguments.flag(1, true), ignore_time_scale: arguments.flag(3, false) };
    world.timers.insert(timer, Countdown { seconds_left: arguments.at(0).float(), options: Some(options) });
    timer
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("Timer")
        .on_write("wait_time", |world, this, seconds| match seconds.float() > 0.0 {
            true => world.init(this, "wait_time", seconds),
            false => world.refuse_write("wait_time", "it must be more than 0", "give a number of seconds"),
        })
        .derived("time_left", World::time_left)
        .on_write("time_left", |world, _, _| {
            world.refuse_write("time_left", "it is read-only", "call start(seconds)")
        })
        .method("start", start)
        .method("stop", |world, this, _| {
            world.timers.remove(&this);
            world.init(this, "autostart", false);
        })
        .method("is_stopped", |world, this, _| !world.timers.contains_key(&this));
    behaviours.class("SceneTreeTimer").derived("time_left", World::time_left).on_write(
        "time_left",
        |world, this, seconds| {
            world.timers.entry(this).and_modify(|countdown| countdown.seconds_left = seconds.float());
        },
    );
    behaviours.class("SceneTree").method("create_timer", create_timer);
    behaviours.class("Node").method("can_process", |world, this, _| world.can_process(this));
}

//! Virtual time: frames, the day cycle, timers, and what waits for the end of a frame.

use std::rc::Rc;

use crate::api::Hook;
use crate::world::behaviours::Behaviours;
use crate::world::{Callable, Effect, Id, Variant, World};

pub const FRAME: f64 = 1.0 / 60.0;
const DAY_SECONDS: i64 = 600;
const TIME_SCALES: (f64, f64) = (0.125, 8.0);
/// Allows for rounding in a sum of frames, so that sixty of them make a second.
const ROUNDING: f64 = 1e-9;
/// Where a timer keeps the seconds that it has left.
const TIME_LEFT: &str = "towerhost/time_left";

#[derive(Default)]
pub struct Clock {
    pub seconds: f64,
    frames: i64,
    /// The part of a day by which the last frame ran past a day's end. The next frame adds it to the new day.
    pub(super) overrun: f64,
    running_timers: Vec<Id>,
    deferred: Vec<(Rc<Callable>, Variant)>,
    doomed: Vec<Id>,
}

impl World {
    /// Moves time on by one frame and fires what falls due. A frame may span several days: it ends the first, and
    /// returns how many more the caller must end, so that each day's hooks see that day.
    pub fn tick(&mut self, delta: f64) -> u64 {
        self.clock.seconds += delta;
        self.clock.frames += 1;
        self.effects.push(Effect::Hook(Hook::TICK, delta.into()));
        self.emit(self.roots.tree, "process_frame", &[]);
        for timer in self.clock.running_timers.clone() {
            self.run_timer(timer, delta);
        }
        self.run_day_cycle(delta)
    }

    fn run_day_cycle(&mut self, delta: f64) -> u64 {
        let world = self.game_node();
        let Some(cycle) = self.get(world, "daycycle_controller").object() else { return 0 };
        if self.get(cycle, "paused").is_true() || !self.is_inside_tree(cycle) {
            return 0;
        }
        let day_seconds = self.get(cycle, "day_period").float().max(1.0);
        let passed = delta * self.get(world, "time_mult").float() / day_seconds;
        // A mod can write any `time_mult`, so cap the days at what the shortest day and the top speed would give.
        let passed = passed.clamp(f64::MIN, (delta * TIME_SCALES.1).max(1.0));
        let before = self.get(cycle, "day_clock").float().min(1.0);
        let clock = before + std::mem::take(&mut self.clock.overrun) + passed;
        let days = (clock + ROUNDING).floor();
        self.init(cycle, "day_clock", clock);
        if days >= 1.0 {
            self.end_day();
            self.clock.overrun = (clock - days).max(0.0);
        }
        (days as u64).saturating_sub(1)
    }

    /// Ends the day now, and starts the next from its beginning.
    pub fn skip_to_day_end(&mut self) {
        self.clock.overrun = 0.0;
        self.end_day();
    }

    pub fn end_day(&mut self) {
        let world = self.game_node();
        self.collect_daily_rates();
        let (days, balance) = (self.get(world, "n_days").int(), self.get(world, "player_cash_balance"));
        self.init(world, "n_days", days.saturating_add(1));
        self.init(world, "day_opening_balance", balance);
        if let Some(cycle) = self.get(world, "daycycle_controller").object() {
            self.init(cycle, "day_clock", 0.0);
        }
        self.effects.push(Effect::Hook(Hook::END_OF_DAY, Variant::Nil));
    }

    pub(super) fn defer(&mut self, callable: Rc<Callable>, arguments: &[Variant]) {
        self.clock.deferred.push((callable, Variant::array(None, arguments.to_vec())));
    }

    pub(super) fn queue_free(&mut self, id: Id) {
        if !std::mem::replace(&mut self.entity_mut(id).queued, true) {
            self.clock.doomed.push(id);
        }
    }

    pub fn has_deferred_work(&self) -> bool {
        !self.clock.deferred.is_empty() || !self.clock.doomed.is_empty()
    }

    /// Runs the deferred calls, then frees what was queued. What these defer waits for the next frame.
    pub fn end_frame(&mut self) {
        for (callable, arguments) in std::mem::take(&mut self.clock.deferred) {
            self.invoke(&callable, &arguments.items(), "deferred call");
        }
        for id in std::mem::take(&mut self.clock.doomed) {
            self.free(id);
        }
    }

    pub(super) fn start_timer(&mut self, timer: Id, seconds: f64) {
        if self.loose(timer, TIME_LEFT).is_none() {
            self.clock.running_timers.push(timer);
        }
        self.set_loose(timer, TIME_LEFT, seconds.into());
    }

    fn stop_timer(&mut self, timer: Id) {
        self.work += self.clock.running_timers.len();
        self.clock.running_timers.retain(|running| *running != timer);
        self.set_loose(timer, TIME_LEFT, Variant::Nil);
    }

    fn run_timer(&mut self, timer: Id, delta: f64) {
        let Some(left) = self.loose(timer, TIME_LEFT) else { return self.stop_timer(timer) };
        let is_node = self.is_a(timer, "Timer");
        if is_node && (self.get(timer, "paused").is_true() || !self.is_inside_tree(timer)) {
            return;
        }
        let left = left.float() - delta;
        if left > ROUNDING {
            return self.start_timer(timer, left);
        }
        if is_node && !self.get(timer, "one_shot").is_true() {
            let wait = self.get(timer, "wait_time").float();
            self.start_timer(timer, left + wait);
        } else {
            self.stop_timer(timer);
        }
        self.emit(timer, "timeout", &[]);
        if !is_node {
            self.queue_free(timer);
        }
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("GameWorld")
        .part("daycycle_controller", "DayCycleController")
        .starts_as("time_mult", 1.0)
        .starts_as("day_period", DAY_SECONDS)
        .method("update_server_timescale", |world, this, arguments| {
            world.set(this, "time_mult", arguments.at(0).float().clamp(TIME_SCALES.0, TIME_SCALES.1));
        });
    behaviours
        .class("DayCycleController")
        .starts_as("day_period", DAY_SECONDS)
        .derived("normal_clock", |world, this| world.get(this, "day_clock"))
        .setter("force_day_clock", "day_clock")
        .setter("force_normal_clock", "day_clock")
        .switch("pause_timer", "paused", true)
        .switch("resume_timer", "paused", false);
    behaviours
        .class("Timer")
        .starts_as("wait_time", 1.0)
        .derived("time_left", |world, this| world.loose(this, TIME_LEFT).map_or(0.0, |left| left.float()))
        .method("start", |world, this, arguments| {
            if arguments.at(0).float() > 0.0 {
                world.set(this, "wait_time", arguments.value(0));
            }
            let wait = world.get(this, "wait_time").float();
            world.start_timer(this, wait);
        })
        .method("stop", |world, this, _| world.stop_timer(this))
        .method("is_stopped", |world, this, _| world.loose(this, TIME_LEFT).is_none());
    behaviours.class("SceneTree").method("get_frame", |world, _, _| world.clock.frames).method(
        "create_timer",
        |world, _, arguments| {
            let timer = world.create_owned("SceneTreeTimer");
            world.start_timer(timer, arguments.at(0).float());
            timer
        },
    );
    behaviours
        .class("Engine")
        .method("get_process_frames", |world, _, _| world.clock.frames)
        .method("get_physics_frames", |world, _, _| world.clock.frames)
        .method("get_frames_drawn", |world, _, _| world.clock.frames)
        .method("get_frames_per_second", |_, _, _| 1.0 / FRAME);
}

//! Virtual time: frames, the day cycle, timers, and what waits for the end of a frame.

use std::rc::Rc;

use crate::api::Hook;
use crate::world::behaviours::Behaviours;
use crate::world::{Callable, Effect, Id, Variant, World};

pub const FRAME: f64 = 1.0 / 60.0;
const DAY_SECONDS: i64 = 600;
const TIME_SCALES: (f64, f64) = (0.125, 8.0);
/// Where a timer keeps the seconds that it has left.
const TIME_LEFT: &str = "towerhost/time_left";

#[derive(Default)]
pub struct Clock {
    pub seconds: f64,
    frames: i64,
    running_timers: Vec<Id>,
    deferred: Vec<(Rc<Callable>, Variant)>,
    doomed: Vec<Id>,
}

impl World {
    /// Moves time on by one frame and fires what falls due.
    pub fn tick(&mut self, delta: f64) {
        self.clock.seconds += delta;
        self.clock.frames += 1;
        self.effects.push(Effect::Hook(Hook::TICK, delta.into()));
        self.emit(self.roots.tree, "process_frame", &[]);
        for timer in self.clock.running_timers.clone() {
            self.run_timer(timer, delta);
        }
        let world = self.game_node();
        let Some(cycle) = self.get(world, "daycycle_controller").object() else { return };
        if !self.get(cycle, "paused").is_true() {
            let passed =
                delta * self.get(world, "time_mult").float() / self.get(cycle, "day_period").float().max(1.0);
            let clock = self.get(cycle, "day_clock").float() + passed;
            self.init(cycle, "day_clock", clock);
            if clock >= 1.0 {
                self.end_day();
            }
        }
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
        // Allow for rounding, so that sixty frames end a one-second timer.
        let left = left.float() - delta;
        if left > 1e-9 {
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

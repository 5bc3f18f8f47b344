//! Virtual time: frames, the day cycle, and what waits for the end of a frame.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::game::api::Hook;
use crate::world::behaviours::Behaviours;
use crate::world::{Callable, Effect, Id, Owner, Variant, World};

pub const FRAME: f64 = 1.0 / 60.0;
const DAY_SECONDS: i64 = 600;
const TIME_SCALES: (f64, f64) = (0.125, 8.0);
/// Allows for rounding in a sum of frames, so that sixty of them make a second.
pub const ROUNDING: f64 = 1e-9;

#[derive(Default)]
pub struct Clock {
    pub seconds: f64,
    pub frames: i64,
    /// The part of a day by which the last frame ran past a day's end. The next frame adds it to the new day.
    pub(super) overrun: f64,
    /// Each with the mod state whose limits it counts against.
    deferred: Vec<(Option<Owner>, Rc<Callable>, Variant)>,
    /// The mod state whose deferred call is running.
    deferring: Option<Owner>,
    /// Signals that fire once at the frame's end, however often they were asked for.
    due_signals: BTreeSet<(Id, &'static str)>,
    queued_to_free: Vec<Id>,
}

impl World {
    /// Moves time on by one frame and fires what falls due. A frame may span several days: it ends the first, and
    /// returns how many more the caller must end, so that each day's hooks see that day.
    ///
    /// It counts as `frames` frames, for those that were skipped before it.
    pub fn tick(&mut self, delta: f64, frames: u64) -> u64 {
        self.clock.seconds += delta;
        self.clock.frames += frames as i64;
        let scaled = delta * self.time_scale();
        self.emit(self.roots.tree, "physics_frame", &[]);
        self.effects.push(Effect::Hook(Hook::TICK, scaled.into()));
        self.emit(self.roots.tree, "process_frame", &[]);
        self.run_timers(delta, scaled);
        self.run_day_cycle(delta)
    }

    pub(in crate::world) fn time_scale(&self) -> f64 {
        self.get_stored(self.roots.engine, "time_scale").map_or(1.0, Variant::float).max(0.0)
    }

    pub fn has_frame_listeners(&mut self) -> bool {
        self.has_listeners()
            && ["process_frame", "physics_frame"]
                .iter()
                .any(|it| !self.targets(self.roots.tree, it).is_empty())
    }

    /// The day's controller, the seconds in a day, and how many of them pass in a second of frames, which is 0 while paused.
    fn day_cycle(&mut self) -> Option<(Id, f64, f64)> {
        let (world, cycle) = (self.game_node(), self.get(self.game_node(), "daycycle_controller").object()?);
        let runs = !self.get_stored(cycle, "paused").is_some_and(Variant::is_true) && self.can_process(cycle);
        let period = self.get_stored(cycle, "day_period").map_or(DAY_SECONDS as f64, Variant::float).max(1.0);
        let speed = self.time_scale() * self.get_stored(world, "time_mult").map_or(1.0, Variant::float);
        Some((cycle, period, if runs && !speed.is_nan() { speed } else { 0.0 }))
    }

    /// The seconds of frames that a whole day takes at the present speed.
    pub fn day_seconds(&mut self) -> f64 {
        self.day_cycle().map_or(1.0, |(_, period, speed)| if speed > 0.0 { period / speed } else { period })
    }

    /// The seconds of frames until the operator may be needed, and until the day ends, unless it stands still.
    pub fn seconds_ahead(&mut self) -> (f64, Option<f64>) {
        let Some((cycle, period, speed)) = self.day_cycle().filter(|(.., speed)| *speed > 0.0) else {
            return (f64::INFINITY, None);
        };
        let left = 1.0 - self.get(cycle, "day_clock").float() - self.clock.overrun;
        (self.seconds_to_next_replacement() / speed, Some(left * period / speed))
    }

    fn run_day_cycle(&mut self, delta: f64) -> u64 {
        let Some((cycle, period, speed)) = self.day_cycle().filter(|(.., speed)| *speed != 0.0) else {
            return 0;
        };
        let passed = delta * speed / period;
        // A mod can write any `time_mult`, so cap the days at what the shortest day and the top speed would give.
        let passed = passed.clamp(f64::MIN, (delta * TIME_SCALES.1).max(1.0));
        let before = self.get(cycle, "day_clock").float().min(1.0);
        let clock = before + std::mem::take(&mut self.clock.overrun) + passed;
        let days = (clock + ROUNDING).floor();
        self.init(cycle, "day_clock", clock);
        self.run_network(clock.min(1.0) - before, period, clock.min(1.0));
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

    /// The rest of the day passes for the network, and for nothing else.
    pub fn end_day(&mut self) {
        let world = self.game_node();
        if let Some((cycle, period, _)) = self.day_cycle() {
            let left = 1.0 - self.get(cycle, "day_clock").float();
            self.work += if self.has_network() { 20_000 } else { 300 };
            self.run_network(left, period, 1.0);
        }
        self.close_day();
        let (days, balance) = (self.get(world, "n_days").int(), self.get(world, "player_cash_balance"));
        self.init(world, "n_days", days.saturating_add(1));
        self.init(world, "day_opening_balance", balance);
        if let Some(cycle) = self.get(world, "daycycle_controller").object() {
            self.init(cycle, "day_clock", 0.0);
        }
        self.effects.push(Effect::Hook(Hook::END_OF_DAY, Variant::Nil));
    }

    pub fn defer(&mut self, callable: Rc<Callable>, arguments: &[Variant]) {
        let owner = self.actor.or(self.clock.deferring);
        self.clock.deferred.push((owner, callable, Variant::array(None, arguments.to_vec())));
    }

    pub fn defer_signal(&mut self, id: Id, signal: &'static str) {
        self.clock.due_signals.insert((id, signal));
    }

    pub fn queue_free(&mut self, id: Id) {
        if !std::mem::replace(&mut self.entity_mut(id).queued, true) {
            self.clock.queued_to_free.push(id);
        }
    }

    pub fn has_deferred_work(&self) -> bool {
        !(self.clock.deferred.is_empty()
            && self.clock.due_signals.is_empty()
            && self.clock.queued_to_free.is_empty())
    }

    /// Runs the deferred calls, then frees what was queued, unless they have deferred more.
    pub fn end_frame(&mut self) {
        for (owner, callable, arguments) in std::mem::take(&mut self.clock.deferred) {
            let call = move |world: &mut Self| {
                world.clock.deferring = owner;
                world.invoke(&callable, &arguments.items(), "deferred call");
                world.clock.deferring = None;
            };
            self.effects.push(Effect::Deferred(owner, Box::new(call)));
        }
        for (id, signal) in std::mem::take(&mut self.clock.due_signals) {
            self.emit(id, signal, &[]);
        }
        self.then(|world| {
            if world.clock.deferred.is_empty() {
                std::mem::take(&mut world.clock.queued_to_free).into_iter().for_each(|id| world.free(id));
            }
        });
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
    behaviours.class("SceneTree").method("get_frame", |world, _, _| world.clock.frames);
    behaviours
        .class("Engine")
        .simulates("time_scale")
        .method("get_process_frames", |world, _, _| world.clock.frames)
        .method("get_physics_frames", |world, _, _| world.clock.frames)
        .method("get_frames_drawn", |world, _, _| world.clock.frames)
        .method("get_frames_per_second", |_, _, _| 1.0 / FRAME);
}

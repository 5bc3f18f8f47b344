//! The running tower: traffic, service, events and the operator's purchases. `docs/model.md` states its rules.
//!
//! All of it moves in whole ticks of the game's network, so no result depends on the length of a frame.

mod adapter;
mod counted;
mod events;
mod flow;
mod guesses;
mod operator;
mod service;

pub use counted::Touched;
pub use guesses::{Assumption, Guess, Guesses};
pub use operator::{Gear, Hop};

use super::behaviours::Behaviours;
use super::{Id, World};
use crate::game::api::Member;

/// In seconds.
const TICK: f64 = 2.0;
/// Allows for rounding in a sum of frames.
const SLACK: f64 = 1e-6;
/// In a longer day, which only a mod can make, the ticks are longer too.
const MOST_TICKS_IN_A_DAY: f64 = 10_000.0;

#[derive(Default)]
pub struct Running {
    /// `None` in a tower that a scenario has built by hand.
    network: Option<Box<adapter::Network>>,
    services: service::Services,
    events: events::Events,
    /// Since the game began.
    ticks: u64,
    /// The seconds of the day since the last tick.
    seconds: f64,
    /// A day has ended and no tick has followed, so that `on_game_host_eod` still sees that day's figures.
    is_night: bool,
    today: Traffic,
}

/// A day's figures of the network.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traffic {
    pub requests: f64,
    pub lost_requests: f64,
    /// What the core was offered in its busiest hour.
    pub load: f64,
    pub breaches: u32,
    pub failures: u32,
    pub outages: u32,
}

impl World {
    pub fn traffic(&self) -> Traffic {
        self.tower.running.today
    }

    /// The floor and the product of each device that has failed today.
    pub fn failures_today(&self) -> &[(i64, String)] {
        &self.tower.running.events.failed_today
    }

    /// Runs the ticks in `share` of a day of `period` seconds, up to the time of day `until`.
    pub(super) fn run_network(&mut self, share: f64, period: f64, until: f64) {
        let (tick, running) = (TICK.max(period / MOST_TICKS_IN_A_DAY), &mut self.tower.running);
        if !(share > 0.0 && period.is_finite()) {
            return;
        }
        running.seconds += share.min(1.0) * period;
        while self.tower.running.seconds >= tick - SLACK {
            self.tower.running.seconds -= tick;
            let middle = until - (self.tower.running.seconds + tick / 2.0) / period;
            self.run_tick(((middle * flow::HOURS as f64 + SLACK) as usize).min(flow::HOURS - 1));
        }
    }

    fn run_tick(&mut self, hour: usize) {
        let running = &mut self.tower.running;
        if std::mem::take(&mut running.is_night) {
            running.today = Traffic::default();
            running.services.begin_day();
            running.events.failed_today.clear();
        }
        self.carry_traffic(hour);
        self.serve_users(hour);
        self.tower.running.ticks += 1;
        self.run_events();
    }

    pub(super) fn end_network_day(&mut self) {
        (self.tower.running.is_night, self.tower.running.seconds) = (true, 0.0);
        self.end_service_day();
        self.age_devices();
    }

    /// Call it after a property of the game's has been written.
    #[inline]
    pub(super) fn note_write(&mut self, id: Id, field: &'static Member) {
        match field.owner {
            "User" | "LogicControllerUser" if field.name != "daily_rate" => {
                self.note_tenants_changed();
                self.note_service_write(id, field);
            }
            "DeviceUnit" | "LogicController" | "PowerController" | "Power" | "TowerNetworkLink" => {
                self.note_gear_changed(id)
            }
            _ => {}
        }
    }
}

pub fn register(behaviours: &mut Behaviours) {
    adapter::register(behaviours);
    events::register(behaviours);
    service::register(behaviours);
    counted::register(behaviours);
}

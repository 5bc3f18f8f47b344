//! Chance events: device failures, power outages and surges, and the replacements that follow them.

use std::collections::BTreeMap;

use super::{Guess, SLACK, TICK};
use crate::Result;
use crate::base::error::refuse;
use crate::base::random::Stream;
use crate::world::behaviours::Behaviours;
use crate::world::{Id, World};

/// `DeviceUnit.Condition`, besides 0 for a device that works.
const GENERAL_FAILURE: i64 = 1;
const OVERVOLTAGE_DAMAGE: i64 = 2;

/// Each controller's property on the world, its class, the play option that scales it, and what a hit does.
type Controller = (&'static str, &'static str, &'static str, fn(&mut World, &mut Stream));

const CONTROLLERS: [Controller; 3] = [
    (
        "device_failure_controller",
        "DeviceFailureController",
        "device_malfunction_occurrence_rate",
        World::fail_old_devices,
    ),
    (
        "power_outage_controller",
        "PowerOutageController",
        "power_outage_occurrence_rate",
        World::darken_a_floor,
    ),
    ("power_surge_controller", "PowerSurgeController", "power_surge_occurrence_rate", World::surge_a_floor),
];

/// All times are ticks since the game began.
#[derive(Default)]
pub(super) struct Events {
    /// For each controller: its next trial, and its draws. A hit draws from a stream of its own, so that the trials
    /// are the same with and without mods.
    trials: Vec<(u64, Stream)>,
    /// When the power comes back on each floor that has none.
    outages: BTreeMap<i64, u64>,
    /// When each failed device is replaced.
    replacements: BTreeMap<Id, u64>,
    /// The floor and the product of each device that has failed today.
    pub failed_today: Vec<(i64, String)>,
    /// Nothing falls due before this.
    quiet_until: u64,
}

impl World {
    fn ticks_from_now(&self, seconds: f64) -> u64 {
        self.tower.running.ticks.saturating_add(((seconds / TICK - SLACK).ceil() as u64).max(1))
    }

    pub(super) fn start_trials(&mut self) {
        for controller in CONTROLLERS {
            let mut draws = Stream::new(self.seed, &format!("/{}", controller.0), self.accounts().days);
            let next = self.next_trial(controller, &mut draws);
            self.tower.running.events.trials.push((next, draws));
        }
        self.tower.running.events.quiet_until = 0;
    }

    fn of_controller(&mut self, (property, ..): Controller, name: &str) -> f64 {
        self.get_through(self.game_node(), property, name).and_then(|value| value.number()).unwrap_or(0.0)
    }

    fn next_trial(&mut self, controller: Controller, draws: &mut Stream) -> u64 {
        let [least, most] = ["min_trial_period_seconds", "max_trial_period_seconds"]
            .map(|name| self.of_controller(controller, name));
        self.ticks_from_now(least + (most - least) * draws.unit())
    }

    pub(super) fn run_events(&mut self) {
        let now = self.tower.running.ticks;
        if now < self.tower.running.events.quiet_until {
            return;
        }
        let mut trials = std::mem::take(&mut self.tower.running.events.trials);
        for ((due, draws), controller @ (property, _, option, hit)) in
            trials.iter_mut().zip(CONTROLLERS).filter(|(it, _)| it.0 <= now)
        {
            let chance = self.of_controller(controller, "occurence_rate") * self.play_option(option).float();
            if draws.unit() < chance && self.of_controller(controller, "enabled") != 0.0 {
                hit(self, &mut Stream::new(self.seed, &format!("/{property}/hit"), now));
            }
            *due = self.next_trial(controller, draws);
        }
        let events = &mut self.tower.running.events;
        let lit: Vec<_> = events.outages.extract_if(.., |_, end| *end <= now).collect();
        events.quiet_until = trials
            .iter()
            .map(|(due, _)| due)
            .chain(events.outages.values())
            .copied()
            .min()
            .unwrap_or(u64::MAX);
        events.trials = trials;
        lit.into_iter().for_each(|(floor, _)| self.note_power_changed(floor));
        self.read_changes();
    }

    fn devices_on(&mut self, floor: i64) -> Vec<Id> {
        let units = self.network().into_iter().flat_map(|network| &network.units);
        let mut devices: Vec<Id> = units.filter(|(_, unit)| unit.floor == floor).map(|(id, _)| *id).collect();
        devices.retain(|id| self.is_a(*id, "DeviceUnit"));
        devices
    }

    fn note_power_changed(&mut self, floor: i64) {
        self.devices_on(floor).into_iter().for_each(|device| self.note_gear_changed(device));
    }

    /// Game 0.13.4 has one property for both kinds of immunity.
    fn floor_without(&mut self, immunity: &str, draws: &mut Stream) -> Option<i64> {
        let mut floors = self.numbered_floors();
        floors.retain(|(_, floor)| {
            [immunity, "power_immunity"]
                .iter()
                .all(|name| !self.get_stored(*floor, name).is_some_and(|it| it.is_true()))
        });
        floors.get(draws.below(floors.len())).map(|(number, _)| *number)
    }

    /// A device's luck goes by its place, so that a mod which needs fewer switches leaves the routers' failures as they were.
    fn fail_old_devices(&mut self, _: &mut Stream) {
        let mut places = BTreeMap::new();
        for device in self.tower.devices.clone() {
            if self.is_freed(device) {
                continue;
            }
            let place @ [floor, class] =
                ["current_floor_num", "device_hardware_class"].map(|name| self.get(device, name).int());
            let luck = places
                .entry(place)
                .or_insert_with(|| {
                    Stream::new(self.seed, &format!("/failure/{floor}/{class}"), self.tower.running.ticks)
                })
                .unit();
            if luck < self.guesses.get(Guess::FailureChance)
                && self.get(device, "warranty_period_remaining").int() <= 0
            {
                self.damage(device, GENERAL_FAILURE);
            }
        }
    }

    fn darken_a_floor(&mut self, draws: &mut Stream) {
        if let Some(floor) = self.floor_without("outage_immunity", draws) {
            let [least, most] = ["min_outage_seconds", "max_outage_seconds"]
                .map(|name| self.of_controller(CONTROLLERS[1], name));
            self.cut_power(floor, least + (most - least) * draws.unit());
        }
    }

    fn surge_a_floor(&mut self, draws: &mut Stream) {
        for device in self
            .floor_without("surge_immunity", draws)
            .map(|floor| self.devices_on(floor))
            .unwrap_or_default()
        {
            if draws.unit() < self.guesses.get(Guess::SurgeChance) {
                self.damage(device, OVERVOLTAGE_DAMAGE);
            }
        }
    }

    fn damage(&mut self, device: Id, condition: i64) {
        if !self.has_failed(device) {
            self.set(device, "condition", condition);
        }
    }

    pub fn fail(&mut self, device: Id) -> Result<()> {
        if !self.is_a(device, "DeviceUnit") {
            refuse!("{} isn't a device", self.handle(device));
        }
        self.damage(device, GENERAL_FAILURE);
        self.read_changes();
        Ok(())
    }

    pub fn cut_power(&mut self, floor: i64, seconds: f64) {
        let end = self.ticks_from_now(seconds);
        let running = &mut self.tower.running;
        running.events.outages.entry(floor).and_modify(|known| *known = end.max(*known)).or_insert(end);
        running.events.quiet_until = running.events.quiet_until.min(end);
        running.today.outages += 1;
        self.note_power_changed(floor);
    }

    pub(in crate::world) fn has_failed(&self, device: Id) -> bool {
        self.get_stored(device, "condition").is_some_and(|condition| condition.int() != 0)
    }

    pub(super) fn is_dark(&self, floor: i64) -> bool {
        self.tower.running.events.outages.contains_key(&floor)
    }

    /// Whether the device that `part` belongs to stands on a floor with no power.
    pub(in crate::world) fn is_in_the_dark(&mut self, part: Id) -> bool {
        let device =
            self.enclosing(part, "DeviceUnit").filter(|_| !self.tower.running.events.outages.is_empty());
        device
            .map(|device| self.get(device, "current_floor_num").int())
            .is_some_and(|floor| self.is_dark(floor))
    }

    pub(super) fn order_replacement(&mut self, device: Id) {
        let due = self.ticks_from_now(self.guesses.get(Guess::RepairSeconds));
        if !self.tower.running.events.replacements.contains_key(&device) {
            let (floor, product) = self.describe(device);
            let running = &mut self.tower.running;
            running.events.replacements.insert(device, due);
            running.events.failed_today.push((floor.unwrap_or(0), product));
            running.today.failures += 1;
        }
    }

    pub fn has_replacement_due(&self) -> bool {
        self.tower.running.events.replacements.values().any(|due| *due <= self.tower.running.ticks)
    }

    /// The seconds of the day before the operator can next be needed.
    pub(in crate::world) fn seconds_to_next_replacement(&self) -> f64 {
        let running = &self.tower.running;
        let delay = self.ticks_from_now(self.guesses.get(Guess::RepairSeconds)) - running.ticks;
        // A mod may have damaged a device that hasn't been read yet.
        let unread =
            running.network.as_ref().is_some_and(|it| it.has_unread_units()).then_some(running.ticks);
        let unknown = running
            .events
            .trials
            .iter()
            .map(|(due, _)| *due)
            .chain(unread)
            .map(|due| due.saturating_add(delay));
        let next = unknown.chain(running.events.replacements.values().copied()).min().unwrap_or(u64::MAX);
        next.saturating_sub(running.ticks) as f64 * TICK - running.seconds
    }

    /// Throws away the failed devices whose time has come, unless a mod has mended them.
    pub fn discard_failed_devices(&mut self) {
        let running = &mut self.tower.running;
        let due: Vec<_> =
            running.events.replacements.extract_if(.., |_, due| *due <= running.ticks).collect();
        for (device, _) in due {
            if self.has_failed(device) {
                self.free(device);
            }
        }
    }

    pub(super) fn age_devices(&mut self) {
        let mut devices = std::mem::take(&mut self.tower.devices);
        devices.retain(|device| !self.is_freed(*device));
        self.work += devices.len();
        for device in &devices {
            if let days @ 1.. = self.get(*device, "warranty_period_remaining").int() {
                self.init(*device, "warranty_period_remaining", days - 1);
            }
        }
        self.tower.devices = devices;
    }
}

pub fn register(behaviours: &mut Behaviours) {
    let with_rates = CONTROLLERS.map(|(property, class, ..)| (property, class, 0.1));
    for (property, class, rate) in
        with_rates.into_iter().chain([("worm_spawn_controller", "WormSpawnController", 0.3)])
    {
        behaviours.class("GameWorld").parts(property, move |world, this| {
            let controller = world.create_child(this, class, class);
            world.init(controller, "occurence_rate", rate);
            controller
        });
    }
    CONTROLLERS
        .iter()
        .for_each(|(_, _, option, _)| _ = behaviours.class("PlayOptions").starts_as(option, 1.0));
    for name in ["min_outage_seconds", "max_outage_seconds"] {
        behaviours
            .class("PowerOutageController")
            .derived(name, |world, _| world.guesses.get(Guess::OutageSeconds).round() as i64);
    }
    behaviours
        .class("RandomEvent")
        .starts_as("enabled", true)
        .starts_as("min_trial_period_seconds", 60.0)
        .starts_as("max_trial_period_seconds", 120.0)
        .switch("start", "enabled", true)
        .switch("pause", "enabled", false);
}

//! Reads users, devices and links into the flow solver's terms, and gives its results back as the game's members.

use std::collections::BTreeMap;

use super::flow::{self, CORE, DNS, Demand, Tenant, switches_of};
use super::operator::Gear;
use crate::game::content::Profile;
use crate::world::behaviours::Behaviours;
use crate::world::{Id, Variant, World};

/// `DeviceUnit.DeviceHardwareClass`.
pub(super) const SWITCH: i64 = 1;
pub(super) const ROUTER: i64 = 2;
const TAP: i64 = 3;
const FIREWALL: i64 = 4;
pub(super) const SERVER: i64 = 7;
const LOAD_BALANCER: i64 = 19;

/// A device or a link, as it was last read.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    pub floor: i64,
    /// `None` for a device that carries no traffic here, such as a printer.
    pub hop: Option<usize>,
    pub capacity: f64,
    pub is_working: bool,
    pub watts: f64,
    pub daily_fee: f64,
}

#[derive(Default)]
pub(super) struct Network {
    /// The number of the floor at each index.
    pub floors: Vec<i64>,
    pub units: BTreeMap<Id, Unit>,
    pub demand: Demand,
    /// In the order of the demand's tenants.
    users: Vec<Id>,
    /// Of the units that work.
    capacities: Vec<f64>,
    changed_units: Vec<Id>,
    have_tenants_changed: bool,
    /// The hour that was solved last, and the requests that are lost in each of its ticks.
    solved: Option<(usize, f64)>,
    last_hour: usize,
    /// What the operator has spent on each [`Gear`] that it buys from a shop.
    pub spent_on: BTreeMap<Gear, i128>,
}

impl Network {
    pub fn floor_index(&mut self, number: i64) -> usize {
        self.floors.iter().position(|known| *known == number).unwrap_or_else(|| {
            self.floors.push(number);
            self.floors.len() - 1
        })
    }

    pub fn has_unread_units(&self) -> bool {
        !self.changed_units.is_empty()
    }

    fn add_up_capacities(&mut self) {
        self.capacities = vec![0.0; switches_of(self.floors.len())];
        for unit in self.units.values().filter(|unit| unit.is_working) {
            unit.hop.into_iter().for_each(|hop| self.capacities[hop] += unit.capacity);
        }
        // The core stands on the ground floor, which so needs no link.
        if let Some(ground) = self.floors.iter().position(|number| *number == 0) {
            self.capacities[switches_of(ground) + 1] = f64::INFINITY;
        }
    }

    /// A unit's part of what its hop carried in the last tick.
    fn carried_by(&self, id: Id) -> Option<f64> {
        let unit = self.units.get(&id).filter(|unit| unit.is_working && unit.capacity > 0.0)?;
        let (offered, capacity) =
            (self.demand.offered[self.last_hour].get(unit.hop?)?, self.capacities[unit.hop?]);
        Some(offered.min(capacity) * unit.capacity / capacity)
    }
}

/// The look-ups that a server answers in a tick. Each `dns-server` answers 20, and needs 4 CPU and 3 memory.
pub(super) fn dns_capacity(cpu: i64, memory: i64, bandwidth: i64) -> i64 {
    (cpu / 4).min(memory / 3).saturating_mul(20).min(bandwidth)
}

impl World {
    pub(super) fn network(&mut self) -> Option<&mut Network> {
        self.tower.running.network.as_deref_mut()
    }

    pub(in crate::world) fn has_network(&self) -> bool {
        self.tower.running.network.is_some()
    }

    /// From now on the tower has traffic, bills and chance events. It also brings the network up to date.
    pub fn start_network(&mut self) {
        if !self.has_network() {
            let changed_units = self.tower.devices.clone();
            self.tower.running.network =
                Some(Box::new(Network { changed_units, have_tenants_changed: true, ..Network::default() }));
            self.start_trials();
        }
        self.read_changes();
    }

    #[inline]
    pub(in crate::world) fn note_tenants_changed(&mut self) {
        self.network().into_iter().for_each(|network| network.have_tenants_changed = true);
    }

    /// `id` is a link, a device, or a part of a device.
    pub(in crate::world) fn note_gear_changed(&mut self, id: Id) {
        if self.has_network()
            && let Some(unit) = self.enclosing(id, "DeviceUnit").or(self.enclosing(id, "TowerNetworkLink"))
            && let Some(network) = self.network().filter(|it| it.changed_units.last() != Some(&unit))
        {
            network.changed_units.push(unit);
        }
    }

    #[inline]
    pub(super) fn read_changes(&mut self) {
        let has_changes = |it: &mut Box<Network>| it.have_tenants_changed || it.has_unread_units();
        if let Some(network) = self.tower.running.network.take_if(has_changes) {
            self.read_into(network);
        }
    }

    #[inline(never)]
    fn read_into(&mut self, mut network: Box<Network>) {
        for id in std::mem::take(&mut network.changed_units) {
            match self.read_unit(id, &mut network) {
                Some(unit) => network.units.insert(id, unit),
                None => network.units.remove(&id),
            };
        }
        if std::mem::take(&mut network.have_tenants_changed) {
            let residents = self.users_with_profiles().into_iter();
            let (users, tenants) = residents
                .map(|(user, profile)| (user, self.read_tenant(user, profile, &mut network)))
                .unzip();
            (network.users, network.demand) = (users, Demand::new(tenants, network.floors.len()));
        }
        network.add_up_capacities();
        network.solved = None;
        self.tower.running.network = Some(network);
    }

    fn read_tenant(&mut self, user: Id, profile: &Profile, network: &mut Network) -> Tenant {
        let floor = self.get_through(user, "location", "floor_num").unwrap_or_default().int();
        Tenant {
            floor: network.floor_index(floor),
            kind: profile.id(),
            requests: profile.requests(),
            periods_per_tick: self.periods_per_tick(user),
            hours: self.online_hours(user),
        }
    }

    fn read_unit(&mut self, id: Id, network: &mut Network) -> Option<Unit> {
        if self.is_freed(id) {
            return None;
        }
        if self.is_a(id, "TowerNetworkLink") {
            let [capacity, daily_fee] =
                ["installed_nbw", "daily_cost"].map(|name| self.get(id, name).float().max(0.0));
            let is_working = self.get(id, "active").is_true();
            let known = network.units.get(&id)?;
            return Some(Unit {
                capacity: if is_working { capacity } else { 0.0 },
                daily_fee,
                is_working,
                ..*known
            });
        }
        let (floor, logic) = (self.get(id, "current_floor_num").int(), self.linked(id, "logic_controller"));
        let mut of_logic = |name| logic.map_or(0, |logic| self.get(logic, name).int());
        let [bandwidth, cpu, memory, watts, runs] =
            ["installed_nbw", "installed_cpu", "installed_mem", "power_load", "os_running"]
                .map(&mut of_logic);
        let (hop, capacity) = match self.get(id, "device_hardware_class").int() {
            SWITCH => (Some(switches_of(network.floor_index(floor))), bandwidth),
            ROUTER if floor == 0 => (Some(CORE), bandwidth),
            SERVER if floor == 0 => (Some(DNS), dns_capacity(cpu, memory, bandwidth)),
            _ => (None, 0),
        };
        let has_failed = self.has_failed(id);
        if has_failed {
            self.order_replacement(id);
        }
        // The operator waits for a replacement or for the power, but not for a device that a mod has switched off.
        let counts = runs != 0 || has_failed || self.is_dark(floor);
        let capacity = if counts { capacity.max(0) as f64 } else { 0.0 };
        Some(Unit {
            floor,
            hop,
            capacity,
            is_working: runs != 0 && !has_failed,
            watts: watts.max(0) as f64,
            daily_fee: 0.0,
        })
    }

    /// One tick's traffic. The flows are solved again only if the hour or an input has changed.
    pub(super) fn carry_traffic(&mut self, hour: usize) {
        self.read_changes();
        let Some(mut network) = self.tower.running.network.take() else { return };
        let lost = network.solved.filter(|(solved, _)| *solved == hour).map_or_else(
            || {
                let served = network.demand.served(hour, &network.capacities);
                self.set_shares(&network.users, served.as_ref().map(|it| &it.tenants[..]));
                served.map_or(0.0, |served| served.lost)
            },
            |(_, lost)| lost,
        );
        (network.solved, network.last_hour) = (Some((hour, lost)), hour);
        let today = &mut self.tower.running.today;
        today.requests += network.demand.requests[hour];
        today.lost_requests += lost;
        today.load = today.load.max(network.demand.offered[hour][flow::CORE]);
        self.tower.running.network = Some(network);
    }

    /// The links' daily fees, and the watts of the devices that work.
    pub(in crate::world) fn running_costs(&mut self) -> Option<(f64, f64)> {
        self.read_changes();
        let working = self.network()?.units.values().filter(|unit| unit.is_working);
        Some(working.fold((0.0, 0.0), |(fees, watts), unit| (fees + unit.daily_fee, watts + unit.watts)))
    }

    fn used_bandwidth(&mut self, controller: Id) -> i64 {
        let device = self.enclosing(controller, "DeviceUnit");
        device.and_then(|device| self.network()?.carried_by(device)).unwrap_or(0.0).round() as i64
    }

    fn hardware_class(&mut self, controller: Id) -> Option<i64> {
        self.enclosing(controller, "DeviceUnit").map(|device| self.get(device, "device_hardware_class").int())
    }
}

pub fn register(behaviours: &mut Behaviours) {
    let kinds: [(&str, &[i64]); 7] = [
        ("is_network_switch", &[SWITCH]),
        ("is_network_router", &[ROUTER]),
        ("is_network_tap", &[TAP]),
        ("is_network_filter", &[FIREWALL]),
        ("is_network_lb", &[LOAD_BALANCER]),
        ("is_hardware_nlb", &[LOAD_BALANCER]),
        ("is_network_middlebox", &[TAP, FIREWALL, LOAD_BALANCER]),
    ];
    for (name, classes) in kinds {
        behaviours
            .class("LogicController")
            .derived(name, |world, this| world.hardware_class(this).is_some_and(|it| classes.contains(&it)));
    }
    behaviours
        .class("LogicController")
        .derived("is_dns_server", |world, this| {
            let floor = world.describe(this).0;
            world.has_network() && world.hardware_class(this) == Some(SERVER) && floor == Some(0)
        })
        .derived("nbw_used_last_tick", World::used_bandwidth)
        .derived("free_nbw", |world, this| {
            world.get(this, "installed_nbw").int().saturating_sub(world.used_bandwidth(this))
        });
    behaviours.class("TowerNetworkLink").derived("average_bw_per_tick", |world, this| {
        world.network().and_then(|network| network.carried_by(this)).unwrap_or(0.0).round() as i64
    });
    behaviours
        .class("LinkController")
        .starts("links", |_, _| Variant::array(Some("TowerNetworkLink"), [(); 0]));
    behaviours
        .class("GameWorld")
        .part("link_controller", "LinkController")
        .starts("dns_lookup", |_, _| Variant::dictionary([]))
        .method("put_dns_entry", |world, this, arguments| {
            if let Variant::Dictionary(lookup) = world.get(this, "dns_lookup") {
                lookup.set(arguments.value(0), arguments.value(1));
            }
        })
        .method("lookup_domain", |world, this, arguments| match world.get(this, "dns_lookup") {
            Variant::Dictionary(lookup) => lookup.get(arguments.at(0)),
            _ => None,
        });
}

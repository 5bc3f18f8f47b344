//! How the simulated player builds the network: where capacity is short, and what to buy for it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::adapter::{ROUTER, SERVER, SWITCH, Unit, dns_capacity};
use super::flow::{CORE, DNS, switches_of};
use crate::game::content::{LinkQuote, Product};
use crate::world::World;
use crate::world::tower::economy::Item;

/// A hop gets this much capacity for each traversal of its busiest hour.
const HEADROOM: f64 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Gear {
    Routers,
    DnsServers,
    Switches,
    Links,
}

/// All the gear of one kind on one floor, in traversals a tick.
#[derive(Clone, Copy)]
pub struct Hop {
    index: usize,
    pub gear: Gear,
    pub floor: i64,
    /// In its busiest hour.
    pub load: f64,
    pub capacity: f64,
}

/// A hop with too little capacity.
#[derive(Clone, Copy)]
pub struct Shortfall {
    pub hop: usize,
    pub missing: f64,
    gear: Gear,
    floor: i64,
}

impl Gear {
    pub fn name(self) -> &'static str {
        ["routers", "DNS servers", "switches", "links"][self as usize]
    }

    /// A product's capacity as this gear, by the game's tables.
    fn capacity_of(self, product: &Product) -> Option<i64> {
        let [cpu, memory, bandwidth] = product.cpu_memory_and_bandwidth;
        match (self, product.hardware_class) {
            (Self::Switches, SWITCH) | (Self::Routers, ROUTER) => Some(bandwidth),
            (Self::DnsServers, SERVER) => Some(dns_capacity(cpu, memory, bandwidth)),
            _ => None,
        }
    }
}

/// Of offers with their capacity and cost: the cheapest that covers `missing`, or else the most capacity for the money.
fn best<T>(offers: impl Iterator<Item = (T, i64, i64)>, missing: f64) -> Option<T> {
    let rank = |&(_, capacity, cost): &(T, i64, i64)| match capacity as f64 >= missing {
        true => (0, cost as f64),
        false => (1, cost as f64 / capacity as f64),
    };
    let useful = offers.filter(|(_, capacity, _)| *capacity > 0);
    useful
        .min_by(|a, b| rank(a).0.cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1)))
        .map(|(offer, ..)| offer)
}

impl World {
    /// The core comes first, since all traffic passes it.
    pub fn hops(&mut self) -> Vec<Hop> {
        self.read_changes();
        let Some(network) = self.network() else { return Vec::new() };
        let mut installed = vec![0.0; switches_of(network.floors.len())];
        network
            .units
            .values()
            .for_each(|unit| unit.hop.into_iter().for_each(|hop| installed[hop] += unit.capacity));
        let hop = |(index, capacity): (usize, f64)| {
            let (gear, floor) = match index {
                CORE => (Gear::Routers, 0),
                DNS => (Gear::DnsServers, 0),
                _ => ([Gear::Switches, Gear::Links][index % 2], network.floors[index / 2 - 1]),
            };
            Hop { index, gear, floor, load: network.demand.peak(index), capacity }
        };
        // The core stands on the ground floor, which so needs no link.
        installed
            .into_iter()
            .enumerate()
            .map(hop)
            .filter(|it| (it.gear, it.floor) != (Gear::Links, 0))
            .collect()
    }

    /// The first hop from `first` on that is short.
    pub fn shortfall_from(&mut self, first: usize) -> Option<Shortfall> {
        let shortfall = |it: Hop| Shortfall {
            hop: it.index,
            missing: it.load * HEADROOM - it.capacity,
            gear: it.gear,
            floor: it.floor,
        };
        self.hops().into_iter().map(shortfall).find(|it| it.hop >= first && it.missing > 0.0)
    }

    /// Makes one purchase, and queues its hooks. False if nothing that would help is on sale, or can be paid for.
    pub fn buy_for(&mut self, Shortfall { hop, missing, gear, floor }: Shortfall) -> bool {
        let cash = self.cash();
        if gear == Gear::Links {
            let affordable = LinkQuote::all_for(floor).filter(|link| link.setup_fee <= cash);
            let link = best(affordable.map(|link| (link, link.capacity, link.daily_fee)), missing);
            return link.map(|link| self.lay_link(link, hop, floor)).is_some();
        }
        let offers = self
            .on_sale(|product| gear.capacity_of(product).is_some())
            .into_iter()
            .filter(|(.., price)| *price <= cash);
        let offers = offers.map(|(listing, product, price)| {
            ((listing, price), gear.capacity_of(product).unwrap_or(0), price)
        });
        let Some((listing, price)) = best(offers, missing) else { return false };
        self.order_one(listing, floor);
        self.network()
            .into_iter()
            .for_each(|network| *network.spent_on.entry(gear).or_default() += i128::from(price));
        true
    }

    fn lay_link(&mut self, quote: LinkQuote, hop: usize, floor: i64) {
        self.transact(self.game_node(), (-quote.setup_fee).into(), Item::LinkSetup);
        let (controller, link) = (self.holder("link_controller"), self.create("TowerNetworkLink"));
        self.attach(controller, link);
        self.init(link, "link_descript", format!("{} to floor {floor}", quote.title));
        self.init(link, "installed_nbw", quote.capacity);
        self.init(link, "setup_cost", quote.setup_fee);
        self.init(link, "daily_cost", quote.daily_fee);
        self.init(link, "active", true);
        self.get(controller, "links");
        self.append_if_stored(controller, self.class(controller).field("links"), link);
        let unread =
            Unit { floor, hop: Some(hop), capacity: 0.0, is_working: false, watts: 0.0, daily_fee: 0.0 };
        self.network().into_iter().for_each(|network| _ = network.units.insert(link, unread));
        self.note_gear_changed(link);
        if self.has_listeners() {
            self.announce_entry(link);
        }
    }

    /// What the operator has spent on each kind of device.
    pub fn spent_on_gear(&mut self) -> BTreeMap<Gear, i128> {
        self.network().map(|network| network.spent_on.clone()).unwrap_or_default()
    }

    /// The operator builds no floor while in debt, or past the play options' limit.
    pub fn may_add_floor(&mut self) -> bool {
        let most = self.play_option("floor_build_maximum_floors").int();
        self.cash() >= 0 && (most <= 0 || (self.floor_count() as i64) <= most)
    }
}

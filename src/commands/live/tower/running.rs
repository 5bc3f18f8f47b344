//! One tower as `simulate` plays it, day by day: each floor's users and gear, and how loaded each hop is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::survey::{self, Thing};
use crate::host::{Host, Monitor, Player, Setup};
use crate::package::Sources;
use crate::world::{Gear, Hop, Id};
use crate::{Finding, Result, Severity};

pub const MOST_DAYS: u32 = 200;
const MOST_THINGS: usize = 1_500;

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub sources: Sources,
    pub setup: Setup,
    pub days: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    pub days: Vec<Day>,
    /// Each version of each user and device, which the days point to.
    pub things: Vec<Thing>,
    pub errors: Vec<Finding>,
}

#[derive(Serialize, Deserialize)]
pub struct Day {
    cash: i64,
    service: f64,
    is_alive: bool,
    /// From the lowest.
    floors: Vec<Floor>,
}

#[derive(Default, Serialize, Deserialize)]
struct Floor {
    number: i64,
    name: String,
    /// Each user's index among the things, with the share of its requests that was served today.
    users: Vec<(usize, f64)>,
    devices: Vec<usize>,
    /// Each kind of gear, with its load in its busiest hour and its capacity.
    hops: Vec<(Gear, f64, f64)>,
    /// The products that failed today.
    failed: Vec<String>,
}

pub fn run(request: &Request, monitor: &Monitor) -> Result<Response> {
    let host = request.setup.builder(monitor).quiet(true).start(request.sources.discover()?, Vec::new())?;
    let mut album = Album::default();
    let mut days = Vec::new();
    for _ in 0..request.days.min(MOST_DAYS) {
        let played = Player::DEFAULT.play_day(&host, || Ok(()))?;
        days.push(Day {
            cash: played.cash,
            service: played.service,
            is_alive: played.is_alive,
            floors: album.floors(&host),
        });
    }
    let errors = host.findings().into_iter().filter(|it| it.severity == Severity::Error).collect();
    Ok(Response { days, things: album.things, errors })
}

#[derive(Default)]
struct Album {
    things: Vec<Thing>,
    /// The index of each object's latest version.
    latest: BTreeMap<Id, usize>,
}

impl Album {
    fn index_of(&mut self, id: Id, thing: Thing) -> usize {
        if self.latest.get(&id).is_none_or(|index| self.things[*index] != thing) {
            self.latest.insert(id, self.things.len());
            self.things.push(thing);
        }
        self.latest[&id]
    }

    fn floors(&mut self, host: &Host) -> Vec<Floor> {
        let (things, _) = survey::things(host, MOST_THINGS);
        let rounded = |value: f64| (value * 100.0).round() / 100.0;
        let mut floors = BTreeMap::<i64, Floor>::new();
        host.with_world(|world| {
            for (id, number, thing) in
                things.into_iter().filter_map(|(id, floor, thing)| Some((id, floor?, thing)))
            {
                let floor = floors.entry(number).or_default();
                if world.is_a(id, "User") {
                    floor.users.push((
                        self.index_of(id, thing),
                        rounded(world.get(id, "usage_fulfilment_today").float()),
                    ));
                } else if world.is_a(id, "DeviceUnit") {
                    floor.devices.push(self.index_of(id, thing));
                } else if world.is_a(id, "Location") {
                    floor.name = world.get(id, "display_name").text().to_owned();
                }
            }
            for Hop { gear, floor, load, capacity, .. } in world.hops() {
                floors.entry(floor).or_default().hops.push((gear, rounded(load), capacity));
            }
            world
                .failures_today()
                .iter()
                .for_each(|(floor, product)| floors.entry(*floor).or_default().failed.push(product.clone()));
        });
        floors.into_iter().map(|(number, floor)| Floor { number, ..floor }).collect()
    }
}

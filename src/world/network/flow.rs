//! Steady flows of traffic: what each hop is offered in each hour, and which share of each user's requests is served.
//! These are pure functions, which know no `World`. Traffic and capacity are in traversals a tick.

use std::ops::Range;

use crate::game::content::Request;

pub const HOURS: usize = 24;
/// What a request's DNS look-up costs.
const LOOK_UP: f64 = 1.0;

/// A hop is an index into lists of loads and capacities. These two are the routers of the core, and the DNS servers.
pub const CORE: usize = 0;
pub const DNS: usize = 1;

/// The switches of the floor with that index. Its links are the next hop.
pub fn switches_of(floor: usize) -> usize {
    2 + 2 * floor
}

pub struct Tenant {
    /// An index, not the floor's number.
    pub floor: usize,
    /// The id of its profile, by which requests name their hosts.
    pub kind: usize,
    pub requests: &'static [Request],
    pub periods_per_tick: f64,
    /// A bit for each hour in which it is online.
    pub hours: u32,
}

/// One request of one tenant.
struct Flow {
    tenant: usize,
    per_tick: f64,
    request: &'static Request,
    /// Its hosts, as a range of [`Demand::hosts`]. A flow with no hosts ends in the core.
    hosts: Range<usize>,
}

#[derive(Default)]
pub struct Demand {
    tenants: Vec<Tenant>,
    flows: Vec<Flow>,
    hosts: Vec<usize>,
    /// For each hour, what each hop is offered.
    pub offered: [Vec<f64>; HOURS],
    /// For each hour, the requests that are made in a tick.
    pub requests: [f64; HOURS],
    /// For each hop, the most that it is offered in any hour.
    peaks: Vec<f64>,
}

pub struct Served {
    /// Each tenant's share.
    pub tenants: Vec<f64>,
    /// The requests in a tick that aren't served.
    pub lost: f64,
}

impl Demand {
    pub fn new(tenants: Vec<Tenant>, floors: usize) -> Self {
        let mut of_kind = vec![Vec::new(); tenants.iter().map(|it| it.kind + 1).max().unwrap_or(0)];
        tenants.iter().enumerate().for_each(|(index, tenant)| of_kind[tenant.kind].push(index));
        let (mut demand, hops) = (Self::default(), switches_of(floors));
        // Tenants with the same hours are added up first, which spares a pass for each hour.
        let mut shifts = Vec::<(u32, Vec<f64>, f64)>::new();
        for (index, tenant) in tenants.iter().enumerate() {
            let known = shifts.iter().position(|(hours, ..)| *hours == tenant.hours);
            let (_, load, requests) = match known {
                Some(shift) => &mut shifts[shift],
                None => shifts.push_mut((tenant.hours, vec![0.0; hops], 0.0)),
            };
            for request in tenant.requests {
                let (first, per_tick) = (demand.hosts.len(), request.probability * tenant.periods_per_tick);
                demand.hosts.extend(request.hosts.iter().filter_map(|kind| of_kind.get(*kind)).flatten());
                let hosts = first..demand.hosts.len();
                if hosts.is_empty() && request.needs_host {
                    continue;
                }
                *requests += per_tick;
                load[DNS] += per_tick * LOOK_UP;
                load[CORE] += per_tick * (request.weight + LOOK_UP);
                load[switches_of(tenant.floor)] += per_tick * (request.weight + LOOK_UP);
                let each = per_tick * request.weight / hosts.len() as f64;
                demand.hosts[hosts.clone()]
                    .iter()
                    .for_each(|host| load[switches_of(tenants[*host].floor)] += each);
                demand.flows.push(Flow { tenant: index, per_tick, request, hosts });
            }
        }
        for (hour, offered) in demand.offered.iter_mut().enumerate() {
            *offered = vec![0.0; hops];
            for (_, load, requests) in shifts.iter().filter(|(hours, ..)| hours >> hour & 1 == 1) {
                offered.iter_mut().zip(load).for_each(|(sum, part)| *sum += part);
                demand.requests[hour] += requests;
            }
            // All that a floor's switches carry goes over its links too.
            (0..floors).map(switches_of).for_each(|switches| offered[switches + 1] = offered[switches]);
        }
        let peaks = (0..hops)
            .map(|hop| demand.offered.iter().map(|offered| offered[hop]).fold(0.0, f64::max))
            .collect();
        Self { tenants, peaks, ..demand }
    }

    /// What a hop is offered in its busiest hour.
    pub fn peak(&self, hop: usize) -> f64 {
        self.peaks.get(hop).copied().unwrap_or(0.0)
    }

    /// `None` if no hop is offered more than it can carry, so that all is served.
    pub fn served(&self, hour: usize, capacities: &[f64]) -> Option<Served> {
        let hops = || self.offered[hour].iter().zip(capacities);
        hops().find(|(offered, capacity)| offered > capacity)?;
        let shares: Vec<f64> = hops()
            .map(|(offered, capacity)| if offered > capacity { capacity / offered } else { 1.0 })
            .collect();
        let at_home =
            |tenant: &Tenant| shares[switches_of(tenant.floor)].min(shares[switches_of(tenant.floor) + 1]);
        let at_home: Vec<f64> = self.tenants.iter().map(at_home).collect();
        let (mut own, mut lost) = (vec![Mean::default(); self.tenants.len()], 0.0);
        let mut visits = own.clone();
        for flow in self.flows.iter().filter(|flow| self.tenants[flow.tenant].hours >> hour & 1 == 1) {
            let (to_core, mut whole) =
                (at_home[flow.tenant].min(shares[CORE]).min(shares[DNS]), Mean::default());
            for host in &self.hosts[flow.hosts.clone()] {
                let share = to_core.min(at_home[*host]);
                whole.add(share, 1.0);
                visits[*host].add(share, flow.per_tick / flow.hosts.len() as f64);
            }
            let share = whole.value().unwrap_or(to_core);
            own[flow.tenant].add(share, flow.request.satiety_weight);
            lost += flow.per_tick * (1.0 - share);
        }
        let share = |(own, visits): (&Mean, &Mean)| match (own.value(), visits.value()) {
            (Some(own), Some(visits)) => own.midpoint(visits),
            (own, visits) => own.or(visits).unwrap_or(1.0),
        };
        Some(Served { tenants: own.iter().zip(&visits).map(share).collect(), lost })
    }
}

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    fn add(&mut self, value: f64, weight: f64) {
        self.sum += value * weight;
        self.weight += weight;
    }

    fn value(self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }
}

#[cfg(test)]
mod tests;

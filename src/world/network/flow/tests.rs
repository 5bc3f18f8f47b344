use proptest::prelude::*;

use super::*;
use crate::game::content::{Content, Profile};
use crate::world::World;

/// Each resident is a profile's id and a floor.
fn demand(residents: &[(usize, usize)]) -> Demand {
    let tenant = |&(kind, floor): &(usize, usize)| {
        let profile = &Profile::all()[kind - 1];
        let periods_per_tick = 2.0 / profile.row.number("base_use_period").unwrap();
        Tenant { floor, kind, requests: profile.requests(), periods_per_tick, hours: u32::MAX }
    };
    Demand::new(residents.iter().map(tenant).collect(), 3)
}

#[test]
fn small_towers_offer_what_their_requests_add_up_to() {
    for (residents, expected) in [
        (&[(2, 1)][..], [0.0; 4]),
        (&[(2, 1), (5, 2)], [1.9, 1.1, 1.9, 0.8]),
        (&[(1, 1)], [0.4, 0.0, 0.4, 0.2]),
    ] {
        let peaks =
            [switches_of(1) + 1, switches_of(2) + 1, CORE, DNS].map(|hop| demand(residents).peak(hop));
        assert_eq!(peaks.map(|peak| (peak * 1e6).round() / 1e6), expected);
    }
}

#[test]
fn the_median_tower_offers_what_an_independent_model_found() {
    let expected =
        [(10, [31.0, 11.0, 8.5, 18.0]), (30, [147.0, 52.0, 16.0, 35.0]), (60, [349.0, 121.0, 19.0, 48.0])];
    let median = |mut values: Vec<f64>| {
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    let tower = |seed| {
        let mut world = World::new(crate::Game::named("0.13.4").unwrap(), seed, Content::Real, &[]);
        world.begin_game();
        expected.map(|(day, _)| {
            for floor in world.floor_count() as i64..=day / 2 {
                world.init(world.roots.game_world.unwrap(), "n_days", 2 * (floor - 1));
                world.build_floor(None);
            }
            world.start_network();
            let network = world.network().unwrap();
            let floors: Vec<f64> = (1..=day / 2)
                .map(|floor| network.floor_index(floor))
                .collect::<Vec<_>>()
                .into_iter()
                .map(|it| network.demand.peak(switches_of(it)))
                .collect();
            [
                network.demand.peak(CORE),
                network.demand.peak(DNS),
                median(floors.clone()),
                floors.into_iter().fold(0.0, f64::max),
            ]
        })
    };
    let towers: Vec<_> = (0..200).map(tower).collect();
    for (row, (day, figures)) in expected.iter().enumerate() {
        for (column, figure) in figures.iter().enumerate() {
            let got = median(towers.iter().map(|tower| tower[row][column]).collect());
            assert!((got / figure - 1.0).abs() < 0.15, "day {day}, column {column}: {got} for {figure}");
        }
    }
}

proptest! {
    #[test]
    fn no_hop_carries_too_much_and_more_capacity_never_serves_less(
        residents in prop::collection::vec((1..=152usize, 0..3usize), 1..30),
        capacities in prop::collection::vec(0.0..40.0, 8),
        (hop, more) in (0..8usize, 0.0..40.0),
    ) {
        let demand = demand(&residents);
        let all = || Served { tenants: vec![1.0; residents.len()], lost: 0.0 };
        let before = demand.served(0, &capacities).unwrap_or_else(all);
        // Each request that is served has passed the DNS servers once, and the core with its look-up.
        prop_assert!(demand.requests[0] - before.lost <= capacities[DNS].min(capacities[CORE]) + 1e-9);
        for (tenant, share) in demand.tenants.iter().zip(&before.tenants).filter(|(_, share)| **share < 1.0) {
            for hop in [switches_of(tenant.floor), switches_of(tenant.floor) + 1] {
                prop_assert!(share * demand.offered[0][hop] <= capacities[hop] + 1e-9);
            }
        }
        let mut larger = capacities.clone();
        larger[hop] += more;
        let after = demand.served(0, &larger).unwrap_or_else(all);
        prop_assert!(after.lost <= before.lost + 1e-9);
        prop_assert!(after.tenants.iter().zip(&before.tenants).all(|(after, before)| *after >= before - 1e-9));
    }
}

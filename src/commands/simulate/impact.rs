//! What the mods did to the towers' users and devices, summed over the runs.

use std::collections::BTreeMap;

use crate::host;
use crate::world::World;

/// A mod could give each user a name or a rate of its own.
const MOST_KEYS: usize = 100_000;

#[derive(Default, PartialEq)]
pub struct Impact {
    /// What the mods added to the last day's rates, by floor, by kind of floor and by kind of user.
    pub gain_by_floor: BTreeMap<i64, f64>,
    pub gain_by_floor_kind: BTreeMap<String, f64>,
    pub gain_by_profile: BTreeMap<String, f64>,
    /// The lowest and the highest rate, for each floor and rate without mods.
    pub rates: BTreeMap<(i64, i64), (i64, i64)>,
    /// The lowest floor where a rate was NaN or too large for the game's int.
    pub broken_floor: Option<i64>,
    /// The first day on which the balance wrapped in any run, and that run's seed.
    pub cash_overflow: Option<(u32, u64)>,
    pub devices: usize,
    pub altered_devices: usize,
    /// Each altered property's sum before and after.
    pub alterations: BTreeMap<&'static str, (f64, f64)>,
}

fn add<K: Ord>(totals: &mut BTreeMap<K, f64>, key: K, amount: f64) {
    if totals.len() < MOST_KEYS || totals.contains_key(&key) {
        *totals.entry(key).or_default() += amount;
    }
}

fn least<T: Ord>(known: Option<T>, other: Option<T>) -> Option<T> {
    known.into_iter().chain(other).min()
}

impl Impact {
    pub fn note_day(&mut self, day: u32, seed: u64, played: &host::Day) {
        self.cash_overflow = least(self.cash_overflow, (played.money.overflows > 0).then_some((day, seed)));
    }

    pub fn note_tower(&mut self, world: &mut World) {
        for resident in world.residents() {
            // The lowest int is what the game makes of NaN and of overflow.
            if resident.rate == i64::MIN {
                self.broken_floor = least(self.broken_floor, Some(resident.floor));
                continue;
            }
            let gain = resident.rate as f64 - resident.base_rate as f64;
            add(&mut self.gain_by_floor, resident.floor, gain);
            add(&mut self.gain_by_floor_kind, resident.floor_kind.text().to_owned(), gain);
            add(&mut self.gain_by_profile, resident.profile.text().to_owned(), gain);
            self.note_rates((resident.floor, resident.base_rate), (resident.rate, resident.rate));
        }
        for device in world.alterations() {
            self.devices += 1;
            self.altered_devices += usize::from(!device.is_empty());
            device.iter().for_each(|it| self.note_alteration(it.property, (it.from, it.to)));
        }
    }

    fn note_rates(&mut self, key: (i64, i64), (low, high): (i64, i64)) {
        if self.rates.len() < MOST_KEYS {
            let known = self.rates.entry(key).or_insert((low, high));
            *known = (known.0.min(low), known.1.max(high));
        }
    }

    fn note_alteration(&mut self, property: &'static str, (from, to): (f64, f64)) {
        let sums = self.alterations.entry(property).or_default();
        *sums = (sums.0 + from, sums.1 + to);
    }

    pub fn merge(&mut self, other: Self) {
        other.gain_by_floor.into_iter().for_each(|(key, gain)| add(&mut self.gain_by_floor, key, gain));
        other
            .gain_by_floor_kind
            .into_iter()
            .for_each(|(key, gain)| add(&mut self.gain_by_floor_kind, key, gain));
        other.gain_by_profile.into_iter().for_each(|(key, gain)| add(&mut self.gain_by_profile, key, gain));
        other.rates.into_iter().for_each(|(key, rates)| self.note_rates(key, rates));
        other.alterations.into_iter().for_each(|(property, sums)| self.note_alteration(property, sums));
        self.broken_floor = least(self.broken_floor, other.broken_floor);
        self.cash_overflow = least(self.cash_overflow, other.cash_overflow);
        self.devices += other.devices;
        self.altered_devices += other.altered_devices;
    }
}

//! Rat-fight arenas, their rounds, and the factors by which mods scale a win.

use std::collections::BTreeSet;

const LARGEST_FACTOR: f64 = 4.0;
const LONGEST_MOD_ID: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Round {
    #[default]
    Betting,
    /// With the plain win.
    Fighting(i64),
    /// With the scaled win.
    Collect(i64),
}

#[derive(Default)]
pub struct Arena {
    pub id: String,
    pub name: String,
    pub round: Round,
    /// By mod id, oldest first. Only the newest counts.
    factors: Vec<(String, f64)>,
}

/// What outlives a scene.
#[derive(Clone, Copy, Default)]
pub struct Statistics {
    /// The total of the unscaled wins.
    pub won: i64,
    pub staked: i64,
    pub lost: i64,
}

#[derive(Default)]
pub struct Scene {
    pub arenas: Vec<Arena>,
    pub statistics: Statistics,
    /// The framework has failed to set payout factors up.
    pub factors_unavailable: bool,
    warned: BTreeSet<(String, [String; 2])>,
}

/// The answer to setting a factor.
#[derive(Debug, PartialEq, Eq)]
pub enum Set {
    Refused,
    /// With the other mods on the arena that haven't been warned of yet.
    Done(Vec<String>),
}

fn is_mod_id(id: &str) -> bool {
    (1..=LONGEST_MOD_ID).contains(&id.len())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
}

impl Scene {
    pub fn arena(&mut self, id: &str) -> Option<&mut Arena> {
        self.arenas.iter_mut().find(|arena| arena.id == id)
    }

    /// False if there is one with that id already.
    pub fn add_arena(&mut self, id: &str, name: &str) -> bool {
        let is_new = self.arena(id).is_none();
        self.arenas.extend(is_new.then(|| Arena { id: id.into(), name: name.into(), ..Arena::default() }));
        is_new
    }

    /// A new main scene: arenas and factors are gone.
    pub fn load(&mut self) {
        *self = Self { statistics: self.statistics, ..Self::default() };
    }

    pub fn set_factor(&mut self, mod_id: &str, arena_id: &str, factor: f64) -> Set {
        let allowed =
            !self.factors_unavailable && is_mod_id(mod_id) && (0.0..=LARGEST_FACTOR).contains(&factor);
        let Some(arena) = self.arenas.iter_mut().find(|arena| allowed && arena.id == arena_id) else {
            return Set::Refused;
        };
        arena.factors.retain(|(owner, _)| owner != mod_id);
        let mut others: Vec<String> = arena.factors.iter().map(|(owner, _)| owner.clone()).collect();
        arena.factors.push((mod_id.into(), factor));
        others.retain(|other| {
            let mut pair = [other.clone(), mod_id.into()];
            pair.sort();
            self.warned.insert((arena_id.into(), pair))
        });
        Set::Done(others)
    }

    pub fn factor_count(&self) -> usize {
        self.arenas.iter().map(|arena| arena.factors.len()).sum()
    }

    /// True if the mod had any factor.
    pub fn clear(&mut self, mod_id: &str) -> bool {
        let before = self.factor_count();
        self.arenas.iter_mut().for_each(|arena| arena.factors.retain(|(owner, _)| owner != mod_id));
        self.factor_count() < before
    }

    /// False unless the arena is taking bets.
    pub fn start(&mut self, arena_id: &str, stake: i64, rats: i64) -> bool {
        let Some(arena) = self.arena(arena_id).filter(|arena| arena.round == Round::Betting) else {
            return false;
        };
        arena.round = Round::Fighting(stake.saturating_mul(rats));
        self.statistics.staked = self.statistics.staked.saturating_add(stake);
        true
    }

    /// Reads the factor now, as the round ends. False unless a fight is under way.
    pub fn finish(&mut self, arena_id: &str, won: bool) -> bool {
        let Some(arena) = self.arena(arena_id) else { return false };
        let Round::Fighting(plain) = arena.round else { return false };
        let factor = arena.factors.last().map_or(1.0, |(_, factor)| *factor);
        let scaled = (plain as f64 * factor).round_ties_even() as i64;
        arena.round = if won && scaled > 0 { Round::Collect(scaled) } else { Round::Betting };
        if won {
            self.statistics.won = self.statistics.won.saturating_add(plain);
        } else {
            self.statistics.lost += 1;
        }
        true
    }

    /// What was paid: nothing unless a win is waiting.
    pub fn collect(&mut self, arena_id: &str) -> i64 {
        let Some(arena) = self.arena(arena_id) else { return 0 };
        let Round::Collect(win) = arena.round else { return 0 };
        arena.round = Round::Betting;
        win
    }
}

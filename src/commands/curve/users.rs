//! What users end up paying. Each rate is that of the first user of a fresh game, so it depends on no other that was
//! asked for. Since a game for each is slow, they share one wherever that is shown to give the same rates.

use crate::base::random::stable_hash;
use crate::game::content::Profile;
use crate::{Finding, Host, Object, Result};

/// After a user has come, the mods get ten seconds of frames and then a minute of seconds to set its rate.
const SETTLING: [(u64, Option<f64>); 2] = [(600, None), (60, Some(1.0))];

#[derive(Clone, Copy)]
pub struct Trial {
    pub floor: i64,
    pub base: i64,
    pub profile: &'static Profile,
    /// With the floor, it picks the random numbers.
    pub sample: usize,
}

pub struct Rates<'a> {
    host: &'a Host,
    is_fresh: bool,
    pub findings: Vec<Finding>,
    /// A mod drew random numbers for a user.
    pub is_random: bool,
    draws_in_frames: bool,
    /// A user's rate depends on the users who came before.
    pub depends_on_others: bool,
}

impl<'a> Rates<'a> {
    pub fn new(host: &'a Host) -> Self {
        host.stop_judging_hooks();
        Self {
            host,
            is_fresh: true,
            findings: Vec::new(),
            is_random: false,
            draws_in_frames: false,
            depends_on_others: false,
        }
    }

    pub fn of(&mut self, trials: &[Trial]) -> Result<Vec<f64>> {
        let shared = self.in_one_game(trials)?;
        let [_, .., last] = *trials else { return Ok(shared) };
        // In reverse, each user has others before it. The extra user moves each from an odd place to an even one, or back.
        let extra = (trials.len() % 2 == 1).then_some(last);
        let mut reversed =
            self.in_one_game(&Vec::from_iter(extra.into_iter().chain(trials.iter().rev().copied())))?;
        reversed.drain(..trials.len() % 2);
        let alone = self.in_one_game(&[last])?;
        if are_same(shared.iter().rev(), &reversed) && are_same(shared.last(), &alone) {
            return Ok(shared);
        }
        self.depends_on_others |= !self.draws_in_frames;
        trials.iter().map(|trial| Ok(self.in_one_game(&[*trial])?[0])).collect()
    }

    /// Whether the rate is another once a day has ended.
    pub fn changes_overnight(&mut self, trial: Trial) -> Result<bool> {
        let user = self.settle(&[trial])?[0];
        let before = self.rate_of(user);
        self.host.end_day()?;
        Ok(!are_same([&before], &[self.rate_of(user)]))
    }

    fn in_one_game(&mut self, trials: &[Trial]) -> Result<Vec<f64>> {
        Ok(self.settle(trials)?.into_iter().map(|user| self.rate_of(user)).collect())
    }

    fn settle(&mut self, trials: &[Trial]) -> Result<Vec<Object>> {
        let (host, mut users) = (self.host, Vec::new());
        if !std::mem::take(&mut self.is_fresh) {
            host.restart()?;
        }
        for Trial { floor, base, profile, sample } in trials {
            host.reseed(stable_hash([floor.to_le_bytes(), (*sample as u64).to_le_bytes()].as_flattened()));
            users.push(host.spawn_resident(*floor, profile, *base)?);
            self.is_random |= host.random_draws() > 0;
        }
        let draws = host.random_draws();
        for (frames, delta) in SETTLING.into_iter().filter(|_| host.hears_frames()) {
            host.tick(frames, delta)?;
        }
        self.draws_in_frames |= host.random_draws() != draws;
        self.is_random |= self.draws_in_frames;
        let is_new =
            |finding: &Finding| self.findings.iter().all(|known| known.identity() != finding.identity());
        let new: Vec<Finding> = host.findings().into_iter().filter(is_new).collect();
        self.findings.extend(new);
        Ok(users)
    }

    /// NaN if a mod has freed the user, or left the lowest int, which is what the game makes of NaN and of overflow.
    fn rate_of(&self, user: Object) -> f64 {
        self.host
            .full_payment(user)
            .filter(|rate| *rate != i64::MIN.into())
            .map_or(f64::NAN, |rate| rate as f64)
    }
}

fn are_same<'a>(one: impl IntoIterator<Item = &'a f64>, other: &[f64]) -> bool {
    one.into_iter().map(|rate| rate.to_bits()).eq(other.iter().map(|rate| rate.to_bits()))
}

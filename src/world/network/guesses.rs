//! The numbers that the game's data doesn't give. Each tower draws them from its seed, so a plot's band holds our doubt
//! as well as the dice.

use serde::{Deserialize, Serialize};

use crate::base::error::refuse;
use crate::base::random::Stream;
use crate::base::text::{choices, excerpt};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Guess {
    PowerPrice,
    AdminExpenses,
    FailureChance,
    SurgeChance,
    OutageSeconds,
    RepairSeconds,
    DebtDays,
}

/// Each guess with its name, the range that it is drawn from, and the most that it can be pinned to.
const GUESSES: [(Guess, &str, (f64, f64), f64); 7] = [
    (Guess::PowerPrice, "power_price", (0.05, 0.25), 1e6),
    (Guess::AdminExpenses, "admin_expenses", (50.0, 200.0), 1e9),
    (Guess::FailureChance, "failure_chance", (0.03, 0.12), 1.0),
    (Guess::SurgeChance, "surge_chance", (0.05, 0.2), 1.0),
    (Guess::OutageSeconds, "outage_seconds", (10.0, 60.0), 1e6),
    (Guess::RepairSeconds, "repair_seconds", (20.0, 90.0), 1e6),
    (Guess::DebtDays, "debt_days", (5.0, 10.0), 1e6),
];

/// A guess that is pinned to one value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assumption(Guess, f64);

impl std::str::FromStr for Assumption {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let (name, value) =
            text.split_once('=').map_or((text, ""), |(name, value)| (name.trim(), value.trim()));
        let Some(&(guess, name, _, most)) =
            GUESSES.iter().find(|(_, known, ..)| known.eq_ignore_ascii_case(name))
        else {
            refuse!(
                "the model has no guess `{}`; {}",
                excerpt(name, 60),
                choices(name, GUESSES.map(|it| it.1))
            );
        };
        match value.parse().ok().filter(|value| (0.0..=most).contains(value)) {
            Some(value) => Ok(Self(guess, value)),
            None => refuse!("write {name}=VALUE, with a number from 0 to {most}"),
        }
    }
}

impl std::fmt::Display for Assumption {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}={}", GUESSES[self.0 as usize].1, self.1)
    }
}

pub struct Guesses([f64; GUESSES.len()]);

impl Guesses {
    pub fn draw(seed: u64, pinned: &[Assumption]) -> Self {
        let mut draws = Stream::new(seed, "/guesses", 0);
        let mut values = GUESSES.map(|(_, _, (low, high), _)| low + (high - low) * draws.unit());
        pinned.iter().for_each(|Assumption(guess, value)| values[*guess as usize] = *value);
        Self(values)
    }

    pub fn get(&self, guess: Guess) -> f64 {
        self.0[guess as usize]
    }
}

//! The players and creatures, and the two reward functions that count them.

use towerhost::{Function, Value};

use super::super::arguments::{Domain, FINITE, NOT_NEGATIVE, ORDINAL};
use super::super::rewards::party;

pub const REWARDS: [&str; 2] = ["PlayerReward", "GoblinReward"];

const PARAMETERS: [(&str, Domain); 8] = [
    ("x", FINITE),
    ("y", FINITE),
    ("z", FINITE),
    ("radius", NOT_NEGATIVE),
    ("base", NOT_NEGATIVE),
    ("level", ORDINAL),
    ("player_bonus", NOT_NEGATIVE),
    ("level_bonus", NOT_NEGATIVE),
];

#[derive(Clone)]
pub struct Creature {
    pub prefab: String,
    pub level: i64,
    pub position: [f64; 3],
}

#[derive(Clone, Default)]
pub struct Field {
    pub players: Vec<[f64; 3]>,
    /// `None` once destroyed.
    pub creatures: Vec<Option<Creature>>,
    /// Ids go on from world to world, so that a creature kept from an earlier one is refused.
    pub first_id: i64,
    /// The mods' own functions, by lower-case name, oldest first.
    pub functions: Vec<(String, Function)>,
}

impl Creature {
    pub fn to_value(&self, id: i64) -> Value {
        Value::record([
            ("id", id.into()),
            ("prefab", self.prefab.as_str().into()),
            ("level", self.level.into()),
            ("position", super::position_value(self.position)),
        ])
    }
}

/// What is wrong with giving a reward function that many arguments.
pub fn check_count(name: &str, count: usize) -> Result<(), String> {
    match count {
        8 => Ok(()),
        7 => Err(format!(
            "{name} has seven arguments, as in version 1.0.0, and now takes eight: add :1.0 (in Lua, 1.0) as level_bonus to keep the old result"
        )),
        _ => Err(format!(
            "{name} takes 8 arguments ({}), and is given {count}",
            PARAMETERS.map(|(name, _)| name).join(", ")
        )),
    }
}

/// The number for one of a reward function's parameters, where `None` stands for something that isn't a number.
pub fn check_argument(name: &str, index: usize, number: Option<f64>) -> Result<f64, String> {
    let (parameter, (wanted, allows)) = PARAMETERS[index];
    number
        .filter(|number| allows(*number))
        .ok_or_else(|| format!("bad argument #{} to '{name}' ({parameter} must be {wanted})", index + 1))
}

impl Field {
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions
            .iter()
            .rfind(|(known, function)| known == name && function.is_alive())
            .map(|(_, function)| function)
    }

    /// `name` is one of [`REWARDS`].
    pub fn reward(&self, name: &str, arguments: &[Option<f64>]) -> Result<f64, String> {
        check_count(name, arguments.len())?;
        let mut numbers = [0.0; 8];
        for (index, number) in arguments.iter().enumerate() {
            numbers[index] = check_argument(name, index, *number)?;
        }
        let [x, y, z, radius, base, level, player_bonus, level_bonus] = numbers;
        let is_near = |position: &[f64; 3]| party::within(*position, [x, y, z], radius);
        let goblins = self
            .creatures
            .iter()
            .flatten()
            .filter(|creature| creature.prefab == "Goblin")
            .map(|goblin| goblin.position);
        let near = if name == REWARDS[0] {
            self.players.iter().copied().filter(is_near).count()
        } else {
            goblins.filter(is_near).count()
        };
        Ok(party::reward(base, level, near as f64, player_bonus, level_bonus))
    }
}

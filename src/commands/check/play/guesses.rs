//! Steps that bring the values which a mod compares against. None makes a value that the game couldn't have.

use super::clues::{Clues, Comparison, Literal};
use crate::Game;
use crate::base::text::lua_string;
use crate::commands::check::step::Step;
use crate::game::api::Type;

const MOST_GUESSES: usize = 200;
/// The most cash balances to try. Each one costs a restart.
const MOST_BALANCES: usize = 12;
const HIGHEST_FLOOR: f64 = 500.0;
const LARGEST_VALUE: f64 = 1e7;

/// A class, and the Lua before and after a property that spawns one.
const SPAWNS: [(&str, &str, &str); 3] = [
    ("LogicControllerUser", "game.spawn_user{profile = \"Blogger Hub\", ", "}"),
    ("DeviceUnit", "game.spawn_device{", "}"),
    ("LogicController", "game.spawn_device{logic_controller = {", "}}"),
];

/// The whole numbers to try. It is never negative, and 0 only if the mod names 0.
fn around(comparison: &Comparison) -> Vec<f64> {
    let Literal::Number(value @ 0.0..=LARGEST_VALUE) = comparison.value else { return Vec::new() };
    let near =
        [value.ceil() - 1.0, value.floor() + 1.0].into_iter().filter(|it| comparison.is_order && *it > 0.0);
    Some(value).filter(|it| it.fract() == 0.0).into_iter().chain(near).collect()
}

fn literals(comparison: &Comparison, ty: Type) -> Vec<String> {
    match (comparison.value, ty) {
        (Literal::Number(_), Type::Int) => around(comparison).iter().map(f64::to_string).collect(),
        (Literal::Number(value @ 0.0..=LARGEST_VALUE), Type::Float) => vec![value.to_string()],
        (Literal::Text(text), Type::String) if !text.is_empty() => vec![lua_string(text)],
        _ => Vec::new(),
    }
}

fn each_subject<'a>(clues: &'a Clues) -> impl Iterator<Item = (&'a str, &'a Comparison<'a>)> {
    clues.comparisons.iter().flat_map(|it| it.subjects.iter().map(move |subject| (*subject, it)))
}

fn distinct(lines: impl IntoIterator<Item = String>) -> Vec<Step> {
    let mut seen = std::collections::HashSet::new();
    lines.into_iter().filter(|line| seen.insert(line.clone())).take(MOST_GUESSES).map(Step::lua).collect()
}

pub fn spawns(clues: &Clues, game: Game) -> Vec<Step> {
    let mut lines = Vec::new();
    for (subject, comparison) in each_subject(clues) {
        if matches!(subject, "floor_num" | "current_floor_num") {
            for floor in around(comparison).into_iter().filter(|floor| *floor <= HIGHEST_FLOOR) {
                lines.push(format!("game.spawn_user{{profile = \"Blogger Hub\", floor = {floor}}}"));
                lines.push(format!("game.spawn_device{{floor = {floor}}}"));
            }
            continue;
        }
        for (class, before, after) in SPAWNS {
            let field = game.class(class).and_then(|class| class.field(subject)).filter(|field| field.script);
            let values = field.and_then(|field| field.field_type()).map(|ty| literals(comparison, ty));
            lines.extend(values.iter().flatten().map(|value| format!("{before}{subject} = {value}{after}")));
        }
    }
    distinct(lines)
}

/// Any balance is possible, a debt too.
pub fn balances(clues: &Clues) -> Vec<Step> {
    let balances = each_subject(clues).flat_map(|(subject, comparison)| match comparison.value {
        Literal::Number(cash) if subject == "player_cash_balance" && cash.abs() < 1e15 => {
            [-1, 0, 1].map(|more| cash as i64 + more).into()
        }
        _ => Vec::new(),
    });
    distinct(balances.map(|cash| format!("game.world.player_cash_balance = {cash}")).take(MOST_BALANCES))
}

/// How often to repeat something, so that a counter passes each number up to `most` that the mod compares against.
pub fn count(clues: &Clues, least: u32, most: u32) -> u32 {
    clues.counts.range(..=most).next_back().map_or(0, |count| count + 2).max(least)
}

//! `towerhost.scaling`: building blocks for reward curves.

use towerhost::mlua::{self, Lua, Table};
use towerhost::{Context, Extension};

use super::arguments::{Arguments, COUNT, Domain, FINITE, NOT_NEGATIVE, ORDINAL, as_number, define};
use super::rewards::floors::{self, Point};
use super::rewards::party;

/// A multiplier may have overflowed, since the cap brings it back.
const UP_TO_INFINITY: Domain =
    ("a number, and not NaN or minus infinity", |number| number > f64::NEG_INFINITY);
const MOST_POINTS: usize = 1_000;

type Formula = fn(&Arguments) -> mlua::Result<f64>;

const FORMULAS: &[(&str, Formula)] = &[
    ("logarithmic", |given| {
        let floor = given.number(
            0,
            "floor",
            ("a finite number above -2", |floor| floor.is_finite() && floor > -2.0),
        )?;
        multiplier(given, floor, floors::logarithmic(floor, given.number(1, "factor", FINITE)?))
    }),
    ("linear", |given| {
        let floor = given.number(0, "floor", FINITE)?;
        multiplier(given, floor, floors::linear(floor, given.number(1, "factor", FINITE)?))
    }),
    ("exponential", |given| {
        let floor = given.number(0, "floor", FINITE)?;
        multiplier(given, floor, floors::exponential(floor, given.number(1, "factor", NOT_NEGATIVE)?))
    }),
    ("power", |given| {
        let floor = given.number(0, "floor", FINITE)?;
        multiplier(
            given,
            floor,
            floors::power(floor, given.number(1, "factor", FINITE)?, given.number(2, "exponent", FINITE)?),
        )
    }),
    ("sigmoid", |given| {
        let (floor, low, high) = (
            given.number(0, "floor", FINITE)?,
            given.number(1, "low", FINITE)?,
            given.number(2, "high", FINITE)?,
        );
        let (midpoint, steepness) =
            (given.number(3, "midpoint", FINITE)?, given.number(4, "steepness", FINITE)?);
        multiplier(given, floor, floors::sigmoid(floor, low, high, midpoint, steepness))
    }),
    ("piecewise", |given| {
        let floor = given.number(0, "floor", FINITE)?;
        multiplier(given, floor, floors::piecewise(floor, &points(given)?))
    }),
    ("steps", |given| Ok(floors::steps(given.number(0, "floor", FINITE)?, &points(given)?))),
    ("soft_cap", |given| {
        let (value, knee, cap) = (
            given.number(0, "value", UP_TO_INFINITY)?,
            given.number(1, "knee", FINITE)?,
            given.number(2, "cap", FINITE)?,
        );
        if cap > knee && (cap - knee).is_finite() {
            Ok(floors::soft_cap(value, knee, cap))
        } else {
            given.refuse(2, "cap", "above knee")
        }
    }),
    ("clamp", |given| {
        let (value, (min, max)) = (given.number(0, "value", UP_TO_INFINITY)?, bounds(given, 1)?);
        Ok(value.clamp(min, max))
    }),
    ("apply", |given| {
        Ok(floors::apply(given.number(0, "rate", FINITE)?, given.number(1, "multiplier", UP_TO_INFINITY)?))
    }),
    ("player_reward", |given| {
        let (base, level, players) = (
            given.number(0, "base", NOT_NEGATIVE)?,
            given.number(1, "level", ORDINAL)?,
            given.number(2, "players", COUNT)?,
        );
        Ok(party::reward(
            base,
            level,
            players,
            given.number(3, "player_bonus", NOT_NEGATIVE)?,
            given.number(4, "level_bonus", NOT_NEGATIVE)?,
        ))
    }),
];

/// Passes a result that is finite, or that has only grown past every number on a high floor.
fn multiplier(given: &Arguments, floor: f64, result: f64) -> mlua::Result<f64> {
    let overflowed = result == f64::INFINITY && floor > 0.0;
    if result.is_finite() || overflowed {
        Ok(result)
    } else {
        given.refuse(0, "floor", "one where the result is a finite number")
    }
}

fn bounds(given: &Arguments, first: usize) -> mlua::Result<(f64, f64)> {
    let (min, max) = (given.number(first, "min", FINITE)?, given.number(first + 1, "max", FINITE)?);
    if min <= max && (max - min).is_finite() {
        Ok((min, max))
    } else {
        given.refuse(first, "min", "at most max")
    }
}

fn points(given: &Arguments) -> mlua::Result<Vec<Point>> {
    let point = |item: mlua::Result<mlua::Value>| {
        let pair = item.ok()?.as_table()?.clone();
        let part = |index: i64| as_number(&pair.raw_get(index).ok()?).filter(|number| number.is_finite());
        part(1).zip(part(2))
    };
    let items = given.raw(1).as_table().map(|list| list.sequence_values().take(MOST_POINTS + 1));
    match items.and_then(|items| items.map(point).collect::<Option<Vec<_>>>()) {
        Some(points)
            if (1..=MOST_POINTS).contains(&points.len()) && points.is_sorted_by(|a, b| a.0 < b.0) =>
        {
            Ok(points)
        }
        _ => given.refuse(1, "points", "a list of 1 to 1000 {floor, multiplier} pairs with rising floors"),
    }
}

pub struct Scaling;

impl Extension for Scaling {
    fn name(&self) -> &'static str {
        "scaling"
    }

    fn module(&self, lua: &Lua, context: &Context) -> mlua::Result<Table> {
        let (module, context) = (lua.create_table_with_capacity(0, FORMULAS.len() + 2)?, context.clone());
        FORMULAS.iter().try_for_each(|(name, formula)| define(lua, &module, name, *formula))?;
        define(lua, &module, "randomised", move |given| {
            bounds(given, 0).map(|(min, max)| floors::between(min, max, context.random()))
        })?;
        module.raw_set("MAX_MULTIPLIER", floors::MAX_MULTIPLIER)?;
        Ok(module)
    }

    fn lua_twin(&self) -> Option<&str> {
        Some(include_str!("../../../lua/towerhost/scaling.lua"))
    }
}

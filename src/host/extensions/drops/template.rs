//! EWP's `<name_argument=default>` parameters, which nest and are replaced innermost first.

use towerhost::Value;

use super::field::{Creature, Field, REWARDS, check_argument, check_count};

const DEEPEST: usize = 16;
const LONGEST_RESULT: usize = 10_000;

/// What this host knows of a creature.
const SIMULATED: [&str; 7] = ["x", "y", "z", "prefab", "int", "float", "string"];
/// Other parameters of EWP's own, which aren't mistakes.
const UNSIMULATED: [&str; 30] = [
    "zdo", "pos", "rot", "a", "i", "j", "deg", "rad", "biome", "day", "time", "ticks", "par", "pid", "pname",
    "pchar", "long", "bool", "hash", "vec", "quat", "add", "sub", "mul", "div", "min", "max", "calc",
    "randf", "randi",
];

pub enum Piece {
    Text(String),
    Parameter(Vec<Piece>),
}

pub enum Problem {
    Wrong(String),
    /// With the name of what this host lacks.
    Unsimulated(String),
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self::Wrong(message)
    }
}

pub fn is_built_in(name: &str) -> bool {
    SIMULATED.contains(&name) || reward_named(name).is_some()
}

fn reward_named(name: &str) -> Option<&'static str> {
    REWARDS.into_iter().find(|reward| reward.eq_ignore_ascii_case(name))
}

pub fn parse(text: &str) -> Result<Vec<Piece>, String> {
    let mut open: Vec<Vec<Piece>> = Vec::new();
    let mut pieces = Vec::new();
    for character in text.chars() {
        match (character, pieces.last_mut()) {
            ('<', _) if open.len() == DEEPEST => {
                return Err(format!("parameters nest more than {DEEPEST} deep"));
            }
            ('<', _) => open.push(std::mem::take(&mut pieces)),
            ('>', _) => {
                let inner = std::mem::replace(&mut pieces, open.pop().ok_or("a `>` closes no `<`")?);
                pieces.push(Piece::Parameter(inner));
            }
            (_, Some(Piece::Text(text))) => text.push(character),
            _ => pieces.push(Piece::Text(character.into())),
        }
    }
    if open.is_empty() { Ok(pieces) } else { Err("a `<` is never closed; add the `>`".into()) }
}

/// The lower-case name, the argument after the first `_`, and the default after the last `=`.
fn split(text: &str) -> (String, &str, Option<&str>) {
    let (call, default) = text.rsplit_once('=').map_or((text, None), |(call, default)| (call, Some(default)));
    let (name, argument) = call.split_once('_').unwrap_or((call, ""));
    (name.trim().to_lowercase(), argument, default)
}

pub fn number(text: &str) -> Result<Option<f64>, String> {
    let with_period = text.trim().replace(',', ".");
    match (text.trim().parse().ok(), with_period.parse::<f64>()) {
        (None, Ok(_)) => Err(format!(
            "`{}` has a decimal comma; decimals use a period: {with_period}, and thousands no mark",
            text.trim()
        )),
        (number, _) => Ok(number),
    }
}

fn unknown(name: &str, field: &Field) -> Problem {
    if UNSIMULATED.contains(&name) {
        return Problem::Unsimulated(format!("EWP's <{name}> parameter"));
    }
    let own: std::collections::BTreeSet<_> = field.functions.iter().map(|(name, _)| name.as_str()).collect();
    let known: Vec<&str> = REWARDS.into_iter().chain(own).collect();
    Problem::Wrong(format!(
        "unknown function `{name}`; the functions are {}, and drops.register adds more",
        known.join(", ")
    ))
}

/// Finds what is wrong without a creature, so that a bad save is refused at once.
pub fn check(pieces: &[Piece], field: &Field) -> Result<(), Problem> {
    const LATER: &str = "\u{fffc}";
    for piece in pieces {
        let Piece::Parameter(inner) = piece else { continue };
        check(inner, field)?;
        let outline: String =
            inner.iter().map(|piece| if let Piece::Text(text) = piece { text } else { LATER }).collect();
        let (name, argument, _) = split(&outline);
        if let Some(reward) = reward_named(&name) {
            let parts: Vec<&str> = argument.split(':').collect();
            // An inner parameter of a mod's own may stand for several arguments.
            if parts.len() < 7 && argument.contains(LATER) && !field.functions.is_empty() {
                continue;
            }
            check_count(reward, parts.len())?;
            for (index, part) in parts.into_iter().enumerate().filter(|(_, part)| !part.contains(LATER)) {
                check_argument(reward, index, number(part)?)?;
            }
        } else if !name.contains(LATER) && !is_built_in(&name) && field.function(&name).is_none() {
            return Err(unknown(&name, field));
        }
    }
    Ok(())
}

/// A key such as `levle` in `<int_levle=1>`, for which every creature would get the default.
pub fn misspelt_level(pieces: &[Piece]) -> Option<String> {
    pieces.iter().find_map(|piece| match piece {
        Piece::Parameter(inner) if let [Piece::Text(text)] = &inner[..] => {
            let (name, key, _) = split(text);
            (name == "int" && strsim::damerau_levenshtein(&key.to_lowercase(), "level") == 1)
                .then(|| key.to_owned())
        }
        Piece::Parameter(inner) => misspelt_level(inner),
        Piece::Text(_) => None,
    })
}

/// What a parameter gives is text, and isn't read for parameters again.
pub fn expand(pieces: &[Piece], creature: &Creature, field: &Field) -> Result<String, Problem> {
    let mut result = String::new();
    for piece in pieces {
        match piece {
            Piece::Text(text) => result.push_str(text),
            Piece::Parameter(inner) => {
                result.push_str(&evaluate(&expand(inner, creature, field)?, creature, field)?)
            }
        }
        if result.len() > LONGEST_RESULT {
            return Err(format!("the value grows past {LONGEST_RESULT} characters").into());
        }
    }
    Ok(result)
}

fn evaluate(text: &str, creature: &Creature, field: &Field) -> Result<String, Problem> {
    let (name, argument, default) = split(text);
    let value = match name.as_str() {
        "x" => Some(creature.position[0].to_string()),
        "y" => Some(creature.position[1].to_string()),
        "z" => Some(creature.position[2].to_string()),
        "prefab" => Some(creature.prefab.clone()),
        "int" if argument.eq_ignore_ascii_case("level") => Some(creature.level.to_string()),
        "int" | "float" | "string" => None,
        _ if let Some(reward) = reward_named(&name) => {
            let numbers: Result<Vec<_>, _> = argument.split(':').map(number).collect();
            Some(field.reward(reward, &numbers?)?.to_string())
        }
        _ => {
            let function = field.function(&name).ok_or_else(|| unknown(&name, field))?;
            let arguments = if argument.is_empty() { Vec::new() } else { vec![argument.into()] };
            match function
                .call(&arguments)
                .map_err(|error| format!("the function `{name}` failed: {error}"))?
                .first()
            {
                None | Some(Value::Nil) if default.is_none() => {
                    return Err(format!("the function `{name}` gave nil, and there is no default").into());
                }
                None | Some(Value::Nil) => None,
                Some(value) => Some(value.as_str().map_or_else(|| value.to_string(), Into::into)),
            }
        }
    };
    value.or(default.map(Into::into)).ok_or_else(|| {
        Problem::Unsimulated(format!("the creature's `{argument}`, and <{text}> has no default"))
    })
}

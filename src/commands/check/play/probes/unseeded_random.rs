//! `unseeded-random`: `math.random` ran, and `math.randomseed` never did. Each new Lua state of the game starts with
//! the same seed, so every game gets the same numbers.

use super::Shown;
use crate::commands::check::play::Reached;
use crate::commands::check::play::clues::Clues;
use crate::commands::check::recorder::Place;
use crate::{Code, Finding};

pub fn check(reached: &Reached, clues: &Clues) -> Option<Shown> {
    let has_run = |place: &Place| reached.get(&place.file).is_some_and(|lines| lines.contains(&place.line));
    let draw = clues.draws.iter().find(|place| has_run(place))?;
    let seeding: Vec<Place> = clues.places_of_member("randomseed").collect();
    let help = match seeding.first() {
        _ if seeding.iter().any(has_run) => return None,
        Some(Place { file, line }) => {
            format!("the math.randomseed at {file}:{line} never ran; move it to the top level")
        }
        None => "call math.randomseed(os.time()) once, at the top level".into(),
    };
    let message = "nothing seeds `math.random`, so the game gives the same numbers on every start";
    Some((draw.of(Finding::new(Code::UNSEEDED_RANDOM, message).help(help).about("random")), Vec::new()))
}

//! Finding the probe's lines in a log. Each is `[towerhost-probe] NAME=VALUE [end]`, with anything before and after.

use std::io::Read;
use std::path::Path;

use crate::base::error::refuse;
use crate::{Error, Result};

const START: &str = "[towerhost-probe] ";
const END: &str = " [end]";
const LARGEST_LOG: u64 = 256 << 20;
/// The probe has far fewer facts, and prints no longer names or values.
const MOST_FACTS: usize = 500;
const LONGEST_FACT: usize = 300;

pub fn read(path: &Path) -> Result<Vec<(String, String)>> {
    let (file, mut bytes) = (std::fs::File::open(path).map_err(Error::io(path))?, Vec::new());
    let is_too_large = file.metadata().is_ok_and(|it| it.len() > LARGEST_LOG)
        || file.take(LARGEST_LOG + 1).read_to_end(&mut bytes).map_err(Error::io(path))? as u64 > LARGEST_LOG;
    if is_too_large {
        refuse!(
            "{} is over {} MiB; copy the lines that hold {START}to a file of their own",
            path.display(),
            LARGEST_LOG >> 20
        );
    }
    Ok(facts(&encoding_rs::UTF_8.decode(&bytes).0))
}

/// Each name with its last value, since a log may hold several starts of the game. A line that was cut off is skipped.
pub fn facts(log: &str) -> Vec<(String, String)> {
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "._,()-".contains(letter))
    };
    let bodies = log.split(START).skip(1).filter_map(|rest| Some(rest.lines().next()?.split_once(END)?.0));
    let found = bodies.filter(|body| body.len() <= LONGEST_FACT).filter_map(|body| body.split_once('='));
    let mut facts: Vec<(String, String)> = Vec::new();
    for (name, value) in found.filter(|(name, _)| is_name(name)) {
        match facts.iter().position(|(known, _)| known == name) {
            Some(index) => value.clone_into(&mut facts[index].1),
            None if facts.len() < MOST_FACTS => facts.push((name.into(), value.into())),
            None => {}
        }
    }
    facts
}

//! What an EWP rule file makes a creature drop, by its level and the players beside it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::host::extensions::drops::{Drops, Stack};
use crate::host::{Monitor, Setup};
use crate::package::{ENTRY, File};
use crate::{Finding, Result, Severity};

#[derive(Serialize, Deserialize)]
pub struct Request {
    /// A mod beside the file is loaded, for the functions that it registers.
    pub rules: PathBuf,
    pub setup: Setup,
    pub prefab: String,
    pub levels: Vec<i64>,
    pub players: Vec<i64>,
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    /// The rule file's name.
    pub file: String,
    /// Each level's drops for each number of players, in that order.
    pub dropped: Vec<Vec<Stack>>,
    pub findings: Vec<Finding>,
}

pub fn run(request: &Request, monitor: &Monitor) -> Result<Response> {
    let Request { rules, setup, prefab, levels, players } = request;
    let file = File::read(rules)?;
    let beside = rules
        .parent()
        .map(|folder| Path::new(".").join(folder))
        .filter(|folder| folder.join(ENTRY).is_file());
    let drops = Drops::without_rule_files();
    let host = setup.builder(monitor).quiet(true).extension(drops.clone()).load(beside)?;
    let cases: Vec<_> =
        levels.iter().flat_map(|level| players.iter().map(|party| (*level, *party as usize))).collect();
    let (dropped, of_rules) = drops
        .preview(&file.name, &file.text, prefab, &cases)
        .unwrap_or_else(|error| (Vec::new(), vec![*error]));
    let mut seen = std::collections::HashSet::new();
    let findings = (host.findings().into_iter().filter(|finding| finding.severity > Severity::Note))
        .chain(of_rules.into_iter().filter_map(|finding| file.locate_unless_allowed(finding)))
        .filter(|finding| seen.insert(finding.identity()))
        .collect();
    Ok(Response { file: file.name.clone(), dropped, findings })
}

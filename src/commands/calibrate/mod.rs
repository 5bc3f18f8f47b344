//! Comparing this host with the real game: a mod that prints facts, and a reader of the game's log.

mod log;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::error::refuse;
use crate::commands::writing;
use crate::host::{Monitor, Setup};
use crate::package::ENTRY;
use crate::world::Assumption;
use crate::{Error, Game, Result};

const PROBE: [(&str, &str); 2] = [
    (ENTRY, include_str!("../../../lua/probe/entry.lua")),
    ("mod.jsonc", include_str!("../../../lua/probe/mod.jsonc")),
];

/// What a player is asked to do, played in this host.
const VISIT: &str =
    "game.play_days(5) game.spawn_user{profile = 'Casual Dweller'} game.reload() game.tick(2)";

/// The probe's line that picks the simulated version. It isn't compared.
const VERSION: &str = "game.version";

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub log: PathBuf,
    /// Without it, the version is chosen by the log.
    pub game: Option<Game>,
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    /// The version that the log names, if it does.
    pub logged_version: Option<String>,
    pub simulated: Game,
    /// Those in the log, in its order.
    pub facts: Vec<Fact>,
    /// The facts that the probe prints here and the log lacks.
    pub missing: Vec<String>,
    /// The model's guesses that the log settles. The facts here were read with them.
    pub assumptions: Vec<Assumption>,
}

#[derive(Serialize, Deserialize)]
pub struct Fact {
    pub name: String,
    pub game: String,
    /// `None` if the probe prints no such fact here.
    pub host: Option<String>,
    /// `None` for a fact that depends on the player's tower, and so is only recorded.
    pub same: Option<bool>,
}

/// Writes the probe's files into `folder`. It replaces no file, and passes over one that is there as it would be.
pub fn write_probe(folder: &Path) -> Result<()> {
    let files = PROBE.iter().map(|(name, text)| (folder.join(name), *text));
    let lacking: Vec<_> =
        files.filter(|(path, text)| !std::fs::read(path).is_ok_and(|old| old == text.as_bytes())).collect();
    writing::create_all(&lacking)
}

pub fn run(request: &Request, monitor: &Monitor) -> Result<Response> {
    let mut logged = log::read(&request.log)?;
    let logged_version =
        logged.iter().position(|(name, _)| name == VERSION).map(|index| logged.remove(index).1);
    if logged.is_empty() {
        refuse!(
            "{} has no line from the probe; run `towerhost calibrate --probe DIR`, put DIR in the game's mods folder, \
             enable it, start a game, and give the log of that run",
            request.log.display()
        );
    }
    let simulated = request.game.unwrap_or_else(|| nearest_game(logged_version.as_deref(), &logged));
    let assumptions = settled_guesses(&logged);
    let mut ours = probe_here(simulated, assumptions.clone(), monitor)?;
    ours.retain(|(name, _)| name != VERSION);
    let compare = |(name, game): (String, String)| {
        let host = ours.iter().position(|(known, _)| *known == name).map(|index| ours.remove(index).1);
        Fact { same: is_comparable(&name).then(|| host.as_ref() == Some(&game)), name, game, host }
    };
    let facts = logged.into_iter().map(compare).collect();
    Ok(Response {
        logged_version,
        simulated,
        facts,
        assumptions,
        missing: ours.into_iter().map(|(name, _)| name).filter(|name| is_comparable(name)).collect(),
    })
}

fn is_comparable(name: &str) -> bool {
    !name.starts_with("bill.") && !name.starts_with("service.")
}

fn settled_guesses(logged: &[(String, String)]) -> Vec<Assumption> {
    let mean = |is_wanted: &dyn Fn(&str) -> bool| {
        let (_, values) = logged.iter().find(|(name, _)| is_wanted(name))?;
        let values: Vec<f64> = values.split(' ').map(|it| it.parse().ok()).collect::<Option<_>>()?;
        Some(values.iter().sum::<f64>() / values.len() as f64)
    };
    let of = |wanted: &str| mean(&|name| name == wanted);
    let power_bill = mean(&|name| name.starts_with("bill.") && name.contains("power"));
    let power_price =
        power_bill.zip(of("bill.watts")).map(|(bill, watts)| (-bill / watts * 1e3).round() / 1e3);
    let found = [
        ("admin_expenses", of("money.daily_admin_expenses")),
        ("debt_days", of("options.max_days_in_debt")),
        ("outage_seconds", of("events.outage_seconds")),
        ("power_price", power_price),
    ];
    found.into_iter().filter_map(|(name, value)| format!("{name}={}", value?).parse().ok()).collect()
}

/// The known version with the same Lua bridge and the nearest number. The first bridge can't tell its version.
fn nearest_game(version: Option<&str>, logged: &[(String, String)]) -> Game {
    let parts = |text: &str| text.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u32>>>();
    let name = match version.and_then(parts).as_deref() {
        Some([0, 0..=9, ..] | [0, 10, 0..=6]) => "0.10.0",
        Some([0, 10 | 11, ..]) => "0.10.11",
        Some([0, 12, ..]) => "0.12.7",
        None if logged.iter().any(|(_, value)| value.contains("on_engine_load")) => "0.10.0",
        _ => "",
    };
    Game::named(name).ok().or_else(|| Game::known().next_back()).expect("some versions are built in")
}

fn probe_here(game: Game, assumptions: Vec<Assumption>, monitor: &Monitor) -> Result<Vec<(String, String)>> {
    let folder = tempfile::tempdir().map_err(Error::io(std::env::temp_dir()))?;
    write_probe(folder.path())?;
    let setup = Setup { game: Some(game), as_game: true, assumptions, ..Setup::default() };
    let host = setup.builder(monitor).quiet(true).load([folder.path()])?;
    host.run_scenario("the probe's visit", VISIT)?;
    Ok(log::facts(&host.logs().join("\n")))
}

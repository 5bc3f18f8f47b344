//! `towerhost diff`: what a change to some mods does to the game. Both sides get the same seeds and inputs.

mod replay;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{check, curve, simulate};
use crate::base::finding::new_findings;
use crate::base::text::number;
use crate::host::driver::Scenario;
use crate::host::{Monitor, Setup};
use crate::package::{Collection, Package, Sources, choose_game, settings};
use crate::{Result, Severity};
pub use replay::{Difference, Replay};

pub const DEFAULT_DAYS: u32 = 30;
pub const DEFAULT_RUNS: u32 = 5;
const TOP_FLOOR: i64 = 20;
const BASE_RATE: i64 = 400;

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    /// With no paths, every mod is new.
    pub old: Sources,
    pub new: Sources,
    pub setup: Setup,
    pub days: u32,
    pub runs: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    /// Those whose files differ.
    pub mods: Vec<Compared>,
    pub unchanged_mods: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Compared {
    pub id: String,
    pub is_new: bool,
    pub is_gone: bool,
    /// Its findings are those of `check`.
    pub difference: Difference,
    pub shifts: Vec<Shift>,
    /// The old side's and the new side's. One that can't run has none.
    pub curves: [Option<curve::Series>; 2],
    pub playthroughs: [Option<simulate::Series>; 2],
}

/// A key, command, setting or figure. A side that lacks it has `None`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Shift {
    pub kind: String,
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// One version of one mod, played with the mods that it needs. It is empty where the mod is new or removed.
struct Side {
    mods: Collection,
    setup: Setup,
    checked: check::Response,
}

pub fn run(request: &Request, monitor: &Monitor) -> Result<Response> {
    let (old, new) = (request.old.discover()?, request.new.discover()?);
    settings::apply(&new.packages, &request.setup.overrides)?;
    let pairs: Vec<[Option<&Package>; 2]> = match (&old.packages[..], &new.packages[..]) {
        ([old], [new]) => vec![[Some(old), Some(new)]],
        _ => {
            let ids = BTreeSet::from_iter(old.packages.iter().chain(&new.packages).map(|it| &it.id));
            ids.into_iter()
                .map(|id| [&old, &new].map(|all| all.packages.iter().find(|it| it.id == *id)))
                .collect()
        }
    };
    let mut mods = Vec::new();
    for pair in &pairs {
        let sides = [(&old, pair[0]), (&new, pair[1])]
            .map(|(all, package)| package.map(|it| all.needed_by(it)).unwrap_or_default());
        if contents(&sides[0])? != contents(&sides[1])? {
            mods.push(compare(sides, request, monitor)?);
        }
    }
    Ok(Response { unchanged_mods: pairs.len() - mods.len(), mods })
}

fn contents(mods: &Collection) -> Result<Vec<(String, Option<Vec<u8>>)>> {
    let mut contents = Vec::new();
    for package in &mods.packages {
        let bytes = |name: &str| package.files.get(name).map(|file| file.bytes.clone());
        contents.extend(package.shipped_files()?.into_iter().map(|name| (name.clone(), bytes(&name))));
    }
    Ok(contents)
}

fn compare(sides: [Collection; 2], request: &Request, monitor: &Monitor) -> Result<Compared> {
    let [is_new, is_gone] = sides.each_ref().map(|it| it.packages.is_empty());
    let latest = sides[usize::from(!is_gone)].packages[0].clone();
    let game = choose_game(request.setup.game, std::slice::from_ref(&latest)).0;
    let [old, new] = sides.map(|mut mods| -> Result<Side> {
        // Two unpacked releases may differ in their folders' names, and so in their ids.
        mods.packages.iter_mut().take(1).for_each(|it| it.id.clone_from(&latest.id));
        let setup = Setup {
            overrides: settings::relevant(&mods.packages, &request.setup.overrides),
            ..request.setup.clone()
        };
        let check =
            check::Request { setup: setup.clone(), play: true, each: true, ..check::Request::default() };
        let mut checked = check::run_on(&mods, &check, monitor, |_| {})?;
        checked.findings.retain(|it| it.severity > Severity::Note && it.mod_id.as_ref() == Some(&latest.id));
        checked.mods.truncate(1);
        Ok(Side { mods, setup: Setup { game: Some(game), ..setup }, checked })
    });
    let (old, new) = (old?, new?);

    let scenario = Scenario::inline(
        "the same play",
        &check::life_with(old.checked.mods.iter().chain(&new.checked.mods)),
    );
    let replay = |side: &Side| Replay::of(side.mods.clone(), &side.setup, &scenario, monitor);
    let difference = Difference {
        came: new_findings(&new.checked.findings, &old.checked.findings),
        went: new_findings(&old.checked.findings, &new.checked.findings),
        income: None,
        ..replay(&new)?.since(&replay(&old)?, "the same play")
    };
    let curves = [old.curve(monitor)?, new.curve(monitor)?];
    let playthroughs = [old.playthrough(request, monitor)?, new.playthrough(request, monitor)?];

    let mut shifts = shifts_between([&old, &new].map(Side::offers));
    if let [Some(old), Some(new)] = &curves {
        shifts.extend(shifts_between([old, new].map(rates)));
    }
    if let [Some(old), Some(new)] = &playthroughs {
        shifts.extend(shifts_between([old, new].map(last_day)));
    }
    Ok(Compared { id: latest.id, is_new, is_gone, difference, shifts, curves, playthroughs })
}

/// Values by their kind, their place in its order, and their name.
type Facts = BTreeMap<(&'static str, i64, String), String>;

fn shifts_between([old, new]: [Facts; 2]) -> Vec<Shift> {
    let keys = BTreeSet::from_iter(old.keys().chain(new.keys()));
    let shift = |key @ (kind, _, name): &(&'static str, i64, String)| Shift {
        kind: (*kind).into(),
        name: name.clone(),
        before: old.get(key).cloned(),
        after: new.get(key).cloned(),
    };
    keys.into_iter().map(shift).filter(|it| it.before != it.after).collect()
}

fn rates(curve: &curve::Series) -> Facts {
    curve
        .points
        .iter()
        .map(|it| (("curve", it.floor, format!("daily rate on floor {}", it.floor)), number(it.rate)))
        .collect()
}

fn last_day(series: &simulate::Series) -> Facts {
    let figures = series.days.last().into_iter().flat_map(|day| {
        let percent = |share: f64| format!("{:.1}%", share * 100.0);
        let figures = [
            ("income", number(day.income)),
            ("profit", number(day.profit)),
            ("cash", number(day.cash)),
            ("requests served", percent(day.service)),
            ("towers not lost", percent(day.alive)),
        ];
        (0..).zip(figures).map(|(place, (name, value))| {
            (("playthrough", place, format!("{name} on day {}", day.day)), value)
        })
    });
    figures.collect()
}

impl Side {
    /// Its keys, commands and settings.
    fn offers(&self) -> Facts {
        let inputs = self.checked.mods.iter().flat_map(|it| {
            it.shortcuts
                .iter()
                .map(|key| ("key", key))
                .chain(it.commands.iter().map(|name| ("command", name)))
        });
        let entries = self
            .mods
            .packages
            .first()
            .and_then(|it| it.block().ok())
            .map(|block| block.entries)
            .unwrap_or_default();
        let settings =
            entries.into_iter().map(|entry| (("setting", 0, entry.key), entry.value.literal(false)));
        inputs.map(|(kind, name)| ((kind, 0, name.clone()), "works".into())).chain(settings).collect()
    }

    fn curve(&self, monitor: &Monitor) -> Result<Option<curve::Series>> {
        let grid =
            curve::Grid { looks_further: false, ..curve::Grid::usual((0..=TOP_FLOOR).collect(), BASE_RATE) };
        let request = curve::Request {
            sources: Sources::default(),
            setup: self.setup.clone(),
            grid,
            compare: None,
            expressions: Vec::new(),
        };
        Ok(curve::run_on(Some(&self.mods), &request, monitor)?.series.pop())
    }

    fn playthrough(&self, request: &Request, monitor: &Monitor) -> Result<Option<simulate::Series>> {
        let usual = simulate::Request::new(Sources::default(), self.setup.clone());
        let request =
            simulate::Request { days: request.days, runs: request.runs, finds_keys: false, ..usual };
        Ok(simulate::run_on(&self.mods, &request, monitor)?.series.pop())
    }
}

//! The floors with their residents and devices, each value before and after the mods, and the lines that wrote it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::text::{excerpt, number};
use crate::game::api::Hook;
use crate::package::Package;
use crate::world::Control;
use crate::world::{Id, World};
use crate::{Change, Host, Value};

/// A mod or a console line can make millions of things, and no one reads them all.
const MOST_THINGS: usize = 600;
const MOST_WRITES: usize = 8;
const LONGEST_VALUE: usize = 120;
const LONGEST_SOURCE: usize = 300;

#[derive(Clone, Serialize, Deserialize)]
pub struct Survey {
    day: String,
    cash: i64,
    income: f64,
    income_without_mods: f64,
    /// From the lowest.
    floors: Vec<Floor>,
    /// What the mods changed outside the floors.
    elsewhere: Vec<Thing>,
    unlisted_things: usize,
    /// The texts of the buttons that a player could see.
    buttons: Vec<String>,
    controls: Vec<Control>,
    commands: Vec<String>,
    takes_keys: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Floor {
    number: i64,
    things: Vec<Thing>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Floor,
    Resident,
    Device,
    /// A piece of the screen, such as a label of a mod's panel.
    Control,
    Other,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Thing {
    kind: Kind,
    name: String,
    values: Vec<Property>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Property {
    /// The thing, or the part of it that has the property.
    object: String,
    name: String,
    /// Before the oldest write that is still known.
    before: String,
    after: String,
    /// The latest, oldest first.
    writes: Vec<Write>,
    has_earlier_writes: bool,
    is_from_console: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Write {
    /// `None` for what no mod did. The hook then says who did.
    #[serde(rename = "mod")]
    mod_id: Option<String>,
    hook: String,
    file: Option<String>,
    line: Option<u32>,
    source: Option<String>,
    from: String,
    to: String,
}

pub fn shown(value: &Value) -> String {
    match value {
        Value::Float(float) if float.is_finite() => number(*float),
        other => excerpt(&other.to_string(), LONGEST_VALUE),
    }
}

impl Survey {
    pub fn of(host: &Host) -> Self {
        let (income, controls) = (host.income(), host.with_world(World::controls));
        let (mut buttons, mut waiting) = (Vec::new(), Vec::from_iter(controls.iter().rev()));
        while let Some(control) = waiting.pop() {
            buttons.extend(control.is_button().then(|| control.text.clone()));
            waiting.extend(control.children.iter().rev());
        }
        let mut commands = host.commands();
        for texts in [&mut buttons, &mut commands] {
            let mut seen = std::collections::HashSet::new();
            texts.retain(|text| !text.is_empty() && seen.insert(text.clone()));
            texts.truncate(MOST_THINGS);
        }
        let of_world = |name| host.get(host.world(), name).unwrap_or_default();
        let mut survey = Self {
            day: shown(&of_world("n_days")),
            cash: of_world("player_cash_balance").as_i64().unwrap_or_default(),
            income: income.with_mods as f64,
            income_without_mods: income.without_mods as f64,
            floors: Vec::new(),
            elsewhere: Vec::new(),
            unlisted_things: 0,
            buttons,
            controls,
            commands,
            takes_keys: host.has_hook(Hook::INPUT),
        };
        let (things, unlisted) = things(host, MOST_THINGS);
        let mut floors = BTreeMap::<i64, Vec<Thing>>::new();
        for (_, floor, thing) in things {
            let things = floor.map_or(&mut survey.elsewhere, |floor| floors.entry(floor).or_default());
            things.extend(Some(thing).filter(|thing| !thing.values.is_empty()));
        }
        floors.values_mut().for_each(|things| things.sort_by_key(|thing| thing.kind));
        Self {
            floors: floors.into_iter().map(|(number, things)| Floor { number, things }).collect(),
            unlisted_things: unlisted,
            ..survey
        }
    }
}

/// What tells who wrote a value.
struct Writers {
    mods: Vec<Package>,
    /// What the console last set each property to.
    set_by_script: BTreeMap<(u32, String), Value>,
}

/// The oldest floors, users and devices, and any other object that a mod wrote to, each with its floor. Also counts those left out.
pub fn things(host: &Host, most: usize) -> (Vec<(Id, Option<i64>, Thing)>, usize) {
    let (histories, writers) = (
        host.all_writes(),
        Writers { mods: host.running_mods().packages, set_by_script: host.set_by_scripts() },
    );
    host.with_world(|world| {
        let mut written: BTreeMap<Id, Vec<(Id, &[Change])>> =
            world.floors_users_and_devices().into_iter().map(|id| (id, Vec::new())).collect();
        for writes in &histories {
            let number = writes.first().map(|write| write.target.id);
            if let Some(part) = number.and_then(|number| world.id(number)).filter(|id| !world.is_freed(*id)) {
                let whole = world.enclosing(part, "DeviceUnit").or(world.enclosing(part, "User"));
                written.entry(whole.unwrap_or(part)).or_default().push((part, writes));
            }
        }
        let described = written.iter().take(most).map(|(id, writes)| {
            let (floor, thing) = describe(world, *id, writes, &writers);
            (*id, floor, thing)
        });
        (described.collect(), written.len().saturating_sub(most))
    })
}

/// A thing with its floor: its main value, then each that a mod wrote.
fn describe(
    world: &mut World,
    id: Id,
    written: &[(Id, &[Change])],
    writers: &Writers,
) -> (Option<i64>, Thing) {
    let (floor, label) = world.describe(id);
    let (kind, main) = match () {
        () if world.is_a(id, "User") => (Kind::Resident, Some("daily_rate")),
        () if world.is_a(id, "DeviceUnit") => (Kind::Device, Some("price")),
        () if world.is_a(id, "Location") => (Kind::Floor, None),
        () if world.is_a(id, "Control") => (Kind::Control, None),
        () => (Kind::Other, None),
    };
    let profile = world.inspect(id, "user_profile_name").ok();
    let name = profile.as_ref().and_then(Value::as_str).map_or(label.clone(), |it| format!("{it} ({label})"));
    let mut values: Vec<Property> = written
        .iter()
        .map(|(part, writes)| property(world, *part, &writes[0].property, writes, writers))
        .collect();
    if let Some(main) = main {
        let position = values.iter().position(|value| value.name == main);
        let value =
            position.map_or_else(|| property(world, id, main, &[], writers), |index| values.remove(index));
        values.insert(0, value);
    }
    (floor, Thing { kind, name: excerpt(&name, LONGEST_VALUE), values })
}

fn property(world: &mut World, id: Id, name: &str, writes: &[Change], writers: &Writers) -> Property {
    // What a mod announces, such as a notification, is no property that could be read.
    let now = world.inspect(id, name).ok().or_else(|| Some(writes.last()?.to.clone())).unwrap_or_default();
    let write = |change: &Change| {
        let package = writers.mods.iter().find(|package| package.id == change.mod_id);
        let file = package.zip(change.file.as_ref()).and_then(|(package, file)| package.files.get(file));
        Write {
            mod_id: Some(change.mod_id.clone()),
            hook: change.hook.clone(),
            file: change.file.clone(),
            line: change.line,
            source: file
                .zip(change.line)
                .and_then(|(file, line)| Some(excerpt(file.line(line)?.trim(), LONGEST_SOURCE))),
            from: shown(&change.from),
            to: shown(&change.to),
        }
    };
    let by_script = writers.set_by_script.get(&(id.number(), name.to_owned()));
    // A value that changed between two of the mods' writes was changed by the game, or from the console.
    let gap = |from: &Value, to: &Value| {
        let hook = if by_script == Some(to) { "the console" } else { "the game" }.into();
        (shown(from) != shown(to)).then(|| Write {
            mod_id: None,
            hook,
            file: None,
            line: None,
            source: None,
            from: shown(from),
            to: shown(to),
        })
    };
    let latest = &writes[writes.len().saturating_sub(MOST_WRITES)..];
    let ends = latest.iter().skip(1).map(|it| &it.from).chain([&now]);
    let is_readable = world.inspect(id, name).is_ok();
    let told = latest
        .iter()
        .zip(ends)
        .flat_map(|(it, next)| [Some(write(it)), gap(&it.to, next).filter(|_| is_readable)])
        .flatten()
        .collect();
    Property {
        object: world.handle(id).to_string(),
        is_from_console: by_script == Some(&now),
        name: name.to_owned(),
        before: shown(writes.first().map_or(&now, |first| &first.from)),
        after: shown(&now),
        writes: told,
        has_earlier_writes: writes.len() > MOST_WRITES,
    }
}

//! The floors with their residents and devices, each value before and after the mods, and the lines that wrote it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::text::{excerpt, number};
use crate::game::api::Hook;
use crate::package::Package;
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

#[derive(Clone, Serialize, Deserialize)]
struct Thing {
    kind: Kind,
    name: String,
    values: Vec<Property>,
}

#[derive(Clone, Serialize, Deserialize)]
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
}

#[derive(Clone, Serialize, Deserialize)]
struct Write {
    #[serde(rename = "mod")]
    mod_id: String,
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
        let (income, histories, mods) = (host.income(), host.all_writes(), host.running_mods().packages);
        let mut buttons: Vec<_> =
            host.buttons().into_iter().filter(|it| it.is_visible).map(|it| it.text).collect();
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
            commands,
            takes_keys: host.has_hook(Hook::INPUT),
        };
        host.with_world(|world| survey.list_things(world, &histories, &mods));
        survey
    }

    fn list_things(&mut self, world: &mut World, histories: &[Vec<Change>], mods: &[Package]) {
        let mut written: BTreeMap<Id, Vec<(Id, &[Change])>> =
            world.floors_users_and_devices().into_iter().map(|id| (id, Vec::new())).collect();
        for writes in histories {
            let number = writes.first().map(|write| write.target.id);
            if let Some(part) = number.and_then(|number| world.id(number)).filter(|id| !world.is_freed(*id)) {
                let whole = world.enclosing(part, "DeviceUnit").or(world.enclosing(part, "User"));
                written.entry(whole.unwrap_or(part)).or_default().push((part, writes));
            }
        }
        self.unlisted_things = written.len().saturating_sub(MOST_THINGS);
        let mut floors = BTreeMap::<i64, Vec<Thing>>::new();
        for (id, writes) in written.into_iter().take(MOST_THINGS) {
            let (floor, thing) = describe(world, id, &writes, mods);
            let things = floor.map_or(&mut self.elsewhere, |floor| floors.entry(floor).or_default());
            things.extend(Some(thing).filter(|thing| !thing.values.is_empty()));
        }
        floors.values_mut().for_each(|things| things.sort_by_key(|thing| thing.kind));
        self.floors = floors.into_iter().map(|(number, things)| Floor { number, things }).collect();
    }
}

/// A thing with its floor: its main value, then each that a mod wrote.
fn describe(
    world: &mut World,
    id: Id,
    written: &[(Id, &[Change])],
    mods: &[Package],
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
        .map(|(part, writes)| property(world, *part, &writes[0].property, writes, mods))
        .collect();
    if let Some(main) = main {
        let position = values.iter().position(|value| value.name == main);
        let value =
            position.map_or_else(|| property(world, id, main, &[], mods), |index| values.remove(index));
        values.insert(0, value);
    }
    (floor, Thing { kind, name: excerpt(&name, LONGEST_VALUE), values })
}

fn property(world: &mut World, id: Id, name: &str, writes: &[Change], mods: &[Package]) -> Property {
    // What a mod announces, such as a notification, is no property that could be read.
    let now = world.inspect(id, name).ok().or_else(|| Some(writes.last()?.to.clone())).unwrap_or_default();
    let write = |change: &Change| {
        let package = mods.iter().find(|package| package.id == change.mod_id);
        let file = package.zip(change.file.as_ref()).and_then(|(package, file)| package.files.get(file));
        Write {
            mod_id: change.mod_id.clone(),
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
    Property {
        object: world.handle(id).to_string(),
        name: name.to_owned(),
        before: shown(writes.first().map_or(&now, |first| &first.from)),
        after: shown(&now),
        writes: writes[writes.len().saturating_sub(MOST_WRITES)..].iter().map(write).collect(),
        has_earlier_writes: writes.len() > MOST_WRITES,
    }
}

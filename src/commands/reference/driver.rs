//! The `game` table of scenarios and specs, read from its editor types so that both always agree.

use super::entry::{Entry, EntryKind};

pub const TYPES: &str = include_str!("../../../lua/types/game.lua");

/// The driver's tables, as a script spells them, and their classes in [`TYPES`].
pub const TABLES: [(&str, &str); 3] = [
    ("game", "towerhost.Game"),
    ("game.drops", "towerhost.DropsDriver"),
    ("game.contests", "towerhost.ContestsDriver"),
];

/// The fields and calls of `game` that always give one class of the game's.
pub const OBJECTS: [(&str, &str); 6] = [
    ("world", "GameWorld"),
    ("spawn_user", "LogicControllerUser"),
    ("spawn_device", "DeviceUnit"),
    ("spawn_location", "Location"),
    ("spawn_merchant", "Merchant"),
    ("build_floor", "Location"),
];

/// What [`TYPES`] calls a game object of any class.
pub const ANY_OBJECT: &str = "towerhost.Object";

/// The members of one of the [`TABLES`]; none for another name.
pub fn members(table: &str) -> Vec<Entry> {
    let Some(&(table, class)) = TABLES.iter().find(|(known, _)| *known == table) else { return Vec::new() };
    let lines = TYPES.lines().skip_while(|line| line.strip_prefix("---@class ") != Some(class)).skip(1);
    let fields =
        lines.take_while(|line| line.starts_with("---")).filter_map(|it| it.strip_prefix("---@field "));
    fields.filter_map(|field| Some(Entry { class: Some(table), ..parse(field)? })).collect()
}

/// Reads `name type words`, where the type may be `fun(parameters): result`.
fn parse(field: &'static str) -> Option<Entry> {
    let (name, rest) = field.split_once(' ')?;
    let end = outermost(rest, ' ').find(|at| !rest[..*at].ends_with([':', ','])).unwrap_or(rest.len());
    let class = OBJECTS.iter().find(|(known, _)| *known == name).map_or("Object", |(_, class)| class);
    let ty = rest[..end].replace(ANY_OBJECT, class);
    let entry = match ty.strip_prefix("fun(") {
        Some(call) => {
            let (list, returns) = call.split_at(outermost(call, ')').next()?);
            let (mut parameters, mut start) = (Vec::new(), 0);
            for end in outermost(list, ',').chain([list.len()]).filter(|end| *end > 0) {
                parameters.push(list[start..end].trim().to_owned());
                start = end + 1;
            }
            Entry::callable(EntryKind::Driver, name, parameters, returns.trim_start_matches([')', ':', ' ']))
        }
        None => Entry::new(EntryKind::Driver, name, format!("{name}: {ty}")),
    };
    Some(Entry { note: Some(rest[end..].trim().to_owned()).filter(|note| !note.is_empty()), ..entry })
}

/// The places of `wanted` that no bracket of `text` encloses.
fn outermost(text: &str, wanted: char) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    text.char_indices().filter_map(move |(at, character)| {
        let found = depth == 0 && character == wanted;
        depth += i32::from("({[<".contains(character)) - i32::from(")}]>".contains(character));
        found.then_some(at)
    })
}

//! `unknown-member`, and `banned-access` for members and classes.

use super::guess::guess;
use super::versions_with;
use crate::analysis::wording::cannot_tell;
use crate::base::text::{excerpt, is_slip, nearest};
use crate::game::api::{Class, Member, Type};
use crate::{Code, Finding, Game};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    /// A read of a name whose result the mod tests, as in `if user.is_producer then`.
    Probe,
    Write,
}

/// Judges the use of a name that `class` lacks. `None` when that is no mistake.
pub fn unknown_member(game: Game, class: &'static Class, name: &str, access: Access) -> Option<Finding> {
    let shown = excerpt(name, 60);
    // Authors know their own node by its base, which is also what the typings and the newest table describe.
    let class = game.class("Mod").filter(|_| class.name == "ModLua").unwrap_or(class);
    if class.has_signal(name) {
        let message = match access {
            Access::Write => format!("`{name}` is a signal of {}, so the game drops this write", class.name),
            _ => format!("`{name}` is a signal, which the bridge can't convert, so it reads as nil"),
        };
        let code = if access == Access::Write { Code::IGNORED_WRITE } else { Code::UNCONVERTIBLE_VALUE };
        let finding = Finding::new(code, message).help(format!("use .connect(\"{name}\", fn)")).about(name);
        return Some(finding).filter(|_| access != Access::Probe || !game.subclass_has("Object", name));
    }
    if game.subclass_has(class.name, name) || name.contains('/') || (name == "is" && game.has_object_is()) {
        return None;
    }
    // The tables list none of the engine's constants, and after 0.10.11 only some classes are current.
    let could_be_constant = access != Access::Write && name.len() > 2 && !name.contains(char::is_lowercase);
    if could_be_constant && name.contains('_') || !class.current && slip_of(class, name).is_none() {
        return Some(cannot_tell(&format!("game {game} has {}.{shown}", class.name)).about(name));
    }
    let elsewhere =
        versions_with(|other| other.has_member(class.name, name) || (name == "is" && other.has_object_is()));
    let outcome = if access == Access::Write { "the write is dropped" } else { "it reads as nil" };
    let message = format!("{} has no member `{shown}` in game {game}, so {outcome}", class.name);
    let finding = Finding::new(Code::UNKNOWN_MEMBER, message).about(name);
    let usable = || {
        class.members().filter(|it| access != Access::Write || it.field_type().is_some()).map(|it| it.name)
    };
    Some(match (elsewhere, guess(name, usable()).or_else(|| slip_of(class, name))) {
        (Some(versions), near) => {
            let finding = match successor(class, name).or(near) {
                Some(near) => finding
                    .meaning(near)
                    .help(format!("it exists in {versions}; here the nearest name is `{near}`")),
                None => finding.help(format!("it exists in {versions}")),
            };
            // Testing for a member of another version is how one mod serves both.
            finding.note_if(access == Access::Probe)
        }
        (None, _) if let Some(part) = part_with(game, class, name) => {
            finding.meaning(&format!("{part}.{name}"))
        }
        (None, Some(near)) => finding.meaning(near),
        (None, None) if access == Access::Write => {
            finding.help("game objects take no new fields; keep the value in a Lua table")
        }
        (None, None) => finding.help(format!(
            "no known game version has it; `towerhost api {}` lists what there is",
            class.name
        )),
    })
}

/// The member that `name` is one slip of the keyboard from.
pub fn slip_of(class: &'static Class, name: &str) -> Option<&'static str> {
    class.members().map(|member| member.name).filter(|known| is_slip(name, known)).min()
}

/// The member that took the place of another version's `name`: one that the other lacks, with a word in common.
fn successor(class: &'static Class, name: &str) -> Option<&'static str> {
    let others: Vec<_> = Game::known()
        .filter_map(|game| game.class(class.name))
        .filter(|it| it.member(name).is_some())
        .collect();
    let added = class
        .members()
        .map(|it| it.name)
        .filter(|new| others.iter().any(|other| other.member(new).is_none()));
    let last_word = |name: &str| name.rsplit('_').next().map(str::to_owned);
    nearest(name, added.filter(|new| last_word(new) == last_word(name)))
}

/// The property of `class` that leads to an object with the game's member `name`, as `location` does to `floor_num`.
pub fn part_with(game: Game, class: &'static Class, name: &str) -> Option<&'static str> {
    let has_it = |field: &&Member| match field.field_type() {
        Some(Type::Object(part)) => {
            game.class(part).and_then(|part| part.member(name)).is_some_and(|it| it.script)
        }
        _ => false,
    };
    class.members().filter(has_it).map(|field| field.name).min()
}

/// A signal's name that is one slip away from a known one.
pub fn misspelt_signal(class: &'static Class, signal: &str) -> Option<Finding> {
    let meant = class.signals().find(|known| is_slip(signal, known))?;
    let message = format!("{} has no signal `{signal}`, so the game drops the connection", class.name);
    Some(Finding::new(Code::UNKNOWN_MEMBER, message).meaning(meant).about(signal))
}

/// A name for `create_node` that is one slip away from an engine class's.
pub fn misspelt_class(game: Game, class: &str) -> Option<Finding> {
    if game.class(class).is_some() {
        return None;
    }
    let meant = game.classes().filter(|it| !it.script && is_slip(class, it.name)).map(|it| it.name).min()?;
    let message = format!("there is no class `{class}`, so the game abandons the hook at this create_node");
    Some(Finding::new(Code::BAD_CALL, message).meaning(meant).about(class))
}

pub fn banned_member(name: &str) -> Finding {
    let help = match name {
        "get_singleton" => "reach the game's own singletons with get_node(\"/root/NAME\")",
        _ => "tell objects apart with find_children(\"*\", CLASS), or by a property that only that class has",
    };
    Finding::new(Code::BANNED_ACCESS, format!("the game bans `{name}`: using it raises an error"))
        .help(help)
        .about(name)
}

/// Why `create_node` can't make `class`, if it can't.
pub fn banned_class(game: Game, class: &str) -> Option<Finding> {
    let (message, help) = match game.class(class) {
        _ if crate::game::api::is_banned_class(class) => {
            ("Class name is not allowed", "the game keeps mods away from the system and its files")
        }
        Some(known) if known.script => (
            "Failed to create object from class name",
            "create_node makes engine classes only, such as Node or Label",
        ),
        _ => return None,
    };
    let message = format!("create_node can't make `{class}`: the game abandons the hook with \"{message}\"");
    Some(Finding::new(Code::BANNED_ACCESS, message).help(help).about(class))
}

/// For an engine class that the table lacks: it may well exist in the game.
pub fn unlisted_class(game: Game, class: &str) -> Finding {
    let finding = cannot_tell(&format!("the engine has a class `{}`", excerpt(class, 60)));
    match nearest(class, game.classes().filter(|known| !known.script).map(|known| known.name)) {
        Some(near) => finding.help(format!("if it hasn't, did you mean `{near}`?")),
        None => finding,
    }
}

pub fn differs_by_version(class: &str, member: &str) -> bool {
    let has_it = |game: Game| game.has_member(class, member);
    Game::known().any(has_it) && !Game::known().all(has_it)
}

//! `undefined-global`, and `banned-access` for the standard library.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::guess::guess;
use super::versions_with;
use crate::base::text::excerpt;
use crate::game::api::Type;
use crate::package::File;
use crate::{Code, Finding, Game};

const STANDARD: &str = "_G _VERSION assert bit collectgarbage coroutine debug dofile error gcinfo getfenv getmetatable \
    io ipairs jit load loadfile loadstring math module newproxy next os package pairs pcall print rawequal rawget \
    rawset require select setfenv setmetatable string table tonumber tostring type unpack xpcall";

const LIBRARIES: [(&str, &str); 3] = [
    (
        "math",
        "abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp ldexp log log10 max min modf pow rad random \
         randomseed sin sinh sqrt tan tanh",
    ),
    ("string", "byte char dump find format gmatch gsub len lower match rep reverse sub upper"),
    ("table", "concat foreach foreachi getn insert maxn move remove sort"),
];

/// How many of the mod's own globals on each side of a name, in sorted order, are tried as what it was meant to be.
const NEIGHBOURS: usize = 24;

pub fn is_standard(name: &str) -> bool {
    STANDARD.split(' ').any(|standard| standard == name)
}

/// Judges a read of the global `name` while a mod that has loaded `files` runs. `None` when that is no mistake.
pub fn undefined_global(game: Game, name: &str, files: &[Arc<File>]) -> Option<Finding> {
    let parsed = files.iter().map(|file| file.syntax().ok()).collect::<Option<Vec<_>>>()?;
    if parsed.iter().any(|it| it.globals.dynamic || it.globals.assigned.contains_key(name)) {
        return None;
    }
    let near = parsed.iter().flat_map(|it| {
        let (before, after) =
            (it.globals.assigned.range(..name.to_owned()), it.globals.assigned.range(name.to_owned()..));
        before.rev().take(NEIGHBOURS).chain(after.take(NEIGHBOURS)).map(|(name, _)| name.as_str())
    });
    let is_tested = parsed.iter().any(|it| it.guards().tests_anywhere(name));
    Some(never_defined(game, name, &near.collect())?.note_if(is_tested))
}

/// The finding for a global that isn't among those that the mod has `assigned`, unless the game gives it.
pub fn never_defined(game: Game, name: &str, assigned: &BTreeSet<&str>) -> Option<Finding> {
    let given = || STANDARD.split(' ').chain(game.globals().map(|global| global.name));
    if given().any(|given| given == name) {
        return None;
    }
    let message = format!("the global `{}` is never defined, so it is nil", excerpt(name, 60));
    let finding = Finding::new(Code::UNDEFINED_GLOBAL, message).about(name);
    let near = assigned.range(..name).rev().take(NEIGHBOURS).chain(assigned.range(name..).take(NEIGHBOURS));
    let help = if let Some(versions) = versions_with(|other| other.global(name).is_some()) {
        format!("it exists in {versions}")
    } else if name == "game" {
        "`game` is for scenarios, specs and the console; a mod starts from ModApiV1.get_game_world()"
            .to_owned()
    } else if let Some(&[key @ (b'A'..=b'Z' | b'0'..=b'9')]) = name.strip_prefix("KEY_").map(str::as_bytes) {
        format!("the bridge has no names for keys; write the key's number, {key}")
    } else if game.class(name).is_some() {
        "class names and enums exist only in the typings; write the enum's number".to_owned()
    } else if Type::variant_number(name).is_some() {
        format!("the bridge has no {name}; set one part at a time, as in set_indexed(\"modulate:a\", 0.5)")
    } else if let Some(meant) = guess(name, given().map(|it| -> &str { it }).chain(near.copied())) {
        return Some(finding.meaning(meant));
    } else {
        "define it, or declare it `local` above this line".to_owned()
    };
    Some(finding.help(help))
}

/// Judges a call of `library.name`, for the libraries that other versions of Lua have more functions in.
pub fn missing_function(library: &str, name: &str) -> Option<Finding> {
    let known = LIBRARIES.iter().find(|(known, _)| *known == library)?.1.split(' ');
    if known.clone().any(|known| known == name) {
        return None;
    }
    let message =
        format!("`{library}.{}` is never defined, so calling it raises an error", excerpt(name, 60));
    let finding = Finding::new(Code::UNDEFINED_GLOBAL, message).about(name);
    Some(match guess(name, known) {
        _ if name == "unpack" => finding.help("the game's LuaJIT has the global unpack"),
        Some(meant) => finding.meaning(meant).help(format!("did you mean `{library}.{meant}`?")),
        None => finding.help("the game has the library of Lua 5.1; write this function yourself"),
    })
}

/// Why a standard function such as `io.open` is of no use in the game, if it isn't.
pub fn banned_function(name: &str) -> Option<Finding> {
    let help = match name {
        "io.open" | "io.lines" | "io.input" | "io.output" | "io.tmpfile" => {
            "read the mod's own files with ModFileSystem.open(\"mod://NAME\", 1)"
        }
        "dofile" | "loadfile" | "package.loadlib" => "load the mod's own Lua files with require",
        "io.popen" | "os.execute" | "os.remove" | "os.rename" | "os.tmpname" | "os.exit" => {
            "take this call out"
        }
        _ => return None,
    };
    let message = format!("`{name}` fails in the game, where a mod has no files or processes");
    Some(Finding::new(Code::BANNED_ACCESS, message).help(help).about(name))
}

//! `undefined-global`, and `banned-access` for the standard library.

use std::sync::Arc;

use super::versions_with;
use crate::api::Type;
use crate::package::File;
use crate::text::{excerpt, nearest};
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

/// Judges a read of the global `name` by a mod that is made of `files`. `None` when that is no mistake.
pub fn undefined_global(game: Game, name: &str, files: &[Arc<File>]) -> Option<Finding> {
    let given = STANDARD.split(' ').chain(game.globals());
    let uses = files.iter().map(|file| Some(&file.syntax().ok()?.globals)).collect::<Option<Vec<_>>>()?;
    let accounted_for = uses.iter().any(|it| it.dynamic || it.assigned.contains_key(name));
    let given: Vec<&str> = given.collect();
    if accounted_for || given.contains(&name) {
        return None;
    }
    let assigned = uses.iter().flat_map(|it| it.assigned.keys().map(String::as_str));
    let help = if let Some(versions) = versions_with(|other| other.globals().any(|global| global == name)) {
        format!("it exists in {versions}")
    } else if game.class(name).is_some() {
        "class names and enums exist only in the typings; write the enum's number".to_owned()
    } else if Type::variant_number(name).is_some() {
        format!("the bridge has no {name}; set one part at a time, as in set_indexed(\"modulate:a\", 0.5)")
    } else if let Some(near) = nearest(name, given.into_iter().chain(assigned)) {
        format!("did you mean `{near}`?")
    } else {
        "define it, or declare it `local` above this line".to_owned()
    };
    let message = format!("the global `{}` is never defined, so it is nil", excerpt(name, 60));
    let tested_first = uses.iter().any(|it| it.tested.contains(name));
    Some(Finding::new(Code::UNDEFINED_GLOBAL, message).help(help).about(name).note_if(tested_first))
}

/// Judges a call of `library.name`, for the libraries that other versions of Lua have more functions in.
pub fn missing_function(library: &str, name: &str) -> Option<Finding> {
    let known = LIBRARIES.iter().find(|(known, _)| *known == library)?.1.split(' ');
    if known.clone().any(|known| known == name) {
        return None;
    }
    let help = match nearest(name, known) {
        _ if name == "unpack" => "the game's LuaJIT has the global unpack".to_owned(),
        Some(near) => format!("did you mean `{library}.{near}`?"),
        None => "the game has the library of Lua 5.1; write this function yourself".to_owned(),
    };
    let message =
        format!("`{library}.{}` is never defined, so calling it raises an error", excerpt(name, 60));
    Some(Finding::new(Code::UNDEFINED_GLOBAL, message).help(help).about(name))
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

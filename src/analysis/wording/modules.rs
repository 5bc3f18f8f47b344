//! How the game's `require` finds and reads a module, and what goes wrong.

use crate::base::text::{count, excerpt, nearest};
use crate::package::{File, Files};
use crate::{Code, Finding};

pub const PATH: &str = "mod://?.lua;mod://?/init.lua";
/// The libraries that are loaded before any mod runs.
pub const PRELOADED: [&str; 11] =
    ["_G", "bit", "coroutine", "debug", "io", "jit", "math", "os", "package", "string", "table"];

/// The paths that `require(name)` tries.
pub fn candidates(name: &str, path: &str) -> Vec<String> {
    let name = name.replace('.', "/");
    path.split(';')
        .filter(|template| !template.is_empty())
        .take(32)
        .map(|template| template.replace('?', &name))
        .collect()
}

/// The files that `require(module)` tries, in its order and in lower case.
pub fn file_names(module: &str) -> impl Iterator<Item = String> {
    candidates(module, PATH).into_iter().map(|path| path["mod://".len()..].to_lowercase())
}

pub fn missing(name: &str, files: &Files) -> Finding {
    let listed = files.list().unwrap_or_default();
    let modules: Vec<String> =
        listed.iter().filter_map(|file| Some(file.strip_suffix(".lua")?.replace('/', "."))).collect();
    let help = match name {
        "ffi" | "table.new" | "table.clear" | "string.buffer" => {
            "the game's require skips LuaJIT's built-in modules".to_owned()
        }
        _ if name.starts_with("towerhost.") => {
            "the game has no towerhost modules; `towerhost pack` ships those that have a Lua twin".to_owned()
        }
        _ => match nearest(name, modules.iter().map(String::as_str).filter(|module| *module != "entry")) {
            Some(near) => format!("did you mean require(\"{near}\")?"),
            None => format!("ship {}.lua in the mod's folder", excerpt(name, 80).replace('.', "/")),
        },
    };
    Finding::new(Code::MISSING_MODULE, format!("require finds no module `{}` in the mod", excerpt(name, 80)))
        .help(help)
        .about(name)
}

/// For a module that was found only by ignoring letter case.
pub fn wrong_case(name: &str, asked: &str, file: &File) -> Option<Finding> {
    let differs = asked != file.name && asked.to_lowercase() == file.name.to_lowercase();
    let message =
        format!("`{name}` differs in letter case from {}, so the game finds it only on Windows", file.name);
    differs.then(|| {
        Finding::new(Code::MISSING_MODULE, message).help("spell the name as the file is spelled").about(name)
    })
}

pub fn host_only(name: &str) -> Finding {
    Finding::new(Code::HOST_ONLY, format!("`{name}` is towerhost's own module, which the game lacks"))
        .help("`towerhost pack` puts the Lua twin of a module that has one into the release zip")
        .about(name)
}

/// The bytes of a module that the game compiles. It counts the length in characters and applies it to bytes.
pub fn as_the_game_reads(file: &File) -> (Vec<u8>, Option<Finding>) {
    if file.has_cr_line_ends && file.text.trim_end().contains('\n') {
        let message =
            format!("the lines of {} end in CR alone, so the game reads this module as one line", file.name);
        let finding = Finding::new(Code::SYNTAX_ERROR, message).at(&file.name, 1);
        return (
            file.text.replace('\n', "").into_bytes(),
            Some(finding.help("save it with LF or CRLF line ends")),
        );
    }
    let text = file.text.replace('\r', "");
    let (kept, lost) = text.as_bytes().split_at(text.chars().count());
    let finding = (!lost.is_empty()).then(|| {
        let message = format!(
            "the game cuts the last {} off this module, because it holds non-ASCII text",
            count(lost.len(), "byte")
        );
        Finding::new(Code::TRUNCATED_MODULE, message)
            .at(&file.name, file.line_where(|line| !line.is_ascii()))
            .help("write such characters as escapes, like \\195\\169, or move them to entry.lua")
            .note_if(lost.trim_ascii().is_empty())
    });
    (kept.to_vec(), finding)
}

//! The files that start a mod, and those that fit an existing one for an editor.

mod types;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use types::annotation;

use crate::base::error::refuse;
use crate::base::text::{lua_string, words};
use crate::commands::writing::create_all;
use crate::package::Files;
use crate::package::{Package, choose_game, discover};
use crate::{Error, Game, Result};

/// The file of editor types that declares the game's classes and the bridge's globals.
pub const CLASSES_FILE: &str = "types/classes.lua";

pub const SPEC_TYPES: &str = include_str!("../../../lua/types/spec.lua");

const SETTINGS_FILE: &str = ".luarc.json";
const SPEC_FILE: &str = "spec/entry_spec.lua";
const TEMPLATE_ID: &str = "my-mod";
const TEMPLATE_DATE: &str = "2026-01-01";

const TEMPLATE: [(&str, &str); 4] = [
    ("entry.lua", include_str!("../../../lua/template/entry.lua")),
    ("mod.jsonc", include_str!("../../../lua/template/mod.jsonc")),
    ("metadata.yaml", include_str!("../../../lua/template/metadata.yaml")),
    (SPEC_FILE, include_str!("../../../lua/template/spec/entry_spec.lua")),
];

/// The native modules, and their editor types.
const MODULES: [(&str, &str); 3] = [
    ("scaling", concat!("---@meta towerhost.scaling\n", include_str!("../../../lua/towerhost/scaling.lua"))),
    ("drops", include_str!("../../../lua/types/drops.lua")),
    ("contests", include_str!("../../../lua/types/contests.lua")),
];

/// What was written for one mod.
#[derive(Debug, Serialize, Deserialize)]
pub struct Scaffolded {
    pub id: String,
    /// The version that the editor types describe.
    pub game: Game,
    /// Names inside the mod.
    pub added: Vec<String>,
    /// Files that were there already, and are as they were.
    pub kept: Vec<String>,
}

/// Starts a mod, whose id is the folder's name. It writes every file or none, and never replaces one.
pub fn new(folder: &Path) -> Result<Scaffolded> {
    let absolute = std::path::absolute(folder).map_err(Error::io(folder))?;
    let name = absolute.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let id = Some(words(&name).collect::<Vec<_>>().join("-")).filter(|id| !id.is_empty());
    let id = id.unwrap_or_else(|| TEMPLATE_ID.to_owned());
    let seconds = std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let today =
        chrono::DateTime::from_timestamp(seconds as i64, 0).unwrap_or_default().date_naive().to_string();

    let game = choose_game(None, &[]).0;
    let own = TEMPLATE
        .map(|(name, text)| (name.to_owned(), text.replace(TEMPLATE_DATE, &today).replace(TEMPLATE_ID, &id)));
    let for_editor = editor_files(game, |word| TEMPLATE.iter().any(|(_, text)| text.contains(word)));
    let (added, texts): (Vec<String>, Vec<String>) = own.into_iter().chain(for_editor).unzip();
    create_all(&added.iter().map(|name| inside(folder, name)).zip(texts).collect::<Vec<_>>())?;
    Ok(Scaffolded { id, game, added, kept: Vec::new() })
}

/// Gives the mods under `path` the editor's files and a first spec, where they lack them. It writes all or none.
/// Several mods share one set of the editor's files, in `path` itself. Without `game`, the types are those of the
/// newest version that the most mods accept.
pub fn init(path: &Path, game: Option<Game>) -> Result<Vec<Scaffolded>> {
    let packages = discover(&[path.to_owned()])?.packages;
    if packages.iter().any(|package| package.files.is_archive()) {
        refuse!("nothing can be added to a zip; unpack it, and give its folder");
    }
    let (game, sources) =
        (choose_game(game, &packages).0, packages.iter().map(Package::sources).collect::<Result<Vec<_>>>()?);
    let for_editor = editor_files(game, |word| sources.iter().flatten().any(|file| file.text.contains(word)));
    let mut wanted = packages
        .iter()
        .map(|it| Ok((it.id.clone(), &*it.files, first_spec(it)?)))
        .collect::<Result<Vec<_>>>()?;
    let shared = Files::in_folder(path);
    match &mut wanted[..] {
        [(.., own)] => _ = own.splice(0..0, for_editor),
        _ => wanted.insert(0, ("the folder of mods".into(), &shared, for_editor)),
    }
    let (mut results, mut files) = (Vec::new(), Vec::new());
    for (id, folder, wanted) in wanted {
        let mut result = Scaffolded { id, game, added: Vec::new(), kept: Vec::new() };
        for (name, text) in wanted {
            // lua-language-server reads its settings under either name.
            let other_name = (name == SETTINGS_FILE).then(|| format!("{name}c"));
            match [name.clone()].into_iter().chain(other_name).find(|name| !folder.is_gone(name)) {
                Some(present) => result.kept.push(present),
                None => {
                    files.push((inside(&folder.root, &name), text));
                    result.added.push(name);
                }
            }
        }
        results.push(result);
    }
    create_all(&files)?;
    Ok(results)
}

fn first_spec(package: &Package) -> Result<Vec<(String, String)>> {
    let mut files = Vec::new();
    if !package.files.list_under("spec")?.iter().any(|name| name.to_lowercase().ends_with("_spec.lua")) {
        let spec = include_str!("../../../lua/template/spec/first_spec.lua");
        files.push((SPEC_FILE.into(), spec.replace(&lua_string(TEMPLATE_ID), &lua_string(&package.id))));
    }
    Ok(files)
}

/// The settings and types for lua-language-server. `mentions` says whether the mod's source holds a word.
fn editor_files(game: Game, mentions: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let always = [
        (SETTINGS_FILE, include_str!("../../../lua/template/luarc.json").to_owned()),
        (CLASSES_FILE, types::game_classes(game)),
        ("types/engine.lua", types::engine_classes(game)),
        ("types/game.lua", types::driver(game)),
        ("types/spec.lua", SPEC_TYPES.to_owned()),
    ];
    let used = MODULES.iter().filter(|(name, _)| mentions(&format!("towerhost.{name}")));
    let modules = used.map(|(name, text)| (format!("types/{name}.lua"), (*text).to_owned()));
    always.into_iter().map(|(name, text)| (name.to_owned(), text)).chain(modules).collect()
}

fn inside(folder: &Path, name: &str) -> PathBuf {
    name.split('/').fold(folder.to_owned(), |path, part| path.join(part))
}

//! The workspace as the page is told it. `page/src/types.d.ts` is the other side.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::workspace::Revisions;
use super::workspace::{OpenMod, Workspace};
use crate::Game;
use crate::commands::configure::Key;
use crate::package::block::Setting;
use crate::package::is_editor_file;
use crate::package::metadata::ParameterType;
use crate::package::{Collection, choose_game};

pub fn session(workspace: &Workspace) -> Json {
    let Revisions { curve, playthrough, tower, findings, changes } = workspace.revisions;
    let running: Vec<_> = workspace.running().map(|open| open.package.clone()).collect();
    json!({
        "mods": workspace.mods.iter().map(|open| open_mod(workspace, open)).collect::<Vec<_>>(),
        "games": Game::known().map(Game::version).collect::<Vec<_>>(),
        "game": workspace.setup.game.map(Game::version),
        "default_game": choose_game(None, &running).0.version(),
        "range": workspace.range,
        "edition": workspace.input_revision,
        "is_player": workspace.is_player,
        "revisions": {"curve": curve, "playthrough": playthrough, "network": playthrough, "tower": tower, "findings": findings, "changes": changes},
    })
}

fn open_mod(workspace: &Workspace, open: &OpenMod) -> Json {
    let draft = |key: &Key| workspace.drafts_of(open).find(|draft| draft.key == key.name).map(|it| it.value);
    json!({
        "id": open.package.id,
        "version": open.package.version(),
        "path": open.root().to_string_lossy(),
        "declared": open.package.parameters().len(),
        "on": workspace.is_on(open),
        "is_loaded": workspace.is_loaded(open),
        "is_zip": open.package.files.is_archive(),
        "settings": open.keys.iter().map(|key| setting(key, draft(key))).collect::<Vec<_>>(),
    })
}

fn setting(key: &Key, draft: Option<String>) -> Json {
    let parameter = key.parameter.as_ref();
    // The block is what runs, so its type wins where metadata.yaml disagrees.
    let kind = match (&key.value, parameter.and_then(|it| it.ty)) {
        (Some(Setting::Other(_)), _) => "expression",
        (Some(Setting::Bool(_)), _) | (None, Some(ParameterType::Boolean)) => "boolean",
        (Some(Setting::Number(_)) | None, Some(ParameterType::Integer)) => "integer",
        (Some(Setting::Number(_)), _) | (None, Some(ParameterType::Number)) => "number",
        (Some(Setting::Text(_)) | None, _) => "text",
    };
    json!({
        "name": key.name,
        "label": parameter.and_then(|it| it.label.as_ref()).unwrap_or(&key.name),
        "description": parameter.map_or("", |it| &it.description),
        "kind": kind,
        "min": parameter.and_then(|it| it.min),
        "max": parameter.and_then(|it| it.max),
        "step": parameter.and_then(|it| it.step),
        "options": parameter.map_or(&[][..], |it| &it.options),
        "saved": key.value.as_ref().map(ToString::to_string),
        "draft": draft,
        "is_allowed": parameter.zip(key.value.as_ref()).is_none_or(|(it, value)| it.allows(value)),
    })
}

/// What the start screen offers.
pub fn places(mods_folder: Option<&Path>) -> Json {
    let mut installed = Collection::default();
    let mut folders: Vec<_> =
        mods_folder.into_iter().flat_map(Path::read_dir).flatten().flatten().map(|it| it.path()).collect();
    folders
        .retain(|it| it.is_dir() && !is_editor_file(&it.file_name().unwrap_or_default().to_string_lossy()));
    folders.sort();
    let mut problems: Vec<String> =
        folders.iter().filter_map(|it| installed.add(it).err()).map(|it| it.to_string()).collect();
    for nested in installed.packages.extract_if(.., |it| it.files.root.parent() != mods_folder) {
        problems.push(format!(
            "{} is one folder too deep, so the game won't find it; move it up",
            nested.files.root.display()
        ));
    }
    let installed: Vec<Json> = (installed.packages.iter())
        .map(|it| json!({"id": it.id, "version": it.version(), "path": it.files.root.to_string_lossy()}))
        .collect();
    let home = std::env::home_dir().unwrap_or_default();
    let documents = Some(home.join("Documents")).filter(|folder| folder.is_dir());
    json!({
        "mods_folder": mods_folder.map(Path::to_string_lossy),
        "installed": installed,
        "problems": problems,
        "home": documents.unwrap_or(home).to_string_lossy(),
    })
}

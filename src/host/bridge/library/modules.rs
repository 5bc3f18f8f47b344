//! The one searcher behind `require`: the state's own files, then the extensions' native modules.

use std::sync::Arc;

use crate::analysis::wording::{self, modules};
use crate::host::bridge::state::raise;
use crate::host::bridge::{Native, Reply, Role, SandboxState, Stack};
use crate::package::File;

pub const INTERNALS: &[(&str, Native)] =
    &[("search", search), ("searchpath", searchpath), ("missing", missing)];

/// The first of the candidates that exists, or else the list of what was tried.
fn find(state: &SandboxState, name: &str, path: &str) -> Result<(String, Arc<File>), String> {
    let folders = match &state.role {
        Role::Mod { package, .. } => std::slice::from_ref(&package.files),
        Role::Script { folders } => folders,
    };
    let candidates =
        modules::candidates(&crate::base::text::excerpt(name, 300), &crate::base::text::excerpt(path, 1_000));
    state.meter.charge(2_000 * candidates.len());
    let open =
        |candidate: &String| folders.iter().find_map(|files| files.get(candidate.strip_prefix("mod://")?));
    let found = candidates.iter().find_map(|candidate| Some((candidate.clone(), open(candidate)?)));
    found.ok_or_else(|| candidates.iter().map(|candidate| format!("\n\tno file '{candidate}'")).collect())
}

fn searchpath(stack: &mut Stack, state: &SandboxState) -> Reply {
    match find(state, &stack.text(0)?, &stack.text(1)?) {
        Ok((path, _)) => stack.push_bytes(path),
        Err(tried) => {
            stack.push_nil();
            stack.push_bytes(tried);
            return Ok(2);
        }
    }
    Ok(1)
}

fn search(stack: &mut Stack, state: &SandboxState) -> Reply {
    let name = stack.text(0)?;
    match find(state, &name, &stack.text(1)?) {
        Ok((path, file)) => load(stack, state, &name, &path, &file),
        Err(tried) => {
            let sandbox = state.sandbox();
            let Some(module) =
                state.shared.dispatch.upgrade().and_then(|host| host.native_module(&sandbox, &name))
            else {
                stack.push_bytes(tried);
                return Ok(1);
            };
            if state.mod_id.is_some() {
                state.report(modules::host_only(&name), state.here(stack));
            }
            module
                .and_then(|module| stack.push_mlua(sandbox.lua(), mlua::Value::Table(module)))
                .or_else(|error| raise(error.to_string()))?;
            stack.push_native(give_bound, Some(stack.top()));
            Ok(1)
        }
    }
}

fn load(stack: &mut Stack, state: &SandboxState, name: &str, path: &str, file: &Arc<File>) -> Reply {
    let (chunk, is_mod) = (format!("@{name}"), state.mod_id.is_some());
    state.add_chunk(&chunk, file);
    state.meter.charge(file.text.len());
    let (source, truncation) =
        if is_mod { modules::as_the_game_reads(file) } else { (file.text.clone().into_bytes(), None) };
    let wrong_case = modules::wrong_case(name, path.trim_start_matches("mod://"), file).filter(|_| is_mod);
    let was_cut = truncation.as_ref().is_some_and(|finding| finding.severity > crate::Severity::Note);
    truncation.into_iter().chain(wrong_case).for_each(|finding| state.report(finding, state.here(stack)));
    let loaded = match is_mod && file.is_utf16 {
        true => Err("it is saved as UTF-16".to_owned()),
        false => stack.load_text(&source, &chunk),
    };
    let Err(problem) = loaded else { return Ok(1) };
    let message = format!("error loading module '{name}' from file '{path}':\n\t{problem}");
    let finding = match wording::syntax_error(file, &problem) {
        _ if !is_mod => return raise(message),
        _ if file.is_utf16 => wording::utf16_source(file),
        finding if was_cut => finding.help("the game cut the end off this module; see truncated-module"),
        finding => finding,
    };
    Err(state.explained_error(stack, finding, &message))
}

fn missing(stack: &mut Stack, state: &SandboxState) -> Reply {
    if let Some(package) = state.package() {
        state.meter.charge(200_000);
        state.explain(stack, modules::missing(&stack.text(0)?, &package.files), &stack.text(1)?);
    }
    Ok(0)
}

fn give_bound(stack: &mut Stack, _: &SandboxState) -> Reply {
    stack.push_bound();
    Ok(1)
}

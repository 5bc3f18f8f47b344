//! Members, hooks, globals, configuration keys and driver calls, and the keys that go in tables.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse, Documentation,
    InsertTextFormat, TextEdit,
};

use super::config_facts;
use crate::commands::reference::{Entry, EntryKind, driver, globals};
use crate::frontends::lsp::cursor::Cursor;
use crate::frontends::lsp::meaning::{Known, Owner, Place};
use crate::frontends::lsp::workspace::Workspace;
use crate::game::api::is_banned_member;

pub fn answer(workspace: &Workspace, request: &CompletionParams) -> Option<CompletionResponse> {
    let place = Place::find(workspace, &request.text_document_position)?;
    let mut items = match place.cursor_at(place.offset) {
        Some(cursor) if cursor.is_member() => members(&place, &cursor)?,
        None => super::strings::names(&place)?,
        // A dot that is half of `..` asks for nothing.
        _ if place.document.text()[..place.offset].ends_with(['.', ':']) => return None,
        Some(cursor) if place.is_script() => table_keys(&place, &cursor)?,
        Some(cursor) => plain_names(&place, &cursor, workspace.takes_snippets)?,
    };
    for (index, item) in items.iter_mut().enumerate() {
        item.sort_text = Some(format!("{index:04}"));
    }
    Some(CompletionResponse::Array(items))
}

fn named(name: &str, kind: CompletionItemKind) -> CompletionItem {
    CompletionItem { label: name.into(), kind: Some(kind), ..CompletionItem::default() }
}

fn item(entry: &Entry) -> CompletionItem {
    let kind = match entry.kind {
        EntryKind::Hook => CompletionItemKind::EVENT,
        EntryKind::Constant => CompletionItemKind::CONSTANT,
        _ if entry.parameters.is_some() => CompletionItemKind::METHOD,
        EntryKind::Global => CompletionItemKind::VARIABLE,
        _ => CompletionItemKind::FIELD,
    };
    CompletionItem {
        detail: Some(entry.qualified()),
        documentation: Some(Documentation::String(entry.facts().join("\n\n"))),
        ..named(entry.name, kind)
    }
}

fn members(place: &Place, cursor: &Cursor) -> Option<Vec<CompletionItem>> {
    let Known { it: owner, to_luals: false } = place.owner(cursor)? else { return None };
    let has_colon = cursor.before(1) == ":";
    // A mod must call an Array's methods with a colon, and an object's with a dot.
    let right_sign = match owner {
        Owner::Array if !has_colon => Some(":"),
        Owner::Object(_) | Owner::Driver(_) if has_colon => Some("."),
        _ => None,
    };
    if let Owner::Config = owner {
        return config_keys(place).filter(|_| !has_colon);
    }
    let sign = place.document.range(cursor.span_before(1)?);
    let is_usable = |entry: &&Entry| match owner {
        Owner::Object(class) if is_banned_member(class, entry.name.as_bytes()) => false,
        _ => entry.kind != EntryKind::Enum && (entry.parameters.is_some() || !has_colon),
    };
    let with_right_sign = |entry: &Entry| CompletionItem {
        additional_text_edits: right_sign.map(|right| vec![TextEdit::new(sign, right.into())]),
        ..item(entry)
    };
    Some(place.members(owner).iter().filter(is_usable).map(with_right_sign).collect())
}

fn config_keys(place: &Place) -> Option<Vec<CompletionItem>> {
    let package = place.package?;
    let key = |key: &String| CompletionItem {
        documentation: Some(Documentation::String(config_facts(package, key).join("\n\n"))),
        ..named(key, CompletionItemKind::PROPERTY)
    };
    Some(package.keys().iter().map(key).collect())
}

/// Hooks where a definition can start, and elsewhere the bridge's globals.
fn plain_names(place: &Place, cursor: &Cursor, takes_snippets: bool) -> Option<Vec<CompletionItem>> {
    let text = place.document.text();
    let after_keyword = cursor.before(1) == "function";
    if cursor.before(1) == "local" || (after_keyword && cursor.before(2) == "local") {
        return None;
    }
    let starts_line = cursor.word.start == 0 || text[..cursor.word.start].ends_with('\n');
    let mut items = Vec::new();
    if after_keyword || (starts_line && cursor.is_at_top_level()) {
        let has_parameters = text[cursor.word.end..].starts_with('(');
        for hook in place.game.hooks().filter(|hook| !text.contains(&format!("function {}(", hook.name))) {
            let parameter = Some(hook.parameter).filter(|it| !it.is_empty());
            let head = format!("{}({})", hook.name, parameter.unwrap_or_default());
            let annotation = parameter.filter(|_| place.overlap.has_types()).map(|name| {
                format!(
                    "---@param {name} {}\n",
                    crate::commands::scaffold::annotation(place.game, hook.argument)
                )
            });
            let body = if takes_snippets { "\t$0" } else { "" };
            let inserted = match (has_parameters, after_keyword) {
                (true, _) => hook.name.to_owned(),
                (false, true) => head,
                (false, false) => format!("{}function {head}\n{body}\nend", annotation.unwrap_or_default()),
            };
            items.push(CompletionItem {
                insert_text: Some(inserted),
                insert_text_format: takes_snippets.then_some(InsertTextFormat::SNIPPET),
                ..item(&globals::hook(place.game, hook))
            });
        }
    }
    if !after_keyword && !place.overlap.has_types() && !cursor.name().is_empty() {
        items.extend(globals::all(place.game).map(|global| item(&global)));
    }
    Some(items)
}

/// In a script, the keys of `game.spawn_user { ... }` and of `config = { ... }`.
fn table_keys(place: &Place, cursor: &Cursor) -> Option<Vec<CompletionItem>> {
    let table =
        cursor.bracket().filter(|it| it.opener == "{" && matches!(cursor.before(1), "{" | "," | ";"))?;
    let leading = cursor.leading_to(&table).map(|(_, token)| token).skip_while(|token| *token == "(");
    match leading.take(3).collect::<Vec<_>>()[..] {
        ["=", "config", ..] => config_keys(place),
        [call, ".", "game"] if call.starts_with("spawn_") => {
            let class = place.game.class(driver::OBJECTS.iter().find(|(known, _)| *known == call)?.1)?;
            let floor = matches!(call, "spawn_user").then(|| named("floor", CompletionItemKind::FIELD));
            let members = place.members(Owner::Object(class));
            let properties = members.iter().filter(|entry| entry.kind == EntryKind::Property);
            Some(floor.into_iter().chain(properties.map(item)).collect())
        }
        _ => None,
    }
}

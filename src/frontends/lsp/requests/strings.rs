//! Completion inside a string: classes, signals, modules, keys and the game's content.

use lsp_types::{CompletionItem, CompletionItemKind as Kind, CompletionTextEdit, TextEdit};

use crate::frontends::lsp::cursor::Cursor;
use crate::frontends::lsp::meaning::{Owner, Place};
use crate::game::api::keys;
use crate::game::content::{FloorPlan, Product, Profile, resource};

pub fn names(place: &Place) -> Option<Vec<CompletionItem>> {
    let before = &place.document.text()[..place.offset];
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let (quote, cursor) = before[line_start..].rmatch_indices(['"', '\'']).find_map(|(at, mark)| {
        let quote = line_start + at;
        place.cursor_at(quote).filter(|_| !before[quote + 1..].contains(mark)).map(|cursor| (quote, cursor))
    })?;
    let (kind, mut names) = choices(place, &cursor)?;
    names.sort_unstable();
    names.dedup();
    // An editor's own idea of a word would stop at a space or a dot. In a chord, only the last key is replaced.
    let last_plus = before[quote..].rfind('+').filter(|_| kind == Kind::KEYWORD);
    let range = place.document.range(quote + last_plus.unwrap_or(0) + 1..place.offset);
    let item = |name: String| CompletionItem {
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(
            range,
            name.replace(&before[quote..=quote], &format!("\\{}", &before[quote..=quote])),
        ))),
        label: name,
        kind: Some(kind),
        ..CompletionItem::default()
    };
    Some(names.into_iter().map(item).collect())
}

/// What may stand in the string that opens at `cursor`.
fn choices(place: &Place, cursor: &Cursor) -> Option<(Kind, Vec<String>)> {
    fn of<T: Into<String>>(kind: Kind, names: impl Iterator<Item = T>) -> Option<(Kind, Vec<String>)> {
        Some((kind, names.map(Into::into).collect()))
    }
    let is_key_name = |name: &String| name.chars().all(char::is_alphanumeric);
    // How far back the function or the property is named.
    let back = match (cursor.before(1), cursor.before(2)) {
        ("==" | "~=", ")") => 4,
        ("(" | "=" | "==" | "~=", _) => 2,
        _ => 1,
    };
    let classes = place.game.classes();
    match (cursor.before(back + 2), cursor.before(back)) {
        (_, "create_node") => {
            of(Kind::CLASS, classes.filter(|it| !it.script && it.is_a("Node")).map(|it| it.name))
        }
        ("game", "create") => of(Kind::CLASS, classes.map(|it| it.name)),
        (_, "require") => of(Kind::MODULE, modules(place)?.into_iter()),
        (_, "product" | "product_name") => of(Kind::VALUE, Product::all().iter().map(|it| it.name)),
        (_, "profile" | "user_profile_name") => of(Kind::VALUE, Profile::all().iter().map(|it| it.name)),
        ("game", "build_floor") => of(Kind::VALUE, FloorPlan::all().iter().map(FloorPlan::unique_end)),
        (_, "add_location" | "build_floor_with_sfp") => {
            of(Kind::FILE, FloorPlan::all().iter().map(|it| resource(it.scene)))
        }
        ("game", "press") => of(Kind::KEYWORD, keys::all().map(|(name, _)| name).filter(is_key_name)),
        (_, "as_text" | "as_text_keycode") => {
            of(Kind::KEYWORD, keys::all().map(|(_, code)| keys::godot_name(code)))
        }
        (_, "connect" | "disconnect" | "is_connected" | "emit_signal" | "has_signal") => {
            signals(place, &place.cursor_at(cursor.span_before(back)?.start)?)
        }
        (_, ",") => {
            let call = cursor.call().filter(|call| call.commas == 1)?;
            cursor
                .leading_to(&call)
                .map(|(_, token)| token)
                .take(3)
                .eq(["emit", ".", "game"])
                .then_some(())?;
            // With a dot for the comma, the first argument is the owner of a member.
            let comma = cursor.span_before(1)?.start;
            let text = format!("{}.", &place.document.text()[..comma]);
            signals(place, &Cursor::at(&text, text.len())?)
        }
        _ => None,
    }
}

/// The signals of the object before the member at `member`.
fn signals(place: &Place, member: &Cursor) -> Option<(Kind, Vec<String>)> {
    let Owner::Object(class) = place.owner(member)?.it else { return None };
    Some((Kind::EVENT, class.signals().map(String::from).collect()))
}

fn modules(place: &Place) -> Option<Vec<String>> {
    let package = place.package?;
    let files = package.files.list().ok()?;
    let is_module = |name: &&String| {
        ![&package.entry.name, &place.document.file.name].contains(name)
            && !name.ends_with("_spec.lua")
            && !name.starts_with("types/")
    };
    let own = files.iter().filter(is_module).filter_map(|name| name.strip_suffix(".lua"));
    let own = own.map(|name| name.trim_end_matches("/init").replace('/', "."));
    Some(
        own.chain(crate::host::extensions::bundled().iter().map(|it| format!("towerhost.{}", it.name())))
            .collect(),
    )
}

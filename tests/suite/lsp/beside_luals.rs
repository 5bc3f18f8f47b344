//! With `--beside-luals`, what lua-language-server says is left out, and nothing else.

use serde_json::{Value as Json, json};

use super::editor::Editor;
use crate::support::Scratch;

const ENTRY: &str = "m/entry.lua";
const MISTAKES: &str = "---@param user User
function on_user_spawned(user)
    local floor = user.location
    print(floor.floor_nmu, totl, describe)
end
function on_device_spawned(device) print(device.pirce) end
";

#[test]
fn with_the_editor_types_only_what_that_server_cant_know_is_underlined() {
    let scratch = Scratch::of_mod(MISTAKES);
    let mut editor = Editor::start(&scratch, &["--no-play", "--beside-luals"]);
    editor.open(ENTRY);
    assert_eq!(editor.underlined(ENTRY).len(), 4);
    scratch.run(&["init", "m"]).exits(0);
    editor.save(ENTRY);
    assert_eq!(editor.underlined(ENTRY), ["undefined-global@4:describe", "unknown-member@6:pirce"]);
    assert!(editor.hover(ENTRY, &MISTAKES.replace("_nmu", "_n|mu")).contains("reads as nil"));
    editor.fix(ENTRY, "floor_num");
    editor.set(ENTRY, "if then");
    assert_eq!(editor.underlined(ENTRY), [""; 0]);
    for passes_there in [&"local one_of_too_many\n".repeat(201), "x = 1 & 2", "x = !y", "x = ~1"] {
        editor.set(ENTRY, passes_there);
        assert_eq!(editor.diagnostics(ENTRY)[0]["code"], "syntax-error", "{passes_there}");
    }
}

#[test]
fn completion_and_signatures_come_from_one_server_and_hover_adds_only_facts() {
    let scratch = Scratch::of_mod("");
    scratch.run(&["init", "m"]).exits(0);
    let mut editor = Editor::start(&scratch, &["--no-play", "--beside-luals"]);
    let hook = "function on_user_spawned(user) user.location.| end";
    editor.offers(ENTRY, hook, "floor_num");
    assert_eq!(editor.ask("completion", ENTRY, &format!("---@param user User\n{hook}")), Json::Null);
    assert_eq!(editor.ask("completion", "m/spec/entry_spec.lua", "game.spawn_user{}.|"), Json::Null);
    assert_eq!(editor.ask("signatureHelp", ENTRY, "Mod.connect(|"), Json::Null);
    assert!(editor.hover(ENTRY, "ModApiV1.get_us|ers()").starts_with("Gives all users"));
    let loose = "---@param event InputEvent|any\nfunction on_player_input(event) event. end";
    editor.set(ENTRY, loose);
    let after_dot = editor.place(ENTRY, json!({"line": 1, "character": 38}));
    assert_eq!(editor.request("textDocument/completion", after_dot), Json::Null);
    let snippet = editor.offers(ENTRY, "on_|", "on_player_input");
    assert!(snippet["insertText"].as_str().unwrap().starts_with("---@param event InputEvent|any\n"));
}

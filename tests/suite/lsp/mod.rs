//! `towerhost lsp`, over its protocol. `.ci/editors` tries it in real editors.

mod beside_luals;
mod completion;
mod editor;
mod findings;
mod plays;

use serde_json::json;

use crate::support::Scratch;
use editor::Editor;

#[test]
fn a_request_that_cant_be_answered_gets_an_error_and_the_server_goes_on() {
    let scratch = Scratch::of_mod("");
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    assert_eq!(editor.try_request("textDocument/rename", json!({})).unwrap_err().code, -32601);
    assert_eq!(editor.try_request("textDocument/hover", json!({"position": 3})).unwrap_err().code, -32602);
    editor.notify("textDocument/didOpen", json!({"textDocument": 7}));
    let untitled = json!({"uri": "untitled:Untitled-1", "languageId": "lua", "version": 1, "text": "game."});
    editor.notify("textDocument/didOpen", json!({"textDocument": untitled}));
    editor.set("m/entry.lua", "ModApiV1.");
    let far_away = json!({"line": u32::MAX, "character": u32::MAX});
    let at_end = editor.request("textDocument/completion", editor.place("m/entry.lua", far_away));
    assert!(at_end.as_array().is_some_and(|items| items.len() > 5), "{at_end}");
    editor.request("shutdown", json!(null));
    assert_eq!(editor.try_request("shutdown", json!(null)).unwrap_err().code, -32600);
    assert_eq!(editor.exit(), Some(0));
}

#[test]
fn it_ends_when_its_editor_does_or_is_none() {
    let scratch = Scratch::of_mod("");
    assert_eq!(Editor::start(&scratch, &[]).exit(), Some(1));
    scratch.run(&["lsp"]).refuses("for an editor to start");
}

#[test]
fn every_place_in_a_half_typed_mod_gets_an_answer() {
    let scratch = Scratch::of_mod("");
    let mut editor = Editor::start(&scratch, &["--no-play", "--game", "0.10.11"]);
    let text = "é.\r\nif Mod.name:(\"😀, 1.5 {[=[ --\n) end x.y \"\n$ Mod.";
    editor.set("m/entry.lua", text);
    for (line, content) in text.lines().enumerate() {
        for character in 0..=content.encode_utf16().count() {
            for method in ["completion", "hover", "signatureHelp"] {
                let at = editor.place("m/entry.lua", json!({"line": line, "character": character}));
                assert!(
                    editor.try_request(&format!("textDocument/{method}"), at).is_ok(),
                    "{line}:{character}"
                );
            }
        }
    }
}

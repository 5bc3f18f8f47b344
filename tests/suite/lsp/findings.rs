//! Findings as one types, and their quick fixes.

use serde_json::json;

use super::editor::Editor;
use crate::support::Scratch;

const ENTRY: &str = "m/entry.lua";
const NONE: [&str; 0] = [];

#[test]
fn a_typo_in_unsaved_text_is_underlined_and_mended_whatever_stands_before_it() {
    let line = "function on_user_spawned(user) print('é😀\t') user.dialy_rate = 1";
    for (start, newline) in [("", "\n"), ("\u{feff}", "\r\n"), ("\u{feff}-- 塔\r\n", "\r\n")] {
        let scratch = Scratch::of_mod("");
        let mut editor = Editor::start(&scratch, &["--no-play"]);
        editor.open(ENTRY);
        assert_eq!(editor.underlined(ENTRY), NONE);
        let text = format!("{start}{line}{newline}end{newline}");
        editor.set(ENTRY, &text);
        assert_eq!(
            editor.underlined(ENTRY),
            [format!("unknown-member@{}:dialy_rate", 1 + start.matches('\n').count())]
        );
        assert!(
            editor.diagnostics(ENTRY)[0]["message"].as_str().unwrap().contains("did you mean `daily_rate`?")
        );
        editor.fix(ENTRY, "daily_rate");
        assert_eq!(editor.texts[ENTRY], text.replace("dialy", "daily"));
        assert_eq!(editor.underlined(ENTRY), NONE);
        assert_eq!(scratch.read(ENTRY), "");
    }
}

#[test]
fn a_warning_can_be_allowed_by_a_quick_fix() {
    let scratch = Scratch::of_mod("do\r\n\tprint(Mod.no_such_thing)\r\nend\r\n");
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    editor.open(ENTRY);
    editor.fix(ENTRY, "Allow unknown-member");
    assert_eq!(
        editor.texts[ENTRY],
        "do\r\n\t-- towerhost: allow(unknown-member)\r\n\tprint(Mod.no_such_thing)\r\nend\r\n"
    );
    assert_eq!(editor.underlined(ENTRY), NONE);
}

#[test]
fn manifests_have_findings_too() {
    let scratch = Scratch::with(&[(ENTRY, ""), ("m/mod.jsonc", "{}"), ("m/metadata.yaml", "ID: m")]);
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    editor.set("m/mod.jsonc", "{\n  \"id\": \"m\"\n  \"version\": \"1.0.0\"\n}");
    editor.set("m/metadata.yaml", "ID: m\nParameters: [");
    for name in ["m/mod.jsonc", "m/metadata.yaml"] {
        assert_eq!(editor.diagnostics(name)[0]["code"], "bad-manifest", "{name}");
    }
    editor.set("m/metadata.yaml", "ID: m");
    assert_eq!(editor.underlined("m/metadata.yaml"), NONE);
}

#[test]
fn findings_follow_edits_into_closed_files_and_go_with_the_mods_last_file() {
    let helper = "return function(it) print(it.floor_nmu) end";
    let scratch = Scratch::with(&[(ENTRY, "require('lib.my helper')"), ("m/lib/my helper.lua", helper)]);
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    editor.open(ENTRY);
    assert_eq!(editor.underlined("m/lib/my helper.lua"), NONE);
    editor.set(ENTRY, "local help = require('lib.my helper') function on_location_spawned(it) help(it) end");
    assert_eq!(editor.underlined("m/lib/my helper.lua"), ["unknown-member@1:floor_nmu"]);

    scratch.write("m/lib/my helper.lua", format!("\n{helper}"));
    let changes = json!([{"uri": editor.uri("m/lib/my helper.lua"), "type": 2}]);
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": changes}));
    assert_eq!(editor.underlined("m/lib/my helper.lua"), ["unknown-member@2:floor_nmu"]);
    editor.close(ENTRY);
    assert_eq!(editor.underlined("m/lib/my helper.lua"), NONE);
}

#[test]
fn a_dependency_is_missing_only_if_it_isnt_beside_the_mod() {
    let manifest = r#"{"id": "m", "version": "1.0.0", "dependencies": {"base": "*"}}"#;
    let scratch = Scratch::with(&[(ENTRY, ""), ("m/mod.jsonc", manifest)]);
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    editor.open("m/mod.jsonc");
    assert_eq!(editor.diagnostics("m/mod.jsonc")[0]["code"], "dependency");
    scratch.write("base/entry.lua", "print(Mod.its_own_mistake)");
    editor.save("m/mod.jsonc");
    assert_eq!([editor.underlined("m/mod.jsonc"), editor.underlined(ENTRY)].concat(), NONE);
}

#[test]
fn a_wrong_encoding_on_disk_is_found_though_the_editor_hides_it() {
    let scratch = Scratch::with(&[]);
    scratch.write(ENTRY, "\u{feff}print(1)".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    editor.set(ENTRY, "print(1)");
    assert!(editor.diagnostics(ENTRY)[0]["message"].as_str().unwrap().contains("UTF-16"));
}

#[test]
fn lua_outside_a_mod_gets_no_findings_until_an_entry_file_is_saved_beside_it() {
    let scratch = Scratch::with(&[("m/helper.lua", "print(")]);
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    editor.open("m/helper.lua");
    assert_eq!(editor.underlined("m/helper.lua"), NONE);
    editor.set(ENTRY, "require('helper')");
    editor.save(ENTRY);
    assert_eq!(editor.underlined("m/helper.lua").len(), 1);
}

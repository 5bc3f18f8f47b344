//! Completion, hover and signature help. A `|` stands for the cursor.

use serde_json::{Value as Json, json};

use super::editor::Editor;
use crate::support::Scratch;

const ENTRY: &str = "m/entry.lua";
const SPEC: &str = "m/spec/new_spec.lua";

pub fn item(items: &Json, label: &str) -> Option<Json> {
    items.as_array()?.iter().find(|item| item["label"] == label).cloned()
}

impl Editor<'_> {
    #[track_caller]
    pub fn offers(&mut self, name: &str, text: &str, label: &str) -> Json {
        item(&self.ask("completion", name, text), label)
            .unwrap_or_else(|| panic!("no `{label}` for:\n{text}"))
    }

    pub fn hover(&mut self, name: &str, text: &str) -> String {
        self.ask("hover", name, text)["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }
}

#[test]
fn members_complete_on_any_half_typed_line_with_no_annotation() {
    let scratch = Scratch::of_mod("");
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    for body in [
        "user.location.|\nend",
        "user.location.|",
        "user.location.flo|\r\nprint(1)\r\nend",
        "user.location.flo|or = 3\nend",
        "user.location.in|\nend",
        "local at = user.location\nif at.|\nend",
        "if user.location.| then\nend\nend",
        "if true then\nelseif user.location.|\nend\nend",
        "for index = 1, user.location.|\nend",
        "print('é😀', math.max(1, { user.location.|\nend",
        "pcall(function()\nrepeat print(user\n.location\n.|",
        "user.\nlocal a = = 1\nuser.location.|\nend",
        "user.location.|\nend\nlocal broken = = 1",
    ] {
        editor.offers(ENTRY, &format!("function on_user_spawned(user)\n{body}"), "floor_num");
    }
    // Here the type comes from below the unfinished line.
    let helper = "local function show(it)\nif it.|\nend\nfunction on_device_spawned(device) show(device) end";
    editor.offers(ENTRY, helper, "logic_controller");
}

#[test]
fn types_cross_modules_and_the_games_own_members_come_first() {
    let scratch =
        Scratch::with(&[(ENTRY, "function on_user_spawned(user) require('lib.rates').apply(user) end")]);
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    let items = editor.ask(
        "completion",
        "m/lib/rates.lua",
        "local M = {}\nfunction M.apply(it)\nit.|\nend\nreturn M",
    );
    let [rate, engines] = ["daily_rate", "add_child"].map(|name| item(&items, name).unwrap());
    assert_eq!(rate["detail"], "User.daily_rate: int");
    assert!(rate["sortText"].as_str() < engines["sortText"].as_str());
    assert!(item(&items, "get_script").is_some());
}

#[test]
fn a_method_completes_with_the_sign_that_the_game_needs() {
    let scratch = Scratch::of_mod("");
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    let mut sign = |text, label| editor.offers(ENTRY, text, label)["additionalTextEdits"][0].clone();
    let range = json!({"start": {"line": 0, "character": 8}, "end": {"line": 0, "character": 9}});
    assert_eq!(sign("ModApiV1:|", "get_users"), json!({"range": range, "newText": "."}));
    assert_eq!(sign("ModApiV1.get_users().|", "size")["newText"], ":");
    assert_eq!(sign("ModApiV1.get_users():|", "iter"), Json::Null);
}

#[test]
fn general_lua_comments_and_strings_get_nothing() {
    let scratch = Scratch::of_mod("");
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    for text in [
        "math.|",
        "local t = {a = 1} t.|",
        "-- Mod.|",
        "--[[\nMod.|",
        "x = 'Mod.|",
        "x = Mod..|",
        "x = 1.|",
        "game.|",
    ] {
        assert_eq!(editor.ask("completion", ENTRY, text), Json::Null, "{text}");
    }
}

#[test]
fn hooks_and_globals_are_those_of_the_mods_version() {
    let scratch = Scratch::with(&[(ENTRY, ""), ("m/metadata.yaml", "ID: m")]);
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    assert_eq!(
        editor.offers(ENTRY, "on_u|", "on_user_spawned")["insertText"],
        "function on_user_spawned(user)\n\t$0\nend"
    );
    let items = editor.ask("completion", ENTRY, "function on_mod_load() end\nfunction on_|");
    assert_eq!(item(&items, "on_game_tick").unwrap()["insertText"], "on_game_tick(delta)");
    assert_eq!(
        ["on_engine_load", "on_mods_loaded", "on_mod_load"].map(|it| item(&items, it).is_some()),
        [true, false, false]
    );
    let items = editor.ask("completion", ENTRY, "local api = Mo|");
    assert_eq!(
        ["ModApiV1", "loadv", "on_mod_load"].map(|it| item(&items, it).is_some()),
        [true, false, false]
    );
    editor.offers(ENTRY, "local button = create_node(\"Bu|\")", "Button");
    editor.offers(ENTRY, "local button = create_node('Button', 'b')\nbutton.connect('|", "pressed");
}

#[test]
fn configuration_keys_come_with_what_the_manifest_says() {
    let scratch = Scratch::of_bundled("floor-reward-scaling");
    scratch.write(
        "m/metadata.yaml",
        "Parameters:\n- {Name: factor, Min: 1, Max: 9, Description: '![x](y) <b>'}",
    );
    let mut editor = Editor::start(&scratch, &["--no-play", "--game", "0.10.11"]);
    let entry = scratch.read(ENTRY);
    editor.offers(ENTRY, &format!("{entry}\nprint(config.|"), "scaling_type");
    let hover = editor.hover(ENTRY, &format!("{entry}\nprint(config.fac|tor)"));
    assert_eq!(hover, "\\!\\[x\\](y) \\<b\\>\n\nSet to 2.0.\n\nAllowed: 1 to 9.");
    editor.offers(SPEC, "game.restart { config = { factor = 1, |", "scaling_type");
}

#[test]
fn specs_and_scenarios_complete_the_driver_and_what_it_gives() {
    let scratch = Scratch::of_mod("");
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    editor.offers(SPEC, "it('pays', function()\ngame.|\nend)", "spawn_user");
    editor.offers(SPEC, "game.contests.|", "arena");
    editor.offers(SPEC, "game.world.|", "player_cash_balance");
    editor.offers(SPEC, "local user = game.spawn_user {}\nassert.are.equal(1, user.location.|)", "floor_num");
    editor.offers(SPEC, "game.spawn_user { floor = 1, | }", "daily_rate");
    editor.offers("tower.lua", "game.|", "end_day");
}

#[test]
fn hover_gives_the_type_the_versions_and_whether_it_is_simulated() {
    let scratch = Scratch::of_mod("");
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    assert_eq!(
        editor.hover(ENTRY, "print(ModApiV1.get_mer|chants())"),
        "```lua\nModApiV1.get_merchants(): Array[Node]\n```\n\nGives all merchants. (Grade: source.)\n\nIn game 0.10.11, 0.12.7, 0.13.4.\n\nSimulated by towerhost."
    );
    assert!(editor.hover(ENTRY, "Mod.|print_orphan_nodes()").contains("Not simulated"));
    assert!(editor.hover(ENTRY, "function on_engine|_load() end").contains("In game 0.10.0."));
    assert!(editor.hover(SPEC, "game.re|load()").contains("F11"));
    assert_eq!(editor.hover(ENTRY, "pri|nt(1)"), "");
}

#[test]
fn signature_help_marks_the_argument_that_is_being_typed() {
    let scratch = Scratch::of_mod("");
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    let mut active = |name, text: &str| {
        let help = editor.ask("signatureHelp", name, text);
        let signature = &help["signatures"][0];
        let span = &signature["parameters"][help["activeParameter"].as_u64()? as usize]["label"];
        Some(signature["label"].as_str()?[span[0].as_u64()? as usize..span[1].as_u64()? as usize].to_owned())
    };
    for (call, expected) in [
        ("Mod.connect(|", "signal: String"),
        ("Mod.connect('a, |b')", "signal: String"),
        ("Mod.connect(f(1, 2), { 3, |", "callable: Callable"),
        ("Mod.connect('a',\nprint, 1.5|)", "flags?: int"),
        ("Mod.call('a', 1, 2, |)", "..."),
        ("create_node('Label', |", "name: String"),
    ] {
        assert_eq!(active(ENTRY, &format!("do\n{call}\nend")).as_deref(), Some(expected), "{call}");
    }
    assert_eq!(active(SPEC, "game.tick(3, |").as_deref(), Some("delta: number?"));
    assert_eq!(active(ENTRY, "Mod.connect('a', function()\n|"), None);
}

#[test]
fn names_complete_inside_strings() {
    let scratch = Scratch::with(&[(ENTRY, ""), ("m/lib/prices.lua", "return {}")]);
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    for (file, text, label) in [
        (ENTRY, "function on_device_spawned(it) if it.product_name == 'Avex S|' then end end", "Avex Skua"),
        (ENTRY, "function on_user_spawned(it) print(it.user_profile_name ~= \"|", "Blogger Hub"),
        (ENTRY, "function on_player_input(it) print(it.as_text() == 'Shift+|') end", "F4"),
        (ENTRY, "local prices = require('lib.|')", "lib.prices"),
        (ENTRY, "local scaling = require \"|\"", "towerhost.scaling"),
        (ENTRY, "create_node('Button', 'it\"s').disconnect('|", "pressed"),
        (SPEC, "game.spawn_device { product = \"Bl|\" }", "Blade5"),
        (SPEC, "game.spawn_user { floor = 1, profile = '|' }", "Blogger Hub"),
        (SPEC, "game.build_floor('core_|')", "core_banking"),
        (SPEC, "game.press('ctrl+|')", "escape"),
        (SPEC, "game.emit(game.world, '|')", "tree_exited"),
    ] {
        editor.offers(file, text, label);
    }
    let range = &editor.offers(SPEC, "x = { product = 'Avex S|' }", "Avex Skua")["textEdit"]["range"];
    assert_eq!((&range["start"]["character"], &range["end"]["character"]), (&json!(17), &json!(23)));
    for text in ["print('|')", "-- product = '|", "x = { product = 'Blade5' } -- |"] {
        assert_eq!(editor.ask("completion", SPEC, text), Json::Null, "{text}");
    }
}

#[test]
fn hover_says_what_to_write() {
    let scratch = Scratch::of_mod("");
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    for (code, words) in [
        ("user.satiety_sla_rat|io", "The satiety, from 0 to 1"),
        ("user.daily_ra|te", "content it is 0 to "),
        ("user.logic_controller.installed_n|bw", "traversals a tick"),
        ("ModApiV1.get_game_world().modify_player_ca|sh", "INCOME = 1"),
    ] {
        let shown = editor.hover(ENTRY, &format!("function on_user_spawned(user) print({code}) end"));
        assert!(shown.contains(words), "{shown}");
    }
}

#[test]
fn a_misspelt_driver_call_is_underlined_in_a_spec() {
    let scratch = Scratch::of_mod("");
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    editor.set(
        SPEC,
        "function game.mine() end game.mine() game.spawn_usr {} game.drops.playr {} game.end_day()",
    );
    let messages: Vec<String> = editor.diagnostics(SPEC).iter().map(|it| it["message"].to_string()).collect();
    assert!(
        messages.len() == 2 && messages[0].contains("spawn_user") && messages[1].contains("`playr`"),
        "{messages:?}"
    );
}

#[test]
fn a_quick_fix_declares_the_missing_parameters() {
    use crate::support::{BLOCK_END, BLOCK_START};
    let entry =
        format!("{BLOCK_START}\nlocal config = {{\n  rate = 1.5,\n}}\n{BLOCK_END}\nprint(config.rate)");
    let scratch = Scratch::with(&[(ENTRY, &entry), ("m/metadata.yaml", "ID: m\n")]);
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    editor.open(ENTRY);
    let (at, uri) = (json!({"line": 2, "character": 3}), editor.uri(ENTRY));
    let mut ask = |only: &str| {
        let context = json!({"diagnostics": [], "only": [only]});
        let request =
            json!({"textDocument": {"uri": uri}, "range": {"start": at, "end": at}, "context": context});
        editor.request("textDocument/codeAction", request)
    };
    assert!(ask("quickfix")[0]["edit"].to_string().contains("- Name: rate"));
    assert_eq!(ask("refactor"), Json::Null);
}

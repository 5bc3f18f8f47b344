//! Nothing that the author asked for is skipped in silence, and a mod's text stays text.

use crate::support::{BLOCK_END, BLOCK_START, Ran, Scratch};

#[test]
fn a_missing_game_folder_is_named() {
    Scratch::with(&[]).run(&["check", "--installed"]).refuses("Tower Networking Inc");
    Scratch::with(&[]).run(&["run", "nowhere"]).refuses("there is no such file or folder");
}

#[test]
fn a_would_be_mod_beside_a_good_one_is_named() {
    let scratch =
        Scratch::with(&[("a/entry.lua", ""), ("b/entry.lua.txt", ""), ("download/c/entry.lua", "")]);
    let warnings = scratch.run(&["run"]).exits(0).err.replace('\\', "/");
    assert!(warnings.contains("b/entry.lua.txt isn't loaded; rename it"), "{warnings}");
    assert!(warnings.contains("download/c isn't loaded"), "{warnings}");
    assert_eq!(scratch.run(&["run", "a"]).err, "");
    Scratch::with(&[("b/entry.lua.txt", "")]).run(&["run"]).refuses("entry.lua.txt");
}

#[test]
fn a_reset_names_the_keys_that_have_no_default() {
    let scratch = Scratch::with(&[
        (
            "m/entry.lua",
            &format!("{BLOCK_START}\nlocal config = {{\n  factor = 2,\n  bonus = 3,\n}}\n{BLOCK_END}"),
        ),
        ("m/metadata.yaml", "Parameters:\n  - Name: factor\n    Default: 2\n"),
    ]);
    scratch.run(&["config", "m", "--reset"]).exits(0).shows("no default: bonus").hides("already");
}

#[test]
fn a_bridge_that_was_never_released_is_a_finding() {
    for (range, expected) in [("^9.0.0", &["dependency@1"][..]), ("~0.2.0", &[]), (">=0.2.2", &[])] {
        let manifest = format!(r#"{{"id": "m", "dependencies": {{"luajit-support": "{range}"}}}}"#);
        let scratch = Scratch::with(&[("m/entry.lua", ""), ("m/mod.jsonc", &manifest)]);
        assert_eq!(scratch.json(&["check", "m", "--no-play"]).problems(), expected);
    }
}

#[test]
fn a_slip_for_level_in_a_rule_is_a_finding() {
    let rules = |key| {
        format!(
            "- prefab: Troll\n  type: destroy\n  spawn:\n    - prefab: Coins\n      data: int, stack, <int_{key}=1>\n"
        )
    };
    let drops = |key| {
        Scratch::with(&[("rules.yaml", &rules(key))]).json(&["drops", "rules.yaml", "--prefab", "Troll"])
    };
    assert_eq!(drops("levle").shows("did you mean `level`?").problems(), ["bad-rule@5"]);
    assert_eq!([drops("level").problems(), drops("kills").problems()].concat(), [""; 0]);
}

#[test]
fn yaml_that_the_manager_misreads_gets_a_note_on_its_line() {
    let good = "Name: \"A # b\"\nDescription: |\n  - Type: 'x' # text\nParameters:\n  - Name: a\n    Options: [\"#1\"]\n    Description: |\n      - Name: 'b'\nTags:\n- one\n";
    for (yaml, lines) in [
        (good, &[][..]),
        ("Parameters:\n- Name: a\n  Default: 1\n- Name: b\n", &["2"]),
        ("Parameters:\n  - Type: number\n    Name: a\n", &["2"]),
        ("Parameters:\n  - Name: a\n    Options:\n      - x\n    Default: 'x'\n", &["3", "5"]),
        ("Parameters:\n  - Name: \"a\"\n    Max: 5 # most\n", &["2", "3"]),
        ("Description: >\n  long\nParameters: [{Name: a}]\n", &["1", "3"]),
    ] {
        for yaml in [yaml.to_owned(), format!("\u{feff}{}", yaml.replace('\n', "\r\n"))] {
            let scratch = Scratch::with(&[("m/entry.lua", ""), ("m/metadata.yaml", &yaml)]);
            let mut found = scratch.json(&["run", "m"]).records("finding");
            found.retain(|finding| finding["code"] == "bad-manifest");
            assert!(found.iter().all(|finding| finding["severity"] == "note"), "{found:#?}");
            assert_eq!(
                found.iter().map(|finding| finding["line"].to_string()).collect::<Vec<_>>(),
                lines,
                "{yaml}"
            );
        }
    }
}

#[test]
fn reading_past_the_limit_for_a_folder_is_a_finding() {
    let scratch =
        Scratch::of_mod("for n = 1, 9 do print(ModFileSystem.open('mod://' .. n .. '.bin', 1) ~= nil) end");
    (1..=9).for_each(|number| scratch.write(&format!("m/{number}.bin"), vec![b'x'; 15 << 20]));
    let ran = scratch.json(&["run", "m", "--max-seconds", "600"]).shows("128 MiB");
    assert_eq!(ran.column("print", "text")[7..], ["true", "false"]);
    assert_eq!(ran.problems(), ["limit-exceeded@1"]);
}

#[test]
fn no_text_becomes_a_workflow_command() {
    let scratch = Scratch::with(&[
        (
            "m/entry.lua",
            "print('##[error]x') function on_user_spawned() error('a\\n ::error::x\\r::warning::y') end",
        ),
        ("m/mod.jsonc", r#"{"id": "::error::id"}"#),
        ("m/spec/a_spec.lua", "it('::error::name', function() print('  ::notice::z') game.spawn_user{} end)"),
    ]);
    let scenario = "print('::error::x') print('\\t::stop-commands::t') game.spawn_user{}";
    let commands: [&[&str]; 6] = [
        &["run", "m", "-e", scenario],
        &["run", "m", "-e", scenario, "--format", "json"],
        &["check", "m"],
        &["test", "m"],
        &["curve", "m"],
        &["curve", "m", "--format", "csv"],
    ];
    for arguments in commands {
        let ran = Ran::of(scratch.command(arguments).env("GITHUB_ACTIONS", "true")).exits(1);
        for line in ran.out.split(['\n', '\r']).chain(ran.err.lines()).map(str::trim_start) {
            let is_ours = ["::error file=", "::warning file=", "::notice file="]
                .iter()
                .any(|start| line.starts_with(start));
            assert!(!line.contains("##[") && (is_ours || !line.starts_with("::")), "{arguments:?}: {line}");
        }
    }
}

#[test]
fn a_change_is_shown_with_its_line_and_a_quiet_banner_once() {
    let scratch = Scratch::of_mod("function on_user_spawned(user)\n  user.daily_rate = 1\nend");
    scratch.run(&["run", "m"]).shows("entry.lua:2");
    let banners = |flags: &[&str]| {
        let ran =
            scratch.run(&[&["run", "m", "-e", "game.restart() game.restart{seed = 1}"], flags].concat());
        ran.out.matches(", seed ").count()
    };
    assert_eq!([banners(&[]), banners(&["--quiet"])], [3, 2]);
}

#[test]
fn a_backtick_outside_a_string_is_a_syntax_error() {
    let scratch =
        Scratch::of_mod(&format!("{BLOCK_START}\nlocal config = {{ a = 1, b = `x` }}\n{BLOCK_END}"));
    assert_eq!(scratch.json(&["check", "m"]).problems(), ["config-mismatch@2", "syntax-error@2"]);
    assert_eq!(scratch.json(&["run", "m", "--set", "a=2"]).problems(), ["syntax-error@2"]);
    scratch.run(&["config", "m"]).exits(0).shows("a = 1");
}

#[test]
fn a_spawn_called_with_a_colon_is_told_to_use_a_dot() {
    Scratch::of_mod("").run(&["run", "m", "-e", "game:spawn_user{}"]).exits(1).shows("a dot and no colon");
}

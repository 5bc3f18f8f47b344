//! What playing a mod adds: hints, and findings that reading can't make.

use super::editor::Editor;
use crate::support::Scratch;

const ENTRY: &str = "m/entry.lua";
const DOUBLES: &str = "function on_user_spawned(user)\n  user.daily_rate = user.daily_rate * 2 -- é😀\nend\n";
const FAILS: &str = "function on_game_host_eod()\n  error('boom')\nend\n";

/// Each as `line:character label`.
fn hints(editor: &mut Editor) -> Vec<String> {
    let hints = editor.ask_of_file("inlayHint", ENTRY);
    let describe = |hint: &serde_json::Value| {
        format!(
            "{}:{} {}",
            hint["position"]["line"],
            hint["position"]["character"],
            hint["label"].as_str().unwrap()
        )
    };
    hints.iter().map(describe).collect()
}

#[test]
fn a_plays_hints_and_findings_stay_on_their_lines_until_those_are_edited() {
    let scratch = Scratch::of_mod(&format!("{DOUBLES}{FAILS}"));
    let mut editor = Editor::start(&scratch, &[]);
    editor.open(ENTRY);
    editor.wait_for_play();
    assert_eq!(hints(&mut editor), ["1:46 400 -> 800"]);
    assert_eq!(editor.underlined(ENTRY), ["lua-error@5:error('boom')"]);

    editor.set(ENTRY, &format!("-- one\n{DOUBLES}-- two\n{FAILS}"));
    assert_eq!(hints(&mut editor), ["2:46 400 -> 800"]);
    assert_eq!(editor.underlined(ENTRY), ["lua-error@7:error('boom')"]);

    editor.set(ENTRY, &format!("{DOUBLES}{FAILS}").replace("* 2", "* 3").replace("error(", "print("));
    assert_eq!([hints(&mut editor), editor.underlined(ENTRY)].concat(), [""; 0]);
    editor.save(ENTRY);
    editor.wait_for_play();
    assert_eq!(hints(&mut editor), ["1:46 400 -> 1200"]);
}

#[test]
fn what_both_reading_and_playing_find_is_shown_once_and_goes_without_a_save() {
    let reads = "function on_game_host_eod()\n  print(total)\nend\n";
    let scratch = Scratch::of_mod(reads);
    let mut editor = Editor::start(&scratch, &[]);
    editor.open(ENTRY);
    editor.wait_for_play();
    assert_eq!(editor.underlined(ENTRY), ["undefined-global@2:total"]);
    editor.set(ENTRY, &format!("local total = 0\n{reads}"));
    assert_eq!(editor.underlined(ENTRY), [""; 0]);
}

#[test]
fn with_no_play_no_code_runs_and_a_save_still_reads_for_each_claimed_version() {
    let manifest = r#"{"id": "m", "version": "1.0.0", "dependencies": {"tower-networking-inc": ">=0.10.7"}}"#;
    let entry = format!("{DOUBLES}{FAILS}function on_location_spawned(it) it.power_immunity = true end\n");
    let scratch = Scratch::with(&[(ENTRY, &entry), ("m/mod.jsonc", manifest)]);
    let mut editor = Editor::start(&scratch, &["--no-play"]);
    editor.open(ENTRY);
    editor.wait_for_play();
    assert_eq!(hints(&mut editor), [""; 0]);
    assert_eq!(editor.underlined(ENTRY), ["unknown-member@7:power_immunity"]);
    assert!(editor.diagnostics(ENTRY)[0]["message"].as_str().unwrap().contains("in game 0.10.11"));
}

const STUCK: &str = "function on_mod_load()\n  print(('a'):rep(200):find(('.-'):rep(40) .. 'b'))\nend\n";

#[test]
fn a_mod_that_hangs_costs_one_finding() {
    let scratch = Scratch::of_mod(STUCK);
    let mut editor = Editor::start(&scratch, &["--max-seconds", "0.2"]);
    editor.open(ENTRY);
    editor.wait_for_play();
    let findings = editor.diagnostics(ENTRY);
    assert!(findings.len() == 1 && findings[0]["code"] == "limit-exceeded", "{findings:#?}");
}

#[test]
fn a_save_ends_a_play_that_hangs_and_the_server_answers_meanwhile() {
    let scratch = Scratch::of_mod(STUCK);
    let mut editor = Editor::start(&scratch, &["--max-seconds", "1000"]);
    editor.open(ENTRY);
    assert!(editor.ask("completion", ENTRY, "ModApiV1.|").is_array());
    editor.set(ENTRY, DOUBLES);
    editor.save(ENTRY);
    editor.wait_for_play();
    assert_eq!(hints(&mut editor), ["1:46 400 -> 800"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_worker_that_dies_costs_one_finding_and_the_next_save_plays_again() {
    let scratch = Scratch::of_mod(STUCK);
    let mut editor = Editor::start(&scratch, &["--max-seconds", "1000"]);
    editor.open(ENTRY);
    editor.diagnostics(ENTRY);
    let threads = std::fs::read_dir(format!("/proc/{}/task", editor.server.id())).unwrap().flatten();
    let worker: String =
        threads.filter_map(|it| std::fs::read_to_string(it.path().join("children")).ok()).collect();
    let kill = format!("kill -KILL {}", worker.trim().parse::<u32>().unwrap());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    editor.wait_for_play();
    let findings = editor.diagnostics(ENTRY);
    assert!(
        findings.len() == 1 && findings[0]["message"].as_str().unwrap().contains("SIGKILL"),
        "{findings:#?}"
    );

    editor.set(ENTRY, DOUBLES);
    editor.save(ENTRY);
    editor.wait_for_play();
    assert_eq!([hints(&mut editor), editor.underlined(ENTRY)].concat(), ["1:46 400 -> 800"]);
}

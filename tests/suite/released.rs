//! What release 0.1.0 printed and stored must keep working. `tests/fixtures/released` was recorded with that build.
//!
//! Each file in `commands/` is one run in a folder that has the bundled mods: a line with its arguments and exit
//! status, then the JSON Lines that it printed.
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value as Json, json};

use crate::support::{Ran, Scratch, project};

/// Fields that hold a sentence or a measurement. They must keep their type, and may change their value.
fn may_change(record_type: &str, field: &str) -> bool {
    matches!(field, "message" | "help" | "reason" | "scenario" | "rerun")
        || matches!((record_type, field), ("notice" | "remark", "text"))
        || matches!((record_type, field), ("profile", "milliseconds" | "instructions" | "heap_growth"))
}

/// Whether `now` has everything that `released` had.
fn keeps(record_type: &str, released: &Json, now: &Json) -> bool {
    match (released, now) {
        (Json::Object(released), Json::Object(now)) => released.iter().all(|(field, old)| {
            now.get(field).is_some_and(|new| match may_change(record_type, field) {
                true => old.is_null() || std::mem::discriminant(old) == std::mem::discriminant(new),
                false => keeps(record_type, old, new),
            })
        }),
        (Json::Array(released), Json::Array(now)) => {
            released.len() == now.len()
                && released.iter().zip(now).all(|(old, new)| keeps(record_type, old, new))
        }
        (Json::String(released), Json::String(now)) => released == now || *released == now.replace('\\', "/"),
        _ => released == now,
    }
}

/// The first released record that is changed or missing. Records of other types may have been added.
fn first_break(released: &[Json], now: &[Json]) -> Option<String> {
    let mut now = now.iter().filter(|record| released.iter().any(|old| old["type"] == record["type"]));
    for old in released {
        match now.next() {
            Some(new) if keeps(old["type"].as_str().unwrap(), old, new) => {}
            new => return Some(format!("released: {old}\n     now: {}", new.unwrap_or(&Json::Null))),
        }
    }
    now.next().map(|extra| format!("not released: {extra}"))
}

/// 0.1.0 repeated a `host-only` note for each file that requires the module, which was a wrong result.
fn without_repeated_host_notes(released: &[Json]) -> Vec<Json> {
    let (mut kept, mut dropped) = (Vec::<Json>::new(), 0);
    for mut record in released.iter().cloned() {
        let repeats = |last: &Json| last["message"] == record["message"] && last["mod"] == record["mod"];
        if record["code"] == "host-only" && kept.last().is_some_and(repeats) {
            dropped += 1;
            continue;
        }
        if let Some(notes) = record["notes"].as_u64() {
            record["notes"] = json!(notes - dropped);
        }
        kept.push(record);
    }
    kept
}

fn parse(lines: &str) -> Vec<Json> {
    lines.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

#[test]
fn each_command_prints_the_released_json_and_exits_as_it_did() {
    let recordings = project("tests/fixtures/released/commands").read_dir().unwrap();
    let paths: Vec<_> = recordings.map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() > 25, "only {} recordings were found", paths.len());
    for path in paths {
        let recording = parse(&std::fs::read_to_string(&path).unwrap());
        let (run, released) = recording.split_first().unwrap();
        let released = &without_repeated_host_notes(released);
        let arguments: Vec<&str> =
            run["arguments"].as_array().unwrap().iter().filter_map(Json::as_str).collect();
        let scratch = Scratch::with(&[]);
        scratch.copy(&project("mods"), "mods");
        let mut command = scratch.command(&arguments);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(run["input"].as_str().unwrap_or_default().as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(json!(output.status.code()), run["status"], "{}: {output:?}", path.display());
        if let Some(difference) = first_break(released, &parse(&String::from_utf8(output.stdout).unwrap())) {
            panic!("{}\n{difference}", path.display());
        }
    }
}

#[test]
fn additions_and_rewording_pass_and_a_changed_or_missing_value_fails() {
    let released = [json!({"type": "finding", "line": 3, "message": "old words"})];
    let passes = |now: Json| first_break(&released, now.as_array().unwrap()).is_none();
    assert!(passes(
        json!([{"type": "new"}, {"type": "finding", "line": 3, "message": "new words", "more": 1}])
    ));
    assert!(!passes(json!([{"type": "finding", "line": 4, "message": "old words"}])));
    assert!(!passes(json!([{"type": "finding", "message": "old words"}])));
    assert!(!passes(json!([{"type": "finding", "line": 3, "message": null}])));
    assert!(!passes(json!([])));
}

#[test]
fn a_format_1_snapshot_file_opens_whole_and_stays_as_it_is() {
    const STORED: &str = "m/spec/__snapshots__/values_spec.snap";
    let scratch = Scratch::with(&[]);
    scratch.copy(&project("tests/fixtures/released/snapshots"), "m");
    let before = scratch.read(STORED);
    // With CI set, a snapshot that isn't found fails its test.
    Ran::of(scratch.command(&["test", "m"]).env("CI", "true")).exits(0).shows("4 passed, 0 failed");
    scratch.run(&["test", "m"]).exits(0);
    assert_eq!(scratch.read(STORED), before);

    scratch.edit(STORED, "daily_rate = 800", "daily_rate = 801");
    scratch.run(&["test", "m"]).exits(1).shows("3 passed, 1 failed");
}

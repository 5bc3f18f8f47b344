//! What earlier releases stored must open whole.

use crate::support::{Ran, Scratch, project};

#[test]
fn a_format_1_snapshot_file_opens_whole_and_stays_as_it_is() {
    const STORED: &str = "m/spec/__snapshots__/values_spec.snap";
    let scratch = Scratch::with(&[]);
    scratch.copy(&project("tests/fixtures/stored/snapshots"), "m");
    let before = scratch.read(STORED);
    // With CI set, a snapshot that isn't found fails its test.
    Ran::of(scratch.command(&["test", "m", "--world", "sample"]).env("CI", "true"))
        .exits(0)
        .shows("4 passed, 0 failed");
    scratch.run(&["test", "m", "--world", "sample"]).exits(0);
    assert_eq!(scratch.read(STORED), before);

    scratch.edit(STORED, "daily_rate = 800", "daily_rate = 801");
    scratch.run(&["test", "m", "--world", "sample"]).exits(1).shows("3 passed, 1 failed");
}

#[test]
fn a_format_1_snapshot_of_the_games_content_still_matches() {
    let scratch = Scratch::with(&[]);
    scratch.copy(&project("tests/fixtures/stored/content"), "m");
    Ran::of(scratch.command(&["test", "m"]).env("CI", "true")).exits(0).shows("1 passed, 0 failed");
}

#[test]
fn an_install_record_of_0_2_0_still_marks_its_folder_as_ours() {
    let install = |record: &str| {
        let scratch = Scratch::with(&[
            ("m/entry.lua", "print(2)\n"),
            ("game/m/entry.lua", "print(1)\n"),
            ("game/m/lib/a.lua", "return {}\n"),
            ("game/.towerhost/m.installed", record),
        ]);
        scratch.run(&["install", "m", "--to", "game"]).exits(0);
        assert_eq!(scratch.read("game/m/entry.lua"), "print(2)\n");
        scratch.path("game/.towerhost/kept/m-1").exists()
    };
    assert!(!install("5a234592683d1752"), "our own folder needs no copy");
    assert!(install("0000000000000000"), "another folder is kept");
}

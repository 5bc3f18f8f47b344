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

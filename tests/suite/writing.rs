//! No command loses a file, and a release holds only what can be used.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{BLOCK_END, BLOCK_START, Ran, Scratch};

const SPEC: &str = "it('a', function() assert.snapshot(1) end)";
const PRECIOUS: [&str; 5] = [
    "m/entry.lua",
    "m/spec/a_spec.lua",
    "m/spec/__snapshots__/a_spec.snap",
    "m/data/table.txt",
    "other/entry.lua",
];

fn two_mods() -> Scratch {
    let scratch = Scratch::with(&[
        ("m/entry.lua", "-- m"),
        ("m/spec/a_spec.lua", SPEC),
        ("m/data/table.txt", "1 2 3"),
        ("other/entry.lua", "-- other"),
    ]);
    scratch.run(&["test", "m"]).exits(0);
    scratch
}

fn names_in_zip(ran: &Ran) -> Vec<String> {
    serde_json::from_value(ran.records("summary")[0]["files"].clone()).unwrap()
}

/// One of the ways in which a path can lead to `name`.
fn reach(scratch: &Scratch, name: &str, way: usize) -> String {
    match way {
        0 => scratch.path(name).display().to_string(),
        1 => format!("./other/../{name}"),
        #[cfg(unix)]
        2 => std::os::unix::fs::symlink(scratch.path(name), scratch.path("link.out"))
            .map(|()| "link.out".into())
            .unwrap(),
        #[cfg(unix)]
        3 => std::os::unix::fs::symlink(scratch.path(""), scratch.path("here"))
            .map(|()| format!("here/{name}"))
            .unwrap(),
        // A hard link is known only if it leads into a mod that the command reads.
        4 if name.starts_with("m/") => std::fs::hard_link(scratch.path(name), scratch.path("hard.out"))
            .map(|()| "hard.out".into())
            .unwrap(),
        _ => name.to_owned(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_output_replaces_a_mods_file_however_its_path_is_spelled(
        (command, flag) in prop::sample::select(
            &[("pack", "--out"), ("test", "--junit"), ("test", "--lcov"), ("curve", "--svg"), ("curve", "--html")][..]
        ),
        name in prop::sample::select(&PRECIOUS[..]),
        way in 0..6usize,
    ) {
        let scratch = two_mods();
        let before = PRECIOUS.map(|name| scratch.read(name));
        let ran = scratch.run(&[command, "m", flag, &reach(&scratch, name, way)]);
        prop_assert_eq!(ran.status, 2, "{:?}", ran);
        prop_assert_eq!(PRECIOUS.map(|name| scratch.read(name)), before);
    }
}

#[test]
fn an_input_or_another_output_is_never_replaced() {
    let scratch = two_mods();
    scratch.run(&["pack", "m"]).exits(0);
    let zip = std::fs::read(scratch.path("m.zip")).unwrap();
    scratch.run(&["curve", "m.zip", "--svg", "m.zip"]).refuses("an input");
    assert_eq!(std::fs::read(scratch.path("m.zip")).unwrap(), zip);
    scratch.run(&["test", "m", "--junit", "x", "--lcov", "./x"]).refuses("two outputs");
    scratch.run(&["curve", "m", "--svg", "x", "--html", "X"]).refuses("two outputs");
    scratch.run(&["curve", "m", "--svg", "x", "--html", "nowhere/y"]).refuses("folder doesn't exist");
    scratch.run(&["pack", "m", "--out", "x/"]).refuses("names a folder");
    assert!(!scratch.path("x").exists());
}

#[test]
fn our_own_reports_can_be_written_again_and_are_never_packed() {
    let scratch = two_mods();
    scratch.write("m/icon.svg", "<svg/>");
    scratch.write("m/levels.xml", "<levels/>");

    for _ in 0..2 {
        scratch.run(&["curve", "m", "--svg", "m/plot.svg", "--html", "m/plot.html"]).exits(0);
        scratch.run(&["test", "m", "--junit", "m/results.xml", "--lcov", "m/lcov.info"]).exits(0);
    }
    let names = names_in_zip(&scratch.json(&["pack", "m"]).exits(0));
    assert_eq!(names, ["m/data/table.txt", "m/entry.lua", "m/icon.svg", "m/levels.xml"]);
}

#[test]
fn edits_made_at_once_are_all_kept() {
    let keys: Vec<String> = (0..24).map(|number| format!("k{number}")).collect();
    let block = |value| keys.iter().map(|key| format!("  {key} = {value},\n")).collect::<String>();
    let entry = |value| format!("{BLOCK_START}\nlocal config = {{\n{}}}\n{BLOCK_END}\n", block(value));
    let scratch = Scratch::of_mod(&entry(0));
    let start = |key| {
        scratch.command(&["config", "m", &format!("{key}=1")]).stdout(std::process::Stdio::null()).spawn()
    };
    for child in keys.iter().map(start).collect::<Vec<_>>() {
        assert!(child.unwrap().wait().unwrap().success());
    }
    assert_eq!(scratch.read("m/entry.lua"), entry(1));
    assert_eq!(scratch.path("m").read_dir().unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn a_full_disk_leaves_the_old_file_and_nothing_else() {
    let scratch = Scratch::with(&[("m/entry.lua", ""), ("plot.html", "old")]);
    let limited = |arguments: &str| {
        let script = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {arguments}");
        let mut shell = std::process::Command::new("sh");
        Ran::of(shell.args(["-c", &script, env!("CARGO_BIN_EXE_towerhost")]).current_dir(scratch.path("")))
    };
    limited("curve m --html plot.html --format csv").refuses("limit on a file's size");
    limited("new fresh").refuses("limit on a file's size");
    assert_eq!(
        (scratch.read("plot.html").as_str(), scratch.path("").read_dir().unwrap().count()),
        ("old", 2)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn pack_refuses_what_run_or_windows_would() {
    let long = format!("{}/{}.txt", "a".repeat(150), "b".repeat(150));
    let many: Vec<String> = (0..5_000).map(|number| format!("{number}.txt")).collect();
    let large: Vec<String> = (0..5).map(|number| format!("{number}.bin")).collect();
    for (names, size, cause) in [
        (vec!["a:b.txt".to_owned()], 0, "Windows allows no file"),
        (vec!["Aux.lua".to_owned()], 0, "Windows allows no file"),
        (vec!["a.txt".into(), "A.txt".into()], 0, "for one file"),
        (vec![long], 0, "too long a path"),
        (many, 0, "5001 entries"),
        (large, 14 << 20, "64 MiB"),
    ] {
        let scratch = Scratch::of_mod("");
        names.iter().for_each(|name| scratch.write(&format!("m/{name}"), vec![b'x'; size]));
        scratch.run(&["pack", "m"]).refuses(cause);
        assert!(!scratch.path("m.zip").exists());
    }
}

#[test]
fn pack_names_the_tag_of_its_release() {
    let scratch =
        Scratch::with(&[("m/entry.lua", ""), ("m/mod.jsonc", r#"{"id": "tidy", "version": "1.2.0"}"#)]);
    scratch.run(&["pack", "m"]).exits(0).shows("tag would be tidy-v1.2.0");
}

//! `towerhost calibrate`. No game is at hand, so the logs are this host's own output, as it is and edited.

use crate::support::{Ran, Scratch, V0_10_0, V0_10_11, V0_13_4};

const VISIT: &str = "game.play_days(5) game.spawn_user{profile = 'Night Dweller'} game.reload() game.tick(2)";

fn with_probe() -> Scratch {
    let scratch = Scratch::with(&[]);
    scratch.run(&["calibrate", "--probe", "probe"]).exits(0).shows("Press F11");
    scratch
}

fn visit(scratch: &Scratch, game: &str) -> String {
    scratch.run(&["run", "probe", "--as-game", "--game", game, "-e", VISIT]).exits(0).out
}

fn compare(scratch: &Scratch, log: impl AsRef<[u8]>) -> Ran {
    scratch.write("godot.log", log);
    scratch.json(&["calibrate", "godot.log"]).exits(0)
}

fn different(ran: &Ran) -> Vec<String> {
    let facts = ran.records("fact").into_iter().filter(|fact| fact["same"] == false);
    facts.map(|fact| format!("{} {} {}", fact["name"], fact["game"], fact["host"]).replace('"', "")).collect()
}

#[test]
fn the_hosts_own_log_agrees_with_it_in_every_version() {
    let scratch = with_probe();
    for game in [V0_10_0, V0_10_11, "0.12.7", V0_13_4] {
        let ran = compare(&scratch, visit(&scratch, game));
        assert_eq!(
            (different(&ran), ran.column("summary", "missing")),
            (vec![], vec!["[]".to_owned()]),
            "{game}"
        );
        assert_eq!(ran.column("summary", "simulated"), [game]);
        assert!(
            ran.records("fact").len() >= 35 && !ran.column("fact", "game").contains(&"error".to_owned()),
            "{ran:#?}"
        );
    }
    let sample_tower = compare(&scratch, scratch.run(&["run", "probe"]).out);
    assert_eq!(different(&sample_tower), [""; 0]);
    sample_tower.shows("hooks.after_reload");
}

#[test]
fn the_probe_changes_nothing_and_passes_its_own_check() {
    let scratch = with_probe();
    let ran = scratch.json(&["run", "probe", "-e", VISIT]);
    assert_eq!((ran.problems(), ran.records("change")), (vec![], vec![]));
    assert_eq!(scratch.json(&["check", "probe"]).problems(), [""; 0]);
}

#[test]
fn an_error_or_a_fault_in_one_fact_spares_the_others() {
    let scratch = with_probe();
    scratch.edit("probe/entry.lua", r#"math.ceil(number("2.5"))"#, "error('no')");
    scratch.edit("probe/entry.lua", "return world() == world()", "while true do end");
    let log = scratch.run(&["run", "probe", "--max-instructions", "100000", "-e", VISIT]).out;
    let ran = compare(&scratch, log);
    assert_eq!(different(&ran), ["rounding.ceil(2.5) error 3", "bridge.wrappers_equal fault false"]);
    assert_eq!(ran.column("summary", "missing"), ["[]"]);
}

#[test]
fn an_edited_log_is_read_through_noise_and_encodings() {
    let scratch = with_probe();
    let log = visit(&scratch, V0_13_4).replace("ceil(2.5)=3", "ceil(2.5)=2").replace("=0.13.4", "=0.13.9");
    let noisy = format!(
        "Godot Engine\n[towerhost-probe] day.seconds=1 [end]\n{}\n[towerhost-probe] day.seconds=6\n[towerhost-probe] new.fact=\x1b[2J [end]",
        log.replace("[towerhost", "12:00 \x1b[1m[mod] [towerhost")
            .replace('\n', "\x1b[0m\r\nERROR: x = 1\r\n")
    );
    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(noisy.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [noisy.clone().into_bytes(), [b"\xef\xbb\xbf\xff\0", noisy.as_bytes()].concat(), utf16] {
        assert_eq!(
            different(&compare(&scratch, bytes)),
            ["rounding.ceil(2.5) 2 3", "new.fact \\u001b[2J null"]
        );
    }
    let shown = scratch.run(&["calibrate", "godot.log"]).exits(0);
    shown
        .shows("simulating game 0.13.4; the log is of game 0.13.9")
        .shows("DIFFERS  rounding.ceil(2.5)")
        .hides("\x1b");
}

#[test]
fn a_log_without_facts_and_a_folder_with_a_mod_are_refused() {
    let scratch = Scratch::with(&[("godot.log", "Godot Engine v4\n"), ("m/entry.lua", "-- mine")]);
    scratch.run(&["calibrate", "godot.log"]).refuses("run `towerhost calibrate --probe DIR`");
    scratch.run(&["calibrate", "gone.log"]).refuses("gone.log");
    scratch.run(&["calibrate", "--probe", "m"]).refuses("exists already");
    assert!(scratch.read("m/entry.lua") == "-- mine" && !scratch.path("m/mod.jsonc").exists());
    with_probe().run(&["calibrate", "--probe", "probe"]).exits(0);
}

#[test]
fn the_report_gives_the_guesses_that_the_log_settles() {
    let scratch = with_probe();
    let pinned = ["admin_expenses=77", "debt_days=9", "outage_seconds=15", "power_price=2"];
    let flags: Vec<&str> = pinned.iter().flat_map(|it| ["--assume", it]).collect();
    let log = scratch.run(&[&["run", "probe", "--as-game", "-e", VISIT], &flags[..]].concat()).out;
    assert_eq!(different(&compare(&scratch, log)), [""; 0]);
    scratch.run(&["calibrate", "godot.log"]).shows(&flags.join(" "));
}

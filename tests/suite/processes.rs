//! Workers: none outlives its parent, and a dead one is never a success.
#![cfg(target_os = "linux")]

use std::io::Read;
use std::process::{Command, Stdio};

use crate::sandbox::ENDLESS_MATCH;
use crate::support::Scratch;
use crate::watch::Watch;

fn signal(name: &str, process: impl ToString) {
    let sent = Command::new("sh").args(["-c", &format!("kill -s {name} {}", process.to_string())]).status();
    assert!(sent.unwrap().success());
}

fn worker_of(parent: u32) -> String {
    let parent_line = format!("\nPPid:\t{parent}\n");
    let mut processes = std::fs::read_dir("/proc").unwrap().flatten();
    let is_child = |entry: &std::fs::DirEntry| {
        std::fs::read_to_string(entry.path().join("status")).is_ok_and(|status| status.contains(&parent_line))
    };
    processes.find(is_child).expect("it has a worker").file_name().to_string_lossy().into_owned()
}

#[test]
fn watch_starts_over_when_its_worker_is_killed() {
    let scratch = Scratch::of_mod("");
    let mut watch = Watch::start(&scratch, &[]);
    watch.ask("game.spawn_user{}");
    signal("KILL", worker_of(watch.child.id()));
    let notice = watch.next("notice")["text"].to_string();
    assert!(notice.contains("SIGKILL") && notice.contains("starting over"), "{notice}");
    assert_eq!(watch.ask("#game.world.users"), "0");
}

#[test]
fn ctrl_c_stops_a_running_line_and_keeps_the_world() {
    let scratch = Scratch::of_mod("");
    let mut watch =
        Watch::start(&scratch, &["--max-script-instructions", "1000000000000", "--max-seconds", "600"]);
    watch.send("game.spawn_user{} print('running') while true do end");
    watch.next("print");
    signal("INT", watch.child.id());
    assert!(watch.next("notice")["text"].to_string().contains("stopped"));
    assert_eq!(watch.ask("#game.world.users"), "1");

    watch.send("print('running') while true do end");
    watch.next("print");
    signal("TERM", watch.child.id());
    assert_eq!(watch.child.wait().unwrap().code(), Some(0));
}

#[test]
fn no_worker_outlives_its_parent() {
    let commands: [&[&str]; 2] = [&["watch"], &["check", "--watch"]];
    for (command, name) in commands.into_iter().flat_map(|command| [(command, "TERM"), (command, "KILL")]) {
        let scratch = Scratch::of_mod(ENDLESS_MATCH);
        let mut parent = scratch.command(command);
        parent
            .args(["--max-seconds", "600"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut parent = parent.spawn().unwrap();
        // The banner comes from the worker, which then gets stuck.
        parent.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        worker_of(parent.id());
        signal(name, parent.id());
        // The worker shares this pipe, which closes only when both have ended.
        assert_eq!(parent.wait_with_output().unwrap().stderr, b"");
    }
}

#[test]
fn a_stuck_run_under_watch_is_a_finding_and_the_next_save_is_taken() {
    for command in ["check", "curve"] {
        let scratch = Scratch::of_mod(ENDLESS_MATCH);
        let watch = Watch::spawn(&scratch, &[command, "m", "--watch", "--max-seconds", "1"]);
        assert_eq!(watch.next("finding")["code"], "limit-exceeded");
        assert_eq!(watch.next("summary")["errors"], 1);
        scratch.write("m/entry.lua", "");
        assert_eq!(watch.next("summary")["errors"], 0);
    }
}

#[test]
fn values_from_the_worker_are_shown_as_they_are() {
    let scratch = Scratch::of_mod("function on_user_spawned(user) user.daily_rate = 0 / 0 end");
    let watch = Watch::spawn(&scratch, &["curve", "m", "--watch", "--floors", "1"]);
    assert_eq!(watch.next("point"), scratch.json(&["curve", "m", "--floors", "1"]).records("point")[0]);
}

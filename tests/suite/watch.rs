//! `towerhost watch`, through a pipe and through a terminal.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::support::Scratch;

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Watch {
    pub child: Child,
    records: Receiver<Json>,
}

impl Watch {
    pub fn spawn(scratch: &Scratch, arguments: &[&str]) -> Self {
        let mut child = scratch
            .command(arguments)
            .args(["--format", "json"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, records)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            output
                .lines()
                .map_while(Result::ok)
                .for_each(|line| _ = sender.send(serde_json::from_str(&line).expect(&line)))
        });
        Self { child, records }
    }

    pub fn start(scratch: &Scratch, arguments: &[&str]) -> Self {
        let mut watch = Self::spawn(scratch, &[&["watch"], arguments].concat());
        watch.ask("'started'");
        watch
    }

    pub fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// The records up to and including the first that is `wanted`.
    #[track_caller]
    pub fn until(&self, wanted: impl Fn(&Json) -> bool) -> Vec<Json> {
        let mut seen = Vec::new();
        while seen.last().is_none_or(|last| !wanted(last)) {
            seen.push(
                self.records
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|_| panic!("nothing more came after {seen:#?}")),
            );
        }
        seen
    }

    #[track_caller]
    pub fn next(&self, kind: &str) -> Json {
        self.until(|record| record["type"] == kind).pop().unwrap()
    }

    #[track_caller]
    pub fn ask(&mut self, expression: &str) -> String {
        self.send(&format!("print('=' .. tostring({expression}))"));
        let answer = self.until(|record| {
            record["mod"].is_null() && record["text"].as_str().is_some_and(|text| text.starts_with('='))
        });
        answer.last().unwrap()["text"].as_str().unwrap()[1..].to_owned()
    }

    /// The reloads that come before that of the mod `marker`, which this saves. Saves are taken in order.
    fn reloads_before_marker(&self, scratch: &Scratch) -> usize {
        scratch.write("marker/entry.lua", scratch.read("marker/entry.lua") + "\n");
        let mut seen = self.until(|record| record["type"] == "reload" && record["mod"] == "marker");
        seen.extend(self.until(|record| record["type"] == "diff"));
        seen.iter().filter(|record| record["type"] == "reload").count() - 1
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

const NEW_RATE: &str = "game.spawn_user{floor = 5, daily_rate = 400}.daily_rate";

fn sets_rate(rate: u32) -> String {
    format!("function on_user_spawned(user) user.daily_rate = {rate} end")
}

#[test]
fn editing_the_factor_gives_the_next_user_the_new_rate() {
    let scratch = Scratch::of_bundled("floor-reward-scaling");
    let mut watch = Watch::start(&scratch, &["m"]);
    assert_eq!([watch.ask("#game.world.users"), watch.ask(NEW_RATE)], ["0", "2646"]);
    scratch.edit("m/entry.lua", "factor = 2.0", "factor = 3.0");
    assert_eq!(watch.next("reload"), json!({"type": "reload", "mod": "floor-reward-scaling", "ok": true}));
    let floor_5 = &watch.next("diff")["changes"][5];
    assert_eq!(json!([floor_5["floor"], floor_5["from"], floor_5["to"]]), json!([5, 2646, 3769]));
    assert_eq!(
        [watch.ask(NEW_RATE), watch.ask("game.world.users[1].daily_rate"), watch.ask("#game.world.users")],
        ["3769", "2646", "2"]
    );
}

#[test]
fn a_missing_entry_file_is_named_and_its_last_version_runs() {
    let scratch = Scratch::of_mod(&sets_rate(7));
    let mut watch = Watch::start(&scratch, &[]);
    std::fs::rename(scratch.path("m/entry.lua"), scratch.path("m/off.lua")).unwrap();
    assert!(watch.next("notice")["text"].as_str().unwrap().contains("m has no entry.lua"));
    assert_eq!(watch.ask(NEW_RATE), "7");
}

#[test]
fn each_way_of_saving_reloads_once() {
    for flags in [&[][..], &["--poll"]] {
        let scratch = Scratch::with(&[("m/entry.lua", &sets_rate(0)), ("marker/entry.lua", "")]);
        let mut watch = Watch::start(&scratch, flags);
        let saves: [&dyn Fn(&str); 3] = [
            &|source| scratch.write("m/entry.lua", source),
            &|source| {
                scratch.write("m/entry.lua.tmp", source);
                std::fs::rename(scratch.path("m/entry.lua.tmp"), scratch.path("m/entry.lua")).unwrap();
            },
            &|source| {
                std::fs::remove_file(scratch.path("m/entry.lua")).unwrap();
                scratch.write("m/entry.lua", source);
            },
        ];
        for (rate, save) in (1..).zip(saves) {
            save(&sets_rate(rate));
            assert_eq!(watch.next("reload")["mod"], "m");
            assert_eq!((watch.reloads_before_marker(&scratch), watch.ask(NEW_RATE)), (0, rate.to_string()));
        }
        ["m/README.md", "m/.entry.lua.swp", "m/entry.lua~", "m/.git/x.lua", "m/output.log"]
            .iter()
            .for_each(|name| scratch.write(name, "x"));
        assert_eq!(watch.reloads_before_marker(&scratch), 0);
    }
}

#[test]
fn the_last_of_a_burst_wins_and_a_slow_write_ends_whole() {
    let scratch = Scratch::with(&[("m/entry.lua", &sets_rate(0)), ("marker/entry.lua", "")]);
    let mut watch = Watch::start(&scratch, &[]);
    (1..=20).for_each(|rate| scratch.write("m/entry.lua", sets_rate(rate)));
    watch.next("reload");
    assert!(watch.reloads_before_marker(&scratch) < 3);
    assert_eq!(watch.ask(NEW_RATE), "20");

    let mut file = std::fs::File::create(scratch.path("m/entry.lua")).unwrap();
    write!(file, "{}", sets_rate(21)).unwrap();
    let early = usize::from(watch.ask(NEW_RATE) != "20");
    write!(file, " {}", sets_rate(22)).unwrap();
    drop(file);
    watch.next("reload");
    assert_eq!(watch.ask(NEW_RATE), "22");
    assert!(early == 0 || !cfg!(target_os = "linux"));
}

#[test]
fn a_bad_save_keeps_the_last_good_version() {
    let scratch = Scratch::with(&[
        ("m/entry.lua", "require('rate')"),
        ("m/rate.lua", &sets_rate(1)),
        ("m/mod.jsonc", "{}"),
    ]);
    let mut watch = Watch::start(&scratch, &[]);
    for (name, bad, code) in [
        ("m/rate.lua", "function (", "syntax-error"),
        ("m/entry.lua", "error('no')", "lua-error"),
        ("m/mod.jsonc", "{", "bad-manifest"),
    ] {
        let good = scratch.read(name);
        scratch.write(name, bad);
        assert_eq!(
            [&watch.next("finding")["code"], &watch.next("reload")["ok"]],
            [&json!(code), &json!(false)]
        );
        assert_eq!(watch.ask(NEW_RATE), "1");
        scratch.write(name, good);
        assert_eq!([&watch.next("reload")["ok"], &watch.next("diff")["changes"]], [&json!(true), &json!([])]);
    }
}

#[test]
fn a_fresh_state_leaves_nothing_of_the_old() {
    let setup = "function on_game_state_ready() Mod.add_child(create_node('Node', 'Mine')) Mod.get_node('/root/DebugLayer').register_cmd('go', function() end) end";
    let scratch = Scratch::of_mod(&format!("{setup} {}", sets_rate(1)));
    let mut watch = Watch::start(&scratch, &[]);
    assert_eq!([watch.ask("game.find('Mine') ~= nil"), watch.ask("pcall(game.command, 'go')")], ["true"; 2]);
    scratch.write("m/entry.lua", format!("{setup} function on_tick() x = 1 end"));
    assert!(watch.next("notice")["text"].as_str().unwrap().contains("only in on_game_state_ready"));
    assert_eq!(watch.next("diff")["came"][0]["code"], "dead-hook");
    assert_eq!(
        [watch.ask("game.find('Mine')"), watch.ask("pcall(game.command, 'go')"), watch.ask(NEW_RATE)],
        ["nil", "false", "400"]
    );
    watch.send("game.reload()");
    assert!(watch.until(|record| record["type"] == "diff").iter().all(|record| record["type"] != "notice"));
}

#[test]
fn folders_and_the_scenario_come_and_go() {
    let scratch = Scratch::with(&[
        ("mods/a/entry.lua", ""),
        ("elsewhere/entry.lua", &sets_rate(7)),
        ("tower.lua", "first = game.spawn_user{}"),
    ]);
    let mut watch = Watch::start(&scratch, &["mods", "--scenario", "tower.lua"]);
    assert_eq!(watch.ask("first.username"), "user1");
    scratch.write("mods/b/entry.lua", sets_rate(5));
    assert_eq!(watch.next("reload")["mod"], "b");
    watch.next("diff");
    std::fs::rename(scratch.path("mods/b"), scratch.path("mods/c")).unwrap();
    assert_eq!([&watch.next("unload")["mod"], &watch.next("reload")["mod"]], ["b", "c"]);
    std::fs::remove_dir_all(scratch.path("mods/c")).unwrap();
    assert_eq!(watch.next("unload")["mod"], "c");
    assert_eq!(watch.ask(NEW_RATE), "400");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(scratch.path("elsewhere"), scratch.path("mods/linked")).unwrap();
        assert_eq!(watch.next("reload")["mod"], "linked");
        scratch.write("elsewhere/entry.lua", sets_rate(8));
        watch.next("reload");
        assert_eq!(watch.ask(NEW_RATE), "8");
    }
    scratch.write("tower.lua", "for _ = 1, 5 do game.spawn_user{} end");
    watch.next("start");
    assert_eq!(watch.ask("#game.world.users"), "5");
}

#[test]
fn piped_input_takes_mistakes_and_several_lines_and_outlives_its_end() {
    let scratch = Scratch::of_mod("");
    let mut watch = Watch::start(&scratch, &[]);
    [
        "error('oops')",
        "game.spawn_user{",
        "for i = 1, 2 do",
        "  total = i",
        "end",
        "game.spawn_user{floor = 2}",
    ]
    .iter()
    .for_each(|line| watch.send(line));
    assert_eq!(
        [&watch.next("finding")["code"], &watch.next("finding")["code"]],
        ["lua-error", "syntax-error"]
    );
    assert_eq!(
        watch.next("print")["text"],
        "LogicControllerUser {username = \"user1\", daily_rate = 100, floor = 2}"
    );
    assert_eq!(watch.ask("total"), "2");
    drop(watch.child.stdin.take());
    scratch.write("m/entry.lua", "-- saved");
    assert_eq!(watch.next("reload")["ok"], true);

    let mut watch = Watch::start(&scratch, &[]);
    watch.send("game.quit()");
    assert_eq!(watch.child.wait().unwrap().code(), Some(0));
    scratch.run(&["watch", "missing"]).refuses("missing");
}

#[test]
fn a_stuck_mod_gets_a_fresh_world_and_its_next_save_is_taken() {
    let scratch = Scratch::with(&[("m/entry.lua", ""), ("other/entry.lua", &sets_rate(3))]);
    let mut watch = Watch::start(&scratch, &["--max-seconds", "1"]);
    watch.ask(NEW_RATE);
    scratch.write("m/entry.lua", crate::sandbox::ENDLESS_MATCH);
    assert_eq!(
        [&watch.next("finding")["code"], &watch.next("start")["mods"]],
        [&json!("limit-exceeded"), &json!(["other"])]
    );
    assert_eq!([watch.ask("#game.world.users"), watch.ask(NEW_RATE)], ["0", "3"]);
    scratch.write("m/entry.lua", "print('back')");
    assert_eq!(watch.next("print")["text"], "back");
}

#[test]
fn check_test_and_curve_run_again_on_a_save() {
    for (command, field, before, after) in
        [("check", "warnings", 0, 1), ("test", "failed", 0, 1), ("curve", "warnings", 0, 1)]
    {
        let scratch = Scratch::with(&[
            ("m/entry.lua", &sets_rate(1)),
            ("m/spec/a_spec.lua", &format!("it('a', function() assert({NEW_RATE} == 1) end)")),
        ]);
        let watch = Watch::spawn(&scratch, &[command, "m", "--watch"]);
        assert_eq!(watch.next("summary")[field], before);
        scratch.write("m/entry.lua", "function on_user_spawned(user) user.dialy_rate = 1 end");
        assert_eq!(watch.next("summary")[field], after);
    }
}

#[test]
#[cfg(unix)]
fn the_console_edits_completes_and_takes_f11_on_a_terminal() {
    use std::io::Read;

    use nix::sys::termios::tcgetattr;

    for leave in ["\x04", "\x15\x03"] {
        let (scratch, terminal) = (Scratch::of_mod(&sets_rate(9)), nix::pty::openpty(None, None).unwrap());
        let (before, end) =
            (tcgetattr(&terminal.slave).unwrap().local_flags, || terminal.slave.try_clone().unwrap());
        let child = scratch
            .command(&["watch"])
            .env("TERM", "xterm")
            .env("NO_COLOR", "1")
            .stdin(end())
            .stdout(end())
            .stderr(end())
            .spawn()
            .unwrap();
        let mut watch = Watch { child, records: mpsc::channel().1 };
        let (mut keyboard, (sender, screen)) = (std::fs::File::from(terminal.master), mpsc::channel());
        let reader = BufReader::new(keyboard.try_clone().unwrap());
        std::thread::spawn(move || {
            reader.bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte))
        });
        let mut type_and_see =
            |keys: &str, expected: &[&str]| {
                keyboard.write_all(keys.as_bytes()).unwrap();
                for text in expected {
                    let mut seen = Vec::new();
                    while !seen.ends_with(text.as_bytes()) {
                        seen.push(screen.recv_timeout(PATIENCE).unwrap_or_else(|_| {
                            panic!("no `{text}` in {:?}", String::from_utf8_lossy(&seen))
                        }));
                    }
                }
            };
        // The editor turns bracketed paste on once it is reading keys.
        const READING: &str = "\x1b[?2004h";
        type_and_see("", &[READING]);
        type_and_see("user = game.spawn_u\t", &["ser"]);
        type_and_see("{\r", &[READING, ">> "]);
        type_and_see("}\r", &["daily_rate 100 -> 9", READING]);
        type_and_see("1000 + user.daily_r\t", &["ate"]);
        type_and_see("\x1b[23~", &["reloaded m", "no change", "> 1000 + user.daily_rate"]);
        type_and_see("\r", &["1009", READING]);
        type_and_see("\x1b[A + 1\r", &["1010", READING]);
        type_and_see("dropped\x03user.daily_rate + 2000\r", &["2009", READING]);
        type_and_see(leave, &[]);
        assert_eq!(watch.child.wait().unwrap().code(), Some(0));
        assert_eq!(tcgetattr(&terminal.slave).unwrap().local_flags, before);
    }
}

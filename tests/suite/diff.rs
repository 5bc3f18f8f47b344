//! `diff`, and the commands that treat a git repository of mods as one.

use std::process::Command;

use crate::support::{BLOCK_END, BLOCK_START, Ran, Scratch};

fn entry(factor: u32, on_key: &str) -> String {
    format!(
        "{BLOCK_START}\nlocal config = {{\n    factor = {factor},\n}}\n{BLOCK_END}
function on_user_spawned(user) user.daily_rate = user.daily_rate * config.factor end
function on_player_input(e) if e.is_class('InputEventKey') and e.keycode == 4194335 and e.is_pressed() then {on_key} end end"
    )
}

fn diff(scratch: &Scratch, words: &[&str]) -> Ran {
    scratch.run(&[&["diff", "--days", "4", "--runs", "1"], words].concat())
}

fn git(scratch: &Scratch, words: &[&str]) -> String {
    let identity =
        ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    Ran::of(Command::new("git").current_dir(scratch.path("")).args(identity).args(words)).exits(0).out
}

/// `None` where there is no git, which the tests' two requirements don't include.
fn committed(files: &[(&str, &str)]) -> Option<Scratch> {
    Command::new("git").arg("--version").output().ok()?;
    let scratch = Scratch::with(files);
    [&["init", "-q"][..], &["add", "-A"], &["commit", "-qm", "first"]]
        .iter()
        .for_each(|words| _ = git(&scratch, words));
    Some(scratch)
}

#[test]
fn it_tells_each_kind_of_difference() {
    let scratch = Scratch::with(&[
        ("old/entry.lua", &entry(2, "error('boom')")),
        ("new/entry.lua", &entry(3, "print('fine')")),
    ]);
    let ran = diff(&scratch, &["old", "new", "--format", "json", "--svg", "a.svg"]).exits(0);
    let mut kinds = ran.column("difference", "kind");
    kinds.dedup();
    assert_eq!(kinds, ["finding", "write", "key", "setting", "curve", "playthrough"]);
    assert!(
        ["new, before", "new, after", "daily rate", "cash"]
            .iter()
            .all(|it| scratch.read("a.svg").contains(it))
    );
    let told = diff(&scratch, &["old", "new"])
        .shows("gone error[lua-error] on_player_input fails: boom")
        .shows("factor: 2 to 3");
    assert!(told.shows("daily rate on floor 20: 800 to 1200").out.lines().count() < 20);
    diff(&scratch, &["new", "old"]).exits(1).shows("new error[lua-error]");
}

#[test]
fn lines_that_only_moved_are_no_difference() {
    let old = entry(2, "print(select(2, pcall(error, 'logged', 2))) e.nothing = 1");
    let scratch = Scratch::with(&[
        ("old/entry.lua", &old),
        ("new/entry.lua", &format!("-- a comment\r\n\r\n{}", old.replace('\n', "\r\n"))),
    ]);
    diff(&scratch, &["old", "new"]).exits(0).shows("nothing changed");
    diff(&scratch, &["old", "old"]).exits(0).shows("The files are the same");
    diff(&scratch, &["old"]).refuses("give two paths");
}

#[test]
fn a_mods_text_stays_text() {
    let scratch = Scratch::with(&[
        ("old/entry.lua", &entry(2, "")),
        ("new/entry.lua", &entry(2, r"error('<b>|\27[2J')")),
    ]);
    diff(&scratch, &["old", "new", "--format", "markdown", "--html", "a.html"])
        .shows("&lt;b&gt;")
        .hides("<b>")
        .hides("\x1b");
    assert!(!scratch.read("a.html").contains("<b>"));
}

#[test]
fn a_revision_is_read_without_touching_the_repository() {
    let typo = "function on_user_spawned(user)\nuser.dayly_rate = 1\nend";
    let Some(scratch) = committed(&[("mods/a/entry.lua", &entry(2, "")), ("mods/b/entry.lua", typo)]) else {
        return;
    };
    scratch.write("mods/a/entry.lua", entry(5, ""));
    scratch.write("mods/c/entry.lua", "function on_game_host_eod() error('new') end");
    scratch.write("mods/b/entry.lua", format!("\n\n{}", typo.replace("end", "user.dayly_rate = 2\nend")));
    let (status, index) =
        (git(&scratch, &["status", "--short"]), std::fs::read(scratch.path(".git/index")).unwrap());
    diff(&scratch, &["mods", "--against", "HEAD"]).exits(1).shows("factor: 2 to 5").shows("c is new");
    diff(&scratch, &["mods/c", "--against", "HEAD"]).exits(1).shows("c is new");
    assert_eq!(
        scratch.json(&["check", "mods", "--each", "--against", "HEAD"]).problems(),
        ["unknown-member@5", "lua-error@1"]
    );
    assert_eq!(
        (std::fs::read(scratch.path(".git/index")).unwrap(), git(&scratch, &["status", "--short"])),
        (index, status)
    );
    diff(&scratch, &["mods", "--against", "nowhere"]).refuses("git knows no revision `nowhere`");
    diff(&scratch, &["mods", "--against=--all"]).refuses("git knows no revision");
    Ran::of(scratch.command(&["diff", "mods", "--against", "HEAD"]).env("PATH", "")).refuses("needs git");
}

#[test]
fn a_folder_of_mods_works_as_one() {
    let rate = |rate| format!("function on_user_spawned(user) user.daily_rate = {rate} end");
    let scratch = Scratch::with(&[("mods/a/entry.lua", &rate(1)), ("mods/b/entry.lua", &rate(2))]);
    assert_eq!(scratch.json(&["check", "mods"]).problems(), ["conflict@1"]);
    assert_eq!(scratch.json(&["check", "mods", "--each"]).problems(), [""; 0]);
    scratch.run(&["test", "mods"]).exits(0).shows("No specs, so not tested: a and b");
    scratch.run(&["init", "mods"]).exits(0);
    assert!(scratch.path("mods/types/classes.lua").exists() && !scratch.path("mods/a/types").exists());
    scratch.run(&["test", "mods"]).exits(0).shows("2 passed");
    assert_eq!(
        scratch.json(&["pack", "mods", "--out", "zips"]).exits(0).column("release", "mod"),
        ["a", "b"]
    );
    scratch.run(&["check", "zips/a.zip", "zips/b.zip", "--each", "--as-game"]).exits(0);
}

//! Every benchmark, whole process, interleaved with its peer. Run `cargo bench`, or `cargo bench -- WORD` for some.
//!
//! The peers are `luajit` and `busted`, from Debian's `luajit` and `lua-busted`. Memory is measured on Linux only.

mod check;
mod keystrokes;
mod measure;
mod page;
mod reloads;
mod simulate;
mod specs;

use std::path::{Path, PathBuf};
use std::process::Command;

use measure::{interleave, row};

const MOD: &str = "benches/floor-mod";

type Benchmark = fn(&Path);

const BENCHMARKS: [(&str, Benchmark); 11] = [
    ("spawns", spawns),
    ("specs", specs::run),
    ("scale", scale),
    ("curve", curve),
    ("check", check::run),
    ("growth", check::growth),
    ("simulate", simulate::run),
    ("keystrokes", keystrokes::run),
    ("page", page::run),
    ("save", reloads::save_to_reloaded),
    ("reloads", reloads::memory_after_reloads),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (_, benchmark) in
        BENCHMARKS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        benchmark(tempfile::tempdir().expect("a temporary folder").path());
    }
}

fn command(program: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

fn towerhost(arguments: &[&str]) -> Command {
    command(env!("CARGO_BIN_EXE_towerhost"), arguments)
}

fn write(path: PathBuf, text: &str) -> String {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text).unwrap();
    path.to_string_lossy().into_owned()
}

fn read(path: &str) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn spawn_scenario(users: usize) -> String {
    format!(
        "local total = 0 for i = 1, {users} do total = total + game.spawn_user{{floor = i % 100, daily_rate = 400}}.daily_rate end print(total)"
    )
}

/// The folder of a public mod, if `TOWERHOST_BENCH_MODS` names the folder of them all.
fn public_mod(name: &str) -> Option<String> {
    std::env::var("TOWERHOST_BENCH_MODS").ok().map(|mods| format!("{mods}/{name}"))
}

/// A linter fails when it has something to say, so its status is no concern here.
fn ignoring_status(program: &str, arguments: &[&str]) -> Command {
    command("sh", &[&["-c", "\"$0\" \"$@\"; [ $? -le 1 ]", program], arguments].concat())
}

fn luacheck(path: &str) -> Command {
    ignoring_status("luacheck", &["--no-config", "--no-cache", "--std", "luajit", path])
}

fn spawns(_: &Path) {
    let folder = public_mod("floor-reward-scaling").unwrap_or(MOD.into());
    let peer = format!(
        "local mock, floors, total, show = dofile('benches/mock.lua'), {{}}, 0, print \
         for floor = 0, 99 do floors[floor] = mock.floor(floor) end \
         print = function() end dofile([[{folder}/entry.lua]]) \
         for i = 1, 200000 do local user = mock.user(floors[i % 100]) on_user_spawned(user) total = total + user.daily_rate end show(total)"
    );
    let [ours, theirs] = interleave(
        21,
        [
            towerhost(&["run", &folder, "--quiet", "-e", &spawn_scenario(200_000)]),
            command("luajit", &["-joff", "-e", &peer]),
        ],
    );
    assert!(ours.output.contains(theirs.output.trim()), "the two computed different totals");
    row("200,000 users, against the mock", &ours, &theirs);
}

fn scale(_: &Path) {
    let run = |users| towerhost(&["run", MOD, "--quiet", "-e", &spawn_scenario(users)]);
    let [many, few] = interleave(7, [run(2_000_000), run(200_000)]);
    row("2,000,000 users, against 200,000", &many, &few);
    if let [Some(many), Some(few)] = [2_000_000, 200_000].map(|users| measure::peak_memory(&mut run(users))) {
        println!("{:42} {:9.0} bytes", "memory for each further user", (many - few) as f64 / 1.8e6);
    }
}

fn curve(_: &Path) {
    let [measured] =
        interleave(11, [towerhost(&["curve", "mods/floor-reward-scaling", "--floors", "0..9999"])]);
    println!("{:42} {:9.1} ms", "a curve of 10,000 points", measured.milliseconds);
}

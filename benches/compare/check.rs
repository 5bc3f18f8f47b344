//! Benchmarks of `check`.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use crate::measure::{interleave, row};
use crate::{command, towerhost, write};

/// A mod of about `lines` lines, whose helpers are all called from hooks.
pub fn generated_mod(lines: usize) -> String {
    let mut source = String::from("local helpers = {}\n");
    for index in 0..lines / 10 {
        _ = write!(
            source,
            "---@param user User\nfunction helpers.step_{index}(user)\n    local world = ModApiV1.get_game_world()\n    \
             local floor = user.location.floor_num\n    if floor == {index} and world.n_days >= 0 then\n        \
             user.daily_rate = user.daily_rate + floor\n        world.modify_player_cash(floor, 'step {index}', 1)\n    end\nend\n\n"
        );
    }
    source + "function on_user_spawned(user)\n    for _, step in pairs(helpers) do step(user) end\nend\n"
}

/// A linter fails when it has something to say, so the runs' status is no concern here.
fn ignoring_status(program: &str, arguments: &[&str]) -> Command {
    command("sh", &[&["-c", "\"$0\" \"$@\"; [ $? -le 1 ]", program], arguments].concat())
}

fn beside_luacheck(label: &str, folder: &str) {
    let ours = |flags: &[&str]| {
        ignoring_status(env!("CARGO_BIN_EXE_towerhost"), &[&["check", folder], flags].concat())
    };
    let peer = ignoring_status("luacheck", &["--no-config", "--no-cache", "--std", "luajit", folder]);
    let [read, played, peer] = interleave(11, [ours(&["--no-play"]), ours(&[]), peer]);
    assert!(played.output.contains("lines reached") && peer.output.contains("Total:"), "a run ended early");
    row(&format!("reading {label}, against luacheck"), &read, &peer);
    row("reading and playing them, against luacheck", &played, &peer);
}

/// `TOWERHOST_BENCH_MODS` names a folder of real mods. Without it, generated ones stand in.
pub fn run(scratch: &Path) {
    let folder = |name: &str, mods: usize, lines: usize| {
        for index in 0..mods {
            write(scratch.join(format!("{name}/mod-{index}/entry.lua")), &generated_mod(lines));
        }
        scratch.join(name).to_string_lossy().into_owned()
    };
    let (usual, long, many) = (folder("usual", 12, 425), folder("long", 12, 4_250), folder("many", 120, 425));
    match std::env::var("TOWERHOST_BENCH_MODS") {
        Ok(real) => beside_luacheck("real mods", &real),
        Err(_) => beside_luacheck("12 generated mods", &usual),
    }
    let [usual, long, many] = interleave(5, [usual, long, many].map(|it| towerhost(&["check", &it])));
    row("check of 51,000 lines, against 5,100", &long, &usual);
    row("check of 120 mods, against 12", &many, &usual);
}

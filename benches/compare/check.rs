//! Benchmarks of `check`.

use std::fmt::Write;
use std::path::Path;

use crate::measure::{interleave, row};
use crate::read;
use crate::{ignoring_status, luacheck, towerhost, write};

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

fn beside_luacheck(label: &str, folder: &str) {
    let ours = |flags: &[&str]| {
        ignoring_status(env!("CARGO_BIN_EXE_towerhost"), &[&["check", folder], flags].concat())
    };

    let [read, played, peer] = interleave(11, [ours(&["--no-play"]), ours(&[]), luacheck(folder)]);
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

/// What ten times as many mods, functions or keys cost.
pub fn growth(scratch: &Path) {
    let make = |kind: &str, size: usize| {
        let folder = scratch.join(format!("{kind}-{size}"));
        let each = |line: &dyn Fn(usize) -> String| (0..size).map(line).collect::<String>();
        let file = |name: &str, text: &str| _ = write(folder.join(name), text);
        for index in 0..size {
            let needs =
                index.checked_sub(1).map(|earlier| format!("\"m{earlier}\": \"*\"")).unwrap_or_default();
            match kind {
                "rivals" => file(
                    &format!("m{index}/entry.lua"),
                    &format!("function on_user_spawned(u) u.daily_rate = u.daily_rate * 1.01 + {index} end"),
                ),
                "chain" => {
                    file(
                        &format!("m{index}/entry.lua"),
                        "function on_user_spawned(u) print(u.daily_rate) end",
                    );
                    let manifest =
                        read("mods/custom-curve/mod.jsonc").replace("custom-curve", &format!("m{index}"));
                    let comma = if needs.is_empty() { "" } else { "," };
                    file(
                        &format!("m{index}/mod.jsonc"),
                        &manifest
                            .replace("\"dependencies\": {", &format!("\"dependencies\": {{{needs}{comma}")),
                    );
                }
                _ => {}
            }
        }
        match kind {
            "dead" => file(
                "entry.lua",
                &each(&|index| format!("function on_thing_{index}() count = {index} end\n")),
            ),
            "keys" => {
                let marker = |word| format!("-- ===== MOD CONFIGURATION {word} =====\n");
                let keys = each(&|index| format!("k{index} = 1,\n"));
                file(
                    "entry.lua",
                    &format!("{}local config = {{\n{keys}}}\n{}", marker("START"), marker("END")),
                );
                file(
                    "metadata.yaml",
                    &format!(
                        "Parameters:\n{}",
                        each(&|index| format!("  - Name: k{index}\n    Default: 2\n"))
                    ),
                );
            }
            _ => {}
        }
        let folder = folder.to_string_lossy();
        if kind == "keys" {
            towerhost(&["config", &folder, "--reset"])
        } else {
            towerhost(&["check", &folder])
        }
    };
    for (kind, size, label) in [
        ("rivals", 6, "60 mods that scale one rate, against 6"),
        ("chain", 8, "a chain of 80 dependencies, against 8"),
        ("dead", 100, "1,000 dead hooks, against 100"),
        ("keys", 100, "resetting 1,000 keys, against 100"),
    ] {
        let [many, few] = interleave(3, [make(kind, size * 10), make(kind, size)]);
        row(label, &many, &few);
    }
}

//! Benchmarks of `check`.

use std::fmt::Write;
use std::path::Path;

use crate::measure::{interleave, row};
use crate::{towerhost, write};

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

pub fn run(scratch: &Path) {
    let mods = |name: &str, lines| {
        (0..12).for_each(|index| {
            drop(write(scratch.join(format!("{name}/mod-{index}/entry.lua")), &generated_mod(lines)))
        });
        towerhost(&["check", &scratch.join(name).to_string_lossy()])
    };
    let [large, small] = interleave(5, [mods("large", 4_250), mods("small", 425)]);
    row("check of 51,000 lines, against 5,100", &large, &small);
    if let Some(folder) = std::env::var_os("TOWERHOST_BENCH_MODS") {
        let [real] = interleave(11, [towerhost(&["check", &folder.to_string_lossy()])]);
        println!("{:42} {:9.1} ms", "check of TOWERHOST_BENCH_MODS", real.milliseconds);
    }
}

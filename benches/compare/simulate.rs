//! Benchmarks of `simulate`.

use std::path::Path;

use crate::measure::{interleave, peak_memory, row};
use crate::{luacheck, public_mod, towerhost};

const MOD: &str = "mods/floor-reward-scaling";

pub fn run(_scratch: &Path) {
    let simulate = |runs| towerhost(&["simulate", MOD, "--days", "60", "--runs", runs]);
    let [many, few] = interleave(7, [simulate("200"), simulate("20")]);
    println!("{:42} {:9.1} ms", "simulate, 60 days by 20 runs", few.milliseconds);
    if let Some(mods) = public_mod("") {
        let [ours, peer] = interleave(11, [simulate("20"), luacheck(&mods)]);
        row("the same, against luacheck on real mods", &ours, &peer);
    }
    row("200 runs, against 20", &many, &few);
    for runs in ["20", "200"] {
        if let Some(bytes) = peak_memory(&mut simulate(runs)) {
            println!("{:42} {:9.1} MB", format!("peak memory of {runs} runs"), bytes as f64 / 1e6);
        }
    }
    let [solved] =
        interleave(5, [towerhost(&["simulate", MOD, "--days", "30", "--solve", "factor", "--to", "5"])]);
    println!("{:42} {:9.1} ms", "solving for a ratio on day 30", solved.milliseconds);
    let mut curve = towerhost(&["curve", "--expr", "floor", "--floors", "0..99999", "--base", "1..10"]);
    if let Some(bytes) = peak_memory(&mut curve) {
        println!("{:42} {:9.0} bytes", "memory for each of 1,000,000 points", bytes as f64 / 1e6);
    }
}

//! Benchmarks of `test`, against busted loading the mod afresh over plain tables in each test.

use std::path::Path;

use crate::measure::{interleave, row};
use crate::{MOD, command, public_mod, read, towerhost, write};

pub fn run(scratch: &Path) {
    // Ours loads the bundled mod with its manifests and native module; busted can load only the plain one.
    compare(&scratch.join("bundled"), "the bundled mod", "mods/floor-reward-scaling", MOD);
    if let Some(public) = public_mod("floor-reward-scaling") {
        compare(&scratch.join("public"), "the public mod", &public, &public);
    }
}

fn compare(scratch: &Path, label: &str, our_mod: &str, their_mod: &str) {
    let ours = scratch.join("ours");
    for name in ["entry.lua", "mod.jsonc", "metadata.yaml"] {
        write(ours.join(name), &read(&format!("{our_mod}/{name}")));
    }
    let their_test = format!(
        "local mod = setmetatable({{print = function() end, ModApiV1 = {{sanity = function() end}}}}, {{__index = _G}}) \
         setfenv(assert(loadfile([[{their_mod}/entry.lua]])), mod)() \
         if mod.on_engine_load then mod.on_engine_load() end \
         local user = {{daily_rate = 400, location = {{floor_num = 5}}}} mod.on_user_spawned(user)"
    );
    for (amount, tests) in [("one spec", 1), ("1,000 specs", 1_000)] {
        let spec = |test: &str| {
            format!(
                "for i = 1, {tests} do it('scales user ' .. i, function() {test} assert.are.equal(2646, user.daily_rate) end) end"
            )
        };
        write(
            ours.join("spec/rate_spec.lua"),
            &spec("local user = game.spawn_user{floor = 5, daily_rate = 400}"),
        );
        let theirs = write(scratch.join("theirs_spec.lua"), &spec(&their_test));
        let [ours, theirs] = interleave(
            21,
            [towerhost(&["test", &ours.to_string_lossy()]), command("luajit", &["/usr/bin/busted", &theirs])],
        );
        row(&format!("{amount} of {label}, against busted"), &ours, &theirs);
    }
}

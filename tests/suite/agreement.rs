//! Every command gives one answer about one mod.

use crate::support::{Ran, Scratch, V0_13_4, play};
use crate::watch::Watch;

#[test]
fn a_list_with_a_hole_has_one_length_everywhere() {
    let scratch = Scratch::of_mod("local t = {1, nil, 3} if #t == 1 then error('x') end");
    for command in ["run", "check", "pack"] {
        assert_eq!(scratch.json(&[command, "m"]).exits(1).problems(), ["lua-error@1"], "{command}");
    }
    // Here the list is made only in the games that `check` restarts for.
    scratch.write("m/entry.lua", "function on_mod_load() if ModApiV1.has_mods_reloaded() and #{1, nil, 3} == 1 then error('x') end end");
    assert_eq!(scratch.json(&["check", "m"]).problems(), ["lua-error@1"]);
}

#[test]
fn both_worlds_follow_the_play_options() {
    let scratch = Scratch::of_mod(
        "function on_game_state_ready() ModApiV1.get_game_world().play_options.user_fee_payment_multiplier = 2 end",
    );
    let scenario = "game.spawn_user{daily_rate = 400} game.end_day() print(game.world.player_cash_balance, #game.world.device_merchants)";
    for (flags, expected) in
        [(&[][..], "10800\t19"), (&["--world", "real"], "10800\t19"), (&["--world", "sample"], "10800\t2")]
    {
        scratch.run(&[&["run", "m", "-e", scenario], flags].concat()).exits(0).shows(expected);
    }
}

#[test]
fn every_command_meets_a_real_kind_of_user() {
    let scratch = Scratch::of_mod(
        "function on_user_spawned(u) if u.user_profile_name ~= 'Resident' then u.daily_rate = u.daily_rate * 2 end end",
    );
    scratch.run(&["curve", "m"]).shows("(x2.00)").shows("Blogger Hub");
    scratch.run(&["run", "m"]).shows("8400 without mods, 16800 with them");
    scratch.run(&["simulate", "m", "--days", "4", "--runs", "1"]).shows("x2.00");

    scratch.edit("m/entry.lua", "~= 'Resident'", "== 'Net Nester'");
    scratch.run(&["curve", "m", "--profile", "net nester"]).shows("(x2.00)").shows("Net Nester");
    scratch.run(&["curve", "m", "--profile", "Net Nestor"]).refuses("did you mean `Net Nester`?");
}

#[test]
fn reading_and_running_have_one_rule_for_a_write() {
    for (write, expected) in [
        ("create_node('Label', 'L').text = 42", &[][..]),
        ("create_node('Label', 'L').visible = 'yes'", &[]),
        ("user.daily_rate = '12'", &[]),
        ("user.username = 42", &["ignored-write@1"]),
        ("user.is_active = 'yes'", &["ignored-write@1"]),
        ("user.location = 3", &["ignored-write@1"]),
    ] {
        let scratch = Scratch::of_mod(&format!("function on_user_spawned(user) {write} end"));
        assert_eq!(scratch.json(&["run", "m"]).problems(), expected, "{write}");
        assert_eq!(scratch.json(&["check", "m", "--no-play"]).problems(), expected, "{write}");
    }
}

#[test]
fn is_came_with_the_last_bridge() {
    let scratch = Scratch::of_mod("function on_user_spawned(user) print(user:is('User')) end");
    for command in ["run", "check"] {
        assert_eq!(scratch.json(&[command, "m", "--game", V0_13_4]).problems(), [""; 0]);
        scratch.run(&[command, "m", "--game", "0.12.7"]).exits(1).shows("it exists in game 0.13.4");
    }
}

#[test]
fn a_quiet_run_has_the_history_however_it_is_asked_for() {
    let scratch = Scratch::with(&[
        ("m/entry.lua", "function on_user_spawned(user) user.daily_rate = 7 end"),
        ("s.lua", "local user = game.spawn_user{} print('to', require('ask')(user))"),
        ("ask.lua", "return function(user) return game['w' .. 'hy'](user, 'daily_rate')[1].to end"),
    ]);
    scratch.run(&["run", "m", "-q", "--scenario", "s.lua"]).exits(0).shows("to\t7");
}

#[test]
fn reading_changes_nothing() {
    let entry = "function on_device_spawned(device)
        assert(Mod.instance_from_id_(device.get_instance_id()).product_name == 'Blade5')
        local part = device.logic_controller
        assert(Mod.instance_from_id_(part.get_instance_id()).installed_nbw == 25)
    end";
    let logs = |read: &str| {
        let scenario = format!(
            "local first = game.spawn_device{{product = 'Blade5'}} {read} game.end_day(4)
            local second, names = game.spawn_device{{product = 'Blade5'}}, {{}}
            for _, child in ipairs(game.world.get_children()) do names[#names + 1] = child.name end
            for _, it in ipairs(game.world.propmod_controller.mods) do names[#names + 1] = tostring(it.is_active_proposal) end
            game.world.floor_builders[1].execute_random_build_option(true)
            game.mod().call('print', second.logic_controller.hardware_address, second.get_instance_id(), second.name,
                second.logic_controller.networkctl.get_instance_id(), game.world.locations[2].display_name, table.concat(names, ' '))"
        );
        play(V0_13_4, entry, &scenario).warns(&[]).logs
    };
    for read in [
        "local _ = first.logic_controller.networkctl",
        "local _ = game.world.propmod_controller",
        "game.find('nothing')",
    ] {
        assert_eq!(logs(read), logs(""), "{read}");
    }
}

#[test]
fn saving_a_file_that_the_mod_reads_draws_a_new_curve() {
    let scratch = Scratch::with(&[
        (
            "m/entry.lua",
            "local rate = ModFileSystem.open('mod://rate.txt', 1).get_as_text()
            function on_user_spawned(user) user.daily_rate = tonumber(rate) end",
        ),
        ("m/rate.txt", "500"),
    ]);
    let watch = Watch::spawn(&scratch, &["curve", "m", "--floors", "0", "--watch", "--svg", "m/plot.svg"]);
    assert_eq!(watch.next("point")["daily_rate"], 500);
    watch.next("notice");
    scratch.write("m/rate.txt", "1600");
    assert_eq!(watch.next("point")["daily_rate"], 1600);
}

#[test]
fn installed_mods_are_judged_as_the_game_would() {
    let godot = if cfg!(windows) { "Godot" } else { "godot" };
    let entry = format!(".data/{godot}/app_userdata/Tower Networking Inc/mods/m/entry.lua");
    let scratch = Scratch::with(&[(&entry, "require('towerhost.scaling')")]);
    if cfg!(not(target_os = "macos")) {
        scratch.run(&["check", "--installed"]).exits(1).shows("fails on game");
        scratch.run(&["run", "--installed"]).exits(1);
    }
}

#[test]
fn a_release_must_work_in_each_version_that_it_claims() {
    let scratch = Scratch::of_bundled("custom-curve");
    scratch.write("m/entry.lua", "function on_user_spawned() print(#ModApiV1.get_merchants()) end");
    for command in [&["check", "m"][..], &["pack", "m"], &["install", "m", "--to", "game"]] {
        scratch.run(command).exits(1).shows("get_merchants");
    }
    assert!(!scratch.path("game").exists());
}

#[test]
fn api_tells_what_moves() {
    for (member, fidelity) in [
        ("User.satiety_ratio", "simulated"),
        ("User.grace_days_left", "simulated"),
        ("User.base_use_period", "simulated"),
        ("GameWorld.network_fee_mult", "fixed"),
        ("GameWorld.n_days", "simulated"),
        ("DayCycleController.paused", "simulated"),
        ("Label.set_text", "simulated"),
        ("GameWorld.fbcntr", "stored"),
        ("GameWorld.trigger_game_over", "simulated"),
        ("Node.create_tween", "missing"),
    ] {
        let ran = Scratch::with(&[]).json(&["api", member]);
        assert_eq!(ran.column("member", "fidelity"), [fidelity], "{member}");
        assert_eq!(ran.column("member", "simulated"), [(fidelity == "simulated").to_string()]);
    }
}

#[test]
fn a_finding_has_only_the_documented_fields() {
    let manual = std::fs::read_to_string(crate::support::project("docs/commands.md")).unwrap();
    let documented = manual.lines().find(|line| line.starts_with("| `finding`")).unwrap();
    let scratch = Scratch::of_mod("function on_user_spawned(user) user.dayly_rate = 1 end");
    for command in ["run", "check", "curve", "pack"] {
        for field in scratch.json(&[command, "m"]).records("finding")[0].as_object().unwrap().keys() {
            assert!(
                field == "type" || documented.contains(&format!("`{field}`")),
                "{command} gives `{field}`"
            );
        }
    }
}

#[test]
fn a_slip_is_a_warning_even_where_the_table_may_be_old() {
    let check = |class: &str, line: &str| -> Ran {
        Scratch::of_mod(&format!("---@param it {class}\nfunction on_save_import(it) {line} end")).json(&[
            "check",
            "m",
            "--no-play",
        ])
    };
    assert_eq!(check("Rack", "it.mount_tpye = 1").problems(), ["unknown-member@2"]);
    assert_eq!(
        check("TowerLink", "it.view_pgae = 1").shows("did you mean `view_page`?").problems(),
        ["unknown-member@2"]
    );
    assert_eq!(check("TowerLink", "it.wheels = 1").shows("can't tell").problems(), [""; 0]);
    let connect = |signal: &str| {
        let entry = format!(
            "function on_game_state_ready() ModApiV1.get_game_world().connect('{signal}', function() end) end"
        );
        play(V0_13_4, &entry, "")
    };
    connect("day_endd").warns(&[]).says("can't tell");
    connect("tree_exitng").warns(&["unknown-member"]);
}

//! The running tower: traffic, service, bills, events and losing, as mods and `simulate` see them.

use crate::support::{BLOCK_END, BLOCK_START, Ran, Scratch, V0_13_4, in_hook, play, spec};

const WORLD: &str = "ModApiV1.get_game_world()";

fn simulate(entry: &str, more: &[&str]) -> Ran {
    Scratch::of_mod(entry).json(&[&["simulate", "m"], more].concat())
}

fn on_switches(body: &str) -> String {
    format!(
        "function on_device_spawned(device) local it = device.logic_controller if it and it.is_network_switch then {body} end end"
    )
}

fn last(ran: &Ran, series: &str, field: &str) -> f64 {
    ran.records("day").iter().rfind(|day| day["series"] == series).unwrap()[field].as_f64().unwrap()
}

#[test]
fn a_user_pays_by_its_service() {
    spec(
        &Scratch::of_mod(""),
        r#"for share, paid in pairs{[1] = 400, [0.75] = 200, [0.5] = 0} do
            it("at " .. share, function()
                local user = game.spawn_user{profile = "Blogger Hub", floor = 1}
                game.serve(user, share)
                game.end_day()
                assert.equal(10000 + paid, game.world.player_cash_balance)
                assert.near(share, user.lowest_satiety_ratio, 1e-9)
                assert.equal(user.init_grace_days - 1, user.grace_days_left)
            end)
        end
        it("stops a failed device, and a dark one until the power is back", function()
            local failed, dark = game.spawn_device{product = "Blade5"}, game.spawn_device{product = "Blade5", floor = 2}
            game.fail(failed)
            game.outage(2, 10)
            assert.same({1, false}, {failed.condition, dark.logic_controller.os_running})
            game.tick(12, 1)
            assert.is_true(dark.logic_controller.os_running)
        end)
        it("refuses what makes no sense", function()
            assert.has_error(function() game.serve(game.spawn_user{}, 2) end)
            assert.has_error(function() game.fail(game.spawn_user{}) end)
            assert.has_error(function() game.outage(99, 10) end)
        end)"#,
    );
}

#[test]
fn dns_entries_are_found_and_multipliers_start_at_1() {
    in_hook(V0_13_4, "world.put_dns_entry('a.com', '1') print(world.lookup_domain('a.com'), world.link_fee_mult, user.lowest_satiety_ratio)")
        .prints(&["1 1 1"]);
}

#[test]
fn plain_towers_are_served_and_stay_in_profit() {
    let ran = simulate("", &[]).exits(0).shows("every figure is the same as with no mods");
    assert!(last(&ran, "no mods", "alive") >= 0.9 && last(&ran, "no mods", "service") >= 0.9);
    assert!(last(&ran, "no mods", "cash_low") > 10_000.0);
    let of = |series: &str| {
        let records = [ran.records("day"), ran.records("ledger")]
            .concat()
            .into_iter()
            .filter(|it| it["series"] == series);
        Vec::from_iter(records.map(|it| it.to_string().replace(&format!("\"{series}\""), "")))
    };
    assert_eq!(of("m"), of("no mods"));
}

#[test]
fn the_ledger_and_the_loans_add_up_to_the_change_in_cash() {
    let entry = format!("function on_game_host_eod() local w = {WORLD} w.modify_player_cash(70, 'loan', 5)
        w.modify_player_cash(-math.random(99), 'tax', 3) w.player_cash_balance = w.player_cash_balance + 3 end");
    for seed in ["1", "2", "3"] {
        let ran = simulate(&entry, &["--runs", "1", "--days", "20", "--seed", seed]);
        let items = ran.records("ledger").into_iter().filter(|it| it["series"] == "m");
        let total: f64 = items.map(|it| it["amount"].as_f64().unwrap()).sum();
        assert_eq!(10_000.0 + total + 20.0 * 70.0, last(&ran, "m", "cash"));
    }
}

#[test]
fn bandwidth_moves_costs_and_service() {
    simulate(&on_switches("it.installed_nbw = it.installed_nbw * 10"), &["--runs", "6"])
        .shows("switches cost ")
        .shows("% less");
    let [none, some] = [0, 1].map(|bandwidth| {
        simulate(&on_switches(&format!("it.installed_nbw = {bandwidth}")), &["--runs", "3", "--days", "20"])
    });
    assert!(last(&none, "m", "service") < last(&some, "m", "service"));
    assert_eq!(last(&none, "m", "alive"), 0.0);
    none.shows("3 of 3 towers are lost");
}

#[test]
fn zero_negative_and_nan_settings_never_hang() {
    for value in ["0", "-5", "0/0", "1/0"] {
        for entry in [
            on_switches(&format!("it.installed_nbw = {value} it.power_load = {value}")),
            format!("function on_user_spawned(it) it.base_use_period = {value} it.downtime_sla_seconds = {value} end"),
            format!("function on_merchant_spawned(it) it.price_multiplier = {value} end"),
            format!("function on_game_state_ready() local w = {WORLD} w.daycycle_controller.day_period = {value} w.link_fee_mult = {value} end"),
            format!("function on_game_state_ready() local it = {WORLD}.power_outage_controller it.min_trial_period_seconds = {value}
                it.max_trial_period_seconds = {value} it.min_outage_seconds = {value} end"),
        ] {
            assert_eq!(simulate(&entry, &["--runs", "1", "--days", "4"]).records("day").len(), 8, "{entry}");
        }
    }
}

#[test]
fn the_network_is_the_same_at_any_size_of_frame() {
    let scenario = |frames| {
        format!(
            "for _, day in ipairs(game.play_days(25, {{frames = {frames}}})) do game.mod().call('print', day.cash, day.service) end"
        )
    };
    let [few, many] =
        [7, 900].map(|frames| play(V0_13_4, "function on_game_tick() end", &scenario(frames)).logs);
    assert_eq!((few.len(), &few), (25, &many));
}

#[test]
fn timed_mods_get_what_the_games_frames_give() {
    let pay = format!("{WORLD}.modify_player_cash(10, 'x', 1)");
    for (entry, each_day) in [
        (format!("local t = 0 function on_game_tick(delta) t = t + delta if t >= 0.999 then t = 0 {pay} end end"), 6000.0),
        (format!("local n = 0 function on_game_tick() n = n + 1 if n % 600 == 0 then {pay} end end"), 600.0),
        (format!("function on_game_state_ready() local timer = create_node('Timer', 'pay') Mod.add_child(timer)
            timer.wait_time = 0.25 timer.connect('timeout', function() {pay} end) timer.start() end"), 24_000.0),
    ] {
        let ran = simulate(&entry, &["--runs", "3", "--days", "1"]).hides("frames a day");
        assert_eq!(last(&ran, "m", "cash") - last(&ran, "no mods", "cash"), each_day, "{entry}");
    }
}

#[test]
fn coarse_frames_are_kept_only_where_they_change_nothing() {
    simulate("function on_game_tick() end", &["--runs", "3", "--days", "1"])
        .shows("60 frames a day after 2 towers came out the same");
    // Only the third tower reaches the line that counts frames.
    let scratch = Scratch::of_mod(&format!(
        "function on_game_tick()\nif counts then\n{WORLD}.modify_player_cash(1, 'x', 1)\nend end function start() counts = true end"
    ));

    scratch.write(
        "player.lua",
        "if game.world.play_options.daily_admin_expenses == ADMIN then game.mod().call('start') end",
    );
    let admin = scratch
        .json(&["run", "m", "--seed", "2000", "-e", "print(game.world.play_options.daily_admin_expenses)"])
        .column("print", "text");
    scratch.edit("player.lua", "ADMIN", &admin[0]);
    let ran = scratch.json(&["simulate", "m", "--runs", "3", "--days", "1", "--each-day", "player.lua"]);
    assert!(last(&ran, "m", "high") > 36_000.0);
}

#[test]
fn what_was_not_counted_or_used_is_named() {
    let entry = format!("function on_game_state_ready() {WORLD}.elevator_fee_per_floor = 9 end
        function on_player_input(event) if event.get_class() == 'InputEventKey' and event.keycode == 77 and event.is_pressed() then print('m') end end");
    let ran = simulate(&entry, &["--runs", "2", "--days", "2"]);
    assert_eq!(ran.column("uncounted", "member"), ["elevator_fee_per_floor"]);
    ran.shows("no counted figure moves").shows("nobody used the key m").hides("the same");
}

#[test]
fn a_cost_is_solved_for_and_compared_in_a_grid() {
    let scratch = Scratch::of_mod(&format!(
        "{BLOCK_START}\nlocal config = {{\n    tax = 1,\n    gift = 0,\n}}\n{BLOCK_END}
        function on_game_host_eod() {WORLD}.modify_player_cash(config.gift - config.tax, 'tax', 3) end"
    ));
    let run =
        |more: &[&str]| scratch.json(&[&["simulate", "m", "--days", "12", "--runs", "4"], more].concat());
    let wanted = last(&run(&["--set", "tax=500"]), "m", "cash").to_string();
    let solved = |goal, to| {
        run(&["--solve", "tax", "--for", goal, "--to", to]).exits(0).records("solved")[0]["value"]
            .as_f64()
            .unwrap()
    };
    assert!((solved("cash", &wanted) - 500.0).abs() < 10.0);
    assert!(solved("survival", "0") > 1000.0);
    let grid = run(&["--compare", "tax=1,2", "--compare", "gift=3,4"]).column("day", "series");
    assert_eq!(
        Vec::from_iter(grid.iter().step_by(12)),
        ["no mods", "tax=1 gift=3", "tax=1 gift=4", "tax=2 gift=3", "tax=2 gift=4"]
    );
    let pinned = run(&["--assume", "admin_expenses=7"]).records("ledger");
    assert_eq!(pinned.iter().find(|it| it["item"] == "administration").unwrap()["amount"], -84);
    run(&["--solve", "tax", "--for", "survival", "--to", "50"]).refuses("a share from 0 to 1");
}

//! `towerhost simulate`: its figures, its words and its limits.

use serde_json::Value as Json;

use crate::support::{Ran, Scratch};
use crate::watch::Watch;

const SHORT: [&str; 6] = ["simulate", "m", "--days", "6", "--runs", "3"];

fn short(scratch: &Scratch, more: &[&str]) -> Ran {
    scratch.json(&[&SHORT, more].concat())
}

/// One field of each day of a series.
fn figures(ran: &Ran, series: &str, field: &str) -> Vec<f64> {
    let days = ran.records("day").into_iter().filter(|day| day["series"] == series);
    days.map(|day| day[field].as_f64().unwrap()).collect()
}

/// What the mod `m` adds to a field on each day.
fn added(ran: &Ran, field: &str) -> Vec<f64> {
    figures(ran, "m", field)
        .iter()
        .zip(figures(ran, "no mods", field))
        .map(|(with, without)| with - without)
        .collect()
}

fn rate_mod(rate: &str) -> Scratch {
    Scratch::of_mod(&format!(
        "function on_user_spawned(user) local floor, base = user.location.floor_num, user.daily_rate user.daily_rate = {rate} end"
    ))
}

#[test]
fn floor_reward_scaling_gives_the_known_incomes_and_ratios() {
    let ran = Scratch::of_bundled("floor-reward-scaling").json(&["simulate", "m", "--runs", "50"]).exits(0);
    for (day, floors, plain, ratio) in
        [(10, 5.0, 2200.0, 5.5), (30, 15.0, 7300.0, 7.3), (60, 30.0, 15000.0, 8.8)]
    {
        let off = |series, field, known: f64| (figures(&ran, series, field)[day - 1] / known - 1.0).abs();
        assert_eq!(off("no mods", "floors", floors), 0.0);
        assert!(off("floor-reward-scaling", "ratio", ratio) < 0.05, "day {day}");
        assert!(off("no mods", "income", plain) < 0.15, "day {day}");
        assert!(off("floor-reward-scaling", "income", plain * ratio) < 0.15, "day {day}");
    }
    assert_eq!(ran.column("day", "series")[0], "no mods");
    assert!(ran.records("day").iter().all(|day| day["low"].as_f64() < day["income"].as_f64()));
    ran.shows("on day 10, x7.")
        .shows("to 30 give 5")
        .shows("Residential Floor (")
        .shows("The model assumes")
        .hides("a cap");
}

#[test]
fn a_mod_that_draws_numbers_and_rerolls_meets_the_same_towers() {
    let scratch = Scratch::of_mod(
        "function on_game_host_eod() math.random() ModApiV1.get_game_world().propmod_controller.reroll_proposals() end",
    );
    let ran = short(&scratch, &[]).exits(0);
    for field in ["users", "income", "spent", "cash", "low", "high"] {
        assert_eq!(added(&ran, field), [0.0; 6], "{field}");
    }
    assert_eq!(ran.out, short(&scratch, &[]).out);
    assert_ne!(figures(&ran, "m", "cash"), figures(&short(&scratch, &["--seed", "1"]), "m", "cash"));
    ran.shows("not counted, since no figure depends on it: PropMod");
}

#[test]
fn what_a_mod_pays_and_takes_is_counted_on_its_day() {
    let ran = short(
        &Scratch::of_mod(
            "function on_game_host_eod() local world = ModApiV1.get_game_world()
            world.modify_player_cash(1000, 'bonus', 1) world.modify_player_cash(-900, 'tax', 3) end",
        ),
        &[],
    );
    assert_eq!((added(&ran, "income"), added(&ran, "spent")), (vec![1000.0; 6], vec![900.0; 6]));
    assert_eq!(added(&ran, "cash")[5], 600.0);
    ran.shows("pay the player 6000 and take 5400");
    short(
        &Scratch::of_mod(
            "function on_game_host_eod() ModApiV1.get_game_world().modify_player_cash(-9000, 'tax', 3) end",
        ),
        &[],
    )
    .shows("in debt on day 2");
}

#[test]
fn a_gift_at_the_start_counts_on_the_first_day() {
    let entry =
        "function on_game_state_ready() ModApiV1.get_game_world().modify_player_cash(500, 'gift', 1) end";
    assert_eq!(added(&short(&Scratch::of_mod(entry), &[]), "income"), [500.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_refund_of_each_device_shows_as_income() {
    let scratch = Scratch::of_mod(
        "function on_merchant_spawned(it) it.price_multiplier = 0 end
        function on_device_spawned(device) ModApiV1.get_game_world().modify_player_cash(50, 'refund', 1) end",
    );
    let ran = short(&scratch, &["--buys", "2"]);
    assert!(added(&ran, "income").iter().step_by(2).all(|refund| *refund >= 100.0 && refund % 50.0 == 0.0));
    assert!(ran.records("ledger").iter().all(|it| it["item"] != "devices" || it["series"] == "no mods"));
    ran.shows("switches cost 100% less");
}

#[test]
fn changes_to_real_devices_are_named() {
    let scratch = Scratch::of_mod(
        "function on_device_spawned(device) device.price = device.price * 3
        if device.logic_controller then device.logic_controller.installed_nbw = device.logic_controller.installed_nbw * 2 end end",
    );
    short(&scratch, &[]).shows(" devices are changed, on average: installed_nbw x2.00 and price x3.00");
}

#[test]
fn timers_and_tick_hooks_get_the_whole_day() {
    for seconds in [1, 7, 60] {
        let scratch = Scratch::of_mod(&format!(
            "function on_game_state_ready()
                local timer = create_node('Timer', 'pay') Mod.add_child(timer) timer.wait_time = {seconds}
                timer.connect('timeout', function() ModApiV1.get_game_world().modify_player_cash(1, 'drip', 1) end)
                timer.start()
            end"
        ));
        let ran = scratch.json(&["simulate", "m", "--days", "2", "--runs", "1"]).exits(0);
        assert_eq!(added(&ran, "cash")[1], f64::from(1200 / seconds), "every {seconds} s");
    }
    let ticks = Scratch::of_mod(
        "function on_game_tick() ModApiV1.get_game_world().modify_player_cash(1, 'drip', 1) end",
    );
    // A frame is also cut short where a replacement may fall due.
    let frames = added(&short(&ticks, &["--frames", "70"]).shows("70 frames a day"), "income");
    assert!(frames.iter().all(|frames| (70.0..90.0).contains(frames)), "{frames:?}");
}

#[test]
fn the_authors_player_acts_each_day_and_spares_the_tower_with_no_mods() {
    let scratch = Scratch::of_mod(
        "function pay(amount) ModApiV1.get_game_world().modify_player_cash(amount, 'gift', 1) end",
    );
    scratch.write(
        "player.lua",
        "local day, has_mods = ...\ngame.mod().call('pay', day)\ngame.spawn_user{floor = 0, daily_rate = 0}\nprint(day, has_mods)",
    );
    let ran = short(&scratch, &["--each-day", "player.lua"]).exits(0);
    assert_eq!(added(&ran, "income"), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    assert_eq!(
        figures(&ran, "no mods", "users")[5],
        figures(&short(&scratch, &[]), "no mods", "users")[5] + 6.0
    );
    assert_eq!((ran.records("print").len(), &ran.column("print", "text")[1][..]), (6, "2\ttrue"));

    scratch.write("player.lua", "if ... == 4 then game.spawn_user{profile = 'Nobody'} end");
    let failed = short(&scratch, &["--each-day", "player.lua"]).exits(1);
    assert!(failed.records("day").is_empty() && failed.problems().len() == 1);
    failed.shows("seed 0, day 4");
    scratch.write("player.lua", "game.new_world()");
    scratch.run(&[&SHORT[..], &["--each-day", "player.lua"]].concat()).refuses("can't start over");
}

#[test]
fn a_finding_is_told_once_with_a_scenario_that_repeats_it() {
    let scratch = Scratch::of_mod(
        "function on_user_spawned(user)\nif user.daily_rate == 1000 then error('too rich') end end",
    );
    let ran = scratch.json(&["simulate", "m", "--days", "9", "--floor-every", "4"]).exits(1);
    let [finding] = &ran.records("finding")[..] else { panic!("{ran:#?}") };
    let scenario = finding["scenario"].as_str().unwrap();
    assert!(scenario.starts_with("-- seed ") && !scenario.contains("seed = 0"), "{scenario}");
    assert_eq!(scratch.json(&["run", "m", "-e", scenario]).problems(), ran.problems());
    assert_eq!(ran.records("day").len(), 18);
}

#[test]
fn caps_and_overflows_are_dated() {
    let told = |rate: &str| rate_mod(rate).json(&["simulate", "m", "--days", "30", "--runs", "5"]);
    told("base * math.min(floor, 6)").shows("a cap of x6 from floor 6, which is built on day 11");
    told("base * math.min(2 ^ floor, 20000)")
        .shows("a cap of x20000 from floor 15, which is built on day 29");
    told("math.min(base * 100, 9000)")
        .shows("rates reach a cap of 9000 from floor 1, which is built on day 1");
    told("floor < 4 and base or 0 / 0").shows("overflows or is NaN from floor 4, which is built on day 7");
    told("2 ^ 60").shows("cash overflows the game's 64-bit number on day");
    told("math.ceil(base / 2)").shows("of the loss in daily rates").hides("a cap");
    told("base * 2").hides("a cap");
    told("math.ceil(base * (1 + math.random() * 4))").hides("a cap");
}

#[test]
fn compare_gives_a_series_for_each_value_in_every_format() {
    let scratch = Scratch::of_bundled("floor-reward-scaling");
    let run =
        |more: &[&str]| scratch.run(&[&SHORT[..], &["--compare", "factor=1,3"], more].concat()).exits(0);
    let ran = run(&["--format", "json", "--svg", "a.svg", "--html", "a.html"]);
    assert!(figures(&ran, "factor=1", "ratio")[5] < figures(&ran, "factor=3", "ratio")[5]);
    for file in ["a.svg", "a.html"] {
        let text = scratch.read(file);
        assert!(
            ["drawn by towerhost", "daily income", "daily profit", "towers not lost", "<polygon"]
                .iter()
                .all(|it| text.contains(it))
        );
    }
    let csv = run(&["--format", "csv"]).shows("series,day,floors,users,income,low,high,spent,cash,ratio");
    assert_eq!(csv.out.lines().count(), 1 + 3 * 6);
    run(&["--format", "markdown"]).shows("| 6 | factor=3 | 3 |");
    run(&[]).shows("x factor=3");
}

#[test]
fn a_mod_that_cannot_run_gives_no_figures_and_keeps_the_old_plot() {
    for entry in ["function on_user_spawned(", "function on_user_spawned() while true do end end"] {
        let scratch = Scratch::of_mod(entry);
        scratch.write("a.svg", "<!-- drawn by towerhost -->old");
        let ran = short(&scratch, &["--svg", "a.svg", "--max-instructions", "10000"]).exits(1);
        assert_eq!((ran.records("day"), ran.problems().is_empty()), (Vec::<Json>::new(), false));
        assert!(scratch.read("a.svg").ends_with("old"));
    }
}

#[test]
fn limits_are_refused_at_once() {
    let scratch = Scratch::of_mod("");
    for (flags, cause) in [
        (&["--days", "1001"][..], "days is 1 to 1000"),
        (&["--days", "0"], "days is 1 to 1000"),
        (&["--runs", "10001"], "runs is 1 to 10000"),
        (&["--runs", "0"], "runs is 1 to 10000"),
        (&["--runs", "10000", "--days", "1000"], "the limit for days x runs x series"),
        (&["--floor-every", "0"], "days between floors is 1 to"),
        (&["--frames", "0"], "frames in a day is 1 to"),
        (&["--each-day", "missing.lua"], "missing.lua"),
    ] {
        scratch.run(&[&["simulate", "m"], flags].concat()).refuses(cause);
    }
}

#[test]
fn watch_plays_again_after_a_save() {
    let scratch = rate_mod("base * 2");
    let watch = Watch::spawn(&scratch, &[&SHORT[..], &["--watch"]].concat());
    assert!(watch.next("remark")["text"].as_str().unwrap().contains("x2.00"));
    watch.next("notice");
    scratch.edit("m/entry.lua", "base * 2", "base * 30");
    assert!(watch.next("remark")["text"].as_str().unwrap().contains("x30.00"));
}

#[test]
fn the_authors_player_can_ask_why() {
    let scratch = rate_mod("base * 2");
    scratch.write("player.lua", "print(#game.why(game.spawn_user{}, 'daily_rate'))");
    assert_eq!(short(&scratch, &["--each-day", "player.lua"]).exits(0).column("print", "text")[0], "1");
}

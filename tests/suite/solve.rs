//! `--solve` on `curve` and `simulate`.

use crate::support::{BLOCK_END, BLOCK_START, Ran, Scratch};

/// A mod whose rate is a formula of `base` and its setting `k`, which starts at 1.
fn formula(rate: &str, parameter: &str) -> Scratch {
    let scratch = Scratch::of_mod(&format!(
        "{BLOCK_START}\nlocal config = {{\n    k = 1,\n    on = true,\n}}\n{BLOCK_END}
        function on_user_spawned(user) local base, k = user.daily_rate, config.k user.daily_rate = math.ceil({rate}) end"
    ));
    if !parameter.is_empty() {
        scratch.write("m/metadata.yaml", format!("Parameters:\n  - {{Name: k, Default: 1, {parameter}}}\n"));
    }
    scratch
}

fn rate(scratch: &Scratch, key: &str, to: &str, more: &[&str]) -> Ran {
    scratch
        .json(&[&["curve", "m", "--solve", key, "--floors", "6", "--base", "400", "--to", to], more].concat())
}

fn solved(ran: &Ran) -> [String; 2] {
    ["value", "got"].map(|field| ran.column("solved", field).concat())
}

#[test]
fn a_rate_is_solved_with_the_shortest_value_and_stored_only_on_request() {
    let scratch = Scratch::of_bundled("floor-reward-scaling");
    let before = scratch.read("m/entry.lua");
    // 400 x (1 + log2(8) x 1.5)
    assert_eq!(solved(&rate(&scratch, "factor", "2200", &[]).exits(0)), ["1.5", "2200"]);
    assert_eq!(solved(&rate(&scratch, "factor", "2201", &[]).exits(0))[1], "2201");
    assert_eq!(scratch.read("m/entry.lua"), before);
    rate(&scratch, "factor", "2200", &["--write"]).exits(0);
    assert_eq!(scratch.read("m/entry.lua"), before.replace(" factor = 2.0", " factor = 1.5"));
}

#[test]
fn out_of_range_it_fails_with_the_nearest_and_stores_nothing() {
    let scratch = Scratch::of_bundled("floor-reward-scaling");
    let before = scratch.read("m/entry.lua");
    assert_eq!(solved(&rate(&scratch, "factor", "99999", &["--write"]).exits(1)), ["5", "6400"]);
    assert_eq!(scratch.read("m/entry.lua"), before);
    let flags = ["curve", "m", "--floors", "6", "--to", "5", "--solve"];
    scratch.run(&[&flags[..], &["factor"]].concat()).exits(1).shows("The nearest is factor = ");
    scratch.run(&[&flags[..], &["max_factor"]].concat()).exits(1).shows("that were tried gives 2800");
}

#[test]
fn falling_humped_whole_and_unbounded_settings_are_solved() {
    for (formula_text, parameter, to, status, expected) in [
        ("base / k", "Type: number, Min: 0.1, Max: 10", "50", 0, ["8", "50"]),
        ("1000 - (k - 5) ^ 2 * 10", "Type: number, Min: 0, Max: 10", "960", 0, ["3", "960"]),
        ("base * k", "Type: integer, Min: 1, Max: 100", "2800", 0, ["7", "2800"]),
        ("base * k", "Type: integer, Min: 1, Max: 100", "2900", 1, ["7", "2800"]),
        ("base + k", "", "123856", 0, ["123456", "123856"]),
        ("base * k", "", "100", 0, ["0.25", "100"]),
        ("base + k", "", "300", 0, ["-100", "300"]),
        ("base * 10 ^ k", "Type: number, Min: 0, Max: 900", "40000", 0, ["2", "40000"]),
    ] {
        let ran = rate(&formula(formula_text, parameter), "k", to, &[]).exits(status);
        assert_eq!(solved(&ran), expected, "{formula_text}");
    }
}

#[test]
fn a_solved_ratio_is_what_simulate_then_shows() {
    let (scratch, flags) =
        (Scratch::of_bundled("floor-reward-scaling"), ["simulate", "m", "--days", "10", "--runs", "3"]);
    let ran = scratch.json(&[&flags[..], &["--solve", "factor", "--to", "4", "--write"]].concat()).exits(0);
    let got: f64 = solved(&ran)[1].parse().unwrap();
    assert!((got - 4.0).abs() < 0.005, "{got}");
    assert_eq!(scratch.json(&flags).records("day").last().unwrap()["ratio"], got);
}

#[test]
fn what_cannot_be_solved_is_refused() {
    let scratch = formula("base * k", "");
    rate(&scratch, "kk2", "5", &[]).refuses("unknown configuration key `kk2`");
    rate(&scratch, "on", "5", &[]).refuses("isn't a number");
    rate(&scratch, "k", "nan", &[]).refuses("must be a number");
    scratch.run(&["curve", "m", "--solve", "k", "--to", "5"]).refuses("one floor and one base");
    scratch.copy(&scratch.path("m"), "other");
    rate(&scratch, "k", "800", &["other"]).refuses("several mods have `k`");
    assert_eq!(rate(&scratch, "other.k", "800", &["other"]).exits(0).column("solved", "mod"), ["other"]);
    scratch.edit("m/entry.lua", "k) end", "k) error('late') end");
    let flags = ["curve", "m", "--solve", "k", "--floors", "6", "--to", "800", "--write"];
    scratch.run(&flags).exits(1).shows("but the mod has errors").shows("Nothing was stored");
    scratch.edit("m/entry.lua", "function on", "function function on");
    assert_eq!(rate(&scratch, "k", "800", &["--write"]).exits(1).problems().len(), 1);
}

#[test]
fn a_format_for_tables_is_refused() {
    let words = ["simulate", "m", "--solve", "k", "--to", "2", "--format", "csv"];
    formula("base * k", "").run(&words).refuses("no table");
}

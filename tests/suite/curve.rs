//! `towerhost curve`.

use crate::support::Scratch;

fn bundled() -> Scratch {
    Scratch::of_bundled("floor-reward-scaling")
}

#[test]
fn it_measures_mods_together_and_compares_values() {
    let scratch = bundled();
    let ran = scratch
        .json(&["curve", "m", "--floors", "5,0..1", "--base", "400,50", "--compare", "factor=1,2"])
        .exits(0);
    assert_eq!(
        ran.column("point", "daily_rate").join(" "),
        "800 100 1034 130 1523 191 1200 150 1668 209 2646 331"
    );
    assert_eq!(
        ran.records("point")[6],
        serde_json::json!({"type": "point", "series": "factor=2", "floor": 0, "base": 400, "multiplier": 3.0, "daily_rate": 1200})
    );
    scratch
        .write("plus/entry.lua", "function on_user_spawned(user) user.daily_rate = user.daily_rate + 1 end");
    assert_eq!(scratch.json(&["curve", "--floors", "5"]).column("point", "daily_rate"), ["2647"]);
}

#[test]
fn each_building_block_has_its_shape() {
    for (expression, rates) in [
        ("1 + floor ^ 0.5", "100 200 300"),
        ("scaling.power(floor, 2, 2)", "100 300 3300"),
        ("scaling.piecewise(floor, {{1, 2}, {5, 4}})", "200 200 350"),
        ("scaling.steps(floor, {{1, 2}, {4, 5}})", "200 200 500"),
        ("scaling.sigmoid(floor, 1, 3, 1, 2)", "124 200 300"),
        ("scaling.soft_cap(floor, 1, 3)", "0 100 256"),
        ("scaling.clamp(floor, 0.5, 2)", "50 100 200"),
        ("1.1", "111 111 111"),
    ] {
        let ran = Scratch::with(&[])
            .json(&["curve", "--expr", expression, "--floors", "0,1,4", "--base", "100"])
            .exits(0);
        assert_eq!(ran.column("point", "daily_rate").join(" "), rates, "{expression}");
    }
}

#[test]
fn it_points_out_what_a_designer_would_miss() {
    let curve = |expression| Scratch::with(&[]).run(&["curve", "--expr", expression]).exits(0);
    curve("2 ^ floor").shows("flat at the cap of x20000 on floors 15 to 20").shows("(log scale)");
    curve("3 - floor / 5")
        .shows("falls on floors 1 to 20")
        .shows("negative on floors 16 to 20")
        .hides("log scale");
    curve("(floor - 2) ^ 0.5").shows("NaN or overflows on floors 0 to 1");
    curve("2").shows("is 16800, against 8400 with no mod (x2.00)").hides("falls");
}

#[test]
fn a_random_curve_is_a_median_with_a_band() {
    let ran = bundled()
        .json(&["curve", "--set", "scaling_type=Randomised"])
        .exits(0)
        .shows("median of 201")
        .hides("falls");
    for point in ran.records("point") {
        let [low, median, high] = ["low", "daily_rate", "high"].map(|field| point[field].as_i64().unwrap());
        assert!(
            (400..650).contains(&low) && (950..1450).contains(&median) && (1750..=2000).contains(&high),
            "{point}"
        );
    }
}

#[test]
fn a_rare_prize_counts_in_the_income() {
    let flags = ["curve", "--expr", "math.random() < 0.02 and 101 or 1", "--samples", "2000"];
    let ran = Scratch::with(&[]).run(&flags).shows("it is random").hides("no user's rate").hides("flat");
    let ratio: f64 = ran.out.rsplit("(x").next().unwrap().trim_end().trim_end_matches(')').parse().unwrap();
    assert!((2.7..3.3).contains(&ratio), "{ratio}");
}

#[test]
fn names_stay_text_in_every_format() {
    let scratch =
        Scratch::with(&[("m/entry.lua", ""), ("m/mod.jsonc", "{\"id\": \"=1+<script>|\\\"x\\\",*\"}")]);
    let curve = |flags: &[&str]| {
        scratch.run(&[&["curve", "m", "--floors", "0..1", "--expr", "2"], flags].concat()).exits(0)
    };
    curve(&["--format", "csv"])
        .shows("series,floor,base,multiplier,daily_rate\n\"'=1+<script>|\"\"x\"\",*\",0,400,1.0,400\n");
    assert!(curve(&["--format", "markdown"]).out.starts_with("| floor | =1+&lt;script&gt;\\|\"x\",\\*: base 400 | 2: base 400 |\n|---:|---:|---:|\n| 0 | 400 | 800 |"));
    curve(&["--svg", "c.svg", "--html", "c.html"]);
    for page in [scratch.read("c.svg"), scratch.read("c.html")] {
        assert!(
            page.contains("&lt;script&gt;")
                && page.contains("floor 1: 800")
                && !page.contains("<script")
                && !page.contains("src=")
        );
    }
}

#[test]
fn bad_input_has_a_cause_and_leaves_the_output_whole() {
    let scratch = Scratch::with(&[("kept.svg", "old")]);
    for (flags, cause) in [
        (["--floors", "9..1"], "reversed"),
        (["--floors", "0..99999999999999999999"], "too many"),
        (["--floors", "a..b"], "whole number"),
        (["--base", "0"], "from 1 to"),
        (["--expr", "1 +"], "doesn't compile"),
        (["--expr", "'text'"], "not a number"),
        (["--expr", "1,5"], "period"),
        (["--expr", "flor * 2"], "fails on floor 0"),
    ] {
        scratch.run(&[&["curve", "--expr", "1", "--svg", "kept.svg"], &flags[..]].concat()).refuses(cause);
    }
    let flags = ["curve", "--expr", "1", "--svg", "kept.svg", "--html", "no/such/page.html"];
    scratch.run(&flags).refuses("its folder doesn't exist");
    scratch.write("m/entry.lua", "if");
    scratch.run(&["curve", "m", "--svg", "kept.svg"]).exits(1).shows("syntax-error").hides("daily rate");
    scratch.run(&["curve", "m", "--compare", "factor=1,5,2,5"]).refuses("decimals use a period");
    scratch.run(&["curve", "--svg", "m/entry.lua", "--expr", "1"]).exits(2);
    assert_eq!(scratch.read("m/entry.lua"), "if");
    assert_eq!(scratch.read("kept.svg"), "old");
}

#[test]
fn eight_series_have_distinct_marks_and_colours() {
    let (scratch, expressions) = (Scratch::with(&[]), ["1", "2", "3", "4", "5", "6", "7", "8"]);
    let flags: Vec<&str> = expressions.iter().flat_map(|it| ["--expr", it]).collect();
    let ran = scratch.run(&[&["curve", "--svg", "a.svg"], &flags[..]].concat()).exits(0);
    let legend = ran.out.lines().filter(|line| line.ends_with(", base 400"));
    let marks: std::collections::HashSet<_> = legend.map(|line| line.trim().chars().next()).collect();
    let svg = scratch.read("a.svg");
    let colours: std::collections::HashSet<_> =
        svg.split("height=\"4\" fill=\"").skip(1).map(|rest| &rest[..7]).collect();
    assert_eq!((marks.len(), colours.len()), (8, 8));
}

#[test]
fn a_band_that_overflows_is_left_out_of_the_plot() {
    let (scratch, expression) = (Scratch::with(&[]), "math.random() < 0.2 and -1e308 or 1");
    scratch.run(&["curve", "--expr", expression, "--floors", "0..2", "--svg", "plot.svg"]).exits(0);
    let plot = scratch.read("plot.svg");
    assert!(plot.contains("floor 1: 400<") && !plot.contains("-inf"), "{plot}");
}

#[test]
fn rates_near_the_largest_number_are_plotted() {
    for expression in ["-4.4e305", "floor == 1 and -4.4e305 or 1"] {
        let scratch = Scratch::with(&[]);
        scratch
            .run(&["curve", &format!("--expr={expression}"), "--floors", "0..2", "--svg", "plot.svg"])
            .exits(0);
        assert_eq!(scratch.read("plot.svg").matches("<circle").count(), 3, "{expression}");
    }
}

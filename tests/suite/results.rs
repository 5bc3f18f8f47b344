//! Figures that are right, and edits that are safe, under default settings.

use std::io::Write;
use std::process::Stdio;

use crate::support::{BLOCK_END, BLOCK_START, Ran, Scratch, V0_13_4, in_hook};

fn with_block(settings: &str, code: &str) -> Scratch {
    Scratch::of_mod(&format!("{BLOCK_START}\nlocal config = {{\n{settings}\n}}\n{BLOCK_END}\n{code}"))
}

fn rates(scratch: &Scratch, floors: &str) -> Vec<String> {
    scratch
        .json(&["curve", "m", "--floors", floors, "--samples", "21"])
        .exits(0)
        .column("point", "daily_rate")
}

#[test]
fn a_point_is_the_first_user_of_a_fresh_game() {
    for (body, expected) in [
        ("n = (n or 0) + 1 u.daily_rate = u.daily_rate + 10 * n + math.random(0, 0)", "410"),
        ("u.daily_rate = u.daily_rate * #ModApiV1.get_users()", "400"),
        ("n = (n or 0) + 1 if n % 2 == 0 then u.daily_rate = 1 end", "400"),
    ] {
        let scratch = Scratch::of_mod(&format!("function on_user_spawned(u) {body} end"));
        assert_eq!(rates(&scratch, "0..5"), [expected; 6], "{body}");
        scratch.run(&["curve", "m", "--samples", "3"]).shows("depends on how many users came before");
    }
}

#[test]
fn a_random_point_is_the_same_whichever_floors_are_asked_for() {
    let scratch = Scratch::of_mod("function on_user_spawned(u) u.daily_rate = math.random(1000) end");
    assert_eq!(rates(&scratch, "0..9")[7], rates(&scratch, "7")[0]);
    scratch.run(&["curve", "m"]).hides("depends on");
}

#[test]
fn a_point_includes_what_the_mod_writes_soon_after() {
    let triple = "for _, u in ipairs(queue) do u.daily_rate = u.daily_rate * 3 end queue = {}";
    for later in [
        format!("function on_game_tick() {triple} end"),
        format!("local t = 0 function on_game_tick(dt) t = t + dt if t > 30 then t = 0 {triple} end end"),
        "function on_game_state_ready() ModApiV1.get_game_world().play_options.user_fee_payment_multiplier = 3 end".into(),
    ] {
        let scratch = Scratch::of_mod(&format!("local queue = {{}} function on_user_spawned(u) queue[#queue + 1] = u end {later}"));
        assert_eq!(rates(&scratch, "0,9"), ["1200"; 2], "{later}");
    }
    let overnight = format!(
        "local queue = {{}} function on_user_spawned(u) queue[#queue + 1] = u end function on_game_host_eod() {triple} end"
    );
    Scratch::of_mod(&overnight)
        .run(&["curve", "m"])
        .shows("changes again at a day's end")
        .hides("no user's rate");
    let by_kind =
        "function on_user_spawned(u) if u.user_profile_name == 'Net Nester' then u.daily_rate = 7 end end";
    Scratch::of_mod(by_kind).run(&["curve", "m"]).shows("Net Nester pays 7").hides("no user's rate");
}

#[test]
fn the_solver_gives_the_curves_own_figure() {
    let scratch = with_block(
        "most = 2,",
        "function on_user_spawned(u) u.daily_rate = u.daily_rate * (1 + math.random() * config.most) end",
    );
    scratch
        .run(&["curve", "m", "--floors", "6", "--solve", "most", "--to", "2200", "--write"])
        .exits(0)
        .shows("an estimate");
    assert_eq!(scratch.json(&["curve", "m"]).column("point", "daily_rate")[6], "2200");
}

#[test]
fn the_solver_finds_a_narrow_peak_and_speaks_only_of_what_it_tried() {
    let scratch = with_block(
        "f = 50,",
        "function on_user_spawned(u) u.daily_rate = u.daily_rate * (1 + 4 * math.exp(-(config.f - 7) ^ 2)) end",
    );
    scratch
        .write("m/metadata.yaml", "Parameters:\n  - Name: f\n    Type: number\n    Min: 0\n    Max: 100\n");
    let solve = ["curve", "m", "--floors", "1", "--solve", "f", "--to", "1200"];
    let value = scratch.json(&solve).exits(0).records("solved")[0]["value"].as_f64().unwrap();
    assert!(((value - 7.0).abs() - 0.833).abs() < 0.002, "{value}");
    scratch.edit("m/entry.lua", "4 *", "0 *");
    scratch.run(&solve).exits(1).shows("values of f from 0 to 100 that were tried").hides("no effect");
}

#[test]
fn a_closed_pipe_hides_no_failure() {
    let scratch = Scratch::of_mod(
        "function on_user_spawned(u) if u.location.floor_num == 9000 then error('x') end end",
    );
    for arguments in [
        &["run", "m", "-e", "for i = 1, 1e5 do print(i) end error('late')"][..],
        &["curve", "m", "--floors", "0..9000"],
    ] {
        let mut child = scratch.command(arguments).stdout(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        assert_eq!(child.wait().unwrap().code(), Some(1), "{arguments:?}");
    }
}

#[test]
fn what_differs_in_the_game_gets_a_warning() {
    let scratch =
        Scratch::with(&[("m/entry.lua", "ModFileSystem.open('mod://Rates.txt', 1)"), ("m/rates.txt", "")]);
    assert_eq!(scratch.json(&["check", "m"]).problems(), ["missing-module@1"]);
    for (body, expected) in [
        ("u.daily_rate = rate", &["unstable-order@2"][..]),
        ("u.daily_rate = rate break", &["unstable-order@2"]),
        ("u.daily_rate = u.daily_rate + rate", &[]),
        ("print(name) u.daily_rate = 5", &[]),
    ] {
        let entry = format!(
            "function on_user_spawned(u)\nfor name, rate in pairs({{low = 1, high = 9}}) do {body} end end"
        );
        assert_eq!(Scratch::of_mod(&entry).json(&["check", "m"]).problems(), expected, "{body}");
    }
}

#[test]
fn a_fix_that_would_change_the_game_is_only_offered() {
    let hook = "function on_user_spawned(u) u.daily_rate = u.daily_rate * factor + math.random(9) end";
    for entry in [
        format!("factor = 1 function on_engine_load() factor = 10 end {hook}"),
        format!("factor = 1 function on_engine_load() seed = math.random() end {hook}"),
        "function math:random() return 4 end function on_user_spawned(u) u.daily_rate = math:random() end"
            .into(),
    ] {
        let scratch = Scratch::of_mod(&entry);
        scratch.run(&["check", "m", "--fix"]);
        scratch.run(&["check", "m", "--fix", "--no-play"]);
        assert_eq!(scratch.read("m/entry.lua"), entry);
    }
}

#[test]
fn a_fix_keeps_every_accepted_version_working() {
    let scratch = Scratch::of_mod(
        "function on_engine_load() ready = true end function on_game_host_eod() print('ready', ready) end",
    );
    scratch.run(&["check", "m", "--fix"]).exits(0);
    for game in ["0.10.0", V0_13_4] {
        scratch.run(&["run", "m", "--game", game]).shows("ready\ttrue");
    }
}

#[test]
fn text_that_looks_like_a_number_stays_text() {
    let scratch = with_block("a = 'x',\nb = 'x',\nc = 'x',", "");
    let parameter = |name: &str, rest: &str| format!("  - Name: {name}\n    Type: string\n    {rest}\n");
    let parameters = [
        parameter("a", "Default: 007"),
        parameter("b", "Default: 1.10 # a version"),
        parameter("c", "Options: [1.10, 1e3]\n    Default: 1e3"),
    ];
    scratch.write("m/metadata.yaml", format!("Parameters:\n{}", parameters.concat()));
    scratch.run(&["config", "m", "--reset"]).exits(0);
    assert!(scratch.read("m/entry.lua").contains("a = \"007\",\nb = \"1.10\",\nc = \"1e3\","));
    scratch.run(&["config", "m", "c=1.10"]).exits(0);
}

#[test]
fn a_failed_test_stores_no_snapshot() {
    let scratch = Scratch::of_mod("function on_user_spawned(u) u.daily_rate = 7 end");
    scratch
        .write("m/spec/a_spec.lua", "it('x', function() assert.snapshot(game.spawn_user{}.daily_rate) end)");
    scratch.run(&["test", "m"]).exits(0);
    let stored = scratch.read("m/spec/__snapshots__/a_spec.snap");
    for broken in ["function (", "function on_user_spawned() error('x') end"] {
        scratch.write("m/entry.lua", broken);
        scratch.run(&["test", "m", "--update"]).exits(1);
        assert_eq!(scratch.read("m/spec/__snapshots__/a_spec.snap"), stored);
    }
}

#[test]
fn a_value_is_refused_while_its_limits_are_unknown() {
    for (name, text) in [
        ("metadata.yaml", "Parameters:\n\t- Name: factor"),
        ("metadata.yaml", "Parameters:\n  - Name: factor\n    Max: 1,5"),
        ("metadata.yml", "Parameters:\n  - Name: factor\n    Max: 5"),
    ] {
        let scratch = with_block("factor = 1,", "");
        scratch.write(&format!("m/{name}"), text);
        scratch.run(&["config", "m", "factor=999"]).refuses("metadata.yaml");
    }
}

#[test]
fn a_second_run_finishes_and_tidies_after_a_killed_one() {
    let scratch = Scratch::with(&[]);
    scratch.run(&["new", "m"]).exits(0);
    scratch.run(&["new", "m"]).refuses("exists already");
    std::fs::remove_file(scratch.path("m/mod.jsonc")).unwrap();
    scratch.write("m/.towerhostAb12Cd", "half");
    scratch.run(&["new", "m"]).exits(0);
    assert!(scratch.path("m/mod.jsonc").exists() && !scratch.path("m/.towerhostAb12Cd").exists());
}

#[test]
fn only_a_release_is_replaced_by_a_release() {
    let scratch = Scratch::with(&[("m/entry.lua", ""), ("m/assets.zip", "PK levels")]);
    scratch.run(&["pack", "m", "--out", "m/assets.zip"]).refuses("the mod's own files");
    (0..2).for_each(|_| _ = scratch.run(&["pack", "m", "--out", "m/release.zip"]).exits(0));
}

#[test]
fn the_language_server_outlives_a_bad_message() {
    let framed = |body: &[u8]| [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
    let input = [
        framed(br#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}"#),
        framed(br#"{"jsonrpc":"2.0","method":"initialized","params":{}}"#),
        framed(b"{nope"),
        framed(b"[]"),
        framed(b"\"\xff\""),
        framed(br#""\ud800""#),
        b"Content-Length: 99999999999\r\n\r\n{}".to_vec(),
        framed(br#"{"jsonrpc":"2.0","id":2,"method":"shutdown"}"#),
        framed(br#"{"jsonrpc":"2.0","method":"exit"}"#),
    ];
    let scratch = Scratch::with(&[]);
    let mut child = scratch.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&input.concat()).unwrap();
    let output = child.wait_with_output().unwrap();
    let replies = String::from_utf8(output.stdout).unwrap();
    assert_eq!((replies.matches("\"error\"").count(), output.status.code()), (5, Some(0)), "{replies}");
    assert!(replies.contains("up to 16777216") && replies.contains("\"id\":2"), "{replies}");
}

#[test]
fn a_usage_error_is_no_workflow_command() {
    let ran = Ran::of(
        Scratch::with(&[]).command(&["run", "--seed", "x\n::warning::y"]).env("GITHUB_ACTIONS", "true"),
    )
    .exits(2);
    assert!(
        ran.err.contains("warning::y") && !ran.err.lines().any(|line| line.trim_start().starts_with("::")),
        "{}",
        ran.err
    );
}

#[test]
fn many_mods_that_scale_one_rate_get_one_finding() {
    let scratch = Scratch::with(&[]);
    for index in 1..=6 {
        scratch.write(
            &format!("all/m{index}/entry.lua"),
            format!("function on_user_spawned(u) u.daily_rate = u.daily_rate * 2 + {index} end"),
        );
    }
    assert_eq!(scratch.json(&["check", "all"]).shows("6 mods write it").problems(), ["conflict@1"]);
}

#[test]
fn the_newest_tables_are_used() {
    let scratch = Scratch::of_mod("function on_device_spawned(d) if d.get_bay_port then print(1) end end");
    assert_eq!(scratch.json(&["check", "m"]).problems(), [""; 0]);
    scratch.run(&["api", "Plug.drop"]).shows("skip_autoplug");
    for game in ["0.12.7", V0_13_4] {
        in_hook(game, "print((ModApiV1.get_base_ui().clipboard.notepad_text))").prints(&["nil"]);
    }
    for (name, version) in [("a", "0.13.4"), ("b", "0.10.0"), ("c", "0.9.12")] {
        scratch.write(
            &format!("kit/tni/{name}.lua"),
            format!("-- game version {version}\n---@class {name} : Node"),
        );
    }
    scratch.run(&["check", "m", "--no-play", "--typings", "kit"]).shows("game 0.13.4");
}

#[test]
fn godot_refuses_and_counts_as_its_source_does() {
    let root = "local root, a, b = Mod.get_node('/root'), create_node('Node', 'A'), create_node('Node', 'B') a.add_child(b)";
    let adopt = "function() a.add_child(create_node('Node', 'C')) end";
    for (body, printed, warnings) in [
        (
            "local l = create_node('ItemList', 'l') l.add_item('a') l.add_item('b') l.set_item_text(-1, 'z') print(l.get_item_text(1))",
            "z",
            &[][..],
        ),
        (
            "local o = create_node('OptionButton', 'o') o.add_item('a') o.set_item_disabled(0, true) o.add_item('b') print(o.selected)",
            "1",
            &[],
        ),
        ("print(a.has_node('B:text'))", "true", &[]),
        (
            "local heard = a.emit_signal('renamed') a.set_block_signals(true) print(heard, a.emit_signal('renamed'))",
            "2 28",
            &[],
        ),
        ("a.add_user_signal('ready') print(a.has_user_signal('ready'))", "false", &["bad-call"]),
        ("local n = create_node('Node2D', 'n') n.z_index = 5000 print(n.z_index)", "0", &["ignored-write"]),
        (
            &format!("b.connect('ready', {adopt}) root.add_child(a) print(a.get_child_count())"),
            "1",
            &["bad-call"],
        ),
        (
            &format!(
                "root.add_child(a) b.connect('tree_exiting', {adopt}) a.remove_child(b) print(a.get_child_count())"
            ),
            "0",
            &["bad-call"],
        ),
        (&format!("a.connect('ready', {adopt}) root.add_child(a) print(a.get_child_count())"), "2", &[]),
        (
            "a.connect('renamed', function() print('second') end, 1) b.connect('renamed', function() a.emit_signal('renamed') end, 1) b.emit_signal('renamed')",
            "second",
            &[],
        ),
    ] {
        in_hook(V0_13_4, &format!("{root} {body}")).prints(&[printed]).warns(warnings);
    }
}

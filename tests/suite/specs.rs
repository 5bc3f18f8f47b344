//! `towerhost test`.

use crate::support::{Ran, Scratch, project, spec};

const COUNTING: &str = "local seen = 0\nfunction on_user_spawned(user)\n  seen = seen + 1\n  user.daily_rate = seen\n  print('user ' .. seen)\nend\n";

fn with_spec(source: &str) -> Scratch {
    Scratch::with(&[("m/entry.lua", COUNTING), ("m/spec/a_spec.lua", source)])
}

#[test]
fn every_bundled_mod_has_specs_that_pass_on_every_game_version() {
    for folder in project("mods").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let arguments = ["test", folder.to_str().unwrap(), "--game", "all", "--deny-warnings"];
        Ran::of(Scratch::with(&[]).command(&arguments).env("CI", "true")).exits(0).shows("[game 0.10.0]");
    }
}

#[test]
fn breaking_the_formula_fails_with_a_message_that_points_to_it() {
    let scratch = Scratch::of_bundled("floor-reward-scaling");
    scratch.edit("m/entry.lua", "scaling.linear(floor,", "scaling.linear(floor == 5 and 6 or floor,");
    let ran = scratch
        .run(&["test", "m"])
        .exits(1)
        .shows("floor_5: expected 4400, got 5200")
        .hides("floor_10:")
        .shows("rates_spec.lua:27");
    let ran = ran.shows("| floor 5: 400 -> 5200").shows("7 passed, 1 failed");
    assert_eq!(ran.out.matches("rerun: towerhost test m --filter=").count(), 2);
    scratch
        .run(&["test", "m", "--filter=the daily rate follows the Linear curve at factor 2"])
        .shows("0 passed, 1 failed");
}

#[test]
fn assertions_pass_and_fail_in_every_spelling() {
    spec(
        &Scratch::of_mod(""),
        r#"local function boom() error("boom") end
        local cycle, twin = {}, {} cycle.next, twin.next = cycle, twin
        local called = spy.new(function(n) return n * 2 end) called(2, {a = 1})
        for index, case in ipairs{
            {assert, {1}, {false}}, {assert.are.equal, {1, 1}, {{}, {}}}, {assert.equals, {"a", "a"}, {1, "1"}}, {assert.are_not.equal, {1, 2}, {1, 1}},
            {assert.are.same, {{a = {1}}, {a = {1}}}, {{a = 1}, {a = 1, b = 2}}}, {assert.same, {cycle, twin}, {1, 2}}, {assert.are_not_same, {{1}, {2}}, {{}, {}}},
            {assert.is_true, {true}, {1}}, {assert.is.True, {true}, {false}}, {assert.is_false, {false}, {}}, {assert.is_nil, {}, {false}}, {assert.is_not_nil, {false}, {}},
            {assert.is_not.Nil, {0}, {}}, {assert.truthy, {0}, {false}}, {assert.is_falsy, {false}, {0}}, {assert.is_string, {""}, {1}}, {assert.is_function, {boom}, {1}},
            {assert.near, {1, 1.05, 0.1}, {1, 1.2, 0.1}}, {assert.is_not.near, {1, 2, 0.1}, {1, 1, 0}}, {assert.matches, {"%d", "a1"}, {"%d", "a"}},
            {assert.matches, {"%d", "%d", 1, true}, {"%d", "1", 1, true}}, {assert.does_not.match, {"x", "a"}, {"a", "a"}},
            {assert.has_error, {boom}, {function() end}}, {assert.has_error, {boom, "boom"}, {boom, "bang"}}, {assert.has_no.errors, {function() end}, {boom}},
            {assert.error_matches, {boom, "^bo"}, {boom, "x"}}, {assert.spy(called).was.called, {1}, {2}}, {assert.spy(called).was_not_called, {5}, {}},
            {assert.spy(called).was.called_with, {match.is_number(), {a = 1}}, {match._}}, {assert.spy(called).returned_with, {4}, {5}},
        } do it("case " .. index, function()
            case[1](unpack(case[2]))
            if pcall(case[1], unpack(case[3])) then error("it passed when it should fail") end
        end) end
        it("matches arguments as they were", function()
            local seen, list = spy.new(), {1}
            seen("abc", list) list[1] = 2
            for _, wanted in ipairs{{match.matches("b"), {1}}, {match.is_not_nil(), match.is_ref(list)}, {match.any_of(1, match.is_string()), {match.is.near(1.1, 0.2)}}} do
                assert.spy(seen).was.called_with(unpack(wanted))
            end
            for _, wanted in ipairs{{match.matches("x"), {1}}, {match._, {2}}, {match._, match.is_ref({1})}, {match.is_not.string(), match._}, {match.all_of("abc", 1), match._}} do
                assert.spy(seen).was_not.called_with(unpack(wanted))
            end
            assert.error_matches(function() return match.is_prime end, "no matcher called")
        end)
        it("stubs and spies on tables", function()
            local t = {f = function() return 1 end}
            stub(t, "f").returns(2) assert.are.equal(2, t.f()) assert.stub(t.f).was_called() t.f:revert()
            spy.on(t, "f") assert.are.equal(1, t.f()) assert.spy(t.f).was.called(1)
            assert.has_error(function() assert.are.equal(1, 2, "why") end, "why: expected 1, got 2")
            assert.error_matches(function() return assert.are.equl end, "no assertion called")
        end)"#,
    );
}

#[test]
fn blocks_run_in_busteds_order() {
    let source = "local function say(text) return function() print(text) end end
        describe('outer', function()
            setup(say('setup')) teardown(say('teardown')) before_each(say('before')) after_each(say('after'))
            describe('inner', function() before_each(say('inner before')) after_each(say('inner after'))
                it('one', function() finally(say('finally')) print('one') end) end)
            it('two', say('two')) pending('three') it('four', function() pending() error('unreached') end)
        end)";
    let ran = with_spec(source).json(&["test"]).exits(0);
    assert_eq!(
        ran.column("print", "text").join(", "),
        "setup, before, inner before, one, finally, inner after, after, before, two, after, before, after, teardown"
    );
    assert_eq!(ran.column("test", "name"), ["outer inner one", "outer two", "outer three", "outer four"]);
    assert_eq!(ran.column("test", "status"), ["passed", "passed", "skipped", "skipped"]);
}

#[test]
fn nothing_leaks_from_test_to_test() {
    spec(
        &Scratch::of_mod(COUNTING),
        "local kept, drawn
        it('first', function() kept, drawn = game.spawn_user{}, math.random() game.restart{seed = 5, game = '0.10.0'} game.end_day() end)
        it('second', function()
            assert.are.same({1, 0, drawn, {'user 1'}}, {game.spawn_user{}.daily_rate, game.world.n_days, math.random(), game.logs()})
            assert.error_matches(function() return kept.daily_rate end, 'earlier world')
        end)",
    );
}

#[test]
fn an_error_in_the_mod_fails_a_test_unless_it_is_expected() {
    let scratch = with_spec("it('unaware', function() game.tick() end) it('aware', function() game.tick() assert.finding('lua-error', 'boom') end)
        it('a', function() game.end_day() end) it('b', function() game.end_day() end) it('clean', function() assert.no.findings() end)");
    scratch.write(
        "m/entry.lua",
        "function on_game_tick() error('boom') end function on_game_host_eod() return Mod.nope end",
    );
    let ran = scratch.json(&["test"]).exits(1);
    assert_eq!(ran.column("test", "status"), ["failed", "passed", "passed", "passed", "passed"]);
    assert_eq!(ran.problems(), ["lua-error@1", "unknown-member@1"]);
    scratch.run(&["test", "--filter", "b"]).exits(0);
    scratch.run(&["test", "--filter", "b", "--deny-warnings"]).exits(1);
}

#[test]
fn a_broken_file_fails_with_its_place_and_the_others_run_in_order() {
    let scratch = with_spec("\nit(");
    scratch.write("m/spec/b_spec.lua", "describe('x', function()\n\n error('outside') end)");
    scratch.write(
        "m/spec/c_spec.lua",
        "it('loops', function()\n\n\n while true do end end) it('next', function() end)",
    );
    scratch.write(
        "m/spec/d_spec.lua",
        format!("\n\n\n\nit('stuck', function() {} end)", crate::sandbox::ENDLESS_MATCH),
    );
    scratch.write(
        "m/spec/deep/e_spec.lua",
        "local helper = require('helper') it('fine', function() assert(helper) end)",
    );
    scratch.write("m/spec/helper.lua", "return true");
    let ran = scratch.json(&["test", "--max-script-instructions", "1000000", "--max-seconds", "1"]).exits(1);
    assert_eq!(
        ran.column("test", "name"),
        ["spec/a_spec.lua", "spec/b_spec.lua", "loops", "next", "stuck", "fine"]
    );
    assert_eq!(ran.column("test", "line"), ["2", "3", "4", "4", "5", "1"]);
    assert_eq!(
        scratch.json(&["test", "--bail", "--max-seconds", "1"]).exits(1).column("test", "name"),
        ["spec/a_spec.lua"]
    );
}

#[test]
fn tests_are_chosen_by_name_and_tag_and_none_is_no_success() {
    let scratch = with_spec(
        "describe('x #slow', function() it('a', function() end) it('b #net', function() end) end) it('c #slowest', function() end)",
    );
    let names = |flags: &[&str]| scratch.json(&[&["test"], flags].concat()).column("test", "name");
    assert_eq!(names(&["--tags", "slow", "--exclude-tags", "net"]), ["x #slow a"]);
    scratch.run(&["test", "--filter", "zzz"]).refuses("no test");
    Scratch::of_mod("").run(&["test"]).refuses("no spec found");
}

/// Format 1, as users have it stored.
const SNAPSHOT: &str = "towerhost snapshots, format 1

## a: 1
  {list = {1, 0.5}, text = \"x\\n\"}

## a: the user
  LogicControllerUser {username = \"user1\", daily_rate = 1, floor = 2}
";

#[test]
fn snapshots_are_written_compared_and_updated() {
    let scratch = with_spec(
        "it('a', function() assert.snapshot({text = 'x\\n', list = {1, 0.5}}) assert.snapshot(game.spawn_user{floor = 2}, 'the user') end)",
    );
    let (file, in_ci) =
        ("m/spec/__snapshots__/a_spec.snap", || Ran::of(scratch.command(&["test"]).env("CI", "true")));
    in_ci().exits(1).shows("no snapshot");
    scratch.run(&["test"]).exits(0).shows("2 snapshots written");
    assert_eq!(scratch.read(file), SNAPSHOT);
    scratch.write(file, format!("\u{feff}{}\n## gone: 1\n  1\n", SNAPSHOT.replace('\n', "\r\n")));
    in_ci().exits(0);
    scratch.edit("m/spec/a_spec.lua", "0.5", "0.75");
    scratch.run(&["test"]).exits(1).shows("- {list = {1, 0.5}").shows("+ {list = {1, 0.75}");
    scratch.run(&["test", "--update"]).exits(0);
    assert_eq!(scratch.read(file), SNAPSHOT.replace("0.5", "0.75"));
    scratch.write(file, "towerhost snapshots, format 2\n");
    scratch.run(&["test", "--update"]).exits(1).shows("newer towerhost");
    assert_eq!(scratch.read(file), "towerhost snapshots, format 2\n");
}

#[test]
fn names_stay_text_in_junit_and_annotations() {
    let scratch = with_spec(
        "it('<a> & \"b\"\\27,\\n::warning::c', function() error('100%\\nsure ]]>') end) pending('p')",
    );
    let ran =
        Ran::of(scratch.command(&["test", "--junit", "out.xml"]).env("GITHUB_ACTIONS", "true")).exits(1);
    let commands: Vec<_> = ran.out.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert_eq!(
        commands,
        [
            "::error file=m/spec/a_spec.lua,line=1,title=<a> & \"b\"\\x1b%2C%0A%3A%3Awarning%3A%3Ac::100%25%0Asure ]]>"
        ]
    );
    let xml = scratch.read("out.xml");
    assert!(
        xml.contains("name=\"&lt;a&gt; &amp; &quot;b&quot;\\x1b,\\n::warning::c\"")
            && xml.contains("<skipped")
            && !xml.contains("]]>"),
        "{xml}"
    );
}

#[test]
fn coverage_counts_functions_and_files_that_never_ran() {
    let scratch = with_spec("it('a', function() game.mod().require('lib').sign(1) end)");
    scratch.write("m/lib.lua", "local M = {}\nfunction M.sign(n)\n  if n > 0 then\n    return 1\n  else\n    return -1\n  end\nend\nreturn M\n");
    scratch.write("m/unused.lua", "-- comment\nreturn 1\n");
    let ran = scratch.json(&["test", "--coverage", "--lcov", "out.info"]).exits(0);
    assert_eq!(ran.column("coverage", "uncovered"), ["[3,4,5]", "[6]", "[2]"]);
    assert!(
        scratch.read("out.info").contains("DA:4,1\nDA:6,0\nDA:9,1\nLF:6\nLH:5\nend_of_record"),
        "{}",
        scratch.read("out.info")
    );
    scratch.run(&["test", "--coverage"]).shows("3-5");
}

#[test]
fn a_restart_in_setup_holds_for_its_group_and_a_spy_can_stub_the_game() {
    spec(
        &Scratch::of_bundled("floor-reward-scaling"),
        r#"local function rate() return game.spawn_user{floor = 5, daily_rate = 400}.daily_rate end
        describe("linear", function()
            setup(function() game.restart{config = {scaling_type = "Linear"}} end)
            for _ = 1, 2 do it("pays more", function() assert.equal(4400, rate()) assert.equal(1, #game.world.users) end) end
        end)
        it("is over", function() assert.equal(2646, rate()) end)"#,
    );
    spec(
        &Scratch::of_mod("function on_game_tick() ModApiV1.get_game_world().add_location('x') end"),
        "it('spies', function() local s = spy.new() game.stub(game.world, 'add_location', s) game.tick() assert.spy(s).was.called_with('x') end)",
    );
}

#[test]
fn an_objects_snapshot_holds_what_was_changed_and_not_what_was_read() {
    let scratch = Scratch::with(&[
        (
            "m/entry.lua",
            "function on_device_spawned(d) print(d.condition, d.power_controller.name) d.base_warranty_days = 99 d.logic_controller.installed_nbw = 7 end",
        ),
        ("m/spec/a_spec.lua", "it('a', function() assert.snapshot(game.spawn_device{}) end)"),
    ]);
    scratch.run(&["test"]).exits(0);
    assert_eq!(
        scratch.read("m/spec/__snapshots__/a_spec.snap").lines().last().unwrap(),
        r#"  DeviceUnit {product_name = "Device", device_hardware_class = 0, price = 100, base_warranty_days = 99, logic_controller = {installed_nbw = 7}}"#
    );
}

#[test]
fn a_mods_error_is_shown_once_and_a_closed_pipe_hides_no_failure() {
    let scratch = with_spec("for i = 1, 500 do it('t' .. i, function() game.restart{} end) end");
    scratch.write("m/entry.lua", "if");
    assert_eq!(scratch.run(&["test"]).exits(1).out.matches("= help").count(), 1);
    let mut child = scratch.command(&["test"]).stdout(std::process::Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_rerun_command_runs_that_one_test() {
    let source = "for _, name in ipairs{'pays', 'pays', 'pays more', '\\n'} do it(name, function() error(name) end) end";
    let scratch = with_spec(source);
    scratch.write("m/spec/b_spec.lua", source);
    scratch.write("m/spec/c_spec.lua", "if");
    let failures = scratch.json(&["test", "m"]).exits(1).records("test");
    assert_eq!(failures.len(), 9);
    for failure in failures {
        let command = shlex::split(failure["rerun"].as_str().unwrap()).unwrap();
        let arguments: Vec<&str> = command[1..].iter().map(String::as_str).collect();
        assert_eq!(scratch.json(&arguments).exits(1).records("test"), [failure]);
    }
    scratch.run(&["test", "m", "--id", "nope"]).refuses("no test has the id nope");
}

#[test]
fn the_snapshots_of_a_deleted_spec_file_are_named() {
    let scratch = with_spec("it('a', function() assert.snapshot(1) end)");
    scratch.write("m/spec/deep/b_spec.lua", "it('b', function() assert.snapshot(2) end)");
    scratch.run(&["test"]).exits(0).hides("no spec file");
    std::fs::remove_file(scratch.path("m/spec/deep/b_spec.lua")).unwrap();
    scratch
        .run(&["test", "--update"])
        .exits(0)
        .shows("deep/__snapshots__/b_spec.snap belongs to no spec file");
    scratch.run(&["test", "m/spec/a_spec.lua"]).exits(0).hides("no spec file");
    std::fs::remove_file(scratch.path("m/spec/a_spec.lua")).unwrap();
    scratch.run(&["test"]).refuses("a_spec.snap is left from one");
}

#[test]
fn a_group_sees_no_earlier_tests_world_and_a_test_keeps_no_memory() {
    let scratch = with_spec(
        "for i = 1, 40 do it('fills ' .. i, function() big = ('x'):rep(1e6) .. i finally(function() return big end) game.spawn_user{} end) end
        describe('later', function() local users = #game.world.users it('is fresh', function() assert.equal(0, users) end) end)",
    );
    scratch.run(&["test", "--max-script-memory", "16"]).exits(0).shows("41 passed");
}

#[test]
fn a_report_replaces_no_source_snapshot_or_other_report() {
    let scratch = with_spec("it('a', function() assert.snapshot(1) end)");
    scratch.write("m/notes.txt", "mine");
    scratch.run(&["test", "--junit", "m/out.xml", "--lcov", "m/out.info"]).exits(0);
    scratch.run(&["test", "--junit", "m/out.xml", "--lcov", "m/out.info"]).exits(0);
    for kept in ["m/spec/__snapshots__/a_spec.snap", "m/spec/../notes.txt"] {
        let before = scratch.read(kept);
        for flag in ["--junit", "--lcov"] {
            scratch.run(&["test", flag, kept]).hides("passed").refuses("another name");
        }
        assert_eq!(scratch.read(kept), before);
    }
    scratch.run(&["test", "--junit", "x", "--lcov", "./x"]).refuses("two outputs");
}

#[test]
fn a_snapshot_tells_odd_bytes_apart_and_one_stored_without_them_holds_until_an_update() {
    const FILE: &str = "m/spec/__snapshots__/a_spec.snap";
    let scratch = with_spec("");
    let run = |value: &str, flags: &[&str]| {
        scratch.write("m/spec/a_spec.lua", format!("it('a\\255', function() assert.snapshot({value}) end)"));
        Ran::of(scratch.command(&["test"]).args(flags).env("CI", "true"))
    };
    for stored in [r"'\254'", r"'\239\191\189'", r"'\\255'"] {
        run(stored, &["--update"]).exits(0);
        run(stored, &[]).exits(0);
        run(r"'\255'", &[]).exits(1).shows(r#"+ "\255""#);
    }
    // As escapes these bytes are too wide for one line, and the keys sort the other way.
    let value = r"{['\128'] = ('\254'):rep(18), ['\195\169'] = 1}";
    let lossy = format!("{{[\"\u{e9}\"] = 1, [\"\u{fffd}\"] = \"{}\"}}", "\u{fffd}".repeat(18));
    scratch.write(FILE, format!("towerhost snapshots, format 1\n\n## a\u{fffd}: 1\n  {lossy}\n"));
    run(value, &[]).exits(0);
    run(value, &["--update"]).exits(0).shows("1 snapshot written");
    run(&value.replace("254", "253"), &[]).exits(1);
}

#[test]
fn typings_are_refused_beside_all_games_as_in_check() {
    let scratch = Scratch::with(&[("m/entry.lua", ""), ("m/spec/a_spec.lua", "it('runs', function() end)")]);
    for command in ["test", "check"] {
        scratch.run(&[command, "m", "--game", "all", "--typings", "kit"]).refuses("can't go with --game all");
    }
}

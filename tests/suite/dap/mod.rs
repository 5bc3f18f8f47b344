//! `towerhost dap`, over its real protocol.

mod client;
mod failures;

use serde_json::json;

use self::client::Client;
use crate::support::Scratch;

const ENTRY: &str = "local rates = require('rates')
seen = 0
function on_user_spawned(user)
    seen = seen + 1

    -- A comment is no place to stop.
    local rate = rates.double(user.daily_rate)
    user.daily_rate = rate
    print('paid ' .. rate)
end
";
const RATES: &str = "local M = {factor = 2}
function M.double(rate)
    local doubled = rate * M.factor
    return math.floor(doubled)
end
return M
";
const SCENARIO: &str = "local first = game.spawn_user{floor = 1, daily_rate = 100}
game.spawn_user{floor = 2, daily_rate = 200}
game.spawn_user{floor = 3, daily_rate = 300}
print('first ' .. first.daily_rate)
";

fn doubling() -> Scratch {
    Scratch::with(&[("m/entry.lua", ENTRY), ("m/rates.lua", RATES), ("play.lua", SCENARIO)])
}

fn stopped_at<'a>(scratch: &'a Scratch, file: &str, line: u32) -> Client<'a> {
    let mut client = Client::start(scratch);
    client.set_breakpoints(file, json!([{"line": line}]));
    client.launch(json!({"scenario": "play.lua"}));
    assert!(client.stopped().starts_with("breakpoint"));
    client.set_breakpoints(file, json!([]));
    client
}

#[test]
fn a_breakpoint_shows_the_stack_from_a_module_out_to_the_scenario_with_its_variables() {
    let scratch = doubling();
    let mut client = stopped_at(&scratch, "m/rates.lua", 4);
    let frames = client.frames();
    let shown: Vec<_> = frames.iter().map(|frame| format!("{} {}", frame["name"], frame["line"])).collect();
    assert_eq!(shown, [r#""double" 4"#, r#""on_user_spawned" 7"#, r#""the scenario" 1"#]);
    assert_eq!(frames[0]["source"]["path"], json!(scratch.path("m").join("rates.lua")));

    let mut open = |frame, scope| {
        let scope = client.scope(frame, scope);
        client.open(&scope)
    };
    let (locals, upvalues, globals, outer) =
        (open(0, "Locals"), open(0, "Upvalues"), open(1, "Globals"), open(1, "Locals"));
    assert_eq!((&locals["rate"]["value"], &locals["doubled"]["value"]), (&json!("100"), &json!("200")));
    assert_eq!(globals["seen"]["value"], "1");
    assert_eq!(client.open(&upvalues["M"])["factor"]["value"], "2");
    let user = client.open(&outer["user"]);
    assert_eq!(user["daily_rate"]["value"], "100");
    assert_eq!(client.open(&user["location"])["floor_num"]["evaluateName"], "user.location.floor_num");
    assert_eq!(client.run_to_end(), 0);
    client.has_shown("daily_rate of user1: 100 -> 200\npaid 200\n");
    client.ask("disconnect", json!({}));
    assert!(client.adapter.wait().unwrap().success());
}

#[test]
fn steps_go_from_a_scenario_into_a_hook_and_back() {
    let scratch = doubling();
    let mut client = stopped_at(&scratch, "play.lua", 1);
    for (command, place) in [
        ("stepIn", "entry.lua:4"),
        ("next", "entry.lua:7"),
        ("stepIn", "rates.lua:3"),
        ("stepOut", "entry.lua:8"),
        ("stepOut", "play.lua:2"),
        ("stepIn", "entry.lua:4"),
        ("next", "entry.lua:7"),
        ("next", "entry.lua:8"),
        ("next", "entry.lua:9"),
        ("next", "entry.lua:10"),
        ("next", "play.lua:3"),
        ("next", "play.lua:4"),
    ] {
        assert_eq!(client.go(command), format!("step {place}"), "after {command}");
    }
}

#[test]
fn a_line_is_hit_once_however_many_calls_it_makes_and_again_in_each_call() {
    let entry = "local function one() return math.abs(1) end
function on_game_tick() total = (total or 0) + one() + one() end
local function count(n)
    return n == 0 and 0 or 1 + count(n - 1)
end
count(2)
print(('ab'):gsub('.', function(letter)
    return letter
end))
";
    let scratch = Scratch::with(&[("m/entry.lua", entry), ("play.lua", "game.tick(3)")]);
    let mut client = Client::start(&scratch);
    let logs = json!([
        {"line": 2, "logMessage": "tick {total}", "condition": "on_game_tick"},
        {"line": 4, "logMessage": "count {n}"},
        {"line": 8, "logMessage": "letter {letter}"},
    ]);
    client.set_breakpoints("m/entry.lua", logs);
    client.launch(json!({"scenario": "play.lua"}));
    assert_eq!(client.ended(), 0);
    client.has_shown("count 2\ncount 1\ncount 0\nletter a\nletter b\nab\t2\ntick nil\ntick 2\ntick 4\n");
    assert_eq!(client.output.matches("tick ").count(), 3);
}

#[test]
fn a_breakpoint_moves_to_code_in_a_file_as_people_save_it() {
    let scratch = doubling();
    scratch.write(
        "m/entry.lua",
        format!("\u{feff}{}", ENTRY.replace("A comment", "\u{e9}\u{1f3e2}\u{2028}").replace('\n', "\r\n")),
    );
    scratch.write("m/broken.lua", "if");
    for first_line in [0, 1] {
        let mut client = Client::start_with(&scratch, json!({"linesStartAt1": first_line == 1}));
        let placed =
            client.set_breakpoints("m/../m/entry.lua", json!([{"line": 4 + first_line}, {"line": 99}]));
        assert_eq!((&placed[0]["verified"], &placed[0]["line"]), (&json!(true), &json!(6 + first_line)));
        assert_eq!(
            (&placed[1]["verified"], &placed[1]["message"]),
            (&json!(false), &json!("no code follows this line"))
        );
        for file in ["m/broken.lua", "m/missing.lua"] {
            assert_eq!(client.set_breakpoints(file, json!([{"line": 1}]))[0]["verified"], false);
        }
        client.launch(json!({"scenario": "play.lua"}));
        assert_eq!(client.stopped(), format!("breakpoint entry.lua:{}", 6 + first_line));
        assert_eq!(client.evaluate(0, "'\u{e9}\u{1f3e2}' .. seen").unwrap(), "\"\u{e9}\u{1f3e2}1\"");
    }
}

#[test]
fn conditions_choose_and_log_points_print() {
    let scratch = doubling();
    let mut client = Client::start(&scratch);
    let breakpoints = json!([
        {"line": 7, "condition": "user.location.floor_num == 2"},
        {"line": 8, "logMessage": "{user.username} gets {rate}, {#{1, 2}} {nope.x} {"},
        {"line": 9, "condition": "seen == 3 and nope.x"},
    ]);
    client.set_breakpoints("m/entry.lua", breakpoints);
    client.launch(json!({"scenario": "play.lua"}));
    assert_eq!(client.stopped(), "breakpoint entry.lua:7");
    assert_eq!(client.evaluate(0, "seen").unwrap(), "2");
    assert_eq!(client.go("continue"), "breakpoint entry.lua:9");
    client.has_shown("user3 gets 600, 2 (attempt to index global 'nope' (a nil value)) {\n");
    client.has_shown("the breakpoint's condition failed: attempt to index global 'nope'");
    client.set_breakpoints("play.lua", json!([{"line": 4, "condition": "first = nil"}]));
    assert_eq!(client.go("continue"), "breakpoint play.lua:4");
    assert_eq!(client.run_to_end(), 0);
}

#[test]
fn expressions_run_in_their_frame_and_variables_can_be_set() {
    let scratch = doubling();
    let mut client = stopped_at(&scratch, "m/rates.lua", 3);
    assert_eq!(client.evaluate(1, "user.daily_rate, seen").unwrap(), "100, 1");
    assert_eq!(client.evaluate(2, "#game.world.users").unwrap(), "1");
    assert!(client.evaluate(0, "rate +").unwrap_err().contains("near"));
    assert!(
        client
            .try_ask("evaluate", json!({"expression": "error('x')", "context": "hover"}))
            .unwrap_err()
            .contains("hover")
    );
    client.evaluate(0, "rate = 7").unwrap();
    let upvalues = client.scope(0, "Upvalues");
    let module = client.open(&upvalues)["M"]["variablesReference"].clone();
    assert_eq!(
        client.ask("setVariable", json!({"variablesReference": module, "name": "factor", "value": "1 + 2"}))
            ["value"],
        "3"
    );
    assert_eq!(client.run_to_end(), 0);
    client.has_shown("first 21\n");
    assert!(
        client
            .try_ask("variables", json!({"variablesReference": module}))
            .unwrap_err()
            .contains("no Lua code is stopped")
    );
}

#[test]
fn looking_changes_nothing_and_gives_the_mod_no_power() {
    let entry = "local traps = setmetatable({}, {__index = error, __tostring = error, __pairs = error})
function on_user_spawned(user)
    local kept = traps
    print(tostring({}), math.random(100), debug.getlocal(1, 1), user.get_child_count(), create_node('Node', 'n'))
    print(user.nope)
end";
    let scratch = Scratch::with(&[("m/entry.lua", entry), ("play.lua", "game.spawn_user{}")]);
    let mut plain = Client::start(&scratch);
    plain.set_breakpoints("m/entry.lua", json!([{"line": 4}]));
    plain.launch(json!({"scenario": "play.lua", "noDebug": true}));
    plain.ended();

    let mut client = stopped_at(&scratch, "m/entry.lua", 4);
    let mut waiting = ["Locals", "Upvalues", "Globals"].map(|scope| client.scope(0, scope)).to_vec();
    for _ in 0..3 {
        waiting = waiting.iter().flat_map(|parent| client.open(parent).into_values()).collect();
        waiting.retain(|variable| variable["variablesReference"] != 0);
    }
    for expression in ["user.nope", "undefined_name", "user.location.floor_num"] {
        client.evaluate(0, expression).unwrap();
    }
    assert_eq!(client.evaluate(0, "debug.getlocal(1, 1), io.open('play.lua') == nil").unwrap(), "nil, true");
    client.run_to_end();
    assert_eq!(client.output, plain.output);
    client.has_shown("warning[unknown-member]: entry.lua:5");
}

#[test]
fn without_a_file_the_sample_tower_is_played_with_the_launchs_settings() {
    let scratch = Scratch::of_bundled("floor-reward-scaling");
    let mut client = Client::start(&scratch);
    client.launch(json!({"stopOnEntry": true, "game": "0.10.11", "seed": 7, "set": {"factor": 3, "scaling_type": "Linear"}}));
    assert_eq!(client.stopped(), "entry entry.lua:3");
    let line =
        scratch.read("m/entry.lua").lines().position(|line| line.contains("user.daily_rate =")).unwrap();
    client.set_breakpoints("m/entry.lua", json!([{"line": line + 1}]));
    client.go("continue");
    assert_eq!(client.evaluate(0, "config.factor, config.scaling_type").unwrap(), "3, \"Linear\"");
    client.has_shown("game 0.10.11, seed 7: floor-reward-scaling");
    let source = client.frames().pop().unwrap()["source"].take();
    let text = client.ask("source", json!({"sourceReference": source["sourceReference"]}))["content"].take();
    assert!(text.as_str().unwrap().contains("game.spawn_user"));
}

#[test]
fn a_spec_stops_in_its_test_in_the_mod_and_at_a_failed_assertion() {
    let scratch = doubling();
    let spec = "it('is left out', function() error('ran') end)
it('pays later', function() pending() end)
it('pays double', function()
    local user = game.spawn_user{daily_rate = 5}
    assert.are.equal(10, user.daily_rate)
    assert.are.equal(11, user.daily_rate)
end)
";
    scratch.write("m/spec/a_spec.lua", spec);
    scratch.write("m/spec/b_spec.lua", "error('another file ran')");
    let mut client = Client::start(&scratch);
    client.stop_on(&["error"]);
    client.set_breakpoints("m/spec/a_spec.lua", json!([{"line": 4}]));
    client.launch(json!({"spec": scratch.path("m/spec/a_spec.lua"), "filter": "pays"}));
    assert_eq!(client.stopped(), "breakpoint a_spec.lua:4");
    assert_eq!(client.go("stepIn"), "step entry.lua:4");
    assert_eq!(client.go("stepOut"), "step a_spec.lua:5");
    assert_eq!(client.go("stepIn"), "step a_spec.lua:6");
    assert_eq!(client.go("continue"), "exception a_spec.lua:6");
    assert_eq!(client.evaluate(0, "user.daily_rate, #game.world.users").unwrap(), "10, 1");
    assert_eq!(client.run_to_end(), 1);
    client.has_shown(
        "FAIL pays double\n  spec/a_spec.lua:6: expected 11, got 10\n0 passed, 1 failed, 1 skipped",
    );
}

#[test]
fn a_statement_of_several_lines_is_one_step_and_one_hit() {
    let entry = "local function id(...) return ... end
for round = 1, 2 do
    print(id(
        id(round),
        id('b')
    ))
    pcall(function()
        local inside = round
    end)
end
";
    let scratch = Scratch::with(&[("m/entry.lua", entry), ("play.lua", "print('over')")]);
    let mut client = stopped_at(&scratch, "m/entry.lua", 3);
    assert_eq!(client.go("next"), "step entry.lua:7");
    assert_eq!(client.go("stepIn"), "step entry.lua:8");
    client.set_breakpoints("m/entry.lua", json!([{"line": 3}, {"line": 5}, {"line": 7}]));
    for line in [3, 5, 7] {
        assert_eq!(client.go("continue"), format!("breakpoint entry.lua:{line}"));
    }
    assert_eq!(client.run_to_end(), 0);
}

//! Mods that fail, hang or crash, and launches that can't work.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use super::client::Client;
use super::{doubling, stopped_at};
use crate::sandbox::ENDLESS_MATCH;
use crate::support::Scratch;

const FAILING: &str = "function on_user_spawned(user)
    pcall(error, 'caught')
    user.daily_rat = 5
    user.no_such_member = 1 -- towerhost: allow(unknown-member, ignored-write)
    user:get_name(1, 2)
    local count = 3
    return count .. nil
end
";

fn playing(entry: &str, scenario: &str) -> Scratch {
    Scratch::with(&[("m/entry.lua", entry), ("play.lua", scenario)])
}

#[test]
fn it_stops_once_at_each_silent_failure_and_at_each_error() {
    let scratch = playing(FAILING, "game.spawn_user{} game.spawn_user{}");
    let mut client = Client::start(&scratch);
    client.stop_on(&["error", "silent"]);
    client.launch(json!({"scenario": "play.lua"}));
    assert_eq!(client.stopped(), "exception entry.lua:3");
    let exception = client.ask("exceptionInfo", json!({"threadId": 1}));
    assert!(exception["description"].as_str().unwrap().contains("daily_rate"), "{exception}");
    assert_eq!(client.evaluate(0, "user.username").unwrap(), "\"user1\"");
    assert_eq!(client.go("continue"), "exception entry.lua:5");
    assert_eq!(client.ask("exceptionInfo", json!({"threadId": 1}))["exceptionId"], "bad-call");
    assert_eq!(client.go("next"), "step entry.lua:6");
    for _ in 0..2 {
        assert_eq!(client.go("continue"), "exception entry.lua:7");
        assert_eq!(client.evaluate(0, "count").unwrap(), "3");
    }
    assert_eq!(client.run_to_end(), 1);

    let mut client = Client::start(&scratch);
    client.stop_on(&[]);
    client.launch(json!({"scenario": "play.lua"}));
    assert_eq!(client.ended(), 1);
    client.has_shown("error[lua-error]: entry.lua:7: attempt to concatenate");
}

#[test]
fn a_running_mod_can_be_paused_and_ended() {
    let scratch = playing("function on_game_tick()\n frames = 1\nend", "while true do game.tick() end");
    let mut client = stopped_at(&scratch, "m/entry.lua", 2);
    client.ask("continue", json!({"threadId": 1}));
    assert!(client.try_ask("next", json!({"threadId": 1})).is_err());
    assert!(client.go("pause").starts_with("pause"));
    client.ask("continue", json!({"threadId": 1}));
    client.ask("terminate", json!({}));
    client.expect("terminated");
}

#[test]
fn a_stuck_mod_ends_the_run_with_its_finding_and_the_adapter_still_answers() {
    let scratch = playing(&format!("function on_game_tick() {ENDLESS_MATCH} end"), "game.tick()");
    let mut client = Client::start(&scratch);
    client.launch(json!({"scenario": "play.lua", "maxSeconds": 1}));
    assert_eq!(client.ask("threads", json!({}))["threads"][0]["id"], 1);
    assert_eq!(client.ended(), 1);
    client.has_shown("error[limit-exceeded]: on_game_tick of m");
}

#[test]
fn an_endless_expression_meets_a_limit_and_time_spent_stopped_does_not() {
    let scratch = doubling();
    let mut other = Client::start(&scratch);
    other.launch(json!({"scenario": "play.lua", "stopOnEntry": true, "maxSeconds": 1}));
    other.stopped();

    let mut client = Client::start(&scratch);
    client.launch(json!({"scenario": "play.lua", "stopOnEntry": true, "maxSeconds": 2.5}));
    client.stopped();
    assert_eq!(client.evaluate(0, ENDLESS_MATCH).unwrap_err(), "the run has ended");
    assert_eq!(client.ended(), 1);
    client.has_shown("an expression has run for more than 2.5 s");

    // Meanwhile the other has been stopped for longer than its limit.
    assert_eq!(other.run_to_end(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_debuggee_that_dies_ends_the_run_with_a_message() {
    let scratch = doubling();
    let mut client = stopped_at(&scratch, "m/entry.lua", 4);
    let threads = std::fs::read_dir(format!("/proc/{}/task", client.adapter.id())).unwrap();
    let children: String = threads
        .map(|thread| std::fs::read_to_string(thread.unwrap().path().join("children")).unwrap())
        .collect();
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -9 {children}")])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(client.ended(), 2);
    client.has_shown("ended without a result (signal: 9");
}

#[test]
fn a_launch_that_cannot_work_says_why_and_ends() {
    let scratch = doubling();
    scratch.write("m/spec/a_spec.lua", "it('a', print)");
    for (arguments, cause) in [
        (json!({}), "`program` is missing"),
        (json!({"program": "nowhere"}), "nowhere"),
        (json!({"program": "m", "scenario": "gone.lua"}), "gone.lua"),
        (json!({"program": "m", "spec": "gone_spec.lua"}), "gone_spec.lua"),
        (json!({"program": "m", "spec": "play.lua"}), "isn't one of the mod's specs"),
        (json!({"program": "m", "spec": "m/spec/a_spec.lua", "scenario": "play.lua"}), "not both"),
        (json!({"program": "m", "filter": "a"}), "needs a `spec`"),
        (json!({"program": "m", "game": "9"}), "0.13.4"),
        (json!({"program": "m", "seed": "x"}), "seed: invalid type"),
        (json!({"program": "m", "set": ["nope=1"]}), "no configuration block"),
        (json!({"program": "m", "set": 5}), "write `set` as in"),
    ] {
        let mut client = Client::start(&scratch);
        let message = client.try_ask("launch", arguments).unwrap_err();
        assert!(message.contains(cause), "no `{cause}` in: {message}");
        client.expect("terminated");
    }
    let mut client = Client::start(&scratch);
    client.launch(json!({"spec": "m/spec/a_spec.lua", "filter": "zzz"}));
    assert_eq!(client.ended(), 1);
    client.has_shown("no test was found");
}

#[test]
fn what_is_not_the_protocol_gets_an_answer() {
    let scratch = doubling();
    let mut client = Client::start(&scratch);
    client.write("{not json");
    assert!(client.try_ask("stepBack", json!(null)).unwrap_err().contains("stepBack"));
    assert!(client.try_ask("setBreakpoints", json!({"source": 5})).unwrap_err().contains("source"));
    client.has_shown("is no request");
    drop(client.adapter.stdin.take());
    assert!(client.adapter.wait().unwrap().success());

    for input in ["hello\n", "Content-Length: 99999999999\r\n\r\n"] {
        let mut adapter =
            scratch.command(&["dap"]).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        adapter.stdin.as_ref().unwrap().write_all(input.as_bytes()).unwrap();
        let _open = adapter.stdin.take();
        assert_eq!(adapter.wait().unwrap().code(), Some(2));
    }
}

#[test]
fn an_endless_loop_with_a_condition_or_a_log_point_meets_the_time_limit() {
    for breakpoint in [json!({"line": 3, "condition": "n < 0"}), json!({"line": 3, "logMessage": "{n}"})] {
        let scratch =
            playing("function on_game_tick() local n = 0\nwhile true do\nn = n + 1\nend end", "game.tick()");
        let mut client = Client::start(&scratch);
        client.set_breakpoints("m/entry.lua", json!([breakpoint]));
        client.launch(json!({"scenario": "play.lua", "maxSeconds": 0.5}));
        assert_eq!(client.ended(), 1);
        client.has_shown("limit of 0.5 s");
    }
}

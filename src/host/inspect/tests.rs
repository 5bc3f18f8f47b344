use std::sync::{Arc, Mutex};

use crate::host::bridge::{Observer, Paused, Scope, Variable};
use crate::host::{Monitor, Setup};
use crate::{Host, Value};

fn host(entry: &str, setup: &Setup, monitor: &Monitor) -> Host {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("entry.lua"), entry).unwrap();
    setup.builder(monitor).load([folder.path()]).unwrap()
}

/// Stops on one line of the mod, and keeps what `look` says there.
struct Breakpoint(u32, fn(&mut Paused) -> Vec<String>, Mutex<Vec<String>>);

impl Observer for Breakpoint {
    fn on_line(&self, at: &mut Paused) {
        if at.mod_id().is_some() && at.line() == self.0 {
            self.2.lock().unwrap().extend(self.1(at));
        }
    }

    fn on_error(&self, at: &mut Paused, message: &str) {
        self.2.lock().unwrap().extend([message.to_owned(), shown(at.variables(0, Scope::Locals))]);
    }
}

fn debugged(entry: &str, line: u32, look: fn(&mut Paused) -> Vec<String>) -> (Host, Vec<String>) {
    let breakpoint = Arc::new(Breakpoint(line, look, Mutex::default()));
    let mut setup = Setup::default();
    setup.limits.instructions = 100_000;
    let host = host(entry, &setup, &Monitor::default().observed_by(breakpoint.clone()));
    host.run_scenario(
        "play",
        "local floor = 5\nlocal user = game.spawn_user{floor = floor, daily_rate = 400}",
    )
    .unwrap();
    let seen = breakpoint.2.lock().unwrap().clone();
    (host, seen)
}

fn shown(variables: Vec<Variable>) -> String {
    variables.iter().map(|it| format!("{}={}", it.name, it.text)).collect::<Vec<_>>().join(" ")
}

const SCALING: &str = "local factor = 2
local function scale(rate)
    local notes = { 'a', kind = false }
    return rate * factor
end
function on_user_spawned(user)
    user.daily_rate = coroutine.wrap(function() return scale(user.daily_rate) + 0 end)()
end";

#[test]
fn a_pause_shows_frames_and_variables_across_states_and_coroutines() {
    let (_, seen) = debugged(SCALING, 4, |at| {
        let frames: Vec<_> = at.frames().iter().map(|it| format!("{}:{}", it.file.name, it.line)).collect();
        let (locals, user) = (at.variables(0, Scope::Locals), at.variables(2, Scope::Locals).remove(0));
        let rate = at.children(user.children.unwrap()).into_iter().filter(|it| it.name == "daily_rate");
        vec![
            frames.join(" "),
            shown(at.children(locals[1].children.unwrap())),
            shown(locals),
            shown(at.variables(0, Scope::Upvalues)),
            shown(rate.collect()),
            shown(at.variables(3, Scope::Locals)),
        ]
    });
    let frames = "entry.lua:4 entry.lua:7 entry.lua:7 play:2";
    let locals = "rate=400 notes=table (2 fields)";
    assert_eq!(seen, [frames, "[1]=\"a\" kind=false", locals, "factor=2", "daily_rate=400", "floor=5"]);
}

#[test]
fn evaluating_assigns_to_variables_and_cannot_harm_the_hook() {
    let (host, seen) = debugged(SCALING, 4, |at| {
        let sources = [
            (0, "rate + 1, #notes"),
            (0, "rate, factor = 7, 3"),
            (0, "while true do end"),
            (2, "user.nope.x"),
        ];
        let outcome = |(frame, source)| at.evaluate(frame, source).map_or_else(|error| error, shown);
        sources.map(outcome).to_vec()
    });
    assert_eq!(seen[..2], ["[1]=401 [2]=1", ""]);
    assert!(seen[2].contains("100000 instructions") && seen[3].contains("a nil value"), "{seen:?}");
    assert_eq!((host.all_writes()[0][0].to.clone(), host.findings()), (Value::Int(21), Vec::new()));
}

#[test]
fn a_vector_property_that_was_never_set_shows_its_default() {
    let entry = "local scale = create_node('Node2D', 'n').scale\nprint(scale.x)";
    let (_, seen) = debugged(entry, 2, |at| vec![shown(at.variables(0, Scope::Locals))]);
    assert_eq!(seen[0], "scale={x = 1, y = 1}");
}

#[test]
fn an_uncaught_error_pauses_before_its_frames_go() {
    let entry = "function on_user_spawned() local n = 1 pcall(error, 'caught') error('boom') end";
    assert_eq!(debugged(entry, 0, |_| Vec::new()).1, ["entry.lua:1: boom", "n=1"]);
}

#[test]
fn reach_counts_each_line_once_over_restarts() {
    let entry = "function on_user_spawned(user)\nif user.daily_rate > 500 then\nprint(1)\nend\nend";
    let host = host(entry, &Setup { reach: true, ..Setup::default() }, &Monitor::default());
    let reached = [400, 400, 900].map(|rate| {
        host.restart().unwrap();
        host.spawn_user(1, &[("daily_rate", rate.into())]).unwrap();
        host.lines_reached()
    });
    assert_eq!(reached, [3, 3, 4]);
}

#[test]
fn an_interruption_stops_the_hook_and_the_script_and_blames_no_one() {
    struct Interrupter(Monitor);
    impl Observer for Interrupter {
        fn on_line(&self, at: &mut Paused) {
            (at.line() == 3).then(|| self.0.interrupt());
        }
    }
    let monitor = Monitor::default();
    let observed = monitor.clone().observed_by(Arc::new(Interrupter(monitor.clone())));
    let entry =
        "function on_game_host_eod() print('day') end\nfunction on_game_tick()\nwhile true do end\nend";
    let host = host(entry, &Setup::default(), &observed);
    let error = host.run_scenario("play", "while true do pcall(game.tick, 1e6) end").unwrap_err();
    assert_eq!((error.to_string().as_str(), monitor.take_interrupt()), ("interrupted", true));
    host.end_day().unwrap();
    assert_eq!((host.logs(), host.findings()), (vec!["day".to_owned()], Vec::new()));
}

#[test]
fn the_history_keeps_the_latest_writes_and_equal_ones_on_request() {
    let entry = "function on_user_spawned(user)\nfor rate = 1, 40 do user.daily_rate = rate end\nuser.daily_rate = 40\nend";
    for (equal_writes, last) in [(false, (Some(2), 39)), (true, (Some(3), 40))] {
        let setup = Setup { quiet: true, history: true, equal_writes, ..Setup::default() };
        let host = host(entry, &setup, &Monitor::default());
        let writes = host.writes(host.spawn_user(1, &[]).unwrap(), "daily_rate").unwrap();
        assert_eq!((writes.len(), (writes[31].line, writes[31].from.as_i64().unwrap())), (32, last));
    }
}

use std::sync::{Arc, Mutex};

use crate::host::bridge::{Observer, Paused, Scope, Variable};
use crate::host::{Builder, LineRecording, Recording};
use crate::host::{Monitor, Setup};
use crate::{Host, Value};

fn host(entry: &str, builder: Builder) -> Host {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("entry.lua"), entry).unwrap();
    builder.load([folder.path()]).unwrap()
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
    let host = host(entry, setup.builder(&Monitor::default().observed_by(breakpoint.clone())));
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
    let host = host(
        entry,
        Host::builder().recording(Recording { lines: Some(LineRecording::Reached), ..Recording::default() }),
    );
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
    let host = host(entry, Setup::default().builder(&observed));
    let error = host.run_scenario("play", "while true do pcall(game.tick, 1e6) end").unwrap_err();
    assert_eq!((error.to_string().as_str(), monitor.take_interrupt()), ("interrupted", true));
    host.end_day().unwrap();
    assert_eq!((host.logs(), host.findings()), (vec!["day".to_owned()], Vec::new()));
}

#[test]
fn the_history_keeps_the_latest_changes_of_each_property() {
    let entry = "function on_user_spawned(user)\nfor rate = 1, 40 do user.daily_rate = rate end\nuser.daily_rate = 40\nend
function on_game_tick() local world = ModApiV1.get_game_world() for day = 1, 50000 do world.n_days = day end end";
    let host = host(entry, Host::builder().quiet(true));
    let user = host.spawn_user(1, &[]).unwrap();
    host.tick(4, None).unwrap();
    let writes = host.writes(user, "daily_rate").unwrap();
    assert_eq!((writes.len(), writes[31].line, writes[31].from.as_i64()), (32, Some(2), Some(39)));
}

const PLAYTHROUGH: &str =
    "game.build_floor() game.spawn_device{product = 'Blade5'} game.press('m') game.tick(130)
game.play_days(3) game.load(game.save()) game.reload() game.build_floor() game.end_day()";

/// The findings, the log, and every plain property of the game's own nodes.
fn outcome(host: &Host) -> (Vec<crate::Finding>, Vec<String>, Vec<String>) {
    let properties = host.with_world(|world| {
        let mut all = Vec::new();
        for node in world.descendants(world.roots.root) {
            let fields = world.class(node).members().filter(|it| it.script || it.name == "name");
            let plain = fields.filter(|it| {
                it.field_type().is_some_and(|ty| ty.is_numeric() || ty == crate::game::api::Type::String)
            });
            all.extend(plain.map(|field| format!("{} {:?}", field.name, world.inspect(node, field.name))));
        }
        all
    });
    (host.findings(), host.logs(), properties)
}

#[test]
fn every_way_of_recording_gives_the_same_world_and_findings() {
    let inside = |folder: &str| {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        folder.read_dir().unwrap().map(|entry| entry.unwrap().path())
    };
    let fixtures =
        inside("tests/fixtures/findings").flat_map(|code| [code.join("wrong"), code.join("right")]);
    let (plain, mut setup) = (Recording::default(), Setup::default());
    setup.limits.instructions = 200_000;
    // That fixture prints in the order of addresses, which differs between any two runs.
    for path in fixtures.filter(|path| !path.ends_with("unstable-order/wrong")).chain(inside("mods")) {
        let play = |recording, monitor: &Monitor| {
            let host = setup.builder(monitor).recording(recording).load([&path]).unwrap();
            host.run_scenario("play", PLAYTHROUGH).unwrap();
            outcome(&host)
        };
        let debugger =
            Monitor::default().observed_by(Arc::new(Breakpoint(2, |_| Vec::new(), Mutex::default())));
        let expected = play(plain, &Monitor::default());
        for (name, recording, monitor) in [
            ("quiet", Recording { quiet: true, ..plain }, Monitor::default()),
            ("profile", Recording { profile: true, ..plain }, Monitor::default()),
            ("coverage", Recording { lines: Some(LineRecording::Counted), ..plain }, Monitor::default()),
            (
                "check",
                Recording { lines: Some(LineRecording::Reached), equal_writes: true, ..plain },
                Monitor::default(),
            ),
            ("the debugger", plain, debugger),
        ] {
            let (got, path) = (play(recording, &monitor), path.display());
            assert_eq!((&got.0, &got.1), (&expected.0, &expected.1), "{path} under {name}");
            assert!(got.2 == expected.2, "{path} leaves another world under {name}");
        }
    }
}

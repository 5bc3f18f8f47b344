//! The Rust API, as an embedder uses it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use towerhost::mlua::{self, Lua, Table};
use towerhost::{Context, Error, Event, Extension, Finding, Host, Limits, ModFile, Value};

use crate::support::Scratch;

#[derive(Clone, Default)]
struct Counter {
    count: Rc<Cell<i64>>,
    step: Rc<Cell<i64>>,
}

impl Extension for Counter {
    fn name(&self) -> &'static str {
        "counter"
    }

    fn module(&self, lua: &Lua, _: &Context) -> mlua::Result<Table> {
        let this = self.clone();
        let next =
            lua.create_function(move |_, ()| Ok(this.count.replace(this.count.get() + this.step.get())))?;
        lua.create_table_from([
            ("next", next),
            ("panic", lua.create_function(|_, ()| -> mlua::Result<()> { panic!("in Rust") })?),
        ])
    }

    fn driver(&self, lua: &Lua, context: &Context) -> mlua::Result<Option<Table>> {
        let context = context.clone();
        let ring = lua.create_function(move |_, value: Value| {
            context.fire("on_ring", &[value]);
            Ok(())
        })?;
        lua.create_table_from([("ring", ring)]).map(Some)
    }

    fn hooks(&self) -> &[&str] {
        &["on_ring"]
    }

    fn reads(&self, file_name: &str) -> bool {
        file_name == "step.txt"
    }

    fn load(&self, _: &Context, files: &[ModFile]) -> Result<(), Box<Finding>> {
        files.iter().for_each(|file| self.step.set(file.text.parse().unwrap()));
        Ok(())
    }
}

#[test]
fn an_extension_adds_a_module_a_hook_a_driver_call_and_a_file_and_outlives_reloads() {
    let entry = "local counter = require('towerhost.counter') function on_ring(user) user.daily_rate = counter.next() end";
    let scratch = Scratch::with(&[("m/entry.lua", entry), ("m/step.txt", "1")]);
    let host = scratch.load(Host::builder().extension(Counter::default()));
    let ring = || {
        host.run_scenario(
            "ring",
            "local user = game.spawn_user{} game.counter.ring(user) return user.daily_rate",
        )
        .unwrap()
        .remove(0)
    };
    assert_eq!([ring(), ring()], [0, 1].map(Value::Int));
    let mut watcher = host.watch().unwrap();
    assert_eq!(watcher.reload_on_save(Duration::from_millis(50)).unwrap(), [""; 0]);
    scratch.write("m/step.txt", "10");
    assert_eq!(watcher.reload_on_save(Duration::from_secs(60)).unwrap(), ["m"]);
    assert_eq!([ring(), ring()], [2, 12].map(Value::Int));
    assert!(host.findings().iter().all(|finding| finding.code.name() == "host-only"));
}

#[test]
fn a_panic_in_an_extension_is_an_error_in_that_hook_alone() {
    let scratch =
        Scratch::of_mod("function on_game_tick() print('before') require('towerhost.counter').panic() end");
    let host = scratch.load(Host::builder().extension(Counter::default()));
    host.tick(2, None).unwrap();
    assert_eq!(host.logs(), ["before"; 2]);
    assert!(host.findings().iter().any(|finding| finding.message.contains("in Rust")));
}

#[test]
fn a_panic_under_a_native_doesnt_cross_into_lua() {
    let scratch = Scratch::of_mod(
        "function on_game_tick() pcall(print, 'x') count = 1 end function counted() return count end",
    );
    let host = scratch.load(
        Host::builder().on_event(|event| assert!(!matches!(event, Event::Print { .. }), "in the listener")),
    );
    host.tick(1, None).unwrap();
    assert!(host.findings()[0].message.contains("in the listener"));
    assert_eq!(host.run_scenario("s", "return game.mod().call('counted')").unwrap(), [Value::Nil]);
}

#[test]
fn events_and_errors_are_typed() {
    let (scratch, changes) = (Scratch::of_bundled("floor-reward-scaling"), Rc::new(RefCell::new(Vec::new())));
    let seen = changes.clone();
    let host = scratch.load(Host::builder().on_event(move |event| {
        if let Event::Change(change) = event {
            seen.borrow_mut().push((change.floor, change.to.clone()));
        }
    }));
    let user = host.spawn_user(5, &[("daily_rate", 400.into())]).unwrap();
    assert_eq!(*changes.borrow(), [(Some(5), Value::Int(2646))]);
    host.set(user, "username", "ann").unwrap();
    assert_eq!(host.get(user, "username").unwrap(), "ann".into());
    assert!(matches!(host.set(user, "username", 5), Err(Error::Request(_))));
    assert!(
        matches!(host.run_scenario("s", "\nerror('x')"), Err(Error::Script(finding)) if finding.line == Some(2))
    );
    assert!(matches!(scratch.load(Host::builder()).get(user, "username"), Err(Error::Request(_))));
    assert!(matches!(Host::builder().load([scratch.path("none")]), Err(Error::Io { .. })));
    assert!(matches!(Host::builder().set("factor", 99).load([scratch.path("m")]), Err(Error::Config(_))));
}

#[test]
fn the_nesting_limit_holds_on_a_small_stack() {
    let overflows = || {
        let limits = Limits { nesting: usize::MAX, ..Limits::default() };
        let host = Scratch::of_mod("local function f() return (('x'):gsub('.', f)) end f()")
            .load(Host::builder().limits(limits));
        host.findings()[0].code.name()
    };
    assert_eq!(
        std::thread::Builder::new().stack_size(1 << 20).spawn(overflows).unwrap().join().unwrap(),
        "limit-exceeded"
    );
}

//! The worker that runs the mod. One thread runs Lua, and another takes the adapter's orders meanwhile.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::breakpoints::Breakpoints;
use super::console::Console;
use super::launch::{Launch, Plan};
use super::source::Counting;
use super::stops::{Step, Stops};
use super::wire::Request;
use crate::base::error::refuse;
use crate::commands::spec::{self, Follower, Outcome, Status};
use crate::commands::worker::{Replier, Service};
use crate::host::Monitor;
use crate::host::journal::Listener;
use crate::{Event, Result};

const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Always the first. It gets an answer once the files are read.
    Launch(Box<Launch>, Counting),
    Breakpoints(Breakpoints),
    Run,
    Pause,
    /// Only while stopped. It gets an answer.
    Ask(Request),
    /// Only while stopped.
    Resume(Option<Step>),
}

/// Each `Json` is the body of one of the protocol's responses or events.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    Answer(Result<Json, String>),
    Output(Json),
    Stopped(Json),
    /// The adapter then ends the process.
    Finished {
        failed: bool,
    },
}

pub struct Debuggee;

impl Service for Debuggee {
    const NAME: &str = "debuggee";
    type Request = Order;
    type Reply = Reply;

    fn serve(orders: Receiver<Order>, replier: Replier<Reply>) {
        let Ok(Order::Launch(launch, counting)) = orders.recv() else { return };
        let plan = launch.plan();
        replier.send(&Reply::Answer(plan.as_ref().map(|_| json!({})).map_err(ToString::to_string)));
        let Ok(plan) = plan else { return };

        let (console, limit) = (Arc::new(Console::new(replier, counting)), plan.time_limit());
        let (to_lua_thread, for_lua_thread) = mpsc::channel();
        let stops = Arc::new(Stops::new(console.clone(), for_lua_thread, launch.stop_on_entry));
        let (may_run, waits_to_run) = mpsc::channel();
        let shared = (stops.clone(), console.clone());
        std::thread::spawn(move || {
            take_orders(&orders, &shared.0, &shared.1, &may_run, &to_lua_thread, limit)
        });
        if waits_to_run.recv().is_err() {
            return;
        }

        let when_stuck = console.clone();
        let monitor = Monitor::on_stuck(move |stuck| {
            when_stuck.finding(&stuck.finding);
            when_stuck.finish(true);
        });
        let monitor = if launch.no_debug { monitor } else { monitor.observed_by(stops.clone()) };
        let failed = run(plan, &monitor, &stops, &console).unwrap_or_else(|error| {
            console.problem(&error.to_string());
            true
        });
        console.finish(failed);
    }
}

/// Passes the adapter's orders on. It also ends the run when an expression is stuck, since the host's own clock
/// stands still while Lua is stopped.
fn take_orders(
    orders: &Receiver<Order>,
    stops: &Stops,
    console: &Console,
    may_run: &Sender<()>,
    to_lua_thread: &Sender<Order>,
    limit: Duration,
) {
    loop {
        match orders.recv_timeout(LOOK_EVERY) {
            Ok(Order::Breakpoints(breakpoints)) => stops.set_breakpoints(breakpoints),
            Ok(Order::Pause) => stops.ask_to_pause(),
            Ok(Order::Run) => _ = may_run.send(()),
            Ok(order) => _ = to_lua_thread.send(order),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        if stops.evaluator.has_run_for(limit) {
            let seconds = limit.as_secs_f64();
            console.problem(&format!(
                "an expression has run for more than {seconds} s and can't be interrupted"
            ));
            return console.finish(true);
        }
    }
}

/// Returns whether the run failed.
fn run(plan: Plan, monitor: &Monitor, stops: &Arc<Stops>, console: &Arc<Console>) -> Result<bool> {
    match plan {
        Plan::Play { setup, mods, path, scenario } => {
            stops.watch(true);
            let listener = console.clone();
            let host = setup
                .builder(monitor)
                .on_event(move |event| listener.event(event))
                .start(mods, vec![path])?;
            scenario.play(&host)?;
            Ok(console.has_shown_an_error())
        }
        Plan::Test { request, jobs } => {
            let tests = Tests { stops: stops.clone(), console: console.clone(), counts: Cell::default() };
            for job in &jobs {
                // The first world only serves to read the spec. Each test loads the mod again.
                stops.watch(false);
                spec::run_file(job, &request, monitor, &tests);
            }
            let [passed, failed, skipped] = tests.counts.get();
            if passed + failed + skipped == 0 {
                refuse!("{}", request.selection.found_nothing(jobs.len()));
            }
            console.note(&format!("{passed} passed, {failed} failed, {skipped} skipped"));
            Ok(failed > 0)
        }
    }
}

struct Tests {
    stops: Arc<Stops>,
    console: Arc<Console>,
    /// Passed, failed and skipped.
    counts: Cell<[usize; 3]>,
}

impl Follower for Tests {
    fn listener(&self) -> Option<Listener> {
        let (stops, console) = (self.stops.clone(), self.console.clone());
        Some(Box::new(move |event| {
            if stops.is_watching() && !matches!(event, Event::Start { .. }) {
                console.event(event);
            }
        }))
    }

    fn begin(&self, _: &Outcome) {
        self.stops.watch(true);
    }

    fn report(&self, outcome: Outcome) {
        let [passed, failed, skipped] = self.counts.get();
        self.counts.set(match outcome.status {
            Status::Passed => [passed + 1, failed, skipped],
            Status::Failed => [passed, failed + 1, skipped],
            Status::Skipped => [passed, failed, skipped + 1],
        });
        self.console.outcome(&outcome);
    }

    fn wants_to_stop(&self) -> bool {
        false
    }
}

//! The live world: it takes the console's lines and the watcher's saves, one at a time.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use super::evaluate;
use super::protocol::{self, Hold, Request, Response};
use super::replay::Replay;
use crate::api::Hook;
use crate::bridge::check_syntax;
use crate::error::refuse;
use crate::host::driver::{Driver, Scenario};
use crate::host::{Monitor, Saves, Setup, Wake};
use crate::package::{ENTRY, Package, discover};
use crate::report::watch::{LiveReport, difference};
use crate::report::{Report, out};
use crate::syntax::only_prints;
use crate::{Event, Function, Host, Result, Stuck, Value};

pub struct Plan {
    pub paths: Vec<PathBuf>,
    pub setup: Setup,
    pub scenario: Option<Scenario>,
    /// The scenario's file, if it has one.
    pub scenario_path: Option<PathBuf>,
    pub monitor: Monitor,
    pub poll: bool,
    pub report: Report,
    pub holds: Vec<Hold>,
}

enum Message {
    Request(Request),
    Wake(Wake),
}

fn respond(response: &Response) {
    protocol::send(&mut std::io::stdout().lock(), response);
}

struct Session {
    host: Host,
    console: Driver,
    plan: Plan,
    live: Rc<RefCell<LiveReport>>,
    /// The mods whose code was replaced or removed since the last replay.
    replaced: Rc<RefCell<Vec<String>>>,
    baseline: Replay,
    scenario_is_held: bool,
    told_of_setup: HashSet<String>,
    last_problem: String,
}

pub fn work(mut plan: Plan) -> Result<()> {
    out::divert(|text| respond(&Response::Output(text.to_owned())));
    let (sender, messages) = mpsc::channel();
    let requests = sender.clone();
    std::thread::spawn(move || {
        protocol::receive(std::io::stdin().lock())
            .for_each(|request| _ = requests.send(Message::Request(request)));
        // The supervisor is gone, and the main thread may be stuck.
        std::process::exit(0)
    });
    let (report, limit) = (plan.report, plan.setup.limits.time);
    plan.monitor = Monitor::on_stuck(move |stuck| start_over(stuck, report, limit));
    // Watching begins before reading, so that no save falls between the two.
    let mut saves = Saves::start(plan.poll, move |wake| sender.send(Message::Wake(wake)).is_ok())?;
    saves.follow(plan.paths.iter().chain(&plan.scenario_path).cloned());
    let quit = Rc::new(Cell::new(false));
    let mut session = Session::start(plan, quit.clone())?;
    loop {
        saves.follow(session.host.watched_paths().into_iter().chain(session.plan.scenario_path.clone()));
        let response = match messages.recv() {
            Ok(Message::Wake(wake)) => session.step(|session| session.take_saves(wake)).and(None),
            Ok(Message::Request(Request::Reload)) => session.step(|session| session.host.reload()).and(None),
            Ok(Message::Request(Request::Complete(line))) => {
                Some(Response::Completions(evaluate::complete(&session.host, &session.console, &line)))
            }
            Ok(Message::Request(Request::Run { source, more_may_follow })) => {
                respond(&Response::Began);
                Some(
                    match session.step(|session| {
                        evaluate::run(&session.host, &session.console, &source, more_may_follow)
                    }) {
                        _ if quit.get() => Response::Quit,
                        response => response.unwrap_or(Response::Done),
                    },
                )
            }
            Err(_) => return Ok(()),
        };
        response.inspect(respond);
    }
}

fn start_over(stuck: &Stuck, report: Report, limit: Duration) {
    let finding = &stuck.finding;
    report.finding(finding);
    let is_console = finding.mod_id.is_none() && finding.hook.as_deref() != Some(Scenario::LABEL);
    let held = finding.mod_id.as_deref().unwrap_or(Scenario::LABEL);
    let waiting = if is_console { String::new() } else { format!("; {held} stays out until its next save") };
    report.notice(&format!("starting over with a fresh world{waiting}"));
    // A save made while the code was stuck counts as the next one.
    let since = SystemTime::now().checked_sub(limit).unwrap_or(SystemTime::UNIX_EPOCH);
    respond(&Response::Stuck((!is_console).then(|| Hold { mod_id: finding.mod_id.clone(), since })));
    std::process::exit(1)
}

impl Plan {
    /// Whether a hold still applies to something whose files were saved at those times.
    fn holds(&self, mod_id: Option<&str>, saved: impl Iterator<Item = SystemTime>) -> bool {
        let since =
            self.holds.iter().filter(|hold| hold.mod_id.as_deref() == mod_id).map(|hold| hold.since).max();
        // A time in the future is no sign of a save, and would restart the worker for ever.
        since.is_some_and(|since| saved.into_iter().all(|saved| saved < since || saved > SystemTime::now()))
    }
}

impl Session {
    fn start(plan: Plan, quit: Rc<Cell<bool>>) -> Result<Self> {
        let mut collection = discover(&plan.paths)?;
        for package in collection
            .packages
            .iter_mut()
            .filter(|package| plan.holds.iter().any(|hold| hold.mod_id.as_ref() == Some(&package.id)))
        {
            package.loadable &=
                !plan.holds(Some(&package.id), package.sources()?.iter().filter_map(|file| file.modified));
        }
        let scenario_saved =
            plan.scenario_path.iter().filter_map(|path| path.metadata().and_then(|it| it.modified()).ok());
        let scenario_is_held = plan.holds(None, scenario_saved);

        let (live, replaced) =
            (Rc::new(RefCell::new(LiveReport::new(plan.report))), Rc::<RefCell<Vec<String>>>::default());
        let (printer, noted) = (live.clone(), replaced.clone());
        let listener = move |event: &Event| {
            printer.borrow_mut().event(event);
            if let Event::Reload { mod_id, ok: true } | Event::Unload { mod_id } = event {
                noted.borrow_mut().push(mod_id.clone());
            }
        };
        let host =
            plan.setup.builder(&plan.monitor).on_event(listener).start(collection, plan.paths.clone())?;
        let console = plan
            .scenario
            .as_ref()
            .map_or_else(|| Driver::new(&host, Vec::new()), |scenario| scenario.driver(&host))?;
        let quit = Value::Function(Function::new(move |_| {
            quit.set(true);
            Ok(Vec::new())
        }));
        console.sandbox.run_builtin("rawset(game, 'quit', ...)", &Default::default(), &[quit])?;
        let (baseline, told_of_setup, last_problem) = Default::default();
        let mut session = Self {
            host,
            console,
            plan,
            live,
            replaced,
            baseline,
            scenario_is_held,
            told_of_setup,
            last_problem,
        };
        session.play_scenario()?;
        session.baseline = session.replay()?;
        session.live.borrow_mut().end_step();
        if !session.plan.report.is_json() {
            session.plan.report.notice("Watching for saves.");
        }
        Ok(session)
    }

    fn scenario(&self) -> Option<&Scenario> {
        self.plan.scenario.as_ref().filter(|_| !self.scenario_is_held)
    }

    /// In the console's state, so that its globals can be used there.
    fn play_scenario(&self) -> Result<()> {
        self.scenario()
            .map(|scenario| self.console.run_and_report(&scenario.file, Scenario::LABEL))
            .transpose()?;
        self.replaced.take();
        Ok(())
    }

    fn replay(&self) -> Result<Replay> {
        Replay::of(
            &self.host,
            &self.scenario().cloned().unwrap_or_else(Scenario::sample_tower),
            &self.plan.monitor,
        )
    }

    /// Does one thing and reports what follows. A problem is told once, and never ends the session.
    fn step<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let result = action(self).and_then(|result| self.after_reloads().map(|()| result));
        let problem = result.as_ref().err().map(ToString::to_string).unwrap_or_default();
        if std::mem::replace(&mut self.last_problem, problem.clone()) != problem && !problem.is_empty() {
            self.plan.report.notice(&format!("not reloaded: {problem}"));
        }
        result.ok()
    }

    fn take_saves(&mut self, wake: Wake) -> Result<()> {
        self.host.refresh_on(wake)?;
        let saved = self.plan.scenario_path.as_deref().and_then(|path| Scenario::read(path).ok());
        let Some(saved) = saved.filter(|saved| {
            self.plan.scenario.as_ref().is_some_and(|old| old.file.bytes != saved.file.bytes)
        }) else {
            return Ok(());
        };
        let problem = check_syntax(&saved.file)
            .filter(|_| !saved.file.is_utf16)
            .and_then(|finding| saved.file.locate_unless_allowed(finding));
        (self.plan.scenario, self.scenario_is_held) = (Some(saved), problem.is_some());
        if let Some(finding) = problem {
            self.plan.report.finding(&finding);
            return Ok(());
        }
        self.plan.report.notice("the scenario was saved, so it plays again on a fresh world");
        self.host.restart()?;
        self.play_scenario()?;
        self.show_difference()
    }

    fn after_reloads(&mut self) -> Result<()> {
        let (replaced, mods) = (self.replaced.take(), self.host.running_mods().packages);
        self.live.borrow_mut().end_step();
        for package in mods.iter().filter(|package| replaced.contains(&package.id)) {
            if sets_up_only_when_ready(package) && self.told_of_setup.insert(package.id.clone()) {
                self.plan.report.notice(&format!(
                    "{} sets itself up only in on_game_state_ready, which F11 doesn't fire again. Call the same setup from on_mod_load, or use game.restart() here.",
                    package.id
                ));
            }
        }
        if !replaced.is_empty() {
            self.show_difference()?;
        }
        match mods.iter().find(|it| it.files.is_gone(ENTRY)) {
            Some(package) => refuse!("{} has no {ENTRY} now, so its last version keeps running", package.id),
            None => Ok(()),
        }
    }

    fn show_difference(&mut self) -> Result<()> {
        let replay = self.replay()?;
        difference(
            &replay.since(&self.baseline),
            if self.scenario().is_some() { Scenario::LABEL } else { "the sample tower" },
            self.plan.report,
        );
        let overrides: Vec<_> = self.host.overrides().iter().map(ToString::to_string).collect();
        if !overrides.is_empty() && !self.plan.report.is_json() {
            self.plan.report.notice(&format!(
                "in the live world, overrides hide what is saved: {}",
                overrides.join(", ")
            ));
        }
        self.baseline = replay;
        Ok(())
    }
}

fn sets_up_only_when_ready(package: &Package) -> bool {
    let ready = Hook::GAME_STATE_READY.name;
    package.entry.text.contains(ready)
        && package.entry.syntax().is_ok_and(|syntax| {
            let works =
                |hook: &str| syntax.globals.assigned.contains_key(hook) && !only_prints(&syntax.chunk, hook);
            works(ready)
                && !syntax.globals.mentioned.contains(ready)
                && ![Hook::MOD_LOAD, Hook::MODS_LOADED].iter().any(|hook| works(hook.name))
        })
}

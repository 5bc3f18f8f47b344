//! The world of `watch`: it takes the console's lines and the watcher's saves, one at a time.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

use super::{Answer, LiveWorld, Plan, Request, Update};
use crate::analysis::check_syntax;
use crate::base::error::refuse;
use crate::commands::diff::Replay;
use crate::game::api::Hook;
use crate::host::Setup;
use crate::host::driver::Scenario;
use crate::host::{Monitor, Wake};
use crate::package::{ENTRY, Package, discover};
use crate::{Event, Function, Result, Value};

pub struct Watched {
    world: LiveWorld,
    plan: Plan,
    monitor: Monitor,
    tell: Rc<dyn Fn(Update)>,
    scenario: Option<Scenario>,
    scenario_is_held: bool,
    /// The mods whose code was replaced or removed since the last replay.
    replaced: Rc<RefCell<Vec<String>>>,
    baseline: Replay,
    has_quit: Rc<Cell<bool>>,
    /// The mods that were told that F11 doesn't run their set-up.
    told_of_setup: HashSet<String>,
    last_problem: String,
}

impl Watched {
    pub fn start(plan: Plan, monitor: Monitor, tell: impl Fn(Update) + 'static) -> Result<Self> {
        let scenario = plan.scenario.as_ref().map(super::Script::read).transpose()?;
        let mut collection = discover(&plan.paths)?;
        for package in collection
            .packages
            .iter_mut()
            .filter(|package| plan.holds.iter().any(|hold| hold.mod_id.as_ref() == Some(&package.id)))
        {
            package.loadable &=
                !plan.holds(Some(&package.id), package.sources()?.iter().filter_map(|file| file.modified));
        }
        let scenario_saved = plan.scenario_path().and_then(|path| path.metadata().ok()?.modified().ok());
        let scenario_is_held = plan.holds(None, scenario_saved.into_iter());

        let (tell, replaced) = (Rc::new(tell), Rc::<RefCell<Vec<String>>>::default());
        let (tell_event, noted) = (tell.clone(), replaced.clone());
        let listener = move |event: &Event| {
            tell_event(Update::Event(Box::new(event.clone())));
            if let Event::Reload { mod_id, ok: true } | Event::Unload { mod_id } = event {
                noted.borrow_mut().push(mod_id.clone());
            }
        };
        let host = plan
            .setup
            .builder(&monitor)
            .quiet(plan.quiet)
            .on_event(listener)
            .start(collection, plan.paths.clone())?;
        let world = LiveWorld::new(host, scenario.as_ref())?;
        let has_quit = Rc::new(Cell::new(false));
        let quitting = has_quit.clone();
        let quit = Value::Function(Function::new(move |_| {
            quitting.set(true);
            Ok(Vec::new())
        }));
        world.console.sandbox.run_builtin("rawset(game, 'quit', ...)", &Default::default(), &[quit])?;
        let (baseline, told_of_setup, last_problem) = Default::default();
        let mut watched = Self {
            world,
            plan,
            monitor,
            tell,
            scenario,
            scenario_is_held,
            replaced,
            baseline,
            has_quit,
            told_of_setup,
            last_problem,
        };
        watched.play_scenario()?;
        watched.baseline = watched.replay()?;
        (watched.tell)(Update::StepEnded);
        (watched.tell)(Update::Reminder("Watching for saves.".into()));
        Ok(watched)
    }

    pub fn watched_paths(&self) -> Vec<PathBuf> {
        self.world.host.watched_paths().into_iter().chain(self.plan.scenario_path()).collect()
    }

    pub fn answer(&mut self, request: Request) -> Answer {
        let answer = match request {
            Request::Complete(line) => Some(Answer::Completions(self.world.complete(&line))),
            Request::Reload => self.step(|watched| watched.world.host.reload().map(|_| Answer::Done)),
            Request::Run { source, more_may_follow } => {
                self.step(|watched| watched.world.run(&source, more_may_follow))
            }
        };
        if self.has_quit.take() { Answer::Quit } else { answer.unwrap_or(Answer::Done) }
    }

    /// Reloads the mods that were saved, and plays the scenario again if it was.
    pub fn take_saves(&mut self, wake: Wake) {
        self.step(|watched| watched.world.host.refresh_on(wake).and_then(|_| watched.take_saved_scenario()));
    }

    fn notice(&self, text: String) {
        (self.tell)(Update::Notice(text));
    }

    fn scenario(&self) -> Option<&Scenario> {
        self.scenario.as_ref().filter(|_| !self.scenario_is_held)
    }

    /// Plays it in the console's Lua state, so that the console can use its globals.
    fn play_scenario(&self) -> Result<()> {
        self.scenario()
            .map(|scenario| self.world.console.run_and_report(&scenario.file, Scenario::LABEL))
            .transpose()?;
        self.replaced.take();
        Ok(())
    }

    fn replay(&self) -> Result<Replay> {
        let (live, scenario) =
            (&self.world.host, self.scenario().cloned().unwrap_or_else(Scenario::sample_tower));
        Replay::of(
            live.running_mods(),
            &Setup { game: Some(live.game()), ..live.setup().clone() },
            &scenario,
            &self.monitor,
        )
    }

    /// Does one thing and reports what follows. A problem is told once, and never ends the watching.
    fn step<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let result = action(self).and_then(|result| self.after_reloads().map(|()| result));
        if result.is_err() && self.monitor.take_interrupt() {
            self.notice("stopped; the world keeps what was done so far".into());
            return None;
        }
        let problem = result.as_ref().err().map(ToString::to_string).unwrap_or_default();
        if std::mem::replace(&mut self.last_problem, problem.clone()) != problem && !problem.is_empty() {
            self.notice(format!("not reloaded: {problem}"));
        }
        result.ok()
    }

    fn take_saved_scenario(&mut self) -> Result<()> {
        let saved = self.plan.scenario_path().and_then(|path| Scenario::read(&path).ok());
        let Some(saved) = saved
            .filter(|saved| self.scenario.as_ref().is_some_and(|old| old.file.bytes != saved.file.bytes))
        else {
            return Ok(());
        };
        let problem = check_syntax(&saved.file)
            .filter(|_| !saved.file.is_utf16)
            .and_then(|finding| saved.file.locate_unless_allowed(finding));
        (self.scenario, self.scenario_is_held) = (Some(saved), problem.is_some());
        if let Some(finding) = problem {
            (self.tell)(Update::Event(Box::new(Event::Finding(finding))));
            return Ok(());
        }
        self.notice("the scenario was saved, so it plays again on a fresh world".into());
        self.world.host.restart()?;
        self.play_scenario()?;
        self.show_difference()
    }

    fn after_reloads(&mut self) -> Result<()> {
        let (replaced, mods) = (self.replaced.take(), self.world.host.running_mods().packages);
        (self.tell)(Update::StepEnded);
        for package in mods.iter().filter(|package| replaced.contains(&package.id)) {
            if sets_up_only_when_ready(package) && self.told_of_setup.insert(package.id.clone()) {
                self.notice(format!(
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
        let played = if self.scenario().is_some() { Scenario::LABEL } else { "the sample tower" };
        (self.tell)(Update::Difference(replay.since(&self.baseline, played)));
        let overrides: Vec<_> = self.world.host.overrides().iter().map(ToString::to_string).collect();
        if !overrides.is_empty() {
            let text = format!("in the live world, overrides hide what is saved: {}", overrides.join(", "));
            (self.tell)(Update::Reminder(text));
        }
        self.baseline = replay;
        Ok(())
    }
}

fn sets_up_only_when_ready(package: &Package) -> bool {
    let ready = Hook::GAME_STATE_READY.name;
    package.entry.text.contains(ready)
        && package.entry.syntax().is_ok_and(|syntax| {
            let works = |hook: &str| syntax.globals.assigned.contains_key(hook) && !syntax.only_prints(hook);
            works(ready)
                && !syntax.globals.mentioned.contains(ready)
                && ![Hook::MOD_LOAD, Hook::MODS_LOADED].iter().any(|hook| works(hook.name))
        })
}

//! A tower after a list of console lines. Since the lines are kept, a save or another setting can play them again.

mod log;
pub mod running;
mod survey;

use std::cell::RefCell;
use std::rc::Rc;

pub use log::Line;
use log::Log;
use serde::{Deserialize, Serialize};
pub use survey::Survey;

use super::LiveWorld;
use crate::Event;
use crate::host::driver::Scenario;
use crate::host::{Monitor, Setup};
use crate::package::Sources;
use crate::{Code, Finding, Result, Severity};
use std::collections::BTreeMap;

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub sources: Sources,
    pub setup: Setup,
    /// While this stays the same and steps are only added, the last request's world goes on.
    pub input_revision: u64,
    /// Lines of Lua.
    pub steps: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    pub survey: Survey,
    pub log: Vec<Line>,
    /// How many lines came before those.
    pub dropped_lines: usize,
    /// The mods' errors before the first step.
    pub errors: Vec<Finding>,
    /// The steps that ran into a limit, and so would be slow to play again.
    pub endless_steps: Vec<usize>,
    /// The names that can follow each global and a dot. The globals themselves are under the empty name.
    pub completions: BTreeMap<String, Vec<String>>,
}

/// The world of the last request, which the next one may go on with.
pub struct Tower {
    world: LiveWorld,
    log: Rc<RefCell<Log>>,
    input_revision: u64,
    steps: Vec<String>,
    errors: Vec<Finding>,
}

/// `begin` hears each step's index before it runs, so that the caller knows which one got stuck.
pub fn run(
    request: &Request,
    kept: &mut Option<Tower>,
    monitor: &Monitor,
    mut begin: impl FnMut(usize),
) -> Result<Response> {
    let last = kept.take().filter(|last| {
        last.input_revision == request.input_revision && request.steps.starts_with(&last.steps)
    });
    let mut tower = last.map_or_else(|| Tower::open(request, monitor), Ok)?;
    let mut endless_steps = Vec::new();
    for (index, step) in request.steps.iter().enumerate().skip(tower.steps.len()) {
        begin(index);
        if let Some(limit) = tower.take(step)? {
            // What it did before it was stopped mustn't stay.
            let mut fresh = Tower::open(request, monitor)?;
            for earlier in &tower.steps {
                fresh.take(earlier)?;
            }
            fresh.log.borrow_mut().add_input(step);
            fresh.log.borrow_mut().add_event(&Event::Finding(limit));
            tower = fresh;
            endless_steps.push(index);
        }
    }
    let (log, dropped_lines) = tower.log.borrow().lines();
    let response = Response {
        survey: Survey::of(&tower.world.host),
        log,
        dropped_lines,
        errors: tower.errors.clone(),
        endless_steps,
        completions: tower.completions(),
    };
    *kept = Some(tower);
    Ok(response)
}

impl Tower {
    /// Gives the finding if the step itself runs into a limit.
    fn take(&mut self, step: &str) -> Result<Option<Finding>> {
        self.log.borrow_mut().add_input(step);
        self.world.host.forget_errors();
        let commands = self.world.host.commands();
        self.world.run(step, false)?;
        if step.contains("game.reload(") && self.world.host.commands().len() < commands.len() {
            self.world.host.print("F11 took commands away, since it doesn't fire on_game_state_ready. Register them in on_mod_load too.");
        }
        let limit = self
            .world
            .host
            .findings()
            .into_iter()
            .find(|it| it.code == Code::LIMIT_EXCEEDED && it.mod_id.is_none());
        self.steps.extend(limit.is_none().then(|| step.to_owned()));
        Ok(limit)
    }

    fn completions(&self) -> BTreeMap<String, Vec<String>> {
        const MOST_GLOBALS: usize = 100;
        let globals = self.world.complete("");
        let paths = globals.iter().take(MOST_GLOBALS).map(String::as_str).chain(["game.world"]);
        let members = paths.map(|path| (path.to_owned(), self.world.complete(&format!("{path}."))));
        members.filter(|(_, names)| !names.is_empty()).chain([(String::new(), globals.clone())]).collect()
    }

    fn open(request: &Request, monitor: &Monitor) -> Result<Self> {
        let log = Rc::new(RefCell::new(Log::default()));
        let listening = log.clone();
        let host = (request.setup.builder(monitor))
            .on_event(move |event| listening.borrow_mut().add_event(event))
            .start(request.sources.discover()?, request.sources.paths.clone())?;
        Scenario::inline("opening tower", include_str!("../../../../lua/opening_tower.lua")).play(&host)?;
        let errors = host.findings().into_iter().filter(|it| it.severity == Severity::Error).collect();
        Ok(Self {
            world: LiveWorld::new(host, None)?,
            log,
            input_revision: request.input_revision,
            steps: Vec::new(),
            errors,
        })
    }
}

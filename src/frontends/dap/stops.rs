//! Deciding where Lua stops: at breakpoints, after steps, and on failures.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::breakpoints::{Breakpoint, Breakpoints};
use super::console::Console;
use super::debuggee::{Order, Reply};
use super::inspect::{Evaluator, Exception, Inspector};
use super::source::identity;
use super::statements::{Arrival, Statements};
use super::wire::THREAD;
use crate::base::threads::locked;
use crate::host::bridge::{Observer, Paused, Variable};
use crate::package::File;
use crate::{Code, Finding, Severity};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Step {
    In,
    Over,
    Out,
}

pub struct Stops {
    pub evaluator: Evaluator,
    console: Arc<Console>,
    breakpoints: Mutex<Breakpoints>,
    wants_pause: AtomicBool,
    is_watching: AtomicBool,
    progress: Mutex<Progress>,
}

/// What only the thread that runs Lua uses.
struct Progress {
    orders: Receiver<Order>,
    stops_on_entry: bool,
    /// The step under way, and the depth that it started from.
    step: Option<(Step, usize)>,
    statements: Statements,
    /// The [`identity`] of each file, which costs a system call to find.
    identities: HashMap<PathBuf, PathBuf>,
    /// The silent failures that were stopped at. A hook may repeat one in every frame.
    failures_seen: HashSet<(PathBuf, u32, Code, String)>,
    /// The files without a path on disk that the client was told of.
    sources: Vec<Arc<File>>,
}

impl Stops {
    pub fn new(console: Arc<Console>, orders: Receiver<Order>, stops_on_entry: bool) -> Self {
        let progress = Progress {
            orders,
            stops_on_entry,
            step: None,
            statements: Statements::default(),
            identities: HashMap::new(),
            failures_seen: HashSet::new(),
            sources: Vec::new(),
        };
        Self {
            evaluator: Evaluator::default(),
            console,
            breakpoints: Mutex::default(),
            wants_pause: AtomicBool::new(false),
            is_watching: AtomicBool::new(false),
            progress: Mutex::new(progress),
        }
    }

    pub fn set_breakpoints(&self, breakpoints: Breakpoints) {
        *locked(&self.breakpoints) = breakpoints;
    }

    pub fn ask_to_pause(&self) {
        self.wants_pause.store(true, Relaxed);
    }

    /// Nothing stops while this is off.
    pub fn watch(&self, is_on: bool) {
        self.is_watching.store(is_on, Relaxed);
    }

    pub fn is_watching(&self) -> bool {
        self.is_watching.load(Relaxed)
    }

    fn breakpoints_here(&self, progress: &mut Progress, at: &Paused) -> Vec<Breakpoint> {
        let (breakpoints, path) = (locked(&self.breakpoints), &at.file().path);
        let is_here = |(file, breakpoint): &&(PathBuf, Breakpoint)| {
            breakpoint.line == at.line()
                && file == progress.identities.entry(path.clone()).or_insert_with(|| identity(path))
        };
        breakpoints.lines.iter().filter(is_here).map(|(_, breakpoint)| breakpoint.clone()).collect()
    }

    /// Prints a log point's message. Returns whether the breakpoint stops.
    fn hit(&self, breakpoint: &Breakpoint, at: &mut Paused) -> bool {
        let file = at.file().clone();
        let place = Some((&*file.path, breakpoint.line));
        match breakpoint.condition.as_ref().map(|condition| self.evaluator.expression(at, 0, condition)) {
            Some(Ok(results)) if !results.first().is_some_and(Variable::is_true) => return false,
            Some(Err(problem)) => {
                self.console.write("stderr", &format!("the breakpoint's condition failed: {problem}"), place);
                return true;
            }
            _ => {}
        }
        let Some(message) = &breakpoint.log_message else { return true };
        self.console.write("console", &self.evaluator.fill_in(at, message), place);
        false
    }

    /// Answers the client's questions until it resumes.
    fn stop(&self, progress: &mut Progress, at: &mut Paused, mut event: Json, exception: Option<Exception>) {
        (event["threadId"], event["allThreadsStopped"]) = (THREAD.into(), true.into());
        self.console.replier.send(&Reply::Stopped(event));
        let step = at.off_the_clock(|at| {
            let mut inspector =
                Inspector::new(at, &self.evaluator, self.console.counting, &mut progress.sources, exception);
            progress.orders.iter().find_map(|order| match order {
                Order::Ask(request) => {
                    let answer = inspector.answer(&request).map_err(|error| error.to_string());
                    self.console.replier.send(&Reply::Answer(answer));
                    None
                }
                Order::Resume(step) => Some(step),
                _ => None,
            })
        });
        progress.step = step.flatten().map(|step| (step, at.depth()));
    }

    fn stop_for(&self, progress: &mut Progress, at: &mut Paused, description: &str, exception: Exception) {
        let event = json!({"reason": "exception", "description": description, "text": exception.text});
        self.stop(progress, at, event, Some(exception));
    }
}

impl Progress {
    fn has_finished_step(&self, at: &Paused, arrival: Arrival) -> bool {
        self.step.is_some_and(|(step, start)| match (step, at.depth()) {
            (_, depth) if depth < start => true,
            (Step::In, _) => arrival == Arrival::NewStatement,
            (Step::Over, depth) => depth == start && arrival == Arrival::NewStatement,
            (Step::Out, _) => false,
        })
    }
}

impl Observer for Stops {
    fn on_line(&self, at: &mut Paused) {
        if !self.is_watching() {
            return;
        }
        let progress = &mut *locked(&self.progress);
        let arrival = progress.statements.arrive(at);
        let mut hits =
            if arrival == Arrival::SameLine { Vec::new() } else { self.breakpoints_here(progress, at) };
        if !hits.is_empty() {
            progress.statements.note(at);
        }
        hits.retain(|breakpoint| self.hit(breakpoint, at));
        let wants_pause = self.wants_pause.swap(false, Relaxed);
        let event = if std::mem::take(&mut progress.stops_on_entry) {
            json!({"reason": "entry"})
        } else if !hits.is_empty() {
            json!({"reason": "breakpoint", "hitBreakpointIds": hits.iter().map(|hit| hit.id).collect::<Vec<_>>()})
        } else if wants_pause {
            json!({"reason": "pause"})
        } else if progress.has_finished_step(at, arrival) {
            json!({"reason": "step"})
        } else {
            return;
        };
        progress.statements.note(at);
        self.stop(progress, at, event, None);
    }

    fn on_error(&self, at: &mut Paused, message: &str) {
        // `pending()` skips the rest of a test by raising this.
        let skips_a_test = at.mod_id().is_none() && message == "pending";
        if self.is_watching() && locked(&self.breakpoints).failures.lua_errors && !skips_a_test {
            let exception = Exception { code: Code::LUA_ERROR, text: message.into() };
            self.stop_for(&mut locked(&self.progress), at, "Paused on a Lua error", exception);
        }
    }

    fn on_finding(&self, at: &mut Paused, finding: &Finding) {
        let is_wanted = self.is_watching() && locked(&self.breakpoints).failures.silent;
        if !is_wanted || finding.severity == Severity::Note {
            return;
        }
        let progress = &mut *locked(&self.progress);
        if progress.failures_seen.insert((
            at.file().path.clone(),
            at.line(),
            finding.code,
            finding.subject.clone(),
        )) {
            let help = finding.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
            let exception = Exception {
                code: finding.code,
                text: format!("{}:{}: {}{help}", at.file().name, at.line(), finding.message),
            };
            self.stop_for(progress, at, "Paused on a silent failure", exception);
        }
    }
}

//! Running one spec file: collecting its tests, then each on a fresh world.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use super::jobs::Job;
use super::snapshots::Snapshots;
use super::{Outcome, Request, Status};
use crate::bridge::Coverage;
use crate::error::refuse;
use crate::host::driver::Driver;
use crate::host::{Monitor, Setup};
use crate::package::{Compiled, Files, settings};
use crate::{Event, Finding, Function, Game, Host, Result, Severity, Value};

/// The spec library as one chunk, each file a module that the next can require.
macro_rules! library {
    ($($name:literal),*) => {
        concat!(
            $("package.loaded['spec.", $name, "'] = (function(...) ", include_str!(concat!("../../lua/spec/", $name, ".lua")), " end)(...) ",)*
            "return package.loaded['spec.suite']"
        )
    };
}

const LIBRARY: &str = library!("compare", "spelling", "match", "spies", "assertions", "suite");
const LOG_LINES: usize = 30;
const MOST_PRINTED: usize = 200;

/// What is recorded while one test runs.
#[derive(Default)]
struct Current {
    snapshot_key: String,
    snapshots_taken: usize,
    skipped: bool,
    expected: Vec<String>,
    findings: Vec<Finding>,
    printed: Vec<String>,
}

/// Follows the run of one spec file, on the thread that runs it.
pub trait Observer {
    /// Gets each host and the spec's own state before the spec's code runs, so that a debugger can attach.
    fn attach(&self, _host: &Host, _spec: &Driver) {}
    /// A test, or the file's top level, is about to run.
    fn begin(&self, _outcome: &Outcome) {}
    fn report(&self, outcome: Outcome);
    /// Asked before each test. True ends the file's run.
    fn wants_to_stop(&self) -> bool;
}

/// What a file's run gives besides its outcomes.
#[derive(Default)]
pub struct Totals {
    pub snapshots_written: usize,
    /// One for each game version.
    pub coverage: Vec<Coverage>,
}

/// Runs one spec file on the calling thread.
pub fn run(job: &Job, request: &Request, monitor: &Monitor, observer: &dyn Observer) -> Totals {
    let snapshots = Rc::new(RefCell::new(Snapshots::open(job, request.snapshots)));
    let games: Vec<Option<Game>> =
        if request.all_games { Game::known().map(Some).collect() } else { vec![None] };
    let fail_file = |game, error| {
        let mut outcome = Outcome { game, ..Outcome::of_file(job) };
        outcome.fail_with(error);
        observer.report(outcome);
    };
    let (mut all_passed, mut totals) = (true, Totals::default());
    for game in games.into_iter().take_while(|_| !observer.wants_to_stop()) {
        let runner = Runner::start(job, request, monitor, observer, game, &snapshots);
        match runner.and_then(|runner| runner.run_all(&mut totals.coverage)) {
            Ok(passed) => all_passed &= passed,
            Err(error) => {
                all_passed = false;
                fail_file(game, error);
            }
        }
    }
    match snapshots.borrow_mut().save(all_passed) {
        Ok(written) => totals.snapshots_written = written,
        Err(error) => fail_file(None, error),
    }
    totals
}

struct Runner<'a> {
    job: &'a Job,
    request: &'a Request,
    observer: &'a dyn Observer,
    game: Option<Game>,
    host: Host,
    driver: Driver,
    library: Value,
    current: Rc<RefCell<Current>>,
}

fn call(function: &Value) -> Result<Vec<Value>> {
    if let Value::Function(function) = function {
        function.call(&[])
    } else {
        refuse!("the spec has broken the spec library")
    }
}

impl<'a> Runner<'a> {
    fn start(
        job: &'a Job,
        request: &'a Request,
        monitor: &Monitor,
        observer: &'a dyn Observer,
        game: Option<Game>,
        snapshots: &Rc<RefCell<Snapshots>>,
    ) -> Result<Self> {
        let current = Rc::<RefCell<Current>>::default();
        let noted = current.clone();
        let listener = move |event: &Event| match (event, &mut *noted.borrow_mut()) {
            (Event::Finding(finding), current) => current.findings.push(finding.clone()),
            (Event::Print { text, .. }, current) if current.printed.len() < MOST_PRINTED => {
                current.printed.push(text.clone())
            }
            _ => {}
        };
        let overrides = settings::relevant(&job.mods.packages, &request.setup.overrides);
        let setup =
            Setup { game: game.or(request.setup.game), overrides, quiet: true, ..request.setup.clone() };
        let host = setup.builder(monitor).on_event(listener).start(job.mods.clone(), Vec::new())?;
        let files = &job.package.files;
        let driver =
            Driver::new(&host, vec![files.clone(), Arc::new(Files::in_folder(files.root.join("spec")))])?;
        static COMPILED: Compiled = Compiled::new();
        let library = driver
            .sandbox
            .run_builtin(LIBRARY, &COMPILED, &[callbacks(&host, &current, snapshots)])?
            .remove(0);
        observer.attach(&host, &driver);
        Ok(Self { job, request, observer, game, host, driver, library, current })
    }

    /// Returns whether every test in the file ran and passed.
    fn run_all(&self, coverage: &mut Vec<Coverage>) -> Result<bool> {
        self.observer.begin(&Outcome::of_file(self.job));
        self.driver.run(&self.job.file, "the spec")?;
        let collected = call(self.library.field("collect"))?;
        let [groups, tests] = &collected[..] else { refuse!("the spec has broken the spec library") };
        let group = |number: &Value| {
            groups.items().get(number.as_i64().unwrap_or(0) as usize - 1).unwrap_or(const { &Value::Nil })
        };

        let (mut selected, mut names) = (Vec::new(), HashMap::<String, usize>::new());
        for test in tests.items() {
            let around: Vec<&Value> = test.field("groups").items().iter().map(group).collect();
            let parts = around
                .iter()
                .copied()
                .chain([test])
                .filter_map(|part| part.field("name").as_str())
                .filter(|name| !name.is_empty());
            let name = parts.collect::<Vec<_>>().join(" ");
            // Number the tests that share a name, so that each has its own snapshots.
            let repeats = *names.entry(name.clone()).and_modify(|seen| *seen += 1).or_insert(1);
            let key = if repeats == 1 { name.clone() } else { format!("{name} (test {repeats})") };
            selected.extend(self.request.selection.includes(&name).then_some((test, around, name, key)));
        }
        let (mut all_passed, mut open) = (selected.len() == tests.items().len(), Vec::new());
        for (index, (test, around, name, key)) in selected.iter().enumerate() {
            let mut outcome = self.outcome(name, test);
            if self.observer.wants_to_stop() {
                return Ok(false);
            }
            self.observer.begin(&outcome);
            if *test.field("body") == Value::Nil {
                outcome.status = Status::Skipped;
            } else {
                self.open_groups(&mut open, around);
                self.run_test(&mut outcome, test, &open, key);
            }
            let bails = self.request.bail && outcome.status == Status::Failed;
            self.close_groups(
                &mut open,
                selected.get(index + 1).filter(|_| !bails).map_or(&[], |next| &next.1),
                &mut outcome,
            );
            all_passed &= outcome.status == Status::Passed;
            self.observer.report(outcome);
        }
        coverage.extend(self.host.take_coverage());
        Ok(all_passed)
    }

    fn outcome(&self, name: &str, test: &Value) -> Outcome {
        let shown = self.game.map_or(name.to_owned(), |game| format!("{name} [game {game}]"));
        let line = test.field("line").as_i64().and_then(|line| u32::try_from(line).ok());
        Outcome { name: shown, filter: name.to_owned(), game: self.game, line, ..Outcome::of_file(self.job) }
    }

    /// Runs the `setup` of each group in `around` that isn't open yet. If it fails, the error is kept for the group's tests.
    fn open_groups<'g>(&self, open: &mut Vec<(&'g Value, Option<Finding>)>, around: &[&'g Value]) {
        for group in &around[open.len()..] {
            let mut outcome = Outcome::of_file(self.job);
            if open.iter().all(|(_, failure)| failure.is_none()) {
                group
                    .field("setup")
                    .items()
                    .iter()
                    .try_for_each(|block| call(block).map(drop))
                    .unwrap_or_else(|error| outcome.fail_with(error));
            }
            open.push((group, outcome.failures.pop()));
        }
    }

    /// Runs the `teardown` of each open group that the next test isn't in.
    fn close_groups(
        &self,
        open: &mut Vec<(&Value, Option<Finding>)>,
        next: &[&Value],
        outcome: &mut Outcome,
    ) {
        let shared =
            open.iter().zip(next).take_while(|((open, _), next)| std::ptr::eq(*open, **next)).count();
        for (group, _) in open.drain(shared..).rev() {
            group
                .field("teardown")
                .items()
                .iter()
                .filter_map(|block| call(block).err())
                .for_each(|error| outcome.fail_with(error));
        }
        outcome.printed = std::mem::take(&mut self.current.borrow_mut().printed);
    }

    fn run_test(
        &self,
        outcome: &mut Outcome,
        test: &Value,
        groups: &[(&Value, Option<Finding>)],
        snapshot_key: &str,
    ) {
        if let Some(failure) = groups.iter().find_map(|(_, failure)| failure.clone()) {
            return outcome.fail(failure);
        }
        let started = Instant::now();
        self.current.replace_with(|old| Current {
            snapshot_key: snapshot_key.to_owned(),
            printed: std::mem::take(&mut old.printed),
            ..Current::default()
        });
        let before = groups.iter().flat_map(|(group, _)| group.field("before_each").items());
        let result = self.host.restart().and_then(|()| {
            self.driver.sandbox.state().reseed(0);
            before.chain([test.field("body")]).try_for_each(|block| call(block).map(drop))
        });
        match result {
            _ if self.current.borrow().skipped => outcome.status = Status::Skipped,
            result => result.unwrap_or_else(|error| outcome.fail_with(error)),
        }
        let after = groups.iter().rev().flat_map(|(group, _)| group.field("after_each").items());
        [self.library.field("finish")]
            .into_iter()
            .chain(after)
            .filter_map(|block| call(block).err())
            .for_each(|error| outcome.fail_with(error));

        let current = &mut *self.current.borrow_mut();
        current.findings.retain(|finding| current.expected.iter().all(|code| code != finding.code.name()));
        // Each restart reports the mod's loading errors again, so drop the repeats.
        let mut seen = std::collections::HashSet::new();
        current.findings.retain(|finding| seen.insert(finding.identity()));
        for error in current.findings.iter().filter(|finding| finding.severity == Severity::Error) {
            let if_meant = format!("if the test means to cause this, add assert.finding(\"{}\")", error.code);
            outcome.fail(
                error
                    .clone()
                    .help(error.help.as_ref().map_or(if_meant.clone(), |help| format!("{help}; {if_meant}"))),
            );
        }
        // A mod's error is the likely cause of a failed assertion, so it comes first.
        outcome.failures.sort_by_key(|failure| failure.mod_id.is_none());
        outcome.findings = std::mem::take(&mut current.findings);
        if outcome.status == Status::Failed {
            outcome.log = self.host.logs();
            outcome.log.drain(..outcome.log.len().saturating_sub(LOG_LINES));
        }
        outcome.time = started.elapsed();
    }
}

/// The functions through which the spec library calls the runner.
fn callbacks(host: &Host, current: &Rc<RefCell<Current>>, snapshots: &Rc<RefCell<Snapshots>>) -> Value {
    type Body = Box<dyn Fn(&mut Current, &[Value]) -> Result<Value>>;
    let with_current = |body: Body| {
        let current = current.clone();
        Value::Function(Function::new(move |arguments| Ok(vec![body(&mut current.borrow_mut(), arguments)?])))
    };
    let (host, snapshots) = (host.share(), snapshots.clone());
    let snapshot = move |current: &mut Current, arguments: &[Value]| {
        if current.snapshot_key.is_empty() {
            refuse!("assert.snapshot works only inside a test that has a name");
        }
        let name = arguments.get(1).and_then(Value::as_str).map_or_else(
            || {
                current.snapshots_taken += 1;
                current.snapshots_taken.to_string()
            },
            Into::into,
        );
        let shown = host.show(arguments.first().unwrap_or(&Value::Nil));
        Ok(snapshots.borrow_mut().check(&format!("{}: {name}", current.snapshot_key), shown)?.into())
    };
    Value::record([
        ("snapshot", with_current(Box::new(snapshot))),
        (
            "skip",
            with_current(Box::new(|current, _| Ok(std::mem::replace(&mut current.skipped, true).into()))),
        ),
        (
            "expect",
            with_current(Box::new(|current, codes| {
                current.expected.extend(codes.iter().filter_map(Value::as_str).map(Into::into));
                Ok(Value::Nil)
            })),
        ),
    ])
}

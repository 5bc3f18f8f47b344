//! Running a spec file's blocks in busted's order, each test on a fresh world.
//!
//! A group's body runs only when its turn comes, after the `setup` around it and the tests before it.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::time::Instant;

use super::file::Run;
use super::library::{self, Block, Kind, Library, Transcript};
use super::{Outcome, Status};
use crate::host::driver::Driver;
use crate::{Error, Finding, Host, Result, Severity};

const LOG_LINES: usize = 30;
const DEEPEST_GROUP: usize = 100;

/// A `describe` that has begun and not ended, or the file itself.
#[derive(Default)]
struct Group {
    /// With the names of the groups around it.
    name: String,
    hooks: Vec<Block>,
    ran_setup: bool,
    ran_lazy_setup: bool,
    /// Why a setup failed. Each test of the group fails with it.
    failure: Option<Error>,
}

pub struct Walk<'a> {
    run: Run<'a>,
    host: &'a Host,
    driver: &'a Driver,
    library: &'a Library,
    transcript: &'a RefCell<Transcript>,
    /// Outermost first.
    groups: Vec<Group>,
    /// How many tests have had each name.
    names: HashMap<String, usize>,
    /// The last outcome. It waits for the teardowns after it, whose failures and prints join it.
    unreported: Option<Outcome>,
    failures: usize,
    all_passed: bool,
    /// Whether a test has run since the last restart.
    world_is_used: bool,
}

impl Group {
    fn hooks(&self, kind: Kind) -> impl Iterator<Item = &Block> {
        self.hooks.iter().filter(move |hook| hook.kind == kind)
    }

    fn full_name(&self, block: &Block) -> String {
        let space = if self.name.is_empty() || block.name.is_empty() { "" } else { " " };
        format!("{}{space}{}", self.name, block.name)
    }
}

impl<'a> Walk<'a> {
    pub fn new(
        run: Run<'a>,
        host: &'a Host,
        driver: &'a Driver,
        library: &'a Library,
        transcript: &'a RefCell<Transcript>,
    ) -> Self {
        Self {
            run,
            host,
            driver,
            library,
            transcript,
            groups: Vec::new(),
            names: HashMap::new(),
            unreported: None,
            failures: 0,
            all_passed: true,
            world_is_used: false,
        }
    }

    /// Runs what the file's top level declared. Returns whether every test ran and passed.
    pub fn run_file(mut self) -> Result<bool> {
        self.run_group(String::new(), self.library.contents(library::FILE)?);
        self.report();
        Ok(self.all_passed)
    }

    fn run_group(&mut self, name: String, blocks: Vec<Block>) {
        let (children, hooks): (Vec<_>, _) = blocks
            .into_iter()
            .partition(|block| matches!(block.kind, Kind::Describe | Kind::It | Kind::Pending));
        self.groups.push(Group { name, hooks, ..Group::default() });
        let (runs_all, failures_before) = (self.run.request.selection.is_everything(), self.failures);
        if runs_all {
            self.set_up(Kind::Setup);
        }
        for child in &children {
            let bails = self.run.request.bail && self.failures > 0;
            if bails || self.run.follower.wants_to_stop() {
                self.all_passed = false;
                break;
            }
            if child.kind == Kind::Describe { self.describe(child) } else { self.test(child) }
        }
        let group = self.groups.pop().expect("it was pushed above");
        if let Some(failure) = group.failure.as_ref().filter(|_| runs_all && self.failures == failures_before)
        {
            self.fail_file(failure);
        }
        let lazy = group.hooks(Kind::LazyTeardown).filter(|_| group.ran_lazy_setup);
        for teardown in lazy.chain(group.hooks(Kind::Teardown).filter(|_| group.ran_setup)) {
            match (self.library.run(teardown), &mut self.unreported) {
                (Ok(()), _) => {}
                (Err(error), Some(last)) => {
                    last.fail_with(&error);
                    self.failures += 1;
                }
                (Err(error), None) => self.fail_file(&error),
            }
        }
        if let Some(last) = &mut self.unreported {
            last.printed.extend(self.transcript.borrow_mut().take_printed());
        }
    }

    fn describe(&mut self, block: &Block) {
        self.set_up(Kind::Setup);
        let contents = self.outside_tests().and_then(|()| {
            if self.groups.len() > DEEPEST_GROUP {
                return Err(Error::Request(format!("groups are nested more than {DEEPEST_GROUP} deep")));
            }
            self.library.run(block)?;
            self.library.contents(block.number)
        });
        match contents {
            Ok(blocks) => self.run_group(self.innermost().full_name(block), blocks),
            Err(error) => {
                // A failed setup is the likely cause, so it is reported in the error's place.
                let outcome = self.failed_file(self.setup_failure().unwrap_or(&error));
                self.keep(outcome);
            }
        }
        self.library.finish(block).unwrap_or_else(|error| self.fail_file(&error));
    }

    /// Runs the setups of that kind that the open groups haven't run yet, unless one has failed.
    fn set_up(&mut self, kind: Kind) {
        for index in 0..self.groups.len() {
            let is_blocked = self.groups[..=index].iter().any(|group| group.failure.is_some());
            let group = &mut self.groups[index];
            let ran = if kind == Kind::Setup { &mut group.ran_setup } else { &mut group.ran_lazy_setup };
            if is_blocked || std::mem::replace(ran, true) || group.hooks(kind).next().is_none() {
                continue;
            }
            let result = self
                .outside_tests()
                .and_then(|()| self.groups[index].hooks(kind).try_for_each(|hook| self.library.run(hook)));
            self.groups[index].failure = result.err();
        }
    }

    /// Prepares for a group's body or setup, which mustn't see what an earlier test left in the world.
    fn outside_tests(&mut self) -> Result<()> {
        self.report();
        self.run.follower.begin(&self.file_outcome());
        if std::mem::take(&mut self.world_is_used) { self.restart() } else { Ok(()) }
    }

    fn restart(&self) -> Result<()> {
        self.host.restart()?;
        self.driver.sandbox.state().reseed(0);
        Ok(())
    }

    fn test(&mut self, block: &Block) {
        let name = self.innermost().full_name(block);
        // Number the tests that share a name, so that each has its own snapshots and id.
        let repeats = *self.names.entry(name.clone()).and_modify(|seen| *seen += 1).or_insert(1);
        let key = if repeats == 1 { name.clone() } else { format!("{name} (test {repeats})") };
        let id = self.run.job.test_id(&key);
        if !self.run.request.selection.includes(&name, &id) {
            self.all_passed = false;
            return;
        }
        let shown = self.run.game.map_or(name.clone(), |game| format!("{name} [game {game}]"));
        let mut outcome = Outcome { name: shown, filter: name, id, line: block.line, ..self.file_outcome() };
        if block.kind == Kind::Pending {
            outcome.status = Status::Skipped;
            return self.keep(outcome);
        }
        self.set_up(Kind::Setup);
        self.set_up(Kind::LazySetup);
        self.report();
        self.run.follower.begin(&outcome);
        if let Some(failure) = self.setup_failure() {
            outcome.fail_with(failure);
        } else {
            let started = Instant::now();
            self.transcript.borrow_mut().begin(key);
            self.world_is_used = true;
            self.run_with_hooks(block, &mut outcome);
            self.judge_findings(&mut outcome);
            self.run.snapshots.borrow_mut().end_test(outcome.status == Status::Passed);
            outcome.time = started.elapsed();
        }
        self.keep(outcome);
    }

    fn run_with_hooks(&self, test: &Block, outcome: &mut Outcome) {
        // After a failed `before_each`, only the groups that were entered run their `after_each`.
        let mut entered = 0;
        let before = |group: &Group| {
            entered += 1;
            group.hooks(Kind::BeforeEach).try_for_each(|hook| self.library.run(hook))
        };
        let result = self.restart().and_then(|()| self.groups.iter().try_for_each(before));
        match result.and_then(|()| self.library.run(test)) {
            Ok(()) => {}
            Err(_) if self.transcript.borrow().called_pending => outcome.status = Status::Skipped,
            Err(error) => outcome.fail_with(&error),
        }
        let after = self.groups[..entered].iter().rev().flat_map(|group| group.hooks(Kind::AfterEach));
        let endings = self.library.finalise().chain(after.map(|hook| self.library.run(hook)));
        endings.filter_map(Result::err).for_each(|error| outcome.fail_with(&error));
        self.library.finish(test).unwrap_or_else(|error| outcome.fail_with(&error));
    }

    /// Fails the test for each error finding that it didn't ask for.
    fn judge_findings(&self, outcome: &mut Outcome) {
        let transcript = &mut *self.transcript.borrow_mut();
        transcript.snapshot_key.clear();
        let mut findings = std::mem::take(&mut transcript.findings);
        // Each restart reports the mod's loading errors again, so drop the repeats.
        let mut seen = HashSet::new();
        findings.retain(|finding| {
            transcript.expected.iter().all(|code| code != finding.code.name())
                && seen.insert(finding.identity())
        });
        for error in findings.iter().filter(|finding| finding.severity == Severity::Error) {
            outcome.fail(with_way_to_expect(error));
        }
        // A mod's error is the likely cause of a failed assertion, so it comes first.
        outcome.failures.sort_by_key(|failure| failure.mod_id.is_none());
        outcome.findings = findings;
        if outcome.status == Status::Failed {
            outcome.log = self.host.logs();
            outcome.log.drain(..outcome.log.len().saturating_sub(LOG_LINES));
        }
    }

    fn innermost(&self) -> &Group {
        self.groups.last().expect("the file is a group")
    }

    fn setup_failure(&self) -> Option<&Error> {
        self.groups.iter().find_map(|group| group.failure.as_ref())
    }

    fn file_outcome(&self) -> Outcome {
        Outcome { game: self.run.game, ..Outcome::of_file(self.run.job) }
    }

    fn failed_file(&self, error: &Error) -> Outcome {
        let mut outcome = self.file_outcome();
        outcome.fail_with(error);
        outcome
    }

    fn fail_file(&mut self, error: &Error) {
        self.keep(self.failed_file(error));
    }

    fn keep(&mut self, mut outcome: Outcome) {
        self.report();
        self.failures += usize::from(outcome.status == Status::Failed);
        outcome.printed = self.transcript.borrow_mut().take_printed();
        self.unreported = Some(outcome);
    }

    fn report(&mut self) {
        if let Some(outcome) = self.unreported.take() {
            self.all_passed &= outcome.status == Status::Passed;
            self.run.follower.report(outcome);
        }
    }
}

fn with_way_to_expect(error: &Finding) -> Finding {
    let if_meant = format!("if the test means to cause this, add assert.finding(\"{}\")", error.code);
    error.clone().help(error.help.as_ref().map_or(if_meant.clone(), |help| format!("{help}; {if_meant}")))
}

//! Playing a mod in a worker, and keeping the results on their lines while the author types on.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::Sender;

use crate::commands::check::Example;
use crate::commands::check::{self};
use crate::commands::worker::{Failure, Stopper, Worker};
use crate::host::Monitor;
use crate::package::File;
use crate::package::Package;
use crate::{Code, Finding};
use lsp_server::Message;

/// A play that is under way. Dropping it ends its worker.
pub struct Playing {
    number: u64,
    stopper: Stopper<check::Request>,
    /// The text that is played, and what reading found in it.
    package: Package,
    read: Vec<Finding>,
}

pub struct Finished {
    pub root: PathBuf,
    number: u64,
    result: Result<(Vec<Finding>, Vec<Example>), Failure>,
}

/// What a play found that reading didn't, and what it wrote, on the lines of the text that was played.
pub struct Played {
    package: Package,
    findings: Vec<Finding>,
    writes: Vec<Example>,
}

pub fn same_place(a: &Finding, b: &Finding) -> bool {
    (a.code, &a.file, a.line) == (b.code, &b.file, b.line)
}

impl Playing {
    pub fn start(
        request: check::Request,
        package: &Package,
        read: &[Finding],
        inputs: Sender<Input>,
    ) -> Self {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let (number, root) = (STARTED.fetch_add(1, Relaxed), package.files.root.clone());
        // A package reads its files lazily and keeps them, so read them now, as the worker will see them.
        _ = package.sources();
        let mut worker = Worker::default();
        // Only a process that has started can be stopped. If it can't start, `run` says why.
        _ = worker.running();
        let stopper = worker.stopper();
        std::thread::spawn(move || {
            let result = worker.run(&request, &Monitor::default(), |_| {}).map(|response| {
                let own = response.mods.into_iter().filter(|checked| checked.root == root);
                (response.findings, own.flat_map(|it| it.writes).collect())
            });
            drop(worker);
            _ = inputs.send(Input::Played(Box::new(Finished { root, number, result })));
        });
        Self { number, stopper, package: package.clone(), read: read.to_vec() }
    }

    pub fn gave(&self, finished: &Finished) -> bool {
        self.number == finished.number
    }

    pub fn into_played(self, finished: Finished) -> Played {
        let package = self.package.clone();
        let (mut findings, writes) = match finished.result {
            Ok((findings, writes)) => {
                (findings.into_iter().filter(|it| it.mod_id.as_ref() == Some(&package.id)).collect(), writes)
            }
            Err(Failure::Stuck(finding)) if finding.mod_id.as_ref() == Some(&package.id) => {
                (vec![*finding], Vec::new())
            }
            Err(Failure::Refused(reason)) => {
                let finding = Finding::new(Code::UNMODELLED, format!("the mod wasn't played: {reason}"));
                (vec![finding.severity(crate::Severity::Warning)], Vec::new())
            }
            Err(failure) => {
                let finding =
                    Finding::new(Code::LIMIT_EXCEEDED, format!("the mod couldn't be played: {failure}"));
                (vec![finding.help("it is played again at the next save")], Vec::new())
            }
        };
        // Reading finds those again after each change, for as long as they hold.
        findings.retain(|played| !self.read.iter().any(|read| same_place(read, played)));
        Played { package, findings, writes }
    }
}

impl Drop for Playing {
    fn drop(&mut self) {
        self.stopper.stop();
    }
}

impl Played {
    /// The findings and the writes, on the lines of `now`. Those whose line has been edited are left out.
    pub fn moved_to(&self, now: &Package) -> (Vec<Finding>, Vec<Example>) {
        let mut lines = Lines { then: &self.package, now, kept: HashMap::new() };
        let findings =
            self.findings.iter().filter_map(|finding| lines.move_finding(finding.clone())).collect();
        let move_write =
            |write: &Example| Some(Example { line: lines.find(&write.file, write.line)?, ..write.clone() });
        (findings, self.writes.iter().filter_map(move_write).collect())
    }
}

/// Where the lines of one version of a mod are in a later one.
struct Lines<'a> {
    then: &'a Package,
    now: &'a Package,
    /// For each line of each file that was asked about, its number now, unless it was edited.
    kept: HashMap<String, Vec<Option<u32>>>,
}

impl Lines<'_> {
    fn find(&mut self, file: &str, line: u32) -> Option<u32> {
        let numbers = self.kept.entry(file.to_owned()).or_insert_with(|| {
            let versions = self.then.files.get(file).zip(self.now.files.get(file));
            versions.map(|(then, now)| then.line_numbers_in(&now)).unwrap_or_default()
        });
        *numbers.get((line as usize).checked_sub(1)?)?
    }

    fn move_finding(&mut self, mut finding: Finding) -> Option<Finding> {
        if let Some((file, line)) = finding.file.as_deref().zip(finding.line) {
            finding.line = Some(self.find(file, line)?);
            finding.end_line = finding.end_line.and_then(|line| self.find(file, line));
        }
        finding.related.retain_mut(|related| {
            self.find(&related.file, related.line).map(|it| related.line = it).is_some()
        });
        finding.fix = finding.fix.take().and_then(|mut fix| {
            for edit in &mut fix.edits {
                (edit.line, edit.end_line) =
                    (self.find(&edit.file, edit.line)?, self.find(&edit.file, edit.end_line)?);
            }
            Some(fix)
        });
        Some(finding)
    }
}

/// What wakes the server.
pub enum Input {
    Message(Message),
    Played(Box<Finished>),
    Closed,
}

impl File {
    /// For each of its lines, the number of that line in a later version, unless it was edited.
    fn line_numbers_in(&self, later: &Self) -> Vec<Option<u32>> {
        let [old, new] =
            [self, later].map(|file| file.text.lines().flat_map(|line| [line, "\n"]).collect::<String>());
        let (mut numbers, mut next) = (Vec::new(), 1..);
        for hunk in diffy::DiffOptions::new().set_context_len(0).create_patch(&old, &new).hunks() {
            let (gone, came) = (hunk.old_range(), hunk.new_range());
            // An empty range names the line before it.
            let before = gone.start() - usize::from(!gone.is_empty());
            numbers.resize_with(before, || next.next());
            numbers.resize(before + gone.len(), None);
            next.start += came.len() as u32;
        }
        numbers.resize_with(old.lines().count(), || next.next());
        numbers
    }
}

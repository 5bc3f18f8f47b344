//! `check --fix`: applies the findings' edits, checks the result, and keeps only what leaves a mod no worse.

mod draft;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::error::refuse;
use crate::commands::check;
use crate::host::Monitor;
use crate::{Code, Event, Finding, Result, Severity};
use draft::Draft;

/// A fix may uncover another, and of two that touch the same code one waits for the next round.
const MOST_ROUNDS: usize = 5;

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub check: check::Request,
    /// Applies this finding's fix, safe or not, in place of all the safe ones.
    pub only: Option<Finding>,
    /// Without it, the files stay as they are.
    pub write: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    pub mended: Vec<Finding>,
    /// Findings whose safe fix was left out, because the mod checked worse with it.
    pub held_back: Vec<Finding>,
    pub files: Vec<Changed>,
    /// Of the mods as they are on disk afterwards.
    pub check: check::Response,
}

#[derive(Serialize, Deserialize)]
pub struct Changed {
    pub path: PathBuf,
    /// In the unified format.
    pub diff: String,
}

/// A version of the mods, and what checking it found.
struct Checked {
    draft: Draft,
    response: check::Response,
}

struct Fixer<'a> {
    request: &'a check::Request,
    monitor: &'a Monitor,
    mended: Vec<Finding>,
    held_back: Vec<Finding>,
}

/// `emit` hears which game version the mods are checked for.
pub fn run(request: &Request, monitor: &Monitor, emit: impl FnMut(&Event)) -> Result<Response> {
    let draft = Draft::of(&request.check.sources)?;
    let response = check::run(&draft.request(&request.check), monitor, emit)?;
    let before = Checked { draft, response };
    let mut fixer = Fixer { request: &request.check, monitor, mended: Vec::new(), held_back: Vec::new() };
    let after = match &request.only {
        Some(finding) => Some(fixer.apply_one(&before, finding)?),
        None => fixer.apply_safe(&before)?,
    };
    let files = after.as_ref().map(|after| after.draft.changes_from(&before.draft)).unwrap_or_default();
    let on_disk = match after.filter(|_| request.write) {
        Some(after) => after.draft.write_over(&before.draft).map(|()| after)?,
        None => before,
    };
    Ok(Response { mended: fixer.mended, held_back: fixer.held_back, files, check: on_disk.response })
}

impl Fixer<'_> {
    fn check(&self, draft: Draft) -> Result<Checked> {
        Ok(Checked { response: check::run(&draft.request(self.request), self.monitor, |_| {})?, draft })
    }

    fn apply_one(&mut self, before: &Checked, wanted: &Finding) -> Result<Checked> {
        let is_wanted = |it: &&Finding| {
            it.fix.is_some()
                && (&it.path, &it.fix, &it.source_line) == (&wanted.path, &wanted.fix, &wanted.source_line)
        };
        let Some(finding) = before.response.findings.iter().find(is_wanted) else {
            refuse!("the mod has changed since this fix was found, so nothing was written; check it again");
        };
        let after = self.check(before.draft.with_fixes(&[finding]).0)?;
        let broken = |checked: &Checked| {
            checked
                .response
                .findings
                .iter()
                .filter(|it| matches!(it.code, Code::SYNTAX_ERROR | Code::BAD_MANIFEST))
                .count()
        };
        if broken(&after) > broken(before) {
            refuse!("the file couldn't be read with this fix, so nothing was written");
        }
        self.mended.push(finding.clone());
        Ok(after)
    }

    /// `None` if there is nothing to apply.
    fn apply_safe(&mut self, first: &Checked) -> Result<Option<Checked>> {
        let mut latest = None;
        for _ in 0..MOST_ROUNDS {
            let before = latest.as_ref().unwrap_or(first);
            let is_held = |finding: &Finding| {
                self.held_back.iter().any(|it| (&it.path, &it.fix) == (&finding.path, &finding.fix))
            };
            let safe = before
                .response
                .findings
                .iter()
                .filter(|it| it.fix.as_ref().is_some_and(|fix| fix.safe) && !is_held(it));
            let (_, candidates) = before.draft.with_fixes(&safe.collect::<Vec<_>>());
            match self.apply_most(before, &candidates)? {
                Some(after) => latest = Some(after),
                None => break,
            }
        }
        Ok(latest)
    }

    /// Tries all the fixes at once. A group that makes a mod worse is halved until the fixes to blame are alone.
    fn apply_most(&mut self, before: &Checked, candidates: &[&Finding]) -> Result<Option<Checked>> {
        let (mut kept, mut best, mut groups) = (Vec::new(), None, vec![candidates]);
        while let Some(group) = groups.pop().filter(|group| !group.is_empty()) {
            let tried = [&kept[..], group].concat();
            let after = self.check(before.draft.with_fixes(&tried).0)?;
            if !is_worse(&after.response.findings, &best.as_ref().unwrap_or(before).response.findings) {
                (kept, best) = (tried, Some(after));
            } else if let [only] = group {
                self.held_back.push((*only).clone());
            } else {
                let (first, second) = group.split_at(group.len() / 2);
                groups.extend([second, first]);
            }
        }
        self.mended.extend(kept.into_iter().cloned());
        Ok(best)
    }
}

/// Whether some mod has a new error, or more warnings. An edit may move an error to another line.
fn is_worse(after: &[Finding], before: &[Finding]) -> bool {
    let mut growth = BTreeMap::<_, i32>::new();
    for (findings, sign) in [(after, 1), (before, -1)] {
        for finding in findings.iter().filter(|finding| finding.severity > Severity::Note) {
            let error = (finding.severity == Severity::Error).then_some((
                &finding.file,
                finding.code,
                &finding.subject,
            ));
            *growth.entry((&finding.mod_id, error)).or_default() += sign;
        }
    }
    growth.values().any(|growth| *growth > 0)
}

//! What `test` prints.

pub mod coverage;
pub mod junit;

use serde_json::json;

use super::style::{self, ERROR, FAINT, GOOD, STRONG, WARNING, paint, quote, safe, safe_lines};
use super::{Format, Report, Tally, diagnostics, out};
use crate::base::text::count;
use crate::commands::spec::{Outcome, Response, Status};
use crate::{Finding, Severity};

pub struct TestReport {
    report: Report,
    /// The start of the command that runs these tests again, quoted for a shell.
    command: String,
    pub outcomes: Vec<Outcome>,
    tally: Tally,
}

fn place(finding: &Finding) -> String {
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    finding.path.as_deref().map(|path| format!("{}{line}: ", style::path(path))).unwrap_or_default()
}

/// Each failure's place and message.
fn brief(outcome: &Outcome) -> String {
    outcome.failures.iter().map(|failure| place(failure) + &failure.message).collect::<Vec<_>>().join("\n")
}

impl TestReport {
    pub fn new(report: Report, command: String) -> Self {
        Self { report, command, outcomes: Vec::new(), tally: Tally::default() }
    }

    fn rerun(&self, outcome: &Outcome) -> String {
        // Control characters can't be typed. A filter matches part of a name, so use the longest part without one.
        let typeable =
            outcome.filter.split(char::is_control).max_by_key(|part| part.len()).unwrap_or_default();
        let filter =
            if typeable.is_empty() { String::new() } else { format!(" --filter={}", quote(typeable)) };
        let game = outcome.game.map(|game| format!(" --game {game}")).unwrap_or_default();
        format!("{}{game}{filter} --id {}", self.command, outcome.id)
    }

    pub fn add(&mut self, mut outcome: Outcome) {
        let new_findings: Vec<&Finding> =
            outcome.findings.iter().filter(|finding| self.tally.add(finding)).collect();
        if self.report.is_json() {
            outcome
                .printed
                .iter()
                .for_each(|text| out::json(&json!({"type": "print", "mod": null, "text": text})));
            new_findings.into_iter().for_each(|finding| self.report.finding(finding));
            let (failed, first) = (outcome.status == Status::Failed, outcome.failures.first());
            out::json(&json!({
                "type": "test", "name": outcome.name, "status": outcome.status, "mod": outcome.mod_id,
                "file": outcome.path.to_string_lossy(), "line": first.filter(|it| it.mod_id.is_none()).and_then(|it| it.line).or(outcome.line),
                "message": failed.then(|| brief(&outcome)), "log": outcome.log, "rerun": failed.then(|| self.rerun(&outcome)),
            }));
        } else {
            self.print(&outcome);
        }
        // The tally has the findings now, and a mod's notes repeat in every test.
        outcome.findings = Vec::new();
        self.outcomes.push(outcome);
    }

    fn print(&self, outcome: &Outcome) {
        if self.outcomes.last().is_none_or(|last| last.path != outcome.path) {
            out::line(paint(STRONG, style::path(&outcome.path)));
        }
        let colour = match outcome.status {
            Status::Passed => GOOD,
            Status::Failed => ERROR,
            Status::Skipped => WARNING,
        };
        out::line(format!("  {} {}", paint(colour, outcome.status.mark()), safe(&outcome.name)));
        outcome.printed.iter().for_each(|text| out::line(safe_lines("       | ", text)));
        for failure in &outcome.failures {
            // One error in a mod can fail every test, so show it in full only once.
            if failure.mod_id.is_some() && self.outcomes.iter().any(|it| it.failures.contains(failure)) {
                out::line(safe_lines("  as above: ", &(place(failure) + &failure.message)));
                continue;
            }
            out::line(format!("\n{}", diagnostics::render_failure(failure)));
            if self.report.format == Format::Github {
                out::workflow_command(diagnostics::annotation(failure, &outcome.name));
            }
        }
        if outcome.status == Status::Failed {
            if !outcome.log.is_empty() {
                out::line(format!(
                    "  the mod's log:\n{}",
                    safe_lines(&paint(FAINT, "    | "), &outcome.log.join("\n"))
                ));
            }
            out::line(format!("  rerun: {}\n", safe(&self.rerun(outcome))));
        }
    }

    fn count(&self, status: Status) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.status == status).count()
    }

    /// Prints the warnings, the failures again and the totals. Says whether the run failed.
    pub fn finish(&self, response: &Response) -> bool {
        let snapshots_written = response.snapshots_written;
        for path in &response.orphaned_snapshots {
            let path = style::path(path);
            self.report
                .notice(&format!("{path} belongs to no spec file; delete it, or rename it with its spec."));
        }
        if !response.without_specs.is_empty() {
            self.report.notice(&format!(
                "No specs, so not tested: {}.",
                crate::base::text::some_listed(&response.without_specs, 12)
            ));
        }
        let (passed, failed, skipped) =
            (self.count(Status::Passed), self.count(Status::Failed), self.count(Status::Skipped));
        let fails = failed > 0 || self.tally.fails(self.report);
        if self.report.is_json() {
            self.tally.print_summary(json!({"passed": passed, "failed": failed, "skipped": skipped, "snapshots_written": snapshots_written}));
            return fails;
        }
        out::line("");
        let warnings: Vec<_> =
            self.tally.findings.iter().filter(|finding| finding.severity == Severity::Warning).collect();
        warnings.iter().for_each(|warning| self.report.finding(warning));
        for outcome in self.outcomes.iter().filter(|outcome| outcome.status == Status::Failed) {
            out::line(format!("{} {}", paint(ERROR, "FAIL"), safe(&outcome.name)));
            out::line(format!(
                "{}\n  rerun: {}\n",
                safe_lines("  | ", &brief(outcome)),
                safe(&self.rerun(outcome))
            ));
        }
        if snapshots_written > 0 {
            out::line(format!("{} written", count(snapshots_written, "snapshot")));
        }
        if !warnings.is_empty() {
            out::line(
                paint(WARNING, count(warnings.len(), "warning"))
                    + if self.report.deny_warnings { ", which --deny-warnings fails on" } else { "" },
            );
        }
        out::line(paint(
            if fails { ERROR } else { GOOD },
            format!("{passed} passed, {failed} failed, {skipped} skipped"),
        ));
        fails
    }
}

//! Test results as JUnit XML.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::commands::spec::{Outcome, Status};
use crate::frontends::report::style::{self, safe, safe_lines};

pub fn render(outcomes: &[Outcome]) -> String {
    let mut report = Report::new("towerhost");
    for file in outcomes.chunk_by(|a, b| a.path == b.path) {
        let mut suite = TestSuite::new(style::path(&file[0].path));
        suite.add_test_cases(file.iter().map(case));
        report.add_test_suite(suite);
    }
    report.to_string().expect("writing to a string can't fail")
}

fn case(outcome: &Outcome) -> TestCase {
    let mut status = match outcome.status {
        Status::Passed => TestCaseStatus::success(),
        Status::Skipped => TestCaseStatus::skipped(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    if let Some(first) = outcome.failures.first() {
        status.set_message(&*safe(first.message.lines().next().unwrap_or_default()));
        status.set_description(safe_lines("", &super::brief(outcome)));
    }
    let mut case = TestCase::new(&*safe(&outcome.name), status);
    case.set_classname(&*safe(&outcome.mod_id)).set_time(outcome.time);
    if !outcome.log.is_empty() {
        case.set_system_out(safe_lines("", &outcome.log.join("\n")));
    }
    case
}

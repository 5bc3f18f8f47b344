//! The JSON of findings. `Finding`'s own serialisation is for workers, and has private fields too.

use serde::Serialize;

use crate::{Code, Finding, Fix, Related, Severity};

#[derive(Serialize)]
#[serde(tag = "type", rename = "finding")]
pub struct FindingRecord<'a> {
    code: Code,
    severity: Severity,
    r#mod: &'a Option<String>,
    file: &'a Option<String>,
    line: Option<u32>,
    message: &'a str,
    help: &'a Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end_line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end_column: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hook: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    frames: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    scenario: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    games: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    related: &'a [Related],
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<&'a Fix>,
}

impl<'a> FindingRecord<'a> {
    pub fn of(finding: &'a Finding) -> Self {
        let &Finding { code, severity, line, column, end_line, end_column, .. } = finding;
        let Finding { mod_id, file, message, help, frames, games, related, .. } = finding;
        let path = finding.path.as_ref().map(|path| path.to_string_lossy().into_owned());
        let [source, hook, scenario] =
            [&finding.source_line, &finding.hook, &finding.scenario].map(Option::as_deref);
        let fix = finding.fix.as_ref();
        Self {
            code,
            severity,
            r#mod: mod_id,
            file,
            line,
            message,
            help,
            column,
            end_line,
            end_column,
            path,
            source,
            hook,
            frames,
            scenario,
            games,
            related,
            fix,
        }
    }
}

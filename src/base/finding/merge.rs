//! When two findings tell of one mistake.

use std::collections::BTreeMap;

use super::{Code, Finding};

/// What makes two findings the same one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Identity {
    pub mod_id: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub code: Code,
    pub subject: String,
}

impl Finding {
    /// Whether the two could be about the same code, given that they start on one line.
    fn overlaps(&self, other: &Self) -> bool {
        let ends_before = |a: &Self, b: &Self| {
            a.end_line == a.line && a.end_column.zip(b.column).is_some_and(|(end, start)| end <= start)
        };
        self.column == other.column || !(ends_before(self, other) || ends_before(other, self))
    }

    pub(crate) fn identity(&self) -> Identity {
        // A mod needs one note of a module, however many files require it.
        let has_place = self.code != Code::HOST_ONLY;
        Identity {
            mod_id: self.mod_id.clone(),
            file: self.file.clone().filter(|_| has_place),
            line: self.line.filter(|_| has_place),
            code: self.code,
            subject: self.subject.clone(),
        }
    }
}

/// Joins the findings that tell of one mistake, and sorts them by mod, file and line. The first of them gives the
/// wording. The same mistake twice on a line stays two findings if their spans tell them apart.
pub(crate) fn merge(findings: impl IntoIterator<Item = Finding>) -> Vec<Finding> {
    let mut merged = BTreeMap::<_, Vec<Finding>>::new();
    for finding in sorted(findings) {
        let identity = finding.identity();
        let has_place = identity.line.is_some() || finding.line.is_none();
        let alike = merged.entry((finding.path.clone().filter(|_| has_place), identity)).or_default();
        let mut is_new = true;
        for known in alike.iter_mut().filter(|known| !has_place || known.overlaps(&finding)) {
            known.severity = known.severity.max(finding.severity);
            known.scenario = known.scenario.take().or(finding.scenario.clone());
            is_new = false;
        }
        alike.extend(is_new.then_some(finding));
    }
    sorted(merged.into_values().flatten())
}

fn sorted(findings: impl IntoIterator<Item = Finding>) -> Vec<Finding> {
    let mut findings = Vec::from_iter(findings);
    findings.sort_by(|a, b| {
        (&a.mod_id, &a.path, &a.file, a.line, a.code).cmp(&(&b.mod_id, &b.path, &b.file, b.line, b.code))
    });
    findings
}

/// Those of `findings` that another version of the mods doesn't have. One that has only moved isn't new, and a second
/// of the same mistake is.
pub(crate) fn new_findings(findings: &[Finding], known: &[Finding]) -> Vec<Finding> {
    let essence = |it: &Finding, with_source: bool| {
        let source = it.source_line.as_deref().filter(|_| with_source).map(|line| line.trim().to_owned());
        (
            it.mod_id.clone(),
            it.file.clone(),
            it.code,
            it.severity,
            it.message.replace(|it: char| it.is_ascii_digit(), ""),
            source,
        )
    };
    let (mut new, mut known) = (Vec::from_iter(findings), Vec::from_iter(known));
    // Findings on lines that read the same are paired first.
    for with_source in [true, false] {
        let mut unpaired = BTreeMap::<_, Vec<&Finding>>::new();
        known.iter().for_each(|it| unpaired.entry(essence(it, with_source)).or_default().push(it));
        new.retain(|it| unpaired.get_mut(&essence(it, with_source)).and_then(Vec::pop).is_none());
        known = unpaired.into_values().flatten().collect();
    }
    new.into_iter().cloned().collect()
}

//! Telling the warnings that have one cause as one, with the other places beside it.

use std::collections::BTreeMap;

use crate::{Code, Finding, Related, Severity};

/// Fewer than this read better one by one.
const FEWEST: usize = 3;
const MOST_RELATED: usize = 100;

/// What the findings of one mod and code must share to have one cause.
fn cause(finding: &Finding) -> String {
    let without_names = || finding.message.split('`').step_by(2).collect::<String>();
    match finding.code {
        Code::BAD_CALL if finding.message.starts_with("the colon") => "colon".into(),
        Code::ONE_SHOT_CALLBACK => finding.subject.clone(),
        Code::DEAD_HOOK | Code::CONFIG_UNREAD | Code::UNUSABLE | Code::KEY_WHILE_TYPING => without_names(),
        Code::UNCONVERTIBLE_VALUE if finding.message.starts_with("the bridge can't hand") => "bridge".into(),
        _ => finding.message.clone(),
    }
}

/// The first of each group takes the others' places.
pub fn fold(findings: &[Finding]) -> Vec<Finding> {
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (index, it) in
        findings.iter().enumerate().filter(|(_, it)| it.severity == Severity::Warning && it.line.is_some())
    {
        groups.entry((&it.mod_id, it.code, &it.games, cause(it))).or_default().push(index);
    }
    let mut folded: Vec<Option<Finding>> = findings.iter().cloned().map(Some).collect();
    for group in groups.into_values().filter(|group| group.len() >= FEWEST) {
        let others: Vec<Finding> = group[1..].iter().filter_map(|index| folded[*index].take()).collect();
        let Some(first) = &mut folded[group[0]] else { continue };
        first.message += &format!(" (and {} more like it)", others.len());
        for other in others.into_iter().take(MOST_RELATED) {
            let (file, line) = (other.file.unwrap_or_default(), other.line.unwrap_or(1));
            first.related.push(Related { mod_id: other.mod_id, file, line, message: other.message });
        }
    }
    folded.into_iter().flatten().collect()
}

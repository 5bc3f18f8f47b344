//! The findings of `check`, and the verdict on each mod.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::style::{self, ERROR, FAINT, GOOD, STRONG, WARNING, paint, safe};
use super::{Format, Report, Tally, out, table};
use crate::base::text::{count, excerpt};
use crate::commands::check::{Checked, Lines, Response, Verdict};
use crate::{Finding, Severity};

/// Several mods with more findings than this get a digest.
const MOST_IN_FULL: usize = 10;
/// A digest lists this many of a mod's warnings of one code.
const MOST_OF_A_CODE: usize = 2;
const LONGEST_MESSAGE: usize = 110;

/// How much to print for people.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    /// Every finding in full, however many there are.
    pub full: bool,
    /// End with a line for each mod that says whether it works.
    pub for_player: bool,
}

/// Returns whether the check fails.
pub fn print(report: Report, response: &Response, layout: Layout) -> bool {
    let (mods, mut tally) = (
        &response.mods,
        Tally::of(if layout.full {
            response.findings.clone()
        } else {
            crate::commands::check::fold(&response.findings)
        }),
    );
    // People need a finding's versions only if it doesn't hold for all that were tried.
    for finding in tally.findings.iter_mut().filter(|_| !report.is_json()) {
        let tried =
            mods.iter().find(|it| finding.mod_id.as_ref() == Some(&it.id)).map(|it| it.verdicts.len());
        if tried == Some(finding.games.len()) {
            finding.games.clear();
        }
    }
    let is_digest = report.format == Format::Human
        && !layout.full
        && mods.len() > 1
        && tally.findings.len() > MOST_IN_FULL;
    if is_digest {
        print_digest(report, &tally.findings);
    } else {
        tally.findings.iter().for_each(|finding| report.finding(finding));
    }
    if report.is_json() {
        mods.iter().for_each(print_records);
        tally.print_summary(json!({"mods": mods.len()}));
        return tally.fails(report);
    }
    let has_table = !layout.for_player && mods.iter().flat_map(|it| &it.verdicts).count() > 1;
    if has_table {
        print_table(response);
    }
    if is_digest {
        print_where_to_start(mods);
    }
    let mut counts =
        format!(", {} in {}", count(tally.count(Severity::Note), "note"), count(mods.len(), "mod"));
    if let ([Checked { lines: Some(lines), .. }], false) = (&mods[..], has_table) {
        counts += &format!("; play reached {} of its {}", share(*lines), count(lines.total, "line"));
    }
    tally.print_counts(report, &counts);
    if layout.for_player {
        out::line("");
        mods.iter().for_each(|checked| print_whether_it_works(checked, response));
    }
    tally.fails(report)
}

fn print_records(checked: &Checked) {
    for Verdict { mod_id, game, errors, warnings } in &checked.verdicts {
        out::json(
            &json!({"type": "verdict", "mod": mod_id, "game": game, "errors": errors, "warnings": warnings}),
        );
    }
    if let Some(Lines { reached, total }) = checked.lines {
        out::json(&json!({"type": "reached", "mod": checked.id, "reached": reached, "lines": total}));
    }
}

fn share(lines: Lines) -> String {
    style::percent_of_lines(lines.reached, lines.total)
}

/// The mod, other than its own, that a finding points to.
fn other_mod(finding: &Finding) -> Option<&String> {
    finding.related.iter().filter_map(|it| it.mod_id.as_ref()).find(|id| Some(*id) != finding.mod_id.as_ref())
}

/// A line for the first warnings of each mod and code. Errors, and findings between mods, follow in full.
fn print_digest(report: Report, findings: &[Finding]) {
    let (in_full, warnings): (Vec<&Finding>, Vec<&Finding>) = findings
        .iter()
        .filter(|finding| finding.severity > Severity::Note)
        .partition(|finding| finding.severity == Severity::Error || other_mod(finding).is_some());
    for of_mod in warnings.chunk_by(|a, b| a.mod_id == b.mod_id) {
        out::line(paint(STRONG, safe(of_mod[0].mod_id.as_deref().unwrap_or_default())));
        let mut by_code = BTreeMap::<_, Vec<&Finding>>::new();
        of_mod.iter().for_each(|finding| by_code.entry(finding.code).or_default().push(finding));
        for (code, alike) in by_code {
            let listed = if alike.len() == MOST_OF_A_CODE + 1 { alike.len() } else { MOST_OF_A_CODE };
            for finding in alike.iter().take(listed) {
                let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
                let place = finding.file.as_deref().map(|file| format!("{}{line} ", safe(file)));
                let message = excerpt(&finding.message, LONGEST_MESSAGE);
                out::line(format!(
                    "  {}{}: {}",
                    place.unwrap_or_default(),
                    paint(WARNING, code),
                    safe(&message)
                ));
            }
            if alike.len() > listed {
                out::line(paint(FAINT, format!("  and {} more {code}", alike.len() - listed)));
            }
        }
    }
    if !warnings.is_empty() {
        out::line("");
    }
    in_full.into_iter().for_each(|finding| report.finding(finding));
}

fn problems(verdict: &Verdict) -> String {
    let counts = [(verdict.errors, "error"), (verdict.warnings, "warning")];
    let counts: Vec<String> = counts.iter().filter(|it| it.0 > 0).map(|it| count(it.0, it.1)).collect();
    if counts.is_empty() { "ok".into() } else { counts.join(", ") }
}

/// A row for each mod, and a column for each version.
fn print_table(response: &Response) {
    let mut games: Vec<&str> = response.mods.iter().flat_map(|it| &it.verdicts).map(|it| &*it.game).collect();
    games.sort_by_cached_key(|game| nodejs_semver::Version::parse(game).ok());
    games.dedup();
    let was_played = response.mods.iter().any(|checked| checked.lines.is_some());
    let row = |checked: &Checked| {
        let cell = |game: &&str| checked.verdicts.iter().find(|it| it.game == *game).map(problems);
        let cells = games.iter().map(cell).chain(was_played.then(|| checked.lines.map(share)));
        std::iter::once(checked.id.clone()).chain(cells.map(Option::unwrap_or_default)).collect()
    };
    let header: Vec<&str> = std::iter::once("mod")
        .chain(games.iter().copied())
        .chain(was_played.then_some("lines reached"))
        .collect();
    table::print(&header, &response.mods.iter().map(row).collect::<Vec<_>>());
    out::line("");
}

fn print_where_to_start(mods: &[Checked]) {
    let worst = |checked: &Checked| checked.verdicts.iter().map(|it| (it.errors, it.warnings)).max();
    let Some(first) = mods.iter().min_by_key(|checked| Reverse(worst(checked))) else { return };
    let path = style::quote(&style::path(&first.root));
    out::line(format!("`towerhost check {path}` explains that mod's findings; --full explains them all."));
}

fn print_whether_it_works(checked: &Checked, response: &Response) {
    let rival = |finding: &'_ Finding| {
        let (own, other) = (finding.mod_id.as_ref()?, other_mod(finding)?);
        [(own, other), (other, own)]
            .iter()
            .find(|(one, _)| **one == checked.id)
            .map(|(_, two)| safe(two).into_owned())
    };
    let rivals: BTreeSet<String> = response.findings.iter().filter_map(rival).collect();
    let sentence = |verdict: &Verdict| match (verdict.errors, verdict.warnings) {
        (0, 0) => format!("{} on game {}", paint(GOOD, "works"), safe(&verdict.game)),
        (0, _) => {
            format!("{} on game {}, with {}", paint(WARNING, "runs"), safe(&verdict.game), problems(verdict))
        }
        _ => format!("{} on game {}, with {}", paint(ERROR, "fails"), safe(&verdict.game), problems(verdict)),
    };
    let mut parts: Vec<String> = checked.verdicts.iter().map(sentence).collect();
    if !rivals.is_empty() {
        parts.push(format!("conflicts with {}", Vec::from_iter(rivals).join(", ")));
    }
    let width = response.mods.iter().map(|it| safe(&it.id).chars().count()).max().unwrap_or(0);
    out::line(format!("{:width$}  {}", safe(&checked.id), parts.join("; ")));
}

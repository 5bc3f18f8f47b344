//! What a check gives back, and how the trials of each version add up to it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Trial;
use crate::Change;
use crate::base::finding::merge;
use crate::base::text::excerpt;
use crate::{Finding, Game, Severity};

#[derive(Serialize, Deserialize)]
pub struct Response {
    pub mods: Vec<Checked>,
    /// By mod, file and line.
    pub findings: Vec<Finding>,
}

/// What is known of one mod, apart from its findings.
#[derive(Serialize, Deserialize)]
pub struct Checked {
    pub id: String,
    /// Its folder or zip.
    pub root: PathBuf,
    /// Oldest version first.
    pub verdicts: Vec<Verdict>,
    /// `None` if it wasn't played.
    pub lines: Option<Lines>,
    /// What it changed in its newest version with its settings as they are: a few examples for each line.
    pub writes: Vec<Example>,
    /// The keys that it answers, as `game.press` takes them, without modifiers that it ignores.
    pub shortcuts: Vec<String>,
    pub commands: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Verdict {
    #[serde(rename = "mod")]
    pub mod_id: String,
    pub game: String,
    pub errors: usize,
    pub warnings: usize,
}

/// How many of a mod's lines with code ran, in any version.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Lines {
    pub reached: usize,
    pub total: usize,
}

impl Response {
    /// Drops the findings that an earlier version of the mods had too.
    pub fn keep_new(&mut self, earlier: &Self) {
        self.findings = crate::base::finding::new_findings(&self.findings, &earlier.findings);
        let folded = super::fold(&self.findings);
        for verdict in self.mods.iter_mut().flat_map(|it| &mut it.verdicts) {
            let own = folded.iter().filter(|it| {
                it.mod_id.as_ref() == Some(&verdict.mod_id)
                    && (it.games.is_empty() || it.games.contains(&verdict.game))
            });
            let [errors, warnings] = [Severity::Error, Severity::Warning]
                .map(|severity| own.clone().filter(|it| it.severity == severity).count());
            (verdict.errors, verdict.warnings) = (errors, warnings);
        }
    }

    /// The trials of one mod must stand together, oldest version first.
    pub(super) fn of(mut trials: Vec<Trial>) -> Self {
        trials.iter_mut().for_each(|trial| trial.findings = merge(std::mem::take(&mut trial.findings)));
        let by_mod = || trials.chunk_by(|a, b| std::ptr::eq(a.package, b.package));
        Self { mods: by_mod().map(checked).collect(), findings: merge(by_mod().flat_map(across_versions)) }
    }
}

fn checked(trials: &[Trial]) -> Checked {
    let package = trials[0].package;
    let verdict = |trial: &Trial| {
        let folded = super::fold(&trial.findings);
        let count = |severity| folded.iter().filter(|it| it.severity == severity).count();
        Verdict {
            mod_id: package.id.clone(),
            game: trial.game.version().into(),
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
        }
    };
    let plays: Vec<_> = trials.iter().filter_map(|trial| trial.played.as_ref()).collect();
    let lines = || {
        let has_run = |file: &String, line: &u32| {
            plays.iter().any(|play| play.reached.get(file).is_some_and(|lines| lines.contains(line)))
        };
        let each_line =
            plays[0].lines.iter().flat_map(|(file, lines)| lines.iter().map(|line| has_run(file, line)));
        Lines { total: each_line.clone().count(), reached: each_line.filter(|has_run| *has_run).count() }
    };
    Checked {
        id: package.id.clone(),
        root: package.files.root.clone(),
        verdicts: trials.iter().map(verdict).collect(),
        lines: (!plays.is_empty()).then(lines),
        writes: plays.last().map(|play| play.writes.clone()).unwrap_or_default(),
        commands: plays.last().iter().flat_map(|it| it.footprint.commands.keys().cloned()).collect(),
        shortcuts: plays
            .last()
            .iter()
            .flat_map(|it| &it.footprint.shortcuts)
            .filter(|it| !it.is_variant)
            .map(|it| it.chord.clone())
            .collect(),
    }
}

/// Each finding once, in the words of the newest version in which it is most severe, and with those versions.
fn across_versions(trials: &[Trial]) -> Vec<Finding> {
    if let [only] = trials {
        return only.findings.clone();
    }
    let mut cases = BTreeMap::<_, Vec<(&Finding, Game)>>::new();
    for trial in trials.iter().rev() {
        for finding in &trial.findings {
            cases.entry(finding.identity()).or_default().push((finding, trial.game));
        }
    }
    let fold = |mut cases: Vec<(&Finding, Game)>| {
        cases.sort_by_key(|(finding, _)| Reverse(finding.severity));
        let worst = cases[0].0.severity;
        cases.retain(|(finding, _)| finding.severity == worst);
        let games = super::versions::distinct(cases.iter().map(|(_, game)| *game));
        let games: Vec<String> = games.iter().map(Game::to_string).collect();
        let newest = cases[0].1;
        let findings = cases.into_iter().filter(|(_, game)| *game == newest);
        findings.map(|(finding, _)| Finding { games: games.clone(), ..finding.clone() }).collect::<Vec<_>>()
    };
    cases.into_values().flat_map(fold).collect()
}

const LONGEST_VALUE: usize = 24;

/// A change as the editor shows it beside its line.
#[derive(Clone, Serialize, Deserialize)]
pub struct Example {
    pub file: String,
    pub line: u32,
    pub property: String,
    pub brief: String,
    pub in_full: String,
}

impl Example {
    pub(super) fn of(change: Change) -> Option<Self> {
        let Change { label, hook, property, from, to, .. } = change;
        let floor = change.floor.map(|floor| format!(" on floor {floor}")).unwrap_or_default();
        let in_full = format!("{label}{floor}, in {hook}: {property} {from} -> {to}");
        let brief = [from, to].map(|value| excerpt(&value.to_string(), LONGEST_VALUE)).join(" -> ");
        Some(Self { file: change.file?, line: change.line?, property, brief, in_full })
    }
}

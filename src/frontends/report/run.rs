//! What `run` prints: the mods' lines as they come, then their changes, the income and the findings.

use serde_json::json;

use super::changes::Changes;
use super::style::{STRONG, paint};
use super::{Report, Tally, out, profile};
use crate::base::text::count;
use crate::{Event, Host};

/// Under `--quiet`, drops a restart's banner when it says what the last one said.
pub struct Banner {
    is_folded: bool,
    last: Option<(String, u64, Vec<String>)>,
}

impl Banner {
    pub fn new(report: Report, quiet: bool) -> Self {
        Self { is_folded: quiet && !report.is_json(), last: None }
    }

    pub fn is_needless(&mut self, event: &Event) -> bool {
        let Event::Start { game, seed, mods, .. } = event else { return false };
        let said = Some((game.clone(), *seed, mods.clone()));
        self.is_folded && std::mem::replace(&mut self.last, said.clone()) == said
    }
}

pub struct RunReport {
    report: Report,
    banner: Banner,
    tally: Tally,

    has_printed: bool,
}

impl RunReport {
    pub fn new(report: Report, quiet: bool) -> Self {
        Self { report, banner: Banner::new(report, quiet), tally: Tally::default(), has_printed: false }
    }

    pub fn event(&mut self, event: &Event) {
        match event {
            Event::Finding(finding) if !self.tally.add(finding) => return,

            Event::Print { .. } | Event::Reload { .. } => self.has_printed = true,
            _ => {}
        }
        if !self.banner.is_needless(event) {
            self.report.event(event);
        }
    }

    /// Prints the rest, and says whether the run failed. There is no host when its thread is stuck.
    pub fn finish(&self, played: Option<(&Host, &Changes)>) -> bool {
        let host = played.map(|(host, _)| host);
        let income = host.map(Host::income);
        let print_profile = || host.and_then(Host::profile).map(|it| profile::print(&it, self.report));
        if self.report.is_json() {
            print_profile();
            let counts = income.map(|it| {
                json!({
                    "users": it.users,
                    "income": saturate(it.with_mods),
                    "income_without_mods": saturate(it.without_mods),
                    "paid_by_mods": saturate(it.paid_by_mods),
                    "taken_by_mods": saturate(it.taken_by_mods),
                })
            });
            self.tally.print_summary(counts.unwrap_or_default());
            return self.tally.fails(self.report);
        }
        if self.has_printed {
            out::line("");
        }
        if let Some((host, changes)) = played.filter(|(host, _)| !host.is_quiet()) {
            changes.print(&host.mods());
        }
        if let Some(income) = income.filter(|income| income.users > 0) {
            let (users, with, without) = (income.users, income.with_mods, income.without_mods);
            let ratio = if without > 0 && with != without {
                format!(" (x{:.2})", with as f64 / without as f64)
            } else {
                String::new()
            };
            out::line(format!(
                "Daily income from {}: {without} without mods, {} with them{ratio}\n",
                count(users, "user"),
                paint(STRONG, with)
            ));
        }
        let moved = income.map_or([0, 0], |it| [it.paid_by_mods, it.taken_by_mods]);
        let moves = ["paid the player", "took"].into_iter().zip(moved).filter(|(_, amount)| *amount > 0);
        let moves: Vec<_> = moves.map(|(verb, amount)| format!("{verb} {}", paint(STRONG, amount))).collect();
        if !moves.is_empty() {
            out::line(format!("In this run the mods themselves {}\n", moves.join(" and ")));
        }
        print_profile();
        self.tally.print_folded(self.report);
        self.tally.print_counts(self.report, "");
        self.tally.fails(self.report)
    }
}

fn saturate(total: i128) -> i64 {
    total.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

//! `towerhost check`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::options::{Mods, Output, Simulation};
use crate::host::Setup;
use crate::package::{Collection, choose_game, discover, load_order};
use crate::report::{Progress, Report, Tally};
use crate::text::count;
use crate::{Event, Result, Severity};

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    mods: Mods,
    /// Check again after each save
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    simulation: Simulation,
}

/// Says which game version the mods are checked for, and checks them.
pub fn findings(collection: &Collection, setup: &Setup, report: Report) -> Result<Tally> {
    crate::report::out::outlast_reader();
    let (game, reason) = choose_game(setup.game, &collection.packages);
    crate::package::settings::apply(&collection.packages, &setup.overrides)?;
    let mods = load_order(&collection.packages, game).0.into_iter().map(|package| package.id).collect();
    report.event(&Event::Start { game: game.version().into(), seed: setup.seed, mods, reason });
    let (checked, all) = (Arc::new(AtomicUsize::new(0)), collection.packages.len());
    let so_far = checked.clone();
    let _progress =
        Progress::start(move || format!("checked {} of {}", so_far.load(Relaxed), count(all, "mod")));
    let findings = crate::check::check(collection, setup, game, &checked)?;
    Ok(Tally::of(findings))
}

impl Check {
    pub fn execute(self) -> Result<bool> {
        let (paths, report) = (self.mods.paths()?, self.output.report());
        let setup = self.simulation.setup_exiting_when_stuck(report)?;
        if self.watch {
            return super::rerun::in_child(&paths, report);
        }
        let collection = discover(&paths)?;
        let tally = findings(&collection, &setup, report)?;
        tally.findings.iter().for_each(|finding| report.finding(finding));
        let mods = collection.packages.len();
        match report.is_json() {
            true => tally.print_summary(serde_json::json!({"mods": mods})),
            false => tally.print_counts(
                report,
                &format!(", {} in {}", count(tally.count(Severity::Note), "note"), count(mods, "mod")),
            ),
        }
        Ok(tally.fails(report))
    }
}

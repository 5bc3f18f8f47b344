//! `towerhost drops`.

use std::path::{Path, PathBuf};

use super::curve::ChartFlags;
use super::options::Simulation;
use super::ranges;
use crate::error::refuse;
use crate::package::{ENTRY, File};
use crate::report::Tally;
use crate::{Result, Severity, curve, extensions};

#[derive(clap::Args)]
pub struct Drops {
    /// An EWP rule file. A mod beside it is loaded, for the functions that it registers
    #[arg(value_name = "RULES.yaml")]
    rules: PathBuf,
    /// The creature that is destroyed
    #[arg(long, value_name = "NAME")]
    prefab: String,
    /// The creature's levels
    #[arg(long, value_name = "A..B,...", default_value = "1..5")]
    levels: String,
    /// How many players stand beside it
    #[arg(long, value_name = "A..B,...", default_value = "1..3")]
    players: String,
    #[command(flatten)]
    chart: ChartFlags,
    #[command(flatten)]
    simulation: Simulation,
}

impl Drops {
    pub fn execute(self) -> Result<bool> {
        let levels = ranges::parse("--levels", &self.levels, 1..=1_000_000, 1_000)?;
        let players = ranges::parse("--players", &self.players, 0..=1_000, 100)?;
        let (file, report) = (File::read(&self.rules)?, self.chart.report());
        let beside = self
            .rules
            .parent()
            .map(|folder| Path::new(".").join(folder))
            .filter(|folder| folder.join(ENTRY).is_file());
        let drops = extensions::drops::Drops::without_rule_files();
        let host = self
            .simulation
            .setup()?
            .builder(&super::options::exiting_when_stuck(report))
            .quiet(true)
            .extension(drops.clone())
            .load(beside)?;

        let cases: Vec<_> =
            levels.iter().flat_map(|level| players.iter().map(|party| (*level, *party as usize))).collect();
        let (dropped, findings) = drops
            .preview(&file.name, &file.text, &self.prefab, &cases)
            .unwrap_or_else(|error| (Vec::new(), vec![*error]));
        let mut tally = Tally::of(
            host.findings().into_iter().filter(|finding| finding.severity > Severity::Note).collect(),
        );
        findings
            .into_iter()
            .filter_map(|finding| file.locate_unless_allowed(finding))
            .for_each(|finding| _ = tally.add(&finding));
        if dropped.iter().all(Vec::is_empty) {
            if tally.count(Severity::Error) == 0 {
                tally.findings.iter().for_each(|finding| report.finding(finding));
                refuse!(
                    "no rule in {} that can be simulated makes a `{}` drop anything",
                    file.name,
                    self.prefab
                );
            }
            self.chart.outputs().deliver_nothing(&tally, report);
            return Ok(true);
        }
        let configuration =
            vec![("rules".to_owned(), file.name.clone()), ("creature".to_owned(), self.prefab.clone())];
        let mut chart = curve::drops::chart(&self.prefab, &levels, &players, &dropped, configuration);
        let notes = tally.findings.iter().filter(|finding| finding.severity == Severity::Note);
        chart
            .remarks
            .extend(notes.map(|note| {
                format!("note[{}] line {}: {}", note.code, note.line.unwrap_or(1), note.message)
            }));
        chart.deliver(&self.chart.outputs(), &tally, report)?;
        Ok(tally.fails(report))
    }
}

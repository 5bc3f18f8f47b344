//! `towerhost config`.

use std::path::PathBuf;

use super::options::{Mods, Output};
use crate::Result;
use crate::commands::configure;
use crate::commands::declare::{self, Job};
use crate::frontends::report::{Tally, config};
use crate::package::settings::Override;

#[derive(clap::Args)]
pub struct Config {
    /// A mod folder [default: .]
    path: Option<PathBuf>,
    /// Values to write into the block. With several mods, write MOD.KEY=VALUE
    #[arg(value_name = "KEY=VALUE")]
    values: Vec<Override>,
    /// Restore the defaults of metadata.yaml
    #[arg(long)]
    reset: bool,
    /// Add a parameter to metadata.yaml for each key of the block that has none
    #[arg(long)]
    sync: bool,
    /// Make the block's values the defaults of metadata.yaml
    #[arg(long, conflicts_with = "reset")]
    as_default: bool,
    /// Use the mods in the game's own folder
    #[arg(long)]
    installed: bool,
    #[command(flatten)]
    output: Output,
}

impl Config {
    pub fn execute(mut self) -> Result<bool> {
        // Without a path, the first value lands in its place.
        if let Some(first) = self.path.take_if(|path| !path.exists() && path.to_string_lossy().contains('='))
        {
            self.values.splice(0..0, first.to_string_lossy().parse());
        }
        let paths = Mods { paths: Vec::from_iter(self.path), installed: self.installed }.paths()?;
        let report = self.output.report();
        let is_edit = self.reset || !self.values.is_empty();
        if is_edit {
            let request = configure::Request { paths: paths.clone(), values: self.values, reset: self.reset };
            let mut response = configure::run(&request)?;
            response.left_default.retain(|_| !self.as_default && !self.installed);
            config::edited(&response, &paths, report);
        }
        for (_, job) in
            [(self.sync, Job::AddMissing), (self.as_default, Job::SetDefaults)].into_iter().filter(|it| it.0)
        {
            config::declared(&declare::run(&paths, job)?, job, report);
        }
        let tally = if is_edit || self.sync || self.as_default {
            Tally::default()
        } else {
            let listing = configure::list(&paths)?;
            listing.mods.iter().for_each(|settings| config::parameters(settings, report));
            listing.findings.iter().for_each(|finding| report.finding(finding));
            Tally::of(listing.findings)
        };
        if report.is_json() {
            tally.print_summary(serde_json::Value::Null);
        }
        Ok(tally.fails(report))
    }
}

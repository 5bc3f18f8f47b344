//! `towerhost config`.

use std::path::PathBuf;

use super::options::{Mods, Output};
use crate::error::refuse;
use crate::package::block::Block;
use crate::package::settings::Override;
use crate::package::{Package, discover};
use crate::report::{Report, Tally, config, files};
use crate::{Error, Result};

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
        let (report, editing) = (self.output.report(), self.reset || !self.values.is_empty());
        let mut packages =
            discover(&Mods { paths: Vec::from_iter(self.path.take()), installed: self.installed }.paths()?)?
                .packages;
        if packages.len() > 1 {
            packages.retain(|package| package.block().is_ok());
        }
        let tally = Tally::of(
            packages
                .iter()
                .flat_map(|it| {
                    it.problems.iter().filter_map(|problem| it.attribute_unless_allowed(problem.clone()))
                })
                .collect(),
        );
        if editing {
            self.edit(&packages, report)?;
            let unread = tally.findings.iter().filter(|it| it.severity == crate::Severity::Warning);
            unread.for_each(|finding| report.finding(finding));
        } else if packages.is_empty() {
            refuse!("none of these mods has a configuration block");
        } else {
            packages.iter().try_for_each(|package| config::parameters(package, report))?;
            tally.findings.iter().for_each(|finding| report.finding(finding));
        }
        let shown = if editing { Tally::default() } else { tally };
        if report.is_json() {
            shown.print_summary(serde_json::Value::Null);
        }
        Ok(shown.fails(report))
    }

    fn edit(&self, packages: &[Package], report: Report) -> Result<()> {
        let named = |package: &&Package| self.values.iter().all(|value| value.is_for(package));
        let [package] = packages.iter().filter(named).collect::<Vec<_>>()[..] else {
            refuse!(
                "an edit is for one mod: give its folder, or its id before each key, as in MOD.KEY=VALUE"
            );
        };
        if package.files.is_archive() {
            refuse!("a zip can't be edited; unpack it, or override a value for one run with --set");
        }
        let before = package.block()?;
        let defaults =
            package.parameters().iter().filter(|it| self.reset && before.entry(&it.name).is_some());
        let defaults: Vec<(String, String)> =
            defaults.filter_map(|it| Some((it.name.clone(), it.default.as_ref()?.to_string()))).collect();
        if self.reset && defaults.is_empty() {
            refuse!(
                "{} has no defaults to restore: they come from the Parameters of a readable metadata.yaml",
                package.id
            );
        }
        let mut values =
            defaults.into_iter().chain(self.values.iter().map(|it| (it.key.clone(), it.value.clone())));
        let source = values.try_fold(package.entry.bytes.clone(), |source, (key, value)| {
            package.edit(&source, &key, &value, false)
        })?;
        if source == package.entry.bytes {
            report.notice("The block has those values already.");
            return Ok(());
        }
        let after = Block::find(&source).map_err(Error::Config)?;
        files::write(&package.entry.path, &source)?;
        for entry in &after.entries {
            let old = before.entry(&entry.key).map(|old| &old.value);
            if old != Some(&entry.value) {
                config::edited(package, &entry.key, old, &entry.value, report);
            }
        }
        Ok(())
    }
}

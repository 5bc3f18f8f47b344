//! `towerhost test`.

use std::path::PathBuf;

use super::options::{Mods, Output, Simulation, output_file};
use super::rerun::once_or_on_save;
use crate::Result;
use crate::base::text::count;
use crate::commands::spec::{self, Selection, SnapshotMode};
use crate::commands::writing::Guard;
use crate::frontends::report::Progress;
use crate::frontends::report::style::quote;
use crate::frontends::report::tests::{TestReport, coverage, junit};
use crate::host::Monitor;

#[derive(clap::Args)]
pub struct Test {
    #[command(flatten)]
    mods: Mods,
    /// Run only tests whose full name holds this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    filter: Vec<String>,
    /// Run only tests with one of these #tags in their name
    #[arg(long, value_name = "TAG,...", value_delimiter = ',')]
    tags: Vec<String>,
    /// Leave out tests with one of these #tags
    #[arg(long, value_name = "TAG,...", value_delimiter = ',')]
    exclude_tags: Vec<String>,
    /// Run only the test with this id, as a failure's rerun command gives it
    #[arg(long)]
    id: Option<String>,
    /// Stop at the first failure
    #[arg(long)]
    bail: bool,
    /// Write snapshots that differ, and drop those that no test uses
    #[arg(long)]
    update: bool,
    /// Run again after each save
    #[arg(long)]
    watch: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = output_file)]
    junit: Option<PathBuf>,
    /// List the lines of the mods that no test ran
    #[arg(long)]
    coverage: bool,
    /// Write coverage in lcov's format
    #[arg(long, value_name = "FILE", value_parser = output_file)]
    lcov: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    simulation: Simulation,
}

/// This command without the flags that choose tests or write files.
fn rerun_command(all_games: bool) -> String {
    const WITH_VALUE: [&str; 7] =
        ["--filter", "--id", "--tags", "--exclude-tags", "--junit", "--lcov", "--format"];
    let mut arguments = std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    let mut kept = vec!["towerhost".to_owned()];
    while let Some(argument) = arguments.next() {
        let flag = argument.split('=').next().unwrap_or_default();
        if WITH_VALUE.contains(&flag) || (all_games && flag == "--game") {
            arguments.by_ref().take(usize::from(flag == argument)).for_each(drop);
        } else if !matches!(flag, "--coverage" | "--update" | "--bail" | "--watch") {
            kept.push(quote(&argument));
        }
    }
    kept.join(" ")
}

fn snapshot_mode(update: bool) -> SnapshotMode {
    let in_ci =
        std::env::var_os("CI").is_some_and(|value| !matches!(value.to_str(), Some("" | "0" | "false")));
    match (update, in_ci) {
        (true, _) => SnapshotMode::Update,
        (false, true) => SnapshotMode::Compare,
        (false, false) => SnapshotMode::AddMissing,
    }
}

impl Test {
    pub fn execute(mut self) -> Result<bool> {
        let report = self.output.report();
        let all_games = self.simulation.take_all_games()?;
        let request = spec::Request {
            sources: self.mods.sources()?,
            setup: self.simulation.setup_for(&self.mods)?,
            coverage: self.coverage || self.lcov.is_some(),
            all_games,
            selection: Selection {
                filters: self.filter,
                tags: self.tags,
                excluded_tags: self.exclude_tags,
                id: self.id,
            },
            bail: self.bail,
            snapshots: snapshot_mode(self.update),
        };
        let outputs = [self.junit.as_deref(), self.lcov.as_deref()];
        let guard = Guard::sparing(request.mod_paths());
        guard.check(&outputs.into_iter().flatten().collect::<Vec<_>>())?;
        once_or_on_save(self.watch, &request.mod_paths(), report, |runner| {
            let (mut results, monitor) =
                (TestReport::new(report, rerun_command(all_games)), Monitor::default());
            let watched = monitor.clone();
            let progress = Progress::start(move || format!("ran {}", count(watched.progress().0, "test")));
            let response = runner.run(&request, &monitor, |outcome| results.add(outcome));
            drop(progress);
            // The thread of a test that got stuck is still spinning.
            runner.end_worker();
            let response = response?;
            if self.coverage {
                coverage::print(&response.coverage, report);
            }
            let failed = results.finish(&response);
            let junit = self.junit.as_deref().map(|path| (path, junit::render(&results.outcomes)));
            let lcov = self.lcov.as_deref().map(|path| (path, coverage::lcov(&response.coverage)));
            let files: Vec<_> =
                junit.iter().chain(&lcov).map(|(path, text)| (*path, text.as_bytes())).collect();
            guard.write(&files)?;
            Ok(failed)
        })
    }
}

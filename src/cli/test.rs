//! `towerhost test`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::options::{Mods, Output, Simulation, output_file};
use crate::Result;
use crate::error::refuse;
use crate::host::Setup;
use crate::package::{discover, has_ending, settings};
use crate::report::tests::{TestReport, coverage, junit, quote};
use crate::report::{Progress, files};
use crate::spec::{self, Job, Plan, SnapshotMode};
use crate::text::count;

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

/// The mod that holds a spec file or folder; any other path as it is.
fn mod_of(path: &Path) -> PathBuf {
    let spec_folder = path
        .ancestors()
        .find(|folder| folder.ends_with("spec") && folder.with_file_name("entry.lua").is_file());
    match spec_folder.and_then(Path::parent).filter(|_| path.exists()) {
        Some(root) => if root == "" { Path::new(".") } else { root }.to_owned(),
        None => path.to_owned(),
    }
}

/// This command without the flags that choose tests or write files.
fn rerun_command(all_games: bool) -> String {
    const WITH_VALUE: [&str; 6] = ["--filter", "--tags", "--exclude-tags", "--junit", "--lcov", "--format"];
    let mut arguments = std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    let mut kept = vec!["towerhost".to_owned()];
    while let Some(argument) = arguments.next() {
        let flag = argument.split('=').next().unwrap_or_default();
        if WITH_VALUE.contains(&flag) || (all_games && flag == "--game") {
            arguments.by_ref().take(usize::from(flag == argument)).for_each(drop);
        } else if !matches!(flag, "--coverage" | "--update" | "--bail") {
            kept.push(quote(&argument));
        }
    }
    kept.join(" ")
}

impl Test {
    fn jobs(given: &[PathBuf], roots: &[PathBuf], setup: &Setup) -> Result<Vec<Job>> {
        let collection = discover(roots)?;
        settings::apply(&collection.packages, &setup.overrides)?;
        let mut jobs = spec::find(&collection)?;
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_default();
        jobs.retain(|job| {
            given == roots || given.iter().any(|path| absolute(&job.file.path).starts_with(absolute(path)))
        });
        if jobs.is_empty() {
            let near = collection
                .packages
                .iter()
                .flat_map(|it| it.files.list_under("spec").unwrap_or_default())
                .find(|name| has_ending(name, "lua"));
            let hint = near.map(|name| format!("; {name} doesn't end in _spec.lua")).unwrap_or_default();
            refuse!("no spec found: specs are files named spec/**/*_spec.lua inside a mod{hint}");
        }
        Ok(jobs)
    }

    pub fn execute(mut self) -> Result<bool> {
        let (given, report) = (self.mods.paths()?, self.output.report());
        let roots: Vec<PathBuf> = given.iter().map(|path| mod_of(path)).collect();
        let all_games = self.simulation.game.take_if(|game| game.eq_ignore_ascii_case("all")).is_some();
        let setup = Setup { coverage: self.coverage || self.lcov.is_some(), ..self.simulation.setup()? };
        if self.watch {
            return super::rerun::in_child(&roots, report);
        }
        crate::report::out::outlast_reader();
        let jobs = Self::jobs(&given, &roots, &setup)?;
        let in_ci =
            std::env::var_os("CI").is_some_and(|value| !matches!(value.to_str(), Some("" | "0" | "false")));
        let snapshots = if self.update {
            SnapshotMode::Update
        } else if in_ci {
            SnapshotMode::Compare
        } else {
            SnapshotMode::AddMissing
        };
        let plan = Plan {
            setup,
            all_games,
            filters: self.filter,
            tags: self.tags,
            excluded_tags: self.exclude_tags,
            bail: self.bail,
            snapshots,
        };

        let (mut results, ran) =
            (TestReport::new(report, rerun_command(all_games)), Arc::new(AtomicUsize::new(0)));
        let so_far = ran.clone();
        let progress = Progress::start(move || format!("ran {}", count(so_far.load(Relaxed), "test")));
        let (snapshots_written, covered) = spec::run(&jobs, &plan, |outcome| {
            ran.fetch_add(1, Relaxed);
            results.add(outcome);
        });
        drop(progress);
        if results.outcomes.is_empty() {
            refuse!(
                "no test was found in {} that matches the filters and tags",
                count(jobs.len(), "spec file")
            );
        }
        if self.coverage {
            coverage::print(&covered, report);
        }
        let failed = results.finish(snapshots_written);
        self.junit.iter().try_for_each(|path| files::write(path, junit::render(&results.outcomes)))?;
        self.lcov.iter().try_for_each(|path| files::write(path, coverage::lcov(&covered)))?;
        Ok(failed)
    }
}

//! `--solve`, which `curve` and `simulate` share.

use super::options::exiting_when_stuck;
use crate::Result;
use crate::base::error::refuse;
use crate::commands::configure;
use crate::commands::solve::{self, Target};
use crate::frontends::report::{self, Progress, Report, Tally, config};
use crate::package::settings::Override;

#[derive(clap::Args)]
#[command(next_help_heading = "Solving for a setting")]
pub struct SolveFlags {
    /// Find the value of this numeric configuration key that gives --to
    #[arg(long, value_name = "[MOD.]KEY", requires = "to", conflicts_with_all = ["watch", "compare", "svg", "html"])]
    solve: Option<String>,
    /// The wanted daily rate for `curve`; for `simulate`, the wanted figure on the last day
    #[arg(long, value_name = "N", requires = "solve", allow_negative_numbers = true)]
    to: Option<f64>,
    /// Store the value in the mod's configuration block
    #[arg(long, requires = "solve")]
    write: bool,
}

impl SolveFlags {
    pub fn is_asked(&self) -> bool {
        self.solve.is_some()
    }

    pub fn execute(self, target: Target, report: Report) -> Result<bool> {
        let Some((key, wanted)) = self.solve.zip(self.to) else { refuse!("--solve needs --to") };
        let request = solve::Request { key, wanted, target };
        let monitor = exiting_when_stuck(report);
        let key = crate::base::escape::safe(&request.key).into_owned();
        let progress = Progress::start(move || format!("solving for {key}"));
        let mut response = solve::run(&request, &monitor)?;
        drop(progress);
        report::solve::print(&request.target, &response, report);
        let tally = Tally::of(std::mem::take(&mut response.findings));
        if self.write && response.reached {
            store(&request.target, &response, report)?;
        } else if self.write {
            report.notice("Nothing was stored.");
        }
        report::solve::finish(&tally, report);
        Ok(!response.reached || tally.fails(report))
    }
}

fn store(target: &Target, solved: &solve::Response, report: Report) -> Result<()> {
    let (sources, setup) = target.mods();
    let value = Override {
        owner: Some(solved.mod_id.clone()),
        key: solved.name.clone(),
        value: solved.value.to_string(),
    };
    let edit = configure::Request { paths: sources.paths.clone(), values: vec![value], reset: false };
    config::edited(
        &configure::Response { findings: Vec::new(), ..configure::run(&edit)? },
        &edit.paths,
        report,
    );
    let unstored: Vec<_> =
        setup.overrides.iter().filter(|it| it.key != solved.name).map(Override::to_string).collect();
    if !unstored.is_empty() {
        report.notice(&format!("It holds with {}, which --set doesn't store.", unstored.join(", ")));
    }
    Ok(())
}

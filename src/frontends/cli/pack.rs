//! `towerhost pack`.

use std::path::PathBuf;

use super::options::{Output, Simulation, exiting_when_stuck};
use crate::Result;
use crate::commands::pack;
use crate::commands::writing::Guard;
use crate::frontends::report::{self};

#[derive(clap::Args)]
pub struct Pack {
    /// A mod folder
    #[arg(default_value = ".")]
    path: PathBuf,
    /// [default: ID-VERSION.zip]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    simulation: Simulation,
}

impl Pack {
    pub fn execute(self) -> Result<bool> {
        let (report, guard) = (self.output.report(), Guard::sparing([&self.path]));
        guard.check(self.out.as_deref().as_slice())?;
        let request = pack::Request {
            path: self.path,
            setup: self.simulation.setup()?,
            deny_warnings: report.deny_warnings,
        };
        let release = pack::run(&request, &exiting_when_stuck(report), |event| report.event(event))?;
        release.findings.iter().for_each(|finding| report.finding(finding));
        let zip = release.write(self.out, &guard)?;
        report::pack::print(&release, zip.as_ref(), report);
        Ok(zip.is_none())
    }
}

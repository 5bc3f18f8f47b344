//! `towerhost pack`.

use std::path::PathBuf;

use super::options::{Output, Simulation, exiting_when_stuck};
use crate::Result;
use crate::base::error::refuse;
use crate::commands::check::fold;
use crate::commands::pack;
use crate::commands::writing::Guard;
use crate::frontends::report::{self};
use crate::package::discover;
use std::path::Path;

#[derive(clap::Args)]
pub struct Pack {
    /// A mod folder, or a folder of them
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The zip, or a folder for the zips [default: ID-VERSION.zip]
    #[arg(long, short, value_name = "PATH")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    simulation: Simulation,
}

impl Pack {
    pub fn execute(self) -> Result<bool> {
        let (report, guard, out) =
            (self.output.report(), Guard::sparing([&self.path]), self.out.unwrap_or_default());
        let mut paths = Vec::from_iter(
            discover(std::slice::from_ref(&self.path))?.packages.iter().map(|it| it.files.root.clone()),
        );
        if paths.len() == 1 || self.path.is_file() {
            paths = vec![self.path];
        } else if crate::package::has_ending(&out, "zip") {
            refuse!("each of the {} mods gets a zip of its own, so --out must name a folder", paths.len());
        } else if out != Path::new("") {
            std::fs::create_dir_all(&out).map_err(crate::Error::io(&out))?;
        }
        guard.check(Some(&*out).filter(|out| *out != "" && !out.is_dir()).as_slice())?;
        let (setup, mut packed) = (self.simulation.setup()?, Vec::new());
        for path in paths {
            let request = pack::Request { path, setup: setup.clone(), deny_warnings: report.deny_warnings };
            let release = pack::run(&request, &exiting_when_stuck(report), |event| report.event(event))?;
            fold(&release.findings).iter().for_each(|finding| report.finding(finding));
            if packed.iter().any(|(earlier, _): &(pack::Release, _)| earlier.id == release.id) {
                refuse!("two of the mods have the id {}; give each its own", release.id);
            }
            let zip = release.write(&out, &guard)?;
            report::pack::print(&release, zip.as_ref(), report);
            packed.push((release, zip));
        }
        report::pack::print_summary(&packed, report);
        Ok(packed.iter().any(|(_, zip)| zip.is_none()))
    }
}

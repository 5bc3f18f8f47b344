//! `towerhost pack`.

use std::path::PathBuf;

use super::options::{Output, Simulation};
use crate::error::refuse;
use crate::package::{discover, release};
use crate::report::{files, out};
use crate::text::count;
use crate::{Code, Finding, Result, Severity};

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
        let (collection, report) = (discover(std::slice::from_ref(&self.path))?, self.output.report());
        let [package] = &collection.packages[..] else {
            refuse!(
                "{} holds {}; give one mod's folder",
                self.path.display(),
                count(collection.packages.len(), "mod")
            );
        };
        let setup = self.simulation.setup()?;
        if !setup.overrides.is_empty() || setup.as_game {
            refuse!(
                "pack takes no --set or --as-game: set values with `towerhost config`, and try the zip with `run --as-game`"
            );
        }
        out::outlast_reader();
        let request = crate::check::Request {
            sources: crate::package::Sources::on_disk(vec![self.path.clone()]),
            setup,
            versions: crate::check::Versions::One,
            play: true,
        };
        let mut tally = crate::report::Tally::of(
            crate::check::run(&request, &super::options::exiting_when_stuck(report), |event| {
                report.event(event)
            })?
            .findings,
        );
        tally.findings.extend(release::unshipped_modules(package)?);
        let extensions = crate::extensions::bundled();
        let mut twins = Vec::new();
        for (module, place) in release::native_modules(package, &tally.findings)? {
            let extension = extensions
                .iter()
                .find(|extension| module.strip_prefix("towerhost.") == Some(extension.name()));
            match extension.and_then(|extension| extension.lua_twin()) {
                Some(twin) => twins.push((module, twin)),
                None => {
                    let message = format!(
                        "the mod needs `{module}`, which has no Lua twin, so it can't run in the game"
                    );
                    let refusal = Finding::new(Code::HOST_ONLY, message)
                        .severity(Severity::Error)
                        .at(place.0, place.1)
                        .about(module);
                    let refusal =
                        refusal.help("of towerhost's modules only towerhost.scaling can be shipped");
                    // No comment can allow this.
                    tally.findings.push(package.attribute_unless_allowed(refusal.clone()).unwrap_or(refusal));
                }
            }
        }
        // A mod is packed alone, so its dependencies are never there.
        tally.findings.retain(|it| {
            it.severity > Severity::Note
                && !(it.code == Code::DEPENDENCY && it.message.ends_with("isn't loaded"))
        });
        tally.findings.iter().for_each(|finding| report.finding(finding));
        let failed = tally.fails(report);
        let mut written = serde_json::Value::Null;
        if failed {
            report.notice(&format!("{} isn't packed: fix what is listed above.", package.id));
        } else {
            let path = self.out.unwrap_or_else(|| release::file_name(package).into());
            let (zip, names) = release::build(package, &twins, &path)?;
            files::write(&path, zip)?;
            written = serde_json::json!({"zip": path.to_string_lossy(), "files": names});
            if !report.is_json() {
                out::line(crate::report::style::safe_lines("  ", &names.join("\n")));
                report.notice(&format!(
                    "Wrote {}. To see it stand alone: towerhost run --as-game {}",
                    path.display(),
                    crate::report::tests::quote(&path.to_string_lossy())
                ));
            }
        }
        if report.is_json() {
            tally.print_summary(written);
        }
        Ok(failed)
    }
}

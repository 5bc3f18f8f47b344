//! Making a mod's release: checking it, choosing its files, and zipping them.

mod contents;
mod modules;

use std::path::PathBuf;

pub use contents::{Contents, is_portable_name};
use serde::{Deserialize, Serialize};

use crate::base::error::refuse;
use crate::base::text::count;
use crate::commands::check;
use crate::commands::writing::Guard;
use crate::host::{Monitor, Setup};
use crate::package::Sources;
use crate::{Event, Finding, Result, Severity};

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    /// One mod's folder.
    pub path: PathBuf,
    pub setup: Setup,
    /// Whether a warning keeps the mod from being released, as an error does.
    pub deny_warnings: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Release {
    pub id: String,
    pub version: Option<String>,
    /// The errors and warnings.
    pub findings: Vec<Finding>,
    /// `None` if the findings keep the mod from being released.
    pub contents: Option<Contents>,
}

/// Checks the mod and gathers what it ships. Nothing is written.
pub fn run(request: &Request, monitor: &Monitor, emit: impl FnMut(&Event)) -> Result<Release> {
    let sources = Sources::on_disk(vec![request.path.clone()]);
    let collection = sources.discover()?;
    let [package] = &collection.packages[..] else {
        let mods = count(collection.packages.len(), "mod");
        refuse!("{} holds {mods}; give one mod's folder", request.path.display());
    };
    if !request.setup.overrides.is_empty() || request.setup.as_game {
        refuse!(
            "a release takes no --set or --as-game: set values with `towerhost config`, and try the zip with `run --as-game`"
        );
    }
    let check =
        check::Request { sources, setup: request.setup.clone(), versions: check::Versions::One, play: true };
    let mut findings = check::run(&check, monitor, emit)?.findings;
    findings.extend(modules::unshipped(package)?);
    let twins = modules::twins(package, &mut findings)?;
    // A mod is released alone, so its dependencies are never there.
    findings
        .retain(|finding| finding.severity > Severity::Note && !package.is_about_absent_dependency(finding));
    let is_held = findings.iter().any(|it| it.severity == Severity::Error || request.deny_warnings);
    Ok(Release {
        id: package.id.clone(),
        version: package.version().map(Into::into),
        contents: if is_held { None } else { Some(Contents::of(package, &twins)?) },
        findings,
    })
}

/// A zip that was written.
pub struct Zip {
    pub path: PathBuf,
    pub names: Vec<String>,
}

impl Release {
    /// The git tag by which the community mod manager finds the release.
    pub fn tag(&self) -> Option<String> {
        Some(format!("{}-v{}", self.id, self.version.as_ref()?))
    }

    /// Writes the zip, if there are contents: to `out`, or else to `ID-VERSION.zip`.
    pub fn write(&self, out: Option<PathBuf>, guard: &Guard) -> Result<Option<Zip>> {
        let Some(contents) = &self.contents else { return Ok(None) };
        let version = self.version.as_deref().filter(|version| contents::is_portable_name(version));
        let suffix = version.map(|version| format!("-{version}")).unwrap_or_default();
        let path = out.unwrap_or_else(|| format!("{}{suffix}.zip", self.id).into());
        guard.write(&[(&path, &contents.zip(&self.id)?)])?;
        Ok(Some(Zip { path, names: contents.names_under(&self.id).collect() }))
    }
}

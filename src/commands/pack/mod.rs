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
use crate::package::Collection;
use crate::package::Sources;
use crate::{Event, Finding, Result, Severity};
use modules::Needs;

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

/// Gathers what the mod ships, and checks those very files as the game would run them. Nothing is written.
pub fn run(request: &Request, monitor: &Monitor, mut emit: impl FnMut(&Event)) -> Result<Release> {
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
    let setup = Setup { as_game: true, ..request.setup.clone() };
    let check = check::Request { sources, setup, versions: check::Versions::Claimed, play: true };
    let check = |needs: &Needs, emit: &mut dyn FnMut(&Event)| -> Result<_> {
        let contents = Contents::of(package, &needs.twins)?;
        let shipped = Collection { packages: vec![contents.as_package(package)?], ..collection.clone() };
        Ok((check::run_on(&shipped, &check, monitor, emit)?.findings, contents))
    };
    let named = Needs::of(package, &[])?;
    let (mut findings, mut contents) = check(&named, &mut emit)?;
    // Only play shows a module whose name is computed.
    let needs = Needs::of(package, &findings)?;
    if needs.twins != named.twins {
        (findings, contents) = check(&needs, &mut |_| {})?;
    }
    let refusals = [modules::unshipped(package)?, needs.refusals].concat();
    findings.retain(|finding| refusals.iter().all(|it| (&it.file, it.line) != (&finding.file, finding.line)));
    findings.extend(refusals);
    // A mod is released alone, so its dependencies are never there.
    findings
        .retain(|finding| finding.severity > Severity::Note && !package.is_about_absent_dependency(finding));
    let is_held = findings.iter().any(|it| it.severity == Severity::Error || request.deny_warnings);
    Ok(Release {
        id: package.id.clone(),
        version: package.version().map(Into::into),
        contents: (!is_held).then_some(contents),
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

//! Making a mod's release: checking it, choosing its files, and zipping them.

mod choosing;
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
use crate::package::Package;
use crate::package::Sources;
use crate::{Event, Finding, Result, Severity};
use modules::Needs;
use std::path::Path;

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
    /// The git tag that the community mod manager would know it by, if it takes that version.
    pub tag: Option<String>,
    /// The files that it ships and never names.
    pub untouched: Vec<String>,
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
    let check = check::Request { sources, setup, play: true, ..check::Request::default() };
    let names = choosing::files_of(package)?;
    let own = Contents::of(package, &names, &[])?.as_package(package)?;
    let check = |needs: &Needs, emit: &mut dyn FnMut(&Event)| -> Result<_> {
        let contents = Contents::of(package, &names, &needs.twins)?;
        let shipped = Collection { packages: vec![contents.as_package(package)?], ..collection.clone() };
        Ok((check::run_on(&shipped, &check, monitor, emit)?.findings, contents))
    };
    let named = Needs::of(&own, &[])?;
    let (mut findings, mut contents) = check(&named, &mut emit)?;
    // Only play shows a module whose name is computed.
    let needs = Needs::of(&own, &findings)?;
    if needs.twins != named.twins {
        (findings, contents) = check(&needs, &mut |_| {})?;
    }
    let refusals = [modules::unshipped(package, &own)?, needs.refusals].concat();
    findings.retain(|finding| refusals.iter().all(|it| (&it.file, it.line) != (&finding.file, finding.line)));
    findings.extend(refusals);
    // A mod is released alone, so its dependencies are never there.
    findings
        .retain(|finding| finding.severity > Severity::Note && !package.is_about_absent_dependency(finding));
    let is_held = findings.iter().any(|it| it.severity == Severity::Error || request.deny_warnings);
    Ok(Release {
        id: package.id.clone(),
        version: package.version().map(Into::into),
        tag: tag_of(package),
        untouched: choosing::untouched(&own)?,
        contents: (!is_held).then_some(contents),
        findings,
    })
}

/// The manager goes by metadata.yaml, and by versions of three plain numbers.
fn tag_of(package: &Package) -> Option<String> {
    let metadata = package.metadata.as_deref();
    let version = metadata.and_then(|it| it.version.as_deref()).or(package.version())?;
    let is_plain = version.split('.').map(|part| part.parse::<u32>().is_ok()).eq([true; 3]);
    is_plain.then(|| format!("{}-v{version}", metadata.and_then(|it| it.id.as_ref()).unwrap_or(&package.id)))
}

/// A zip that was written.
pub struct Zip {
    pub path: PathBuf,
    pub names: Vec<String>,
}

impl Release {
    /// Writes the zip, if there are contents: to the file `out`, or as `ID-VERSION.zip` in that folder.
    pub fn write(&self, out: &Path, guard: &Guard) -> Result<Option<Zip>> {
        let Some(contents) = &self.contents else { return Ok(None) };
        let version = self.version.as_deref().filter(|version| contents::is_portable_name(version));
        let suffix = version.map(|version| format!("-{version}")).unwrap_or_default();
        let path = if out == "" || out.is_dir() {
            out.join(format!("{}{suffix}.zip", self.id))
        } else {
            out.to_owned()
        };
        guard.write(&[(&path, &contents.zip(&self.id)?)])?;
        Ok(Some(Zip { path, names: contents.names_under(&self.id).collect() }))
    }
}

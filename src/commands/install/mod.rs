//! Putting what `pack` would ship into the game's mods folder.

mod origin;
mod swap;

use std::path::{Path, PathBuf};

use same_file::is_same_file;
use serde::{Deserialize, Serialize};

use crate::base::error::refuse;
use crate::commands::pack;
use crate::game::api::Hook;
use crate::host::Monitor;
use crate::package::Files;
use crate::package::manifest::{self, Manifest};
use crate::package::{Collection, Package, choose_game, dependency_findings, discover};
use crate::{Error, Event, Finding, Game, Result};

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub pack: pack::Request,
    /// The game's mods folder. It is made if the folder above it exists.
    pub to: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    pub id: String,
    /// The mod's own folder in the game's.
    pub folder: PathBuf,
    pub outcome: Outcome,
    /// Where the folder that was there went, if it held anything that isn't ours.
    pub kept: Option<PathBuf>,
    /// The errors and warnings.
    pub findings: Vec<Finding>,
    /// What became of the other source and the settings that the game had.
    pub replaced: Vec<String>,
    /// What else keeps the game from running the mod.
    pub obstacles: Vec<String>,
    /// What to do in the game.
    pub next: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Added,
    Replaced,
    /// The same files are there already.
    Unchanged,
    /// The source is itself in the game's folder.
    InPlace,
    /// The findings keep it out.
    Held,
}

pub fn run(request: &Request, monitor: &Monitor, emit: impl FnMut(&Event)) -> Result<Response> {
    let (source, to) = (&request.pack.path, &request.to);
    if !std::path::absolute(to).map_err(Error::io(to))?.parent().is_none_or(Path::is_dir) {
        refuse!(
            "there is no folder above {}; start the game once so that it makes its own, or name another folder",
            to.display()
        );
    }
    let mut release = pack::run(&request.pack, monitor, emit)?;
    let Some(package) = discover(std::slice::from_ref(source))?.packages.pop() else {
        refuse!("{} no longer holds a mod", source.display())
    };
    let in_place = place_among(&package, to);
    let folder = in_place.clone().unwrap_or_else(|| to.join(&release.id));
    let mut replaced = Vec::new();
    let (outcome, kept) = match &mut release.contents {
        None => (Outcome::Held, None),
        Some(_) if in_place.is_some() => (Outcome::InPlace, None),
        Some(contents) => {
            ensure_apart(&package, source, to, &folder)?;
            let origin = origin::Origin::of(&package, source);
            replaced = origin.carry_over(&package, to, contents);
            swap::put(contents, to, &release.id).inspect(|_| origin.store(to, &release.id))?
        }
    };
    let game = choose_game(request.pack.setup.game, std::slice::from_ref(&package)).0;
    let (mut obstacles, mut next) = (Vec::new(), None);
    if let Some(contents) = &release.contents {
        let lacking =
            contents.0.keys().filter(|name| outcome == Outcome::InPlace && package.files.get(name).is_none());
        obstacles.extend(lacking.map(|name| {
            format!("The game lacks {name}, which installing adds. Move your source out of the game's folder, and install it from there.")
        }));
        obstacles.extend(obstacles_in(to, &package, &folder, game, &release.findings));
        next = Some(next_step(outcome, game).to_owned());
    }
    Ok(Response {
        id: release.id,
        folder,
        outcome,
        kept,
        findings: release.findings,
        replaced,
        obstacles,
        next,
    })
}

impl Response {
    pub fn summary(&self) -> String {
        let (id, folder) = (&self.id, self.folder.display());
        match self.outcome {
            Outcome::Added | Outcome::Replaced => format!("Installed {id} in {folder}"),
            Outcome::Unchanged => format!("The game has this version of {id} already, in {folder}"),
            Outcome::InPlace => {
                format!("Nothing was copied: the source of {id} is the game's own folder {folder}")
            }
            Outcome::Held => format!("Didn't install {id}: fix what was found first."),
        }
    }

    /// The sentences that follow the summary.
    pub fn advice(&self) -> Vec<String> {
        let kept = self.kept.iter().map(|kept| {
            format!(
                "What was there had been edited, or came from elsewhere. It is kept in {}",
                kept.display()
            )
        });
        kept.chain(self.replaced.iter().chain(&self.obstacles).chain(&self.next).cloned()).collect()
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The entry of the mods folder that is the mod's source, or a link to it, under whatever name.
fn place_among(package: &Package, mods: &Path) -> Option<PathBuf> {
    entries(mods).find(|entry| is_same_file(entry, &package.files.root).unwrap_or(false))
}

/// Replacing a folder mustn't take the source with it, and a mod mustn't come to ship its own copy.
fn ensure_apart(package: &Package, source: &Path, mods: &Path, folder: &Path) -> Result<()> {
    let holds = |outer: &Path, inner: &Path| {
        let real = std::path::absolute(inner)
            .ok()
            .and_then(|it| it.ancestors().find_map(|it| it.canonicalize().ok()));
        outer.canonicalize().is_ok_and(|outer| real.is_some_and(|inner| inner.starts_with(outer)))
    };
    let root = if package.files.is_archive() { source } else { &package.files.root };
    if holds(folder, root) {
        refuse!(
            "the source is inside {}, which installing would replace; move it out first",
            folder.display()
        );
    }
    if holds(root, mods) {
        refuse!("{} is inside the mod; name a folder outside it", mods.display());
    }
    Ok(())
}

/// What the mods folder lacks for this mod, or has twice. Findings in `told` aren't repeated.
fn obstacles_in(mods: &Path, package: &Package, folder: &Path, game: Game, told: &[Finding]) -> Vec<String> {
    let mut beside = Collection::default();
    // One neighbour that can't be read mustn't hide the others.
    entries(mods)
        .filter(|entry| entry.is_dir() && entry != folder && !entry.ends_with(swap::OURS))
        .for_each(|entry| _ = beside.add(&entry));
    beside.packages.retain(|other| other.files.root.parent() == Some(mods));
    let mut obstacles = Vec::from_iter(bridge_obstacle(mods, package, game));
    let mut unmet = dependency_findings(package, &beside.packages, &beside.native, game);
    unmet.retain(|finding| told.iter().all(|told| told.message != finding.message));
    obstacles.extend(unmet.iter().map(|finding| format!("Among the game's mods: {}.", finding.message)));
    let copies = beside.packages.iter().filter(|other| other.id == package.id);
    obstacles.extend(copies.map(|other| {
        format!(
            "The game loads one mod for each id, so remove the other copy: {}",
            other.files.root.display()
        )
    }));
    obstacles
}

/// The game's Lua bridge is a mod itself, which may be missing or too old.
fn bridge_obstacle(mods: &Path, package: &Package, game: Game) -> Option<String> {
    /// The release that the community mod manager installs, and what only later ones have.
    const FIRST_RELEASE: &str = "0.2.0";
    const LATER: [&str; 4] = [Hook::SAVE_EXPORT.name, Hook::SAVE_IMPORT.name, "Dictionary", "Vector2"];
    let name = game.bridge().installed_as;
    let get = |what: &str| {
        format!("Get {what} from the releases of the game's modding kit, and put it in {}", mods.display())
    };
    let manifest =
        |folder: &Path| Manifest::parse(&Files::in_folder(folder).get(manifest::NAME)?, &mut Vec::new());
    let is_bridge =
        |it: &PathBuf| it.ends_with(name) || manifest(it).is_some_and(|it| it.id.as_deref() == Some(name));
    let Some(bridge) =
        entries(mods).filter(|it| it.is_file() || it.join("entry.elf").is_file()).find(is_bridge)
    else {
        return Some(format!("`{name}` is missing, and no Lua mod runs without it. {}", get("it")));
    };
    let version = manifest(&bridge)?.version?;
    let asked = package.manifest.as_ref().and_then(|it| it.dependencies.get(name));
    let misses = |range: &&String| {
        manifest::range(range)
            .zip(version.parse().ok())
            .is_some_and(|(range, version)| !range.satisfies(&version))
    };
    let sources = package.sources().ok()?;
    let is_used = |word: &&str| {
        sources
            .iter()
            .filter_map(|it| it.syntax().ok())
            .any(|it| it.globals.mentioned.contains(*word) || it.globals.assigned.contains_key(*word))
    };
    let lack = asked.filter(misses).map(|range| format!("asks for {range}"));
    let lack = lack.or_else(|| {
        Some(format!(
            "uses {}, which that lacks",
            LATER.into_iter().find(is_used).filter(|_| version == FIRST_RELEASE)?
        ))
    })?;
    Some(format!("The game has {name} {version}, and the mod {lack}. {}", get("a newer one")))
}

fn next_step(outcome: Outcome, game: Game) -> &'static str {
    match outcome {
        _ if !game.bridge().reads_manifests => "Press F11 in the game to load it.",
        Outcome::Added => "Enable it in the game's mod manager, then press F11.",
        _ => "Press F11 in the game to load it. It must be enabled in the game's mod manager.",
    }
}

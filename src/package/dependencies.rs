//! Which game version the mods ask for, and what else they need or can't stand.

use nodejs_semver::Version;

use super::discover::BRIDGE_ID;
use super::manifest::range;
use super::{Package, metadata};
use crate::base::text::{count, nearest};
use crate::{Code, Finding, Game};

const GAME_ID: &str = "tower-networking-inc";
const BRIDGE_RELEASES: [&str; 3] = ["0.2.0", "0.2.1", "0.2.2"];
/// Starts the subject of a finding about a dependency that isn't loaded.
const ABSENT: &str = "absent ";

impl Package {
    pub fn game_range(&self) -> Option<&str> {
        self.manifest.as_ref()?.dependencies.get(GAME_ID).map(String::as_str)
    }

    /// Before `mod.jsonc` there was only `metadata.yaml`.
    fn predates_manifests(&self) -> bool {
        self.loadable && self.manifest.is_none() && self.files.get(metadata::NAME).is_some()
    }

    pub fn accepts(&self, game: Game) -> bool {
        match self.game_range().and_then(range) {
            Some(range) => range.satisfies(&game.number()),
            None => !self.predates_manifests() || !game.bridge().reads_manifests,
        }
    }

    /// Whether the finding says only that a mod which this one needs isn't loaded.
    pub fn is_about_absent_dependency(&self, finding: &Finding) -> bool {
        finding.code == Code::DEPENDENCY && finding.subject.starts_with(ABSENT)
    }

    /// Whether a text such as a node's path holds the id of an optional dependency, in any spelling. That mod makes the
    /// node, so without it there is none.
    pub fn names_optional_dependency(&self, text: &str) -> bool {
        let letters = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        let mut ids = self
            .manifest
            .iter()
            .flat_map(|manifest| manifest.dependencies_optional.keys())
            .map(|id| letters(id));
        ids.any(|id| id.len() >= 4 && letters(text.split('`').nth(1).unwrap_or_default()).contains(&id))
    }

    fn is_in(&self, wanted: &str) -> Option<bool> {
        Some(range(wanted)?.satisfies(&Version::parse(self.version()?).ok()?))
    }
}

/// A range that can't be read has a finding of its own.
fn accepts_a_bridge(wanted: &str) -> bool {
    let mut releases = BRIDGE_RELEASES.into_iter().flat_map(Version::parse);
    range(wanted).is_none_or(|range| releases.any(|release| range.satisfies(&release)))
}

/// The version that was asked for, or else the newest that the most mods accept; and why.
pub fn choose_game(asked: Option<Game>, packages: &[Package]) -> (Game, String) {
    if let Some(game) = asked {
        return (game, "as asked".into());
    }
    let accepting = |game: Game| packages.iter().filter(|package| package.accepts(game)).count();
    let game = Game::known().max_by_key(|game| accepting(*game)).expect("some versions are built in");
    let reason = match packages {
        [only] if accepting(game) == 0 => {
            format!("the newest; no known version is in {}", only.game_range().unwrap_or_default())
        }
        [only] if only.predates_manifests() => "the mod has metadata.yaml and no mod.jsonc".to_owned(),
        [only] => only.game_range().map_or("the newest; the mod names no version".to_owned(), |wanted| {
            format!("the newest that mod.jsonc accepts: {wanted}")
        }),
        _ => format!("the newest that {} of {} accept", accepting(game), count(packages.len(), "mod")),
    };
    (game, reason)
}

/// What `package` lacks or clashes with. It is installed beside `others` and the `native` mods.
pub fn dependency_findings(
    package: &Package,
    others: &[Package],
    native: &[String],
    game: Game,
) -> Vec<Finding> {
    let problem = |message: String, help: String| Finding::new(Code::DEPENDENCY, message).help(help);
    let mut findings = Vec::new();
    if !package.accepts(game) && package.predates_manifests() {
        let message = format!("the mod has no mod.jsonc, which game {game} needs to list it");
        findings.push(
            problem(message, "add a mod.jsonc, or run with --game 0.10.0".into()).at(metadata::NAME, 1),
        );
    }
    let Some(manifest) = &package.manifest else { return findings };
    let mut absent = Vec::new();
    let mut add = |id: &str, message, help| findings.push(manifest.place(id, problem(message, help)));
    if let Some(wanted) = package.game_range().filter(|_| !package.accepts(game)) {
        add(
            GAME_ID,
            format!("the mod asks for game {wanted}, and this is {game}"),
            "widen the range once the mod works there".into(),
        );
    }
    let present = |id: &str| others.iter().find(|other| other.id == id && other.loadable);
    let folder_for_id = |id: &str| {
        let other =
            others.iter().find(|other| other.folder == id && present(id).is_none() && other.id != id)?;
        Some((
            format!("`{id}` is a mod's folder, and the game matches only ids"),
            format!("write `{}`", other.id),
        ))
    };
    let required = manifest.dependencies.iter().map(|entry| (entry, true));
    for ((id, wanted), required) in
        required.chain(manifest.dependencies_optional.iter().map(|entry| (entry, false)))
    {
        match (present(id), folder_for_id(id)) {
            _ if id == BRIDGE_ID && !accepts_a_bridge(wanted) => {
                let [oldest, .., newest] = BRIDGE_RELEASES;
                let message = format!(
                    "the mod asks for {id} {wanted}, and its known releases are {oldest} to {newest}"
                );
                add(id, message, format!("write ~{oldest}, unless there is a newer release"));
            }
            _ if id == GAME_ID || id == BRIDGE_ID || native.contains(id) => {}
            (Some(other), _) if other.is_in(wanted) == Some(false) => {
                let message = format!(
                    "the mod asks for {id} {wanted}, and {} is installed",
                    other.version().unwrap_or_default()
                );
                add(id, message, format!("install a version of {id} in that range, or change the range"));
            }
            (None, Some((message, help))) => add(id, message, help),
            (None, None) if required => {
                let known = others.iter().map(|other| other.id.as_str()).filter(|other| *other != package.id);
                let help = nearest(id, known.chain([GAME_ID, BRIDGE_ID]))
                    .map_or("load its folder too".to_owned(), |near| format!("did you mean `{near}`?"));
                let finding = problem(format!("the mod needs {id} {wanted}, which isn't loaded"), help);
                absent.push(manifest.place(id, finding).about(format!("{ABSENT}{id}")));
            }
            _ => {}
        }
    }
    for (id, wanted) in &manifest.incompatibilities {
        if present(id).is_some_and(|other| other.is_in(wanted) != Some(false)) {
            add(
                id,
                format!("the mod is incompatible with {id}, which is loaded too"),
                "enable only one of the two".into(),
            );
        } else if let Some((message, help)) = folder_for_id(id) {
            add(id, format!("this incompatibility never applies: {message}"), help);
        }
    }
    findings.extend(absent);
    findings
}

//! What a tab can ask for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::app::App;
use super::view;
use super::workspace::{Range, Workspace};
use crate::base::error::refuse;
use crate::commands::simulate;
use crate::commands::worker::{Job, Worker};
use crate::commands::{configure, curve, install, pack, scaffold, solve};
use crate::host::{Monitor, Setup};
use crate::package::metadata;
use crate::{Game, Result, Severity};

/// A `mod` is an opened mod's path.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Action {
    Places,
    Open {
        paths: Vec<String>,
        #[serde(default)]
        as_player: bool,
    },
    Create {
        parent: String,
        name: String,
    },
    /// `None` goes back to the file's value.
    Set {
        r#mod: String,
        name: String,
        value: Option<String>,
    },
    Save,
    Revert,
    Solve {
        r#mod: String,
        name: String,
        target: Target,
    },
    Switch {
        r#mod: String,
        on: bool,
    },
    Game {
        version: Option<String>,
    },
    Range(Range),
    Refresh {
        part: PartName,
    },
    Pin,
    Unpin {
        name: String,
    },
    Step {
        lua: String,
    },
    StartOver,
    Stop,
    /// A finding's place in the result of that revision.
    Fix {
        revision: u64,
        index: usize,
    },
    Install {
        r#mod: String,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PartName {
    Curve,
    Playthrough,
    Tower,
    Findings,
    Network,
    Changes,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Target {
    Rate { floor: i64, rate: f64 },
    Played { day: u32, goal: solve::Goal, wanted: f64 },
}

impl Action {
    pub fn perform(self, app: &Arc<App>) -> Result<Json> {
        match self {
            Self::Places => return Ok(view::places(app.mods_folder.as_deref())),
            Self::Solve { r#mod, name, target } => return solve_for(app, &r#mod, &name, &target),
            Self::Install { r#mod } => return install_mod(app, &r#mod),
            Self::Open { paths, as_player } => open(app, &paths, as_player)?,
            Self::Create { parent, name } => create(app, &parent, name.trim())?,
            Self::Set { r#mod, name, value } => return set(app, &r#mod, &name, value.as_deref()),
            Self::Save => save(app)?,
            Self::Revert => app.change(Workspace::drop_drafts),
            Self::Switch { r#mod, on } => {
                app.change(|workspace| workspace.switch(&workspace.mod_at(&r#mod)?, on))?
            }
            Self::Game { version } => choose_game(app, version.as_deref().map(Game::named).transpose()?),
            Self::Range(range) => app.change(|workspace| workspace.set_range(range))?,
            Self::Refresh { part: PartName::Curve } => app.curve.ask(),
            Self::Refresh { part: PartName::Playthrough } => app.playthrough.ask(),
            Self::Refresh { part: PartName::Tower } => app.tower.ask(),
            Self::Refresh { part: PartName::Findings } => app.findings.ask(),
            Self::Refresh { part: PartName::Network } => app.network.ask(),
            Self::Refresh { part: PartName::Changes } => app.changes.ask(),
            Self::Pin => app.curve.pin(app)?,
            Self::Unpin { name } => app.curve.unpin(app, &name),
            Self::Step { lua } => app.tower.step(app, lua)?,
            Self::Stop => app.tower.stop(app),
            Self::StartOver => app.tower.start_over(app),
            Self::Fix { revision, index } => app.findings.fix(app, revision, index)?,
        }
        Ok(Json::Null)
    }
}

/// Explorer's "Copy as path" puts quotes around it.
fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches('"'));
    let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    in_home.map_or_else(|| path.to_owned(), |(rest, home)| home.join(rest))
}

fn open(app: &Arc<App>, paths: &[String], as_player: bool) -> Result<()> {
    if paths.is_empty() || paths.iter().any(|path| path.trim().is_empty()) {
        refuse!("give the path of a mod");
    }
    app.open(paths.iter().map(|path| typed_path(path)).collect(), as_player)
}

fn create(app: &Arc<App>, parent: &str, name: &str) -> Result<()> {
    let parent = typed_path(parent);
    if name.is_empty() || !pack::is_portable_name(name) {
        refuse!("`{name}` can't be a folder's name; use letters, digits and dashes");
    }
    if !parent.is_dir() {
        refuse!("there is no folder {}", parent.display());
    }
    let folder = parent.join(name);
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        refuse!("{} exists already; open it, or choose another name", folder.display());
    }
    scaffold::new(&folder)?;
    app.open(vec![folder], false)
}

/// Answers with the revision that has the value, so that a tab can tell older sessions from newer ones.
fn set(app: &App, path: &str, name: &str, value: Option<&str>) -> Result<Json> {
    app.change(|workspace| {
        workspace.draft(&workspace.mod_at(path)?, name, value)?;
        Ok(workspace.input_revision.into())
    })
}

/// Each mod is saved by itself, so one that can't be written keeps only its own changes unsaved.
fn save(app: &App) -> Result<()> {
    let (workspace, mut saved, mut failures) = (app.workspace().clone(), Vec::new(), Vec::new());
    for open in workspace.mods.iter().filter(|open| workspace.drafts_of(open).next().is_some()) {
        let request = configure::Request {
            paths: vec![open.source.clone()],
            values: workspace.drafts_of(open).collect(),
            reset: false,
        };
        match configure::run(&request) {
            Ok(_) => saved.push(open.package.id.clone()),
            Err(error) => failures.push(format!("{} wasn't saved: {error}.", open.package.id)),
        }
    }
    app.read_again();
    if !failures.is_empty() {
        refuse!(
            "{}{}",
            failures.join(" "),
            saved.iter().map(|id| format!(" {id} was saved.")).collect::<String>()
        );
    }
    Ok(())
}

fn choose_game(app: &App, game: Option<Game>) {
    app.change(|workspace| {
        workspace.setup.game = game;
        workspace.selection_revision += 1;
        workspace.touch_all();
        workspace.revisions.changes += 1;
    });
}

fn run_once<J: Job>(job: &J) -> Result<J::Response> {
    Ok(Worker::default().run(job, &Monitor::default(), drop)?)
}

fn solve_for(app: &App, path: &str, name: &str, target: &Target) -> Result<Json> {
    let workspace = app.workspace().clone();
    let key = format!("{}.{name}", workspace.mod_at(path)?.package.folder);
    let (wanted, target) = match *target {
        Target::Rate { floor, rate } => {
            let (sources, setup) = (workspace.sources(), workspace.tuned_setup());
            let base = workspace.range.base;
            (rate, solve::Target::Rate { sources, setup, grid: curve::Grid::usual(vec![floor], base) })
        }
        Target::Played { day, goal, wanted } => {
            (wanted, solve::Target::Played(super::parts::simulation(&workspace, day), goal))
        }
    };
    let mut request = solve::Request { key, wanted, target };
    let found = run_once(&request)?;
    let open = workspace.mod_at(path)?;
    let is_bounded = open.package.parameter(name).is_some_and(|it| it.min.is_some() || it.max.is_some());
    let mut outside = None;
    if is_bounded && found.has_effect && !found.reached {
        // With an empty metadata.yaml the setting has no bounds.
        let (solve::Target::Rate { sources, .. }
        | solve::Target::Played(simulate::Request { sources, .. }, _)) = &mut request.target;
        sources.unsaved =
            open.package.files.get(metadata::NAME).iter().map(|file| (&file.path, "")).collect();
        outside = run_once(&request).ok().filter(|it| it.reached).map(|it| it.value);
    }
    Ok(json!({
        "value": found.value.to_string(), "got": found.got, "reached": found.reached, "has_effect": found.has_effect,
        "tried": found.tried, "is_bounded": is_bounded, "outside": outside, "uncounted": Vec::from_iter(found.uncounted.iter().map(ToString::to_string)),
    }))
}

fn install_mod(app: &App, path: &str) -> Result<Json> {
    let Some(to) = app.mods_folder.clone() else {
        refuse!("this user has no data folder; start again with --mods-folder")
    };
    let workspace = app.workspace().clone();
    let open = workspace.mod_at(path)?;
    if !workspace.is_loaded(&open) {
        refuse!(
            "Didn't install {}: another open mod has the id {}, and is the one that is loaded.",
            open.package.folder,
            open.package.id
        );
    }
    let setup = Setup { as_game: false, ..workspace.setup.clone() };
    let pack = pack::Request { path: open.source, setup, deny_warnings: false };
    let done = run_once(&install::Request { pack, to })?;
    Ok(json!({
        "is_installed": done.outcome != install::Outcome::Held,
        "summary": done.summary(),
        "advice": done.advice(),
        "errors": done.findings.iter().filter(|it| it.severity == Severity::Error).collect::<Vec<_>>(),
    }))
}

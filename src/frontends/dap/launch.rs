//! The arguments of `launch`, and what they ask to run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::source::identity;
use crate::base::error::refuse;
use crate::commands::spec::{self, Selection, SnapshotMode};
use crate::host::Setup;
use crate::host::driver::Scenario;
use crate::package::settings::{self, Override};
use crate::package::{Collection, Sources};
use crate::{Error, Game, Result};

/// Editors add fields of their own, so unknown ones are no error.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Launch {
    program: Option<PathBuf>,
    scenario: Option<PathBuf>,
    spec: Option<PathBuf>,
    filter: Option<String>,
    game: Option<String>,
    seed: u64,
    /// An object of values by key, or a list of `KEY=VALUE`.
    set: Json,
    max_seconds: Option<f64>,
    pub stop_on_entry: bool,
    pub no_debug: bool,
}

/// A launch whose files are read.
pub enum Plan {
    Play { setup: Setup, mods: Collection, path: PathBuf, scenario: Scenario },
    Test { request: spec::Request, jobs: Vec<spec::Job> },
}

/// A field that an editor's template left empty counts as missing.
fn given(path: &Option<PathBuf>) -> Option<&Path> {
    path.as_deref().filter(|path| *path != "")
}

fn overrides_by_key(values: &Map<String, Json>) -> Vec<Override> {
    let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), Into::into);
    values.iter().map(|(key, value)| Override::new(key, text(value))).collect()
}

impl Launch {
    pub fn plan(&self) -> Result<Plan> {
        let setup = self.setup()?;
        match (given(&self.program), given(&self.scenario), given(&self.spec)) {
            (_, Some(_), Some(_)) => refuse!("give `scenario` or `spec`, not both"),
            (program, None, Some(spec)) => self.plan_test(setup, program, spec),
            (None, ..) => refuse!("`program` is missing; set it to the mod's folder"),
            _ if self.filter.as_ref().is_some_and(|filter| !filter.is_empty()) => {
                refuse!("`filter` chooses tests, so it needs a `spec`")
            }
            (Some(path), scenario, None) => {
                let mods = Sources::on_disk(vec![path.into()]).discover()?;
                settings::apply(&mods.packages, &setup.overrides)?;
                let scenario = scenario.map_or_else(|| Ok(Scenario::sample_tower()), Scenario::read)?;
                Ok(Plan::Play { setup, mods, path: path.into(), scenario })
            }
        }
    }

    fn plan_test(&self, setup: Setup, program: Option<&Path>, spec: &Path) -> Result<Plan> {
        spec.metadata().map_err(Error::io(spec))?;
        let request = spec::Request {
            sources: Sources::on_disk(vec![program.unwrap_or(spec).into()]),
            setup,
            coverage: false,
            all_games: false,
            selection: Selection { filters: self.filter.iter().cloned().collect(), ..Selection::default() },
            bail: false,
            // Values can be changed by hand in a debugger, and those mustn't become snapshots.
            snapshots: SnapshotMode::Compare,
        };
        let (mut jobs, wanted) = (spec::find(&request)?.jobs, identity(spec));
        jobs.retain(|job| identity(&job.file.path).starts_with(&wanted));
        if jobs.is_empty() {
            refuse!("{} isn't one of the mod's specs, which are named spec/**/*_spec.lua", spec.display());
        }
        Ok(Plan::Test { request, jobs })
    }

    fn setup(&self) -> Result<Setup> {
        let game = self.game.as_deref().filter(|game| !game.is_empty()).map(Game::named).transpose()?;
        let overrides = match &self.set {
            Json::Null => Some(Vec::new()),
            Json::Object(values) => Some(overrides_by_key(values)),
            Json::Array(pairs) => pairs.iter().map(|pair| pair.as_str()?.parse().ok()).collect(),
            _ => None,
        };
        let Some(overrides) = overrides else {
            refuse!(r#"write `set` as in {{"factor": 3}} or ["factor=3"]"#)
        };
        let mut setup = Setup { game, seed: self.seed, overrides, ..Setup::default() };
        match self.max_seconds {
            Some(seconds @ 0.1..=1e6) => setup.limits.time = Duration::from_secs_f64(seconds),
            Some(_) => refuse!("`maxSeconds` must be from 0.1 to 1000000"),
            None => {}
        }
        Ok(setup)
    }
}

impl Plan {
    pub fn time_limit(&self) -> Duration {
        let (Self::Play { setup, .. } | Self::Test { request: spec::Request { setup, .. }, .. }) = self;
        setup.limits.time
    }
}

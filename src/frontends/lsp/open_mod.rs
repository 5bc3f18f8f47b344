//! One mod that has a file open: what reading finds in it now, and what its last play found.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use super::Options;
use super::play::Input;
use super::play::{Finished, Played, Playing, same_place};
use crate::commands::check::Example;
use crate::commands::check::{self, Versions};
use crate::host::Monitor;
use crate::package::{Package, Sources, Unsaved, choose_game, dependency_findings, discover};
use crate::{Error, Finding, Result};

pub struct OpenMod {
    pub root: PathBuf,
    /// Its own folder, then those of the mods beside it that it depends on.
    paths: Vec<PathBuf>,
    /// As the editor has it now, or why it can't be read.
    pub package: Result<Package, String>,
    read: Vec<Finding>,
    playing: Option<Playing>,
    played: Option<Played>,
    /// What reading finds, then what the last play found on lines that haven't changed since.
    pub findings: Vec<Finding>,
    /// What the last play wrote, on the lines of the current text.
    pub writes: Vec<Example>,
    news: News,
}

/// What has happened since the editor last heard of the mod. Each needs the work of those before it too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum News {
    None,
    Played,
    Edited,
    Saved,
}

impl OpenMod {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            paths: vec![root.to_owned()],
            package: Err(String::new()),
            read: Vec::new(),
            playing: None,
            played: None,
            findings: Vec::new(),
            writes: Vec::new(),
            news: News::Saved,
        }
    }

    pub fn reads(&self, path: &Path) -> bool {
        self.paths.iter().any(|folder| path.starts_with(folder))
    }

    pub fn has_news(&self) -> bool {
        self.news > News::None
    }

    pub fn note_edit(&mut self) {
        self.news = self.news.max(News::Edited);
    }

    pub fn note_save(&mut self) {
        self.news = News::Saved;
    }

    /// Returns whether it is the play that was started last.
    pub fn take_play(&mut self, finished: Finished) -> bool {
        let Some(playing) = self.playing.take_if(|playing| playing.gave(&finished)) else { return false };
        self.played = Some(playing.into_played(finished));
        self.news = self.news.max(News::Played);
        true
    }

    pub fn catch_up(&mut self, unsaved: Unsaved, options: &Options, inputs: &Sender<Input>) {
        let news = std::mem::replace(&mut self.news, News::None);
        if news == News::Saved {
            self.paths = with_dependencies(&self.root, unsaved.clone());
        }
        let request = check::Request {
            each: false,
            sources: Sources { paths: self.paths.clone(), unsaved },
            setup: options.setup.clone(),
            versions: Versions::One,
            play: false,
        };
        if news >= News::Edited {
            let failed = || Err(Error::Request("towerhost failed while it read this mod".into()));
            (self.package, self.read) =
                match catch_unwind(AssertUnwindSafe(|| read(&request))).unwrap_or_else(|_| failed()) {
                    Ok((package, findings)) => (Ok(package), findings),
                    Err(error) => (Err(error.to_string()), Vec::new()),
                };
        }
        let Ok(package) = &self.package else { return (self.findings, self.writes) = Default::default() };
        if news == News::Saved {
            let whole = check::Request { versions: Versions::default(), play: options.play, ..request };
            self.playing = Some(Playing::start(whole, package, &self.read, inputs.clone()));
        }
        let (played, writes) =
            self.played.as_ref().map(|played| played.moved_to(package)).unwrap_or_default();
        let only_played =
            played.into_iter().filter(|played| !self.read.iter().any(|read| same_place(read, played)));
        (self.findings, self.writes) = (self.read.iter().cloned().chain(only_played).collect(), writes);
    }
}

/// The first of the request's mods, and what reading finds in it.
fn read(request: &check::Request) -> Result<(Package, Vec<Finding>)> {
    let mut mods = request.sources.discover()?;
    let mut findings = check::run_on(&mods, request, &Monitor::default(), |_| {})?.findings;
    let package = mods.packages.swap_remove(0);
    findings.retain(|finding| finding.mod_id.as_ref() == Some(&package.id));
    Ok((package, findings))
}

/// The game would find a mod's dependencies beside it, so they mustn't be reported as missing.
fn with_dependencies(root: &Path, unsaved: Unsaved) -> Vec<PathBuf> {
    let beside = || {
        let package = Sources { paths: vec![root.to_owned()], unsaved }.discover().ok()?.packages.pop()?;
        let alone = std::slice::from_ref(&package);
        // The folder above may be a user's whole home, so it is searched only for a mod that lacks something.
        dependency_findings(&package, alone, &[], choose_game(None, alone).0).first()?;
        let others = discover(&[root.parent()?.to_owned()]).ok()?;
        Some(others.needed_by(&package).packages.iter().map(|package| package.files.root.clone()).collect())
    };
    beside().unwrap_or_else(|| vec![root.to_owned()])
}

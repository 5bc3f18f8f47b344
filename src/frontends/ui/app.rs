//! The state that all requests and threads share.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use tokio::sync::watch;

use super::parts::Changes;
use super::parts::{Checked, Curves, Playthrough, Slot, Tower};
use super::workspace::Workspace;
use super::{Plan, view};
use crate::Result;
use crate::base::threads::locked;
use crate::commands::live::ModsOnDisk;
use crate::commands::live::tower::running;
use crate::host::Saves;

/// The newest JSON of one kind, which each tab follows.
pub type Topic = watch::Sender<Arc<str>>;

pub struct App {
    workspace: Mutex<Workspace>,
    session: Topic,
    pub curve: Slot<Curves>,
    pub playthrough: Slot<Playthrough>,
    pub tower: Slot<Tower>,
    pub network: Slot<running::Response>,
    pub changes: Slot<Changes>,
    pub findings: Slot<Checked>,
    pub mods_folder: Option<PathBuf>,
    poll: bool,
    saves: Mutex<Option<Saves>>,
}

impl App {
    pub fn start(plan: Plan) -> Result<Arc<Self>> {
        let mut workspace = Workspace::default();
        workspace.setup = plan.setup;
        let app = Arc::new(Self {
            session: Topic::new(view::session(&workspace).to_string().into()),
            workspace: Mutex::new(workspace),
            curve: Slot::default(),
            playthrough: Slot::default(),
            tower: Slot::default(),
            network: Slot::default(),
            changes: Slot::default(),
            findings: Slot::default(),
            mods_folder: plan.mods_folder,
            poll: plan.poll,
            saves: Mutex::default(),
        });
        if !plan.paths.is_empty() {
            app.open(plan.paths, false)?;
        }
        Slot::keep(&app, |app| &app.curve);
        Slot::keep(&app, |app| &app.playthrough);
        Slot::keep(&app, |app| &app.tower);
        Slot::keep(&app, |app| &app.network);
        Slot::keep(&app, |app| &app.changes);
        Slot::keep(&app, |app| &app.findings);
        Ok(app)
    }

    pub fn topics(&self) -> [(&'static str, &Topic); 7] {
        [
            ("session", &self.session),
            ("curve", &self.curve.topic),
            ("playthrough", &self.playthrough.topic),
            ("tower", &self.tower.topic),
            ("network", &self.network.topic),
            ("changes", &self.changes.topic),
            ("findings", &self.findings.topic),
        ]
    }

    /// An edit made through this isn't sent to the tabs; [`change`](Self::change) sends it. Lock it before any slot.
    pub fn workspace(&self) -> MutexGuard<'_, Workspace> {
        locked(&self.workspace)
    }

    /// Changes the workspace and tells the tabs. The curve follows at once, and the other parts when a tab asks.
    pub fn change<T>(&self, change: impl FnOnce(&mut Workspace) -> T) -> T {
        let mut workspace = self.workspace();
        let result = change(&mut workspace);
        self.curve.ask();
        self.session.send_replace(view::session(&workspace).to_string().into());
        result
    }

    pub fn open(self: &Arc<Self>, paths: Vec<PathBuf>, is_player: bool) -> Result<()> {
        let (on_disk, app, followed) = (ModsOnDisk::read(&paths)?, self.clone(), paths.clone());
        self.change(|workspace| {
            let saves = on_disk.follow(paths.clone(), self.poll, move |on_disk| {
                app.change(|workspace| (workspace.paths == followed).then(|| workspace.take_files(on_disk)));
            })?;
            workspace.open(paths, on_disk)?;
            workspace.is_player = is_player;
            *locked(&self.saves) = Some(saves);
            self.curve.clear();
            self.playthrough.clear();
            self.tower.clear();
            self.network.clear();
            self.changes.clear();
            self.findings.clear();
            Ok(())
        })
    }

    /// Reads the mods after a write of our own, without waiting for the watcher.
    pub fn read_again(&self) {
        self.change(|workspace| workspace.take_files(ModsOnDisk::read(&workspace.paths).unwrap_or_default()));
    }
}

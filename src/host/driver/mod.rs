//! The `game` API. Scenarios, specs and the console each run in a Lua state of their own, plain and strict.

mod arguments;
mod calls;
mod objects;
mod show;
mod signatures;

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use crate::host::bridge::Compiled;
use crate::host::bridge::{Exit, Label, Role, Sandbox, SandboxState};
use crate::package::{File, Files};
use crate::{Host, Result, Value};

/// The Lua that `run` and `watch` play.
#[derive(Clone)]
pub struct Scenario {
    pub file: Arc<File>,
    /// Where its `require` looks.
    folder: Option<std::path::PathBuf>,
}

impl Scenario {
    pub const LABEL: &str = "the scenario";

    pub fn sample_tower() -> Self {
        Self::inline("sample tower", include_str!("../../../lua/sample_tower.lua"))
    }

    pub fn inline(name: &str, source: &str) -> Self {
        Self { file: Arc::new(File::new(name, name, source.into())), folder: None }
    }

    pub fn read(path: &std::path::Path) -> Result<Self> {
        Ok(Self {
            file: Arc::new(File::read(path)?),
            folder: path.parent().map(|folder| std::path::Path::new(".").join(folder)),
        })
    }

    pub fn driver(&self, host: &Host) -> Result<Driver> {
        Driver::new(host, self.folder.iter().map(|folder| Arc::new(Files::in_folder(folder))).collect())
    }

    /// Runs it in a state of its own. If it fails, that is reported as a finding.
    pub fn play(&self, host: &Host) -> Result<()> {
        self.driver(host)?.run_and_report(&self.file, Self::LABEL).map(drop)
    }
}

/// A script's state, with `game` in it.
pub struct Driver {
    pub sandbox: Rc<Sandbox>,
}

impl Driver {
    /// The script's `require` looks in `folders`.
    pub fn new(host: &Host, folders: Vec<Arc<Files>>) -> Result<Self> {
        static COMPILED: Compiled = Compiled::new();
        let sandbox = Sandbox::new(host.inner.shared.clone(), Role::Script { folders })?;
        sandbox.run_builtin(include_str!("../../../lua/driver.lua"), &COMPILED, &calls::tables(host))?;
        sandbox.with_stack(objects::install);
        Ok(Self { sandbox })
    }

    /// Runs a file and gives what it returns.
    pub fn run(&self, file: &Arc<File>, label: &'static str) -> Result<Vec<Value>> {
        Ok(self.sandbox.run_file(file, &Label::Borrowed(label), &[])?)
    }

    /// Like [`run`](Self::run), with a failure as a finding.
    pub fn run_and_report(&self, file: &Arc<File>, label: &'static str) -> Result<Vec<Value>> {
        match self.run(file, label) {
            Err(crate::Error::Script(finding)) => {
                self.sandbox.state().shared.report(*finding);
                Ok(Vec::new())
            }
            other => other,
        }
    }
}

impl Host {
    /// Runs Lua with the `game` driver in a state of its own, and gives what it returns. `name` stands for its
    /// file in messages.
    ///
    /// # Errors
    /// [`Error::Script`](crate::Error::Script) if it doesn't compile, raises or passes a limit.
    pub fn run_scenario(&self, name: &str, source: &str) -> Result<Vec<Value>> {
        let scenario = Scenario::inline(name, source);
        scenario.driver(self)?.run(&scenario.file, Scenario::LABEL)
    }
}

/// The host of a script's state.
fn host_of(state: &SandboxState) -> Result<Host, Exit> {
    let inner =
        state.shared.dispatch.upgrade().and_then(|dispatch| (dispatch as Rc<dyn Any>).downcast().ok());
    inner.map(|inner| Host { inner }).ok_or_else(|| Exit::Error("the host is gone".into()))
}

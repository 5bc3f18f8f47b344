//! `towerhost new`.

use std::path::PathBuf;

use super::options::Output;
use crate::Result;
use crate::commands::scaffold;
use crate::frontends::report::style::quote;

#[derive(clap::Args)]
pub struct New {
    /// The mod's folder, whose name becomes its id
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    output: Output,
}

impl New {
    pub fn execute(self) -> Result<bool> {
        let id = scaffold::new(&self.folder)?.id;
        let folder = quote(&self.folder.to_string_lossy());
        self.output.report().notice(&format!(
            "Started the mod {id}. Next: towerhost ui {folder} to tune it by eye, or towerhost run {folder}."
        ));
        Ok(false)
    }
}

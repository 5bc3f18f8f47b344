//! `towerhost init`.

use std::path::PathBuf;

use super::options::{Output, chosen_game};
use crate::Result;
use crate::commands::scaffold::{self, Scaffolded};

#[derive(clap::Args)]
pub struct Init {
    /// A mod folder, or a folder of them
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The version that the types describe [default: the newest that the mod accepts]
    #[arg(long, value_name = "VERSION")]
    game: Option<String>,
    /// Make the types from the modding kit's lua-typing folder
    #[arg(long, value_name = "DIR")]
    typings: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Init {
    pub fn execute(self) -> Result<bool> {
        let game = chosen_game(self.game.as_deref(), self.typings.as_deref())?;
        let report = self.output.report();
        for Scaffolded { id, game, added, kept } in scaffold::init(&self.path, game)? {
            if !added.is_empty() {
                report.notice(&format!("Added to {id}, for game {game}: {}.", added.join(", ")));
            }
            if !kept.is_empty() {
                report.notice(&format!(
                    "Left as they are in {id}: {}. To renew one, delete it first.",
                    kept.join(", ")
                ));
            }
        }
        Ok(false)
    }
}

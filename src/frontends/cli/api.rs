//! `towerhost api`.

use std::path::PathBuf;

use super::options::chosen_game;
use crate::base::error::refuse;
use crate::commands::reference;
use crate::frontends::report::{self, Format, Report};
use crate::package::discover;
use crate::{Game, Result};

#[derive(clap::Args)]
pub struct Api {
    /// A class, a Class.member, a hook, `game` for the driver, `devices`, `users` or `floors` or the name of one, or words to search for; with --changes, mods [default: the hooks and globals]
    #[arg(value_name = "NAME")]
    words: Vec<String>,
    /// List what one game version added to another, and what it took away; with a mod, only what touches it
    #[arg(long, value_name = "FROM..TO", conflicts_with = "game")]
    changes: Option<String>,
    /// Show only what this version has [default: what any known version has]
    #[arg(long, value_name = "VERSION")]
    game: Option<String>,
    /// Read the API from the modding kit's lua-typing folder; with --changes, that of TO
    #[arg(long, value_name = "DIR")]
    typings: Option<PathBuf>,
    /// [default: human]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
}

impl Api {
    pub fn execute(self) -> Result<bool> {
        let report = Report { format: self.format.unwrap_or(Format::Human), deny_warnings: false };
        let game = |version: Option<&str>| chosen_game(version, self.typings.as_deref());
        let Some(range) = &self.changes else {
            let request =
                reference::Request { name: self.words.join(" "), game: game(self.game.as_deref())? };
            report::api::answer(&reference::run(&request)?, report);
            return Ok(false);
        };
        let Some((from, to)) = range.split_once("..") else {
            refuse!("write --changes as FROM..TO, such as 0.10.11..0.13.4");
        };
        let from = Game::named(from)?;
        let to = game(Some(to.trim()).filter(|to| !to.is_empty()))?;
        let to = to.or(Game::known().next_back()).expect("some versions are built in");
        let mut changes = reference::changes(from, to);
        if !self.words.is_empty() {
            let mods = discover(&Vec::from_iter(self.words.iter().map(PathBuf::from)))?;
            changes.keep_used_by(&mods.packages, [from, to])?;
        }
        report::api::changes(from, to, &changes, report);
        Ok(false)
    }
}

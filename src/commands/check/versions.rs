//! Which game versions a mod is checked in.

use serde::{Deserialize, Serialize};

use super::Request;
use crate::Game;
use crate::package::Package;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Versions {
    /// Each known version in the mod's range. Like `One` if the setup names a game, or the range holds none.
    #[default]
    Claimed,
    /// The setup's game, or else the newest that the most mods accept.
    One,
    All,
}

impl Request {
    /// Oldest first. `usual` is the version that the other commands would choose.
    pub(super) fn games_for(&self, package: &Package, usual: Game) -> Vec<Game> {
        let games: Vec<Game> = match self.versions {
            Versions::All => Game::known().collect(),
            Versions::Claimed if self.setup.game.is_none() && package.game_range().is_some() => {
                Game::known().filter(|game| package.accepts(*game)).collect()
            }
            _ => Vec::new(),
        };
        if games.is_empty() { vec![usual] } else { games }
    }
}

/// Each version once, oldest first.
pub fn distinct(games: impl IntoIterator<Item = Game>) -> Vec<Game> {
    let mut games: Vec<Game> = games.into_iter().collect();
    games.sort_by_cached_key(|game| game.number());
    games.dedup();
    games
}

/// The end of the banner's reason, which names the other versions that are tried.
pub fn besides(usual: Game, games: impl Iterator<Item = Game>) -> String {
    let others: Vec<&str> =
        distinct(games.filter(|game| *game != usual)).into_iter().map(Game::version).collect();
    if others.is_empty() { String::new() } else { format!("; also {}", others.join(", ")) }
}

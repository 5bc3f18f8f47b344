//! `towerhost lsp`.

use super::options::Simulation;
use crate::Result;
use crate::frontends::lsp;

#[derive(clap::Args)]
pub struct Lsp {
    /// Only read mods, and run none of their code
    #[arg(long)]
    no_play: bool,
    /// Leave out what lua-language-server reports and completes, for an editor that runs both
    #[arg(long)]
    beside_luals: bool,
    /// Some editors pass this to any server
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    simulation: Simulation,
}

impl Lsp {
    pub fn execute(self) -> Result<bool> {
        let options = lsp::Options {
            setup: self.simulation.setup()?,
            play: !self.no_play,
            beside_luals: self.beside_luals,
        };
        // The protocol asks for status 1 if the editor leaves without a shutdown.
        Ok(!lsp::serve(options)?)
    }
}

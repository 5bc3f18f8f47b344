//! `towerhost lsp`

use crate::Result;
use crate::error::refuse;

#[derive(clap::Args)]
pub struct Lsp {}

impl Lsp {
    pub fn execute(self) -> Result<bool> {
        refuse!("`lsp` isn't built yet")
    }
}

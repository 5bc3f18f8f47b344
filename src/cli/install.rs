//! `towerhost install`

use crate::Result;
use crate::error::refuse;

#[derive(clap::Args)]
pub struct Install {}

impl Install {
    pub fn execute(self) -> Result<bool> {
        refuse!("`install` isn't built yet")
    }
}

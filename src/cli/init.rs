//! `towerhost init`

use crate::Result;
use crate::error::refuse;

#[derive(clap::Args)]
pub struct Init {}

impl Init {
    pub fn execute(self) -> Result<bool> {
        refuse!("`init` isn't built yet")
    }
}

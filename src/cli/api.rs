//! `towerhost api`

use crate::Result;
use crate::error::refuse;

#[derive(clap::Args)]
pub struct Api {}

impl Api {
    pub fn execute(self) -> Result<bool> {
        refuse!("`api` isn't built yet")
    }
}

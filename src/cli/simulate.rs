//! `towerhost simulate`

use crate::Result;
use crate::error::refuse;

#[derive(clap::Args)]
pub struct Simulate {}

impl Simulate {
    pub fn execute(self) -> Result<bool> {
        refuse!("`simulate` isn't built yet")
    }
}

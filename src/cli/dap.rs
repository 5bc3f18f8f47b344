//! `towerhost dap`

use crate::Result;
use crate::error::refuse;

#[derive(clap::Args)]
pub struct Dap {}

impl Dap {
    pub fn execute(self) -> Result<bool> {
        refuse!("`dap` isn't built yet")
    }
}

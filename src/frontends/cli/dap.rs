//! `towerhost dap`.

use crate::Result;

#[derive(clap::Args)]
pub struct Dap {}

impl Dap {
    pub fn execute(self) -> Result<bool> {
        crate::frontends::dap::serve().map(|()| false)
    }
}

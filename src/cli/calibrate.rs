//! `towerhost calibrate`

use crate::Result;
use crate::error::refuse;

#[derive(clap::Args)]
pub struct Calibrate {}

impl Calibrate {
    pub fn execute(self) -> Result<bool> {
        refuse!("`calibrate` isn't built yet")
    }
}

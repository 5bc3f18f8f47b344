//! `towerhost ui`

use crate::Result;
use crate::error::refuse;

#[derive(clap::Args)]
pub struct Ui {}

impl Ui {
    pub fn execute(self) -> Result<bool> {
        refuse!("`ui` isn't built yet")
    }
}

//! `towerhost install`.

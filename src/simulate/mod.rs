//! `towerhost simulate`.

//! `towerhost calibrate`.

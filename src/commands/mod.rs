//! One module for each job, from a plain request to a plain response. Nothing here parses flags or prints.

pub mod calibrate;
pub mod check;
pub mod configure;
pub mod curve;
pub mod declare;
pub mod diff;
pub mod fix;
pub mod install;
pub mod live;
pub mod pack;
pub mod reference;
pub mod revision;
pub mod scaffold;
pub mod simulate;
pub mod solve;
pub mod spec;
pub mod worker;
pub mod writing;

//! The integration tests, in one program so that they link once.

mod bridge;
mod check;
mod config;
mod contests;
mod curve;
mod docs;
mod driver;
mod drops;
mod embedding;
mod files;
mod findings;
mod properties;
mod released;
mod run;
mod sandbox;
mod shipping;
mod specs;
mod support;
mod watch;
mod world;

// Compiled here, the bundled extensions can reach nothing but the library's public API.
#[allow(dead_code)]
#[path = "../../src/extensions/mod.rs"]
mod extensions;
#[path = "../../src/rewards/mod.rs"]
mod rewards;

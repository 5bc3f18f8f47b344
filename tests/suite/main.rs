//! The integration tests, in one program so that they link once.

mod agreement;
mod api;
mod bridge;
mod busted;
mod calibrate;
mod callbacks;
mod check;
mod config;
mod conflicts;
mod content;
mod contests;
mod curve;
mod dap;
mod diff;
mod docs;
mod driver;
mod drops;
mod embedding;
mod files;
mod findings;
mod fixes;
mod game_cost;
mod generated;
mod godot;
mod init;
mod install;
mod layers;
mod life;
mod limits;
mod lsp;
mod messages;
mod network;
mod places;
mod playing;
mod processes;
mod properties;
mod reading;
mod release;
mod results;
mod run;
mod sandbox;
mod shipping;
mod simulate;
mod solve;
mod specs;
mod stored;
mod support;
mod tower;
mod ui;
mod values;
mod watch;
mod world;
mod writing;

// Compiled here, the bundled extensions can reach nothing but the library's public API.
#[allow(dead_code)]
#[path = "../../src/host/extensions/mod.rs"]
mod extensions;

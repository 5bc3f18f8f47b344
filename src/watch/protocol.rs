//! What the supervisor and the worker say to each other: one line of JSON a message.

use std::io::{BufRead, Write};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// With `more_may_follow`, Lua that doesn't compile is answered with `Incomplete` or `Malformed`, and no error shows.
    Run {
        source: String,
        more_may_follow: bool,
    },
    Complete(String),
    Reload,
}

#[derive(Serialize, Deserialize)]
pub enum Response {
    Output(String),
    /// The worker has taken up a request, which mustn't be sent again if it then gets stuck.
    Began,
    Done,
    Incomplete,
    Malformed,
    Completions(Vec<String>),
    Quit,
    Stuck(Option<Hold>),
}

/// A mod or the scenario that got stuck. It stays out until one of its files is saved after `since`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hold {
    /// `None` for the scenario.
    pub mod_id: Option<String>,
    pub since: SystemTime,
}

/// A failure means that the other process is gone, which its reader finds out.
pub fn send(to: &mut impl Write, message: &impl Serialize) {
    let line = serde_json::to_string(message).expect("messages are plain data") + "\n";
    _ = to.write_all(line.as_bytes()).and_then(|()| to.flush());
}

pub fn receive<T: DeserializeOwned>(from: impl BufRead) -> impl Iterator<Item = T> {
    from.lines().map_while(Result::ok).filter_map(|line| serde_json::from_str(&line).ok())
}

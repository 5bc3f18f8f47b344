//! What a finding may carry besides its own place: other places, and edits.

use serde::{Deserialize, Serialize};

/// A second place that a finding points to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Related {
    /// The mod's id.
    #[serde(rename = "mod")]
    pub mod_id: Option<String>,
    /// The file's name inside that mod.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
    /// What happens there.
    pub message: String,
}

/// Edits that mend a finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// What the edits do, as a menu would say it.
    pub title: String,
    /// Whether the edits are certain to be right, so that they may be applied unseen.
    pub safe: bool,
    /// They don't overlap.
    pub edits: Vec<Edit>,
}

/// New text for a span of one of the mod's files. Lines and columns count as a finding's do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    /// The file's name inside the mod.
    pub file: String,
    /// The line on which the span starts.
    pub line: u32,
    /// The column at which it starts.
    pub column: u32,
    /// The line on which it ends.
    pub end_line: u32,
    /// The column just past it.
    pub end_column: u32,
    /// What takes its place.
    pub text: String,
}

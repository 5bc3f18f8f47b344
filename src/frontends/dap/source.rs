//! Files and lines, as the client names them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

/// How the client counts, as it said in `initialize`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Counting {
    lines_start_at1: bool,
    columns_start_at1: bool,
}

impl Default for Counting {
    fn default() -> Self {
        Self { lines_start_at1: true, columns_start_at1: true }
    }
}

impl Counting {
    pub fn client_line(self, line: u32) -> u32 {
        line.saturating_sub(u32::from(!self.lines_start_at1))
    }

    pub fn lua_line(self, line: u32) -> u32 {
        line.saturating_add(u32::from(!self.lines_start_at1))
    }

    pub fn first_column(self) -> u32 {
        self.columns_start_at1.into()
    }
}

/// One path for a file, whatever links lead to it and, on Windows, however its drive and folders are spelled.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The protocol's `Source` for a file on disk. Links aren't followed, so that the editor finds the tab that it has open.
pub fn on_disk(path: &Path) -> Option<Json> {
    let path = std::path::absolute(path).ok().filter(|path| path.is_file())?;
    Some(json!({"name": path.file_name()?.to_string_lossy(), "path": path.to_string_lossy()}))
}

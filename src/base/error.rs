//! The library's one error type.

use std::io::ErrorKind;
use std::path::PathBuf;

use crate::Finding;

/// Why a request to the host failed. A mod's own mistakes are [`Finding`]s, not errors.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file or folder couldn't be read or written.
    #[error("{}: {}", path.display(), explain(cause))]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A path holds no Lua mod, or is a zip that can't be used.
    #[error("{}: {reason}", path.display())]
    NoMod {
        /// The path that was given.
        path: PathBuf,
        /// What was found in place of a mod.
        reason: String,
    },
    /// The game version is unknown, or its typings can't be used.
    #[error("{0}")]
    Game(String),
    /// A configuration key is unknown, or its value isn't allowed.
    #[error("{0}")]
    Config(String),
    /// A call named something that the world lacks, or gave a value of the wrong type.
    #[error("{0}")]
    Request(String),
    /// Lua code that the caller ran, such as a scenario, failed.
    #[error("{}", .0.message)]
    Script(Box<Finding>),
    /// The Lua engine couldn't be set up.
    #[error("the Lua engine failed: {0}")]
    Engine(String),
}

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// For `map_err`: ties a system error to its path.
    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }
}

/// The system's errors in plain words. Ours have their words already.
fn explain(cause: &std::io::Error) -> String {
    if cause.get_ref().is_some() { cause.to_string() } else { describe(cause.kind()) }
}

pub(crate) fn describe(kind: ErrorKind) -> String {
    match kind {
        ErrorKind::NotFound => "there is no such file or folder".into(),
        ErrorKind::PermissionDenied => {
            "permission is denied; it may be read-only, or open in another program".into()
        }
        ErrorKind::IsADirectory => "it is a folder, where a file is needed".into(),
        ErrorKind::NotADirectory => "a part of its path is a file, where a folder is needed".into(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "the disk is full".into(),
        ErrorKind::FileTooLarge => "it would pass the system's limit on a file's size".into(),
        ErrorKind::InvalidFilename => {
            "its name is too long, or has a character that this system forbids".into()
        }
        other => format!("the system refused it ({other})"),
    }
}

impl From<mlua::Error> for Error {
    fn from(error: mlua::Error) -> Self {
        Self::Engine(error.to_string())
    }
}

/// Returns an [`Error::Request`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::Error::Request(format!($($message)*)).into()) };
}
pub(crate) use refuse;

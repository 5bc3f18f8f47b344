//! The library's one error type.

use std::path::PathBuf;

use crate::Finding;

/// Why a request to the host failed. A mod's own mistakes are [`Finding`]s, not errors.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder couldn't be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A path holds no Lua mod, or is a zip that can't be used.
    #[error("{}: {reason}", path.display())]
    #[non_exhaustive]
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

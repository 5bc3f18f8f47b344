//! What the host tells an author about a mod.

mod merge;
mod parts;

use std::fmt;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Deserializer, Serialize};

pub(crate) use merge::{Identity, merge, new_findings};
pub use parts::{Edit, Fix, Related};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing, and costs the author nothing.
    Note,
    /// The mod runs, but not as written.
    Warning,
    /// Code failed or didn't run.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A kind of finding, such as `unknown-member`. `docs/findings.md` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Code {
    name: &'static str,
    #[serde(skip)]
    severity: Severity,
}

macro_rules! codes {
    ($($constant:ident = $name:literal, $severity:ident;)*) => {
        impl Code {
            $(#[doc = concat!("`", $name, "`")]
            pub const $constant: Self = Self::new($name, Severity::$severity);)*

            const BUILT_IN: &[Self] = &[$(Self::$constant),*];
        }
    };
}

codes! {
    SYNTAX_ERROR = "syntax-error", Error;
    LUA_ERROR = "lua-error", Error;
    BAD_MANIFEST = "bad-manifest", Error;
    LIMIT_EXCEEDED = "limit-exceeded", Error;
    STALE_HANDLE = "stale-handle", Error;
    DEAD_HOOK = "dead-hook", Warning;
    UNKNOWN_MEMBER = "unknown-member", Warning;
    UNDEFINED_GLOBAL = "undefined-global", Warning;
    BAD_CALL = "bad-call", Warning;
    IGNORED_WRITE = "ignored-write", Warning;
    BAD_NUMBER = "bad-number", Warning;
    UNCONVERTIBLE_VALUE = "unconvertible-value", Warning;
    SWALLOWED_ERROR = "swallowed-error", Warning;
    ONE_SHOT_CALLBACK = "one-shot-callback", Warning;
    FREED_OBJECT = "freed-object", Warning;
    BANNED_ACCESS = "banned-access", Warning;
    HEAP_BUDGET = "heap-budget", Warning;
    GAME_TIMEOUT = "game-timeout", Warning;
    MISSING_MODULE = "missing-module", Warning;
    TRUNCATED_MODULE = "truncated-module", Warning;
    CONFIG_UNREAD = "config-unread", Warning;
    CONFIG_MISMATCH = "config-mismatch", Warning;
    DEPENDENCY = "dependency", Warning;
    KEY_REPEAT = "key-repeat", Warning;
    RELOAD_UNSAFE = "reload-unsafe", Warning;
    SAVE_UNSAFE = "save-unsafe", Warning;
    KEY_WHILE_TYPING = "key-while-typing", Warning;
    UNUSABLE = "unusable", Warning;
    UNRELIABLE_TIME = "unreliable-time", Warning;
    CONFLICT = "conflict", Warning;
    DUPLICATE_HOOK = "duplicate-hook", Warning;
    INERT_MOD = "inert-mod", Warning;
    COLLECTOR_STOPPED = "collector-stopped", Warning;
    UNMODELLED = "unmodelled", Note;
    UNSTABLE_ORDER = "unstable-order", Note;
    UNREACHED = "unreached", Note;
    HOST_ONLY = "host-only", Note;
    UNSEEDED_RANDOM = "unseeded-random", Note;
}

impl Code {
    /// A code of an extension's own, with the severity that its findings start with.
    pub const fn new(name: &'static str, severity: Severity) -> Self {
        Self { name, severity }
    }

    /// The code as it is printed.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

/// An extension's code comes back with the severity of a warning. Each finding has its own severity beside its code.
impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        static OTHERS: Mutex<Vec<Code>> = Mutex::new(Vec::new());
        let name = String::deserialize(deserializer)?;
        let mut others = OTHERS.lock().unwrap_or_else(PoisonError::into_inner);
        let known = Self::BUILT_IN.iter().chain(others.iter()).find(|code| code.name == name).copied();
        Ok(known.unwrap_or_else(|| *others.push_mut(Self::new(name.leak(), Severity::Warning))))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// One thing that is wrong, or that the host only guesses. The host reports each code, place and subject once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// What kind of finding it is.
    pub code: Code,
    /// How much it matters.
    pub severity: Severity,
    /// The mod's id; `None` for a scenario or a spec.
    #[serde(rename = "mod")]
    pub mod_id: Option<String>,
    /// The file's name inside the mod, with `/` between folders.
    pub file: Option<String>,
    /// The line, counted from 1.
    pub line: Option<u32>,
    /// What happened.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The column, counted in characters from 1, where it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// The line on which the code that it is about ends, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_line: Option<u32>,
    /// The column just past that code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_column: Option<u32>,
    /// The file's path, starting from the path that the mod was loaded by.
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "lossy_path")]
    pub path: Option<PathBuf>,
    /// The text of the line.
    #[serde(rename = "source", skip_serializing_if = "Option::is_none")]
    pub source_line: Option<String>,
    /// The hook or callback that was running.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook: Option<String>,
    /// The mod's own stack frames, innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<String>,
    /// Lua that reproduces the finding when run as a scenario.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
    /// The game versions that it holds for, when several were tried.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub games: Vec<String>,
    /// Other places that have a part in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    /// The edits that would mend it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) subject: String,
    /// The name that the subject was probably meant to be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) meant: Option<String>,
    /// Its fix wakes dead code, and is safe only if play shows the same game with it.
    #[serde(skip)]
    pub(crate) awaits_play: bool,
}

fn lossy_path<S: serde::Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(serializer)
}

impl Finding {
    /// A finding with the code's usual severity and no place yet.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: code.severity,
            mod_id: None,
            file: None,
            line: None,
            message: message.into(),
            help: None,
            column: None,
            end_line: None,
            end_column: None,
            path: None,
            source_line: None,
            hook: None,
            frames: Vec::new(),
            scenario: None,
            games: Vec::new(),
            related: Vec::new(),
            fix: None,
            subject: String::new(),
            meant: None,
            awaits_play: false,
        }
    }

    /// Adds the line that gives the fix.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Places it in one of the mod's files.
    #[must_use]
    pub fn at(mut self, file: impl Into<String>, line: u32) -> Self {
        self.file = Some(file.into());
        self.line = Some(line);
        self
    }

    /// Names what it is about, which tells it from another of the same code on the same line.
    #[must_use]
    pub fn about(mut self, subject: impl Into<String>) -> Self {
        self.subject = subject.into();
        self
    }

    pub(crate) fn column(mut self, column: u32) -> Self {
        self.column = Some(column);
        self
    }

    pub(crate) fn severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }

    /// Lowers it to a note when it costs the author nothing.
    pub(crate) fn note_if(self, harmless: bool) -> Self {
        if harmless { self.severity(Severity::Note) } else { self }
    }

    /// Guesses the right name. Where the wrong one stands in the source, reading offers to replace it.
    pub(crate) fn meaning(mut self, name: &str) -> Self {
        self.meant = Some(name.to_owned());
        self.help(format!("did you mean `{name}`?"))
    }

    /// Adds a fix that a person must look at, unless there are no edits.
    pub(crate) fn offer(mut self, title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        let edits = Vec::from_iter(edits);
        self.fix = (!edits.is_empty()).then(|| Fix { title: title.into(), safe: false, edits });
        self
    }

    /// Lets `check --fix` apply its fix unseen.
    pub(crate) fn safe_if(mut self, is_certain: bool) -> Self {
        self.fix.iter_mut().for_each(|fix| fix.safe = is_certain);
        self
    }

    /// Adds a second place in the same mod.
    pub(crate) fn related(mut self, file: &str, line: u32, message: impl Into<String>) -> Self {
        self.related.push(Related { mod_id: None, file: file.to_owned(), line, message: message.into() });
        self
    }
}

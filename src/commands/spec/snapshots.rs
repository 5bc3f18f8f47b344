//! One spec file's snapshots. `docs/testing.md` gives the format, which every later release must read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::SnapshotMode;
use super::jobs::Job;
use crate::base::error::refuse;
use crate::base::escape::safe;
use crate::commands::writing;
use crate::package::File;
use crate::{Error, Host, Result, Value};

const HEADER: &str = "towerhost snapshots, format 1";
const MOST_SHOWN: usize = 20;

pub struct Snapshots {
    path: PathBuf,
    mode: SnapshotMode,
    /// The values by their keys, or why the file can't be read. Then each check fails and nothing is written.
    stored: Result<BTreeMap<String, String>, String>,
    used: BTreeSet<String>,
    /// The keys whose values are new or changed.
    written: BTreeSet<String>,
    /// The values that the running test wants stored. They count only if it passes.
    pending: Vec<(String, String)>,
}

/// The name of a spec file's snapshot file.
pub fn file_of(spec: &str) -> String {
    let (folder, file) = spec.rsplit_once('/').unwrap_or(("spec", spec));
    format!("{folder}/__snapshots__/{}.snap", &file[..file.len() - ".lua".len()])
}

pub fn is_file(name: &str) -> bool {
    name.ends_with(".snap") && name.rsplit('/').nth(1) == Some("__snapshots__")
}

fn parse(text: &str) -> Result<BTreeMap<String, String>, String> {
    let mut lines = text.lines().map(str::trim_end).zip(1..).filter(|(line, _)| !line.is_empty());
    if lines.next().is_some_and(|(first, _)| first != HEADER) {
        return Err(format!("it doesn't start with `{HEADER}`; a newer towerhost may have written it"));
    }
    let mut entries = Vec::<(String, Vec<&str>)>::new();
    for (line, number) in lines {
        match (line.strip_prefix("## "), line.strip_prefix("  "), entries.last_mut()) {
            (Some(key), ..) => entries.push((key.to_owned(), Vec::new())),
            (_, Some(text), Some((_, value))) => value.push(text),
            _ => return Err(format!("line {number} is neither a `## name` nor an indented value")),
        }
    }
    Ok(entries.into_iter().map(|(key, lines)| (key, lines.join("\n"))).collect())
}

fn unreadable(path: &Path, cause: &str) -> Error {
    Error::Request(format!("{} can't be read: {cause}", path.display()))
}

/// The value as release 0.1.0 stored it, with U+FFFD for bytes that aren't UTF-8. Such a snapshot holds until an update.
fn as_utf8(value: &Value) -> Value {
    match value {
        Value::Bytes(bytes) => String::from_utf8_lossy(bytes).into_owned().into(),
        Value::List(items) => Value::List(items.iter().map(as_utf8).collect()),
        Value::Map(entries) => {
            let mut entries: Vec<_> =
                entries.iter().map(|(key, item)| (as_utf8(key), as_utf8(item))).collect();
            // String keys come last, and their order can change with their bytes.
            entries.sort_by(|(a, _), (b, _)| a.as_str().cmp(&b.as_str()));
            Value::Map(entries)
        }
        other => other.clone(),
    }
}

/// The text without the number in a generated name, as in `PropMod {name = "PropMod25"}`. It only counts objects.
fn without_serials(text: &str) -> String {
    let mut pieces = text.split(" {name = \"");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |done, piece| {
        let class = done.rsplit(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
        let rest = piece.strip_prefix(class).map_or(piece, |rest| rest.trim_start_matches(char::is_numeric));
        format!("{done} {{name = \"{rest}")
    })
}

/// A short diff: line by line if both have as many lines, and else all between their common start and end.
fn difference(stored: &str, actual: &str) -> String {
    let (old, new): (Vec<&str>, Vec<&str>) = (stored.lines().collect(), actual.lines().collect());
    let lines: Vec<String> = if old.len() == new.len() {
        old.iter()
            .zip(&new)
            .filter(|(old, new)| old != new)
            .flat_map(|(old, new)| [format!("- {old}"), format!("+ {new}")])
            .collect()
    } else {
        let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let end = old[start..]
            .iter()
            .rev()
            .zip(new[start..].iter().rev())
            .take_while(|(old, new)| old == new)
            .count();
        let middle = |lines: &[&str], sign: char| {
            lines[start..lines.len() - end].iter().map(|line| format!("{sign} {line}")).collect::<Vec<_>>()
        };
        [middle(&old, '-'), middle(&new, '+')].concat()
    };
    lines[..lines.len().min(MOST_SHOWN)].join("\n") + if lines.len() > MOST_SHOWN { "\nand more" } else { "" }
}

impl Snapshots {
    pub fn open(job: &Job, mode: SnapshotMode) -> Self {
        let (name, files) = (file_of(&job.file.name), &job.package.files);
        let stored = files
            .read_now(&name)
            .map_err(|error| error.to_string())
            .and_then(|file| parse(file.as_ref().map_or("", |file| &file.text)));
        // A zip can't be written to.
        let mode = if files.is_archive() { SnapshotMode::Compare } else { mode };
        Self {
            path: files.root.join(name),
            mode,
            stored,
            used: BTreeSet::new(),
            written: BTreeSet::new(),
            pending: Vec::new(),
        }
    }

    /// Compares a value with the stored one, or stores it. Returns a message if the two differ.
    pub fn check(&mut self, key: &str, host: &Host, value: &Value) -> Result<Option<String>> {
        // A true U+FFFD is spelled in bytes, so that one in a file always comes from `as_utf8`.
        let actual = host.show(value).replace(char::REPLACEMENT_CHARACTER, r"\239\191\189");
        let stored = self.stored.as_mut().map_err(|cause| unreadable(&self.path, cause))?;
        let key = safe(key).trim().to_owned();
        // Under --game all each version checks the same key. Only the first may update it; the others must agree.
        let is_first_use = self.used.insert(key.clone());
        let pending = self.pending.iter().find(|(known, _)| *known == key).map(|(_, value)| value);
        match (pending.or(stored.get(&key)), self.mode) {
            (Some(known), _) if without_serials(known) == without_serials(&actual) => return Ok(None),
            (Some(known), mode) if mode != SnapshotMode::Update && *known == host.show(&as_utf8(value)) => {
                return Ok(None);
            }
            (Some(known), mode) if mode != SnapshotMode::Update || !is_first_use => {
                return Ok(Some(format!(
                    "the value differs from its snapshot (-); if the new one (+) is right, run with --update\n{}",
                    difference(known, &actual)
                )));
            }
            (None, SnapshotMode::Compare) => refuse!(
                "there is no snapshot for this value, and none is written while debugging or while CI is set; run `towerhost test` locally and commit {}",
                self.path.display()
            ),
            _ => {}
        }
        self.pending.push((key, actual));
        Ok(None)
    }

    pub fn end_test(&mut self, has_passed: bool) {
        for (key, value) in self.pending.drain(..).filter(|_| has_passed) {
            self.stored.iter_mut().for_each(|stored| _ = stored.insert(key.clone(), value.clone()));
            self.written.insert(key);
        }
    }

    /// Writes the file if it changed, and returns the number of new or changed snapshots. With `prune`, an update
    /// also drops those that no test used.
    pub fn save(&self, prune: bool) -> Result<usize> {
        let Ok(stored) = &self.stored else { return Ok(0) };
        let is_dropped = |key: &String| {
            prune && self.mode == SnapshotMode::Update && stored.contains_key(key) && !self.used.contains(key)
        };
        if self.written.is_empty() && !stored.keys().any(is_dropped) {
            return Ok(0);
        }
        // Another run may have written the file meanwhile, so only this run's changes are put into it.
        writing::edit(&self.path, |bytes| {
            let now = File::new("", &self.path, bytes.to_vec());
            let mut entries = parse(&now.text).map_err(|cause| unreadable(&self.path, &cause))?;
            entries.retain(|key, _| !is_dropped(key));
            entries.extend(self.written.iter().map(|key| (key.clone(), stored[key].clone())));
            let entries =
                entries.iter().map(|(key, value)| format!("\n## {key}\n  {}\n", value.replace('\n', "\n  ")));
            Ok((format!("{HEADER}\n") + &entries.collect::<String>()).into_bytes())
        })?;
        Ok(self.written.len())
    }
}

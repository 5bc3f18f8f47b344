//! A configuration block or a parameter that the community mod manager would misread, and damage when it saves.

use super::Analysis;
use crate::base::text::is_identifier;
use crate::package::block::{Block, Entry, START, Setting};
use crate::package::metadata::{self, Parameter, ParameterType};
use crate::package::parameter_edits::SLIDER_END;
use crate::package::syntax::Span;
use crate::package::{File, Package};
use crate::{Code, Edit, Finding};

const OPENING: &str = "local config = {";
const OWN_LINE: &str =
    "write each key on one line of its own, as `key = value,`, with comments only after it";

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let package = analysis.package;
    let Ok(block) = Block::find(&package.entry.bytes) else { return Vec::new() };
    let mut traps = Traps { file: &package.entry, block: &block, findings: Vec::new() };
    traps.around_the_table();
    let lines = traps.lines();
    block.entries.iter().enumerate().for_each(|(index, entry)| traps.of_entry(entry, index, &lines));
    traps.other_lines(&lines);
    // With a script for its controls, the manager shows none of the parameters.
    let parameters = package.parameters().iter().filter(|_| package.files.get("ui-config.ps1").is_none());
    parameters.filter_map(|it| of_parameter(package, &block, it)).chain(traps.findings).collect()
}

struct Traps<'a> {
    file: &'a File,
    block: &'a Block,
    findings: Vec<Finding>,
}

/// A line that the manager takes for a key: its number, what stands before the `=`, and the value.
type Line = (u32, String, String);

/// The edit that replaces the first `from` on a line.
fn replacing(file: &File, line: u32, from: &str, to: &str) -> Option<Edit> {
    let start = file.line_span(line)?.start as usize + file.line(line)?.find(from)?;
    Some(file.edit(Span::new(start, start + from.len()), to))
}

impl Traps<'_> {
    fn add(&mut self, line: u32, subject: &str, what: &str, help: &str, edit: Option<Edit>) {
        let finding =
            Finding::new(Code::CONFIG_MISMATCH, format!("the mod manager would misread the block: {what}"))
                .help(help);
        let finding = finding.about(format!("manager.{subject}")).at(&self.file.name, line);
        self.findings.push(finding.offer("Write it as the manager reads it", edit).safe_if(true));
    }

    fn around_the_table(&mut self) {
        let Self { file, block, .. } = *self;
        if block.opening != OPENING {
            let start = file.line_span(block.line).and_then(|line| {
                Some(line.start as usize + file.text[line.start as usize..].find(&block.opening)?)
            });
            let edit = start
                .filter(|_| !block.opening.contains("--"))
                .map(|at| file.edit(Span::new(at, at + block.opening.len()), OPENING));
            self.add(
                block.line,
                "config",
                "it looks for exactly `local config = {`",
                "write that on one line, with single spaces",
                edit,
            );
        }
        let marker = file.line_where(|line| line.to_ascii_uppercase().contains(START));
        if let Some(line) = (marker..block.line)
            .find(|it| file.line(*it).is_some_and(|it| it.to_lowercase().contains(OPENING)))
        {
            self.add(
                line,
                "comment",
                "it takes this comment for the table, and saving breaks the file",
                "reword the comment",
                None,
            );
        }
        let inside = &file.bytes[block.inside.clone()];
        if let Some(brace) = inside.iter().position(|byte| *byte == b'}') {
            let line = block.line + inside[..brace].iter().filter(|byte| **byte == b'\n').count() as u32;
            let help = "keep tables out of the block; in a string write \\125, and in a comment leave it out";
            self.add(line, "}", "it ends the block at this `}`", help, None);
        }
    }

    fn lines(&self) -> Vec<Line> {
        let inside = String::from_utf8_lossy(&self.file.bytes[self.block.inside.clone()]);
        let first = self.block.line + self.block.opening.matches('\n').count() as u32;
        let line = |(number, text): (u32, &str)| {
            let (key, value) = text.split("--").next()?.split_once('=')?;
            Some((number, key.trim().to_owned(), value.trim().trim_end_matches(',').trim().to_owned()))
        };
        (first..)
            .zip(inside.split(if inside.contains('\n') { '\n' } else { '\r' }))
            .filter_map(line)
            .collect()
    }

    fn of_entry(&mut self, Entry { key, value, written, line, .. }: &Entry, index: usize, lines: &[Line]) {
        let (earlier, mut edit) = (&self.block.entries[..index], None);
        let is_plain_number = written
            .trim_start_matches('-')
            .split(['.', ','])
            .all(|digits| !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit()));
        let as_read = lines
            .binary_search_by_key(line, |it| it.0)
            .ok()
            .map(|at| &lines[at])
            .filter(|it| it.1 == *key)
            .map(|it| &it.2);
        let shares_its_line = |other: Option<&Entry>| other.is_some_and(|it| it.line == *line);
        let is_quoted = matches!(value, Setting::Text(_)) && written.starts_with('"');
        let (what, help) = match value {
            _ if shares_its_line(earlier.last()) => {
                (format!("`{key}` shares its line with another key"), "put each key on a line of its own")
            }
            Setting::Text(_) if written.contains("--") => {
                (format!("it cuts the string of `{key}` at `--`"), "write the second dash as \\45")
            }
            Setting::Number(number)
                if is_plain_number && !written.contains('.') && i32::try_from(*number as i64).is_err() =>
            {
                (
                    format!("`{key}` is past 32 bits, which makes it read no key at all"),
                    "write it as a decimal, ending in .0",
                )
            }
            Setting::Number(number) if is_plain_number && format!("{number:.6}").parse() != Ok(*number) => (
                format!("it saves `{key}` as {number:.6}"),
                "keep to six decimals, as by using a larger unit",
            ),
            Setting::Other(_) if written.contains('}') => return,
            _ if !is_plain_number && !is_quoted && !matches!(value, Setting::Bool(_)) => (
                format!("it takes the value of `{key}` for a string, and saves it as one"),
                "use true, false, a plain number or a double-quoted string",
            ),
            _ if as_read == Some(&format!("{written};")) => {
                edit = replacing(self.file, *line, &format!("{written};"), &format!("{written},"));
                (
                    format!("it takes the `;` for a part of `{key}`, and saves a string"),
                    "end the line with a comma",
                )
            }
            _ if as_read != Some(written) && !shares_its_line(self.block.entries.get(index + 1)) => {
                (format!("it loses the value of `{key}`"), OWN_LINE)
            }
            _ => return,
        };
        self.add(*line, key, &what, help, edit);
    }

    fn other_lines(&mut self, lines: &[Line]) {
        let (mut spellings, entries) = (rustc_hash::FxHashMap::default(), &self.block.entries);
        let has_table = entries.iter().any(|it| it.written.contains(['}', '\n']));
        for (line, key, _) in lines.iter().filter(|_| !has_table) {
            let bare = key
                .strip_prefix('[')
                .and_then(|it| it.strip_suffix(']'))
                .map(|it| it.trim().trim_matches(['"', '\'']));
            let is_real = entries.binary_search_by_key(line, |it| it.line).is_ok()
                || self.file.line(*line).is_some_and(|it| it.trim_end().ends_with('='));
            let first = *spellings.entry(key.to_lowercase()).or_insert(key);
            if let Some(bare) = bare {
                let edit = replacing(self.file, *line, key, bare).filter(|_| is_identifier(bare));
                self.add(*line, bare, &format!("it deletes {key}"), OWN_LINE, edit);
            } else if !is_real && is_identifier(key) {
                self.add(
                    *line,
                    key,
                    &format!("it takes this comment for the value of `{key}`"),
                    "start the line with --",
                    None,
                );
            } else if first != key {
                self.add(
                    *line,
                    key,
                    &format!("it takes `{first}` and `{key}` for one key"),
                    "rename one of them",
                    None,
                );
            }
        }
    }
}

fn of_parameter(package: &Package, block: &Block, parameter: &Parameter) -> Option<Finding> {
    let Parameter { name, line, spelled_type, .. } = parameter;
    let finding = |what: &str, help: &str| {
        Finding::new(Code::CONFIG_MISMATCH, format!("the mod manager {what}"))
            .help(help)
            .about(format!("manager.{name}"))
            .at(metadata::NAME, *line)
    };
    let value = block
        .entry(name)
        .and_then(|it| if let Setting::Number(number) = it.value { Some(number) } else { None });
    let is_slider = matches!(parameter.ty, Some(ParameterType::Integer | ParameterType::Number))
        && parameter.options.is_empty();
    let long = [("float", "number"), ("int", "integer"), ("bool", "boolean")]
        .into_iter()
        .find(|(short, _)| short.eq_ignore_ascii_case(spelled_type));
    if let Some((_, long)) = long {
        let file = package.files.get(metadata::NAME)?;
        let written = format!("Type: {spelled_type}");
        let edit = (*line..line + 12).find_map(|it| replacing(&file, it, &written, &format!("Type: {long}")));
        let finding = finding(
            &format!("shows no control for `{name}`, as it has no Type {spelled_type}"),
            &format!("write `Type: {long}`"),
        );
        Some(finding.offer(format!("Change to `{long}`"), edit))
    } else if [parameter.min, parameter.max]
        .iter()
        .flatten()
        .any(|it| it.fract() == 0.0 && i32::try_from(*it as i64).is_err())
    {
        Some(finding(
            &format!("drops every parameter, as a bound of `{name}` is past 32 bits"),
            "keep Min and Max within 2147483647",
        ))
    } else if is_slider && parameter.max.is_none() && value.is_some_and(|it| it > SLIDER_END) {
        Some(finding(
            &format!("ends the slider of `{name}` at {SLIDER_END}, below its value"),
            "give it a Max",
        ))
    } else {
        parameter
            .label
            .is_none()
            .then(|| finding(&format!("shows a blank caption for `{name}`"), "give it a Label").note_if(true))
    }
}

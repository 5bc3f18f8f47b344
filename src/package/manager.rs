//! Valid YAML that the community mod manager misreads, since it takes `metadata.yaml` line by line.

use std::collections::HashSet;

use super::File;
use super::syntax::Span;
use crate::{Code, Finding, Severity};

/// The top-level keys that the manager shows or acts on.
const TOP_LEVEL: [&str; 6] = ["id", "name", "description", "author", "version", "parameters"];
const FIELDS: [&str; 9] =
    ["name", "label", "type", "default", "description", "min", "max", "step", "options"];

/// What the manager does, and how to write the line for it.
type Misreading = (&'static str, &'static str);

const MISSED_PARAMETER: Misreading =
    ("won't find this parameter", "start each with two spaces and `- Name:`, and indent its fields by four");
const MISSED_LIST: Misreading =
    ("won't find the parameters", "leave the rest of the `Parameters:` line empty, and list them below it");
const MISSED_OPTIONS: Misreading = ("won't find these options", "list them on this line: [\"a\", \"b\"]");
const KEPT_QUOTES: Misreading =
    ("will keep the quotes in this value", "use double quotes, and none around a Name");
const KEPT_COMMENT: Misreading =
    ("will take the comment for part of the value", "give the comment a line of its own");
const FOLDED_TEXT: Misreading = ("will show `>` in place of this text", "write `|`");

/// A note for the first line with each kind of misreading.
pub fn misreadings(file: &File) -> Vec<Finding> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let (mut in_parameters, mut item_indent) = (false, None);
    // The indent of the key whose value goes on below it.
    let mut open_value = None;
    for (number, line) in (1..).zip(file.text.lines()) {
        let content = line.trim();
        let indent = line.len() - line.trim_start().len();
        if content.is_empty() || content.starts_with('#') || open_value.is_some_and(|key| indent > key) {
            continue;
        }
        let is_item =
            in_parameters && content.starts_with('-') && *item_indent.get_or_insert(indent) == indent;
        let pair = if is_item { content[1..].trim_start() } else { content };
        let key_indent = indent + content.len() - pair.len();
        let (key, value) = pair.split_once(':').map_or((pair, ""), |(key, value)| (key, value.trim()));
        let key = key.to_lowercase();
        if key_indent == 0 && !content.starts_with('-') {
            in_parameters = key == "parameters";
        }
        open_value = Some(key_indent).filter(|_| key != "parameters");
        let is_read = if key_indent == 0 {
            TOP_LEVEL.contains(&&*key)
        } else {
            in_parameters && FIELDS.contains(&&*key)
        };
        let misreading = match &*key {
            _ if is_item && (indent, key_indent, &*key) != (2, 4, "name") => Some(MISSED_PARAMETER),
            _ if !is_read => None,
            "parameters" => (!value.is_empty() && !value.starts_with("[]")).then_some(MISSED_LIST),
            "options" if value.is_empty() => Some(MISSED_OPTIONS),
            "name" if is_item && value.starts_with('"') => Some(KEPT_QUOTES),
            _ => in_value(value),
        };
        if let Some((what, help)) = misreading.filter(|misreading| seen.insert(*misreading)) {
            let message = format!("the community mod manager, which reads this file line by line, {what}");
            let note = Finding::new(Code::BAD_MANIFEST, message).severity(Severity::Note);
            found.push(note.at(&file.name, number).help(help).about(what));
        }
    }
    found
}

fn in_value(value: &str) -> Option<Misreading> {
    let after_last = |closing| value.rsplit_once(closing).map_or("", |(_, rest)| rest);
    match value.chars().next()? {
        '>' => Some(FOLDED_TEXT),
        '\'' => Some(KEPT_QUOTES),
        '|' => None,
        '"' => after_last('"').contains('#').then_some(KEPT_COMMENT),
        '[' => after_last(']').contains('#').then_some(KEPT_COMMENT),
        _ => value.contains(" #").then_some(KEPT_COMMENT),
    }
}

/// The file with quotes around each text that holds `: `, if it has such. The manager reads those, and YAML doesn't.
pub fn with_colons_quoted(file: &File, problems: &mut Vec<Finding>) -> Option<File> {
    const MOST_LINES: usize = 100;
    let mut quoted = None;
    // Most files have no such line, and reading them twice would be slow.
    file.text.lines().find(|line| line.matches(": ").count() > 1)?;
    for _ in 0..MOST_LINES {
        let current = quoted.as_ref().unwrap_or(file);
        let Err((number, ..)) = super::yaml::read(current) else { break };
        let (line, span) = current.line(number).zip(current.line_span(number))?;
        let (key, value) = line.split_once(": ").map(|(key, value)| (key.trim(), value.trim()))?;
        let is_text = ["name", "label", "description", "notes"].iter().any(|it| it.eq_ignore_ascii_case(key));
        (is_text && value.contains(": ") && !value.starts_with(['"', '\'', '{', '['])).then_some(())?;
        let start = span.start as usize + line.rfind(value)?;
        let (span, text) = (Span::new(start, start + value.len()), serde_json::json!(value).to_string());
        let finding = Finding::new(
            Code::BAD_MANIFEST,
            "this text holds `: `, which the mod manager reads and other YAML tools refuse",
        );
        let finding =
            finding.severity(Severity::Warning).at(&file.name, number).help("put double quotes around it");
        problems.push(finding.offer("Put quotes around it", [current.edit(span, &text)]));
        quoted = Some(File::new(
            &file.name,
            &file.path,
            [&current.text[..start], &text, &current.text[span.end as usize..]].concat().into(),
        ));
    }
    quoted
}

//! Edits that bring `metadata.yaml` in line with the configuration block. They leave its other lines as they are.

use super::block::{Block, Entry, Setting};
use super::metadata::{self, Metadata, Parameter};
use super::syntax::Span;
use super::{File, Package};
use crate::Edit;
use crate::base::text::is_identifier;

/// Where the manager ends a slider that has no Max.
pub const SLIDER_END: f64 = 100.0;

/// The edit that makes `value` the parameter's Default, if that is a plain value on a line of its own.
pub fn new_default(package: &Package, parameter: &Parameter, value: &Setting) -> Option<Edit> {
    let file = package.files.get(metadata::NAME)?;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let first = file.line(parameter.line).filter(|line| line.contains(&parameter.name))?;
    let key_column = first.find(char::is_alphabetic)?;
    let lines = (parameter.line + 1..).map_while(|number| Some((number, file.line(number)?)));
    let mut own = lines.take_while(|(_, line)| line.trim().is_empty() || indent(line) >= key_column);
    let (number, old) = own.find_map(|(number, line)| {
        let (key, old) = line.split_once(':').filter(|_| indent(line) == key_column)?;
        key.trim().eq_ignore_ascii_case("Default").then_some((number, old.trim_start()))
    })?;
    let start = file.line_span(number)?.end as usize - old.len();
    let old = old.split(" #").next()?.trim_end();
    let is_whole = old.trim_matches(['"', '\'']) == parameter.default.as_ref()?.to_string()
        || old.parse::<f64>().is_ok();
    let new = match value {
        Setting::Text(text) => serde_json::json!(text).to_string(),
        other => other.literal(old.contains('.')),
    };
    is_whole.then(|| file.edit(Span::new(start, start + old.len()), new))
}

/// The block's keys that have no parameter and could have one.
pub fn undeclared<'a>(package: &Package, block: &'a Block) -> Vec<&'a Entry> {
    let is_last = |entry: &&Entry| block.entry(&entry.key).is_some_and(|last| std::ptr::eq(last, *entry));
    let is_plain = |entry: &&Entry| is_identifier(&entry.key) && !matches!(entry.value, Setting::Other(_));
    block
        .entries
        .iter()
        .filter(is_last)
        .filter(is_plain)
        .filter(|it| package.parameter(&it.key).is_none())
        .collect()
}

/// The edit that adds a parameter for each entry at the end of the list. `None` if the file wouldn't then read as meant.
pub fn new_parameters(package: &Package, file: &File, entries: &[&Entry]) -> Option<Edit> {
    let lines = || (1..).map_while(|number| Some((file.line_span(number)?, file.line(number)?)));
    let is_heading =
        |line: &str| line.split_once(':').is_some_and(|(key, _)| key.eq_ignore_ascii_case("Parameters"));
    let mut from_heading = lines().skip_while(|(_, line)| !is_heading(line));
    let heading = from_heading.next();
    let below = from_heading
        .take_while(|(_, line)| line.is_empty() || line.starts_with([' ', '-', '#']) && *line != "---");
    let list: Vec<_> = below.filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#')).collect();
    let indent = list
        .iter()
        .find_map(|(_, line)| line.trim_start().starts_with('-').then(|| line.split('-').next())?);
    let items = entries.iter().flat_map(|entry| lines_of(package, entry));
    let newline = file.line_ending();
    let items: String = items.map(|line| format!("{newline}{}{line}", indent.unwrap_or("  "))).collect();
    let edit = match (heading, list.last()) {
        (Some(_), Some((last, _))) => file.insert(last.end, items),
        (Some((span, line)), None) => file.edit(span, line.replacen(" []", "", 1) + &items),
        (None, _) => {
            let start = if file.text.is_empty() || file.text.ends_with('\n') { "" } else { newline };
            file.insert(file.text.len() as u32, format!("{start}Parameters:{items}{newline}"))
        }
    };
    let edited = File::new(&file.name, &file.path, file.with_edits([&edit])?);
    let declared = Metadata::parse(&edited, &mut Vec::new())?.parameters.len();
    (declared == package.parameters().len() + entries.len()).then_some(edit)
}

fn lines_of(package: &Package, Entry { key, value, written, line, .. }: &Entry) -> Vec<String> {
    // The manager knows no escapes, so a text that needs one is left out.
    let quoted = |text: &str| {
        (!text.contains(|it: char| it.is_control() || "\"\\".contains(it))).then(|| format!("\"{text}\""))
    };
    let fits = |number: f64| number.abs() <= f64::from(i32::MAX) / 10.0;
    let (ty, default) = match value {
        Setting::Number(number) if written.parse::<i32>().is_ok() && fits(*number) => {
            ("integer", Some(value.to_string()))
        }
        Setting::Number(_) => ("number", Some(value.literal(true))),
        Setting::Bool(_) => ("boolean", Some(value.to_string())),
        _ => ("string", quoted(&value.to_string())),
    };
    let max = match *value {
        Setting::Number(number) if number > SLIDER_END && fits(number) => {
            Some((number * 10.0).ceil().to_string())
        }
        _ => None,
    };
    let comment =
        package.entry.line(*line).and_then(|it| it.split_once(written.as_str())?.1.split_once("--"));
    let description =
        comment.map(|(_, text)| text.trim_start_matches('-').trim()).filter(|it| !it.is_empty());
    let words = key.replace('_', " ");
    let label = words.trim().split_at_checked(1).map(|(first, rest)| first.to_uppercase() + rest);
    let fields = [
        ("Label", quoted(label.as_ref().unwrap_or(key))),
        ("Type", Some(ty.to_owned())),
        ("Default", default),
        ("Max", max),
        ("Description", description.and_then(quoted)),
    ];
    let fields = fields.into_iter().filter_map(|(name, value)| Some(format!("  {name}: {}", value?)));
    [format!("- Name: {key}")].into_iter().chain(fields).collect()
}

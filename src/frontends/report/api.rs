//! What `api` prints.

use serde::Serialize;

use super::style::{ERROR, FAINT, GOOD, STRONG, WARNING, paint, safe};
use super::table;
use super::{Report, out};
use crate::Game;
use crate::commands::reference::Item;
use crate::commands::reference::{Changes, Difference, Entry, EntryKind, Response};
use crate::game::content;
use crate::world::Fidelity;
use serde_json::json;

/// A search for a word such as `set` has over a thousand.
const MOST_MATCHES: usize = 60;
/// Up to this many matches are shown with their meanings.
const MOST_EXPLAINED: usize = 4;
/// A longer signature pushes its own remark to the right, and no other.
const WIDEST_COLUMN: usize = 64;

#[derive(Serialize)]
#[serde(tag = "type", rename = "member")]
struct Record<'a> {
    #[serde(flatten)]
    entry: &'a Entry,
    simulated: Option<bool>,
    #[serde(flatten)]
    difference: Option<&'a Difference>,
}

fn print_record(entry: &Entry, difference: Option<&Difference>) {
    out::json(&Record { entry, simulated: entry.fidelity.map(|it| it == Fidelity::Simulated), difference });
}

pub fn answer(response: &Response, report: Report) {
    if report.is_json() {
        let (first, rest) = match response {
            Response::Start(entries) | Response::Matches(entries) => (None, &entries[..]),
            Response::Class(heading, members) => (Some(heading), &members[..]),
            Response::One(entry) => (Some(entry), &[][..]),
            Response::List(items) | Response::Items(items) => return items.iter().for_each(content_record),
        };
        return first.into_iter().chain(rest).for_each(|entry| print_record(entry, None));
    }
    match response {
        Response::Start(entries) => {
            for group in entries.chunk_by(|a, b| a.kind == b.kind) {
                out::line(paint(STRONG, if group[0].kind == EntryKind::Hook { "Hooks" } else { "Globals" }));
                list(group, Entry::qualified);
                out::line("");
            }
            out::line(
                "Look further with `towerhost api ModApiV1`, `towerhost api User.daily_rate`, `towerhost api devices`, or any word.",
            );
        }
        Response::Class(heading, members) => {
            one(heading);
            for group in members.chunk_by(|a, b| a.class == b.class) {
                let base = group[0].class.filter(|class| *class != heading.name);
                out::line(
                    base.map(|base| format!("\nFrom {}", paint(STRONG, safe(base)))).unwrap_or_default(),
                );
                list(group, |entry| entry.signature.clone());
            }
        }
        Response::One(entry) => one(entry),
        Response::List(items) => content_table(items),
        Response::Items(items) => items.iter().for_each(content_values),
        Response::Matches(entries) if entries.len() <= MOST_EXPLAINED => {
            for entry in entries {
                list(std::slice::from_ref(entry), Entry::qualified);
                entry
                    .meaning
                    .iter()
                    .for_each(|meaning| out::line(format!("    {}", safe(&meaning.sentence))));
            }
        }
        Response::Matches(entries) => {
            list(&entries[..entries.len().min(MOST_MATCHES)], Entry::qualified);
            if entries.len() > MOST_MATCHES {
                let more = entries.len() - MOST_MATCHES;
                out::line(format!("and {more} more; add a word, or list all with --format json"));
            }
        }
    }
}

fn content_record(item: &Item) {
    let mut record = json!({"type": "content", "kind": item.kind, "name": item.name});
    for (column, cell) in item.values() {
        record[column] = serde_json::from_str(cell.text).unwrap_or_else(|_| cell.text.into());
    }
    out::json(&record);
}

fn content_table(items: &[Item]) {
    let columns = items[0].main_columns;
    let header: Vec<&str> =
        [items[0].kind].into_iter().chain(columns.iter().filter_map(|it| it.rsplit('.').next())).collect();
    let row = |item: &Item| {
        [item.name].into_iter().chain(columns.iter().map(|it| item.row.text(it))).map(String::from).collect()
    };
    table::print(&header, &items.iter().map(row).collect::<Vec<_>>());
    out::line(format!("\nThese are game {}'s. Give a name to see all its values.", content::VERSION));
}

fn content_values(item: &Item) {
    out::line(format!("{}, a {} of game {}", paint(STRONG, item.name), item.kind, content::VERSION));
    item.values().for_each(|(column, cell)| out::line(format!("  {column} = {}", cell.text)));
}

fn one(entry: &Entry) {
    out::line(paint(STRONG, safe(&entry.qualified())));
    entry.facts().iter().for_each(|fact| out::line(format!("  {}", safe(fact))));
}

/// A line for each entry, with what sets it apart from the usual.
fn list(entries: &[Entry], text: impl Fn(&Entry) -> String) {
    let texts: Vec<String> = entries.iter().map(|entry| safe(&text(entry)).into_owned()).collect();
    let width = texts.iter().map(String::len).filter(|width| *width <= WIDEST_COLUMN).max().unwrap_or(0);
    for (entry, text) in entries.iter().zip(texts) {
        let remarks = [
            (entry.kind == EntryKind::Class).then(|| "class".to_owned()),
            (entry.kind != EntryKind::Driver && !entry.is_in_every_version())
                .then(|| format!("only {}", safe(&entry.games.join(", ")))),
            entry.fidelity.is_some_and(|it| it != Fidelity::Simulated).then(|| "not simulated".to_owned()),
        ];
        let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join("; ");
        if remarks.is_empty() {
            out::line(format!("  {text}"));
        } else {
            out::line(format!("  {text:width$}  {}", paint(FAINT, remarks)));
        }
    }
}

pub fn changes(from: Game, to: Game, changes: &Changes, report: Report) {
    let mut counts = [0; 3];
    for (difference, entry) in &changes.entries {
        if report.is_json() {
            print_record(entry, Some(difference));
            continue;
        }
        let (index, sign) = match difference {
            Difference::Added => (0, paint(GOOD, '+')),
            Difference::Removed => (1, paint(ERROR, '-')),
            Difference::Changed { .. } => (2, paint(WARNING, '~')),
        };
        counts[index] += 1;
        let prefix = if entry.kind == EntryKind::Class { "class " } else { "" };
        out::line(format!("{sign} {prefix}{}", safe(&entry.qualified())));
        if let Difference::Changed { before } = difference {
            out::line(paint(FAINT, format!("    was {}", safe(before))));
        }
    }
    if !report.is_json() {
        let [added, removed, changed] = counts;
        report.notice(&format!(
            "From game {from} to {to}: {added} added, {removed} removed, {changed} changed."
        ));
    }
    if changes.uncertain_classes > 0 {
        report.notice(&format!(
            "towerhost knows {} of the classes only as an earlier version had them, so their changes may be missing or older.",
            changes.uncertain_classes
        ));
    }
}

//! `unreached`: when play leaves much of a mod alone, which functions it never ran and what kept it out.

use std::sync::Arc;

use super::Played;
use crate::base::text::{count, excerpt, words};
use crate::package::File;
use crate::package::syntax::Statement;
use crate::{Code, Finding};

/// A mod with a larger share of its lines reached gets no such notes.
const ENOUGH: f64 = 0.75;
const FEWEST_LINES: usize = 3;
const MOST_NOTES: usize = 5;

pub fn notes(played: &Played, files: &[Arc<File>]) -> Vec<Finding> {
    let has_run =
        |file: &File, line: u32| played.reached.get(&file.name).is_some_and(|lines| lines.contains(&line));
    let code = |file: &File| played.lines.get(&file.name).into_iter().flatten().copied();
    let all: Vec<bool> = files.iter().flat_map(|file| code(file).map(|line| has_run(file, line))).collect();
    if all.iter().filter(|has_run| **has_run).count() as f64 >= ENOUGH * all.len() as f64 {
        return Vec::new();
    }
    let mut functions = Vec::new();
    for (file, syntax) in files.iter().filter_map(|file| Some((file, file.syntax().ok()?))) {
        for statement in &syntax.chunk.body {
            if let Statement::Assign { targets, values, .. } = statement
                && let Some(function) = values.first().and_then(|it| it.as_function())
            {
                let inside = file.position(function.span.start).0 + 1..file.position(function.span.end).0;
                functions.push((&file.text[targets[0].focus.range()], &**file, inside));
            }
        }
    }
    let obstacle = |name: &str| {
        let calls = functions.iter().filter(|(own, ..)| *own != name).find_map(|(caller, file, inside)| {
            let line = code(file).find(|line| {
                inside.contains(line) && words(file.line(*line).unwrap_or_default()).any(|it| it == name)
            })?;
            Some((
                caller,
                file,
                code(file).filter(|it| (inside.start..=line).contains(it) && has_run(file, *it)).last(),
                line,
            ))
        });
        match calls {
            None if name.starts_with("on_") => "the game never called it".to_owned(),
            None => "no function calls it".into(),
            Some((_, _, Some(reached), line)) if reached == line => {
                format!("line {line} hands it on, and nothing that play did called it")
            }
            Some((caller, file, Some(reached), _)) => {
                format!(
                    "`{caller}` got no further than line {reached}: {}",
                    excerpt(file.line(reached).unwrap_or_default().trim(), 60)
                )
            }
            Some((caller, ..)) => format!("`{caller}`, which calls it, never ran either"),
        }
    };
    let sized = functions
        .iter()
        .map(|it @ (_, file, inside)| (it, Vec::from_iter(code(file).filter(|line| inside.contains(line)))));
    let mut idle: Vec<_> = sized
        .filter(|((_, file, _), lines)| {
            lines.len() >= FEWEST_LINES && !lines.iter().any(|it| has_run(file, *it))
        })
        .collect();
    idle.sort_by_key(|(_, lines)| std::cmp::Reverse(lines.len()));
    let note = |((name, file, inside), lines): &(&(&str, &File, std::ops::Range<u32>), Vec<u32>)| {
        let message =
            format!("play never ran the {} of `{name}`: {}", count(lines.len(), "line"), obstacle(name));
        Finding::new(Code::UNREACHED, message)
            .help("it was only read; a spec can run it")
            .at(&file.name, inside.start - 1)
    };
    idle.iter().take(MOST_NOTES).map(note).collect()
}

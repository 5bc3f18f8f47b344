//! EWP rule files: reading them, and running their `destroy` rules.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Spanned;
use towerhost::{Code, Finding, Severity};
use wildmatch::WildMatch;

use super::Stack;
use super::field::{Creature, Field};
use super::template::{self, Piece, Problem};

pub const BAD_RULE: Code = Code::new("bad-rule", Severity::Error);

#[derive(Deserialize)]
#[serde(expecting = "a rule, such as `- prefab: Troll`")]
struct WrittenRule {
    prefab: Spanned<String>,
    #[serde(rename = "type")]
    trigger: Option<Spanned<String>>,
    #[serde(default)]
    spawn: Vec<WrittenSpawn>,
}

#[derive(Deserialize)]
#[serde(expecting = "a spawn, such as `- prefab: Coins`")]
struct WrittenSpawn {
    prefab: Spanned<String>,
    data: Option<Spanned<String>>,
}

/// The same file again, for its keys alone.
#[derive(Deserialize)]
struct Keys {
    #[serde(default)]
    spawn: Vec<BTreeMap<String, IgnoredAny>>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

pub struct Rule {
    file: String,
    prefabs: Vec<WildMatch>,
    spawns: Vec<Spawn>,
}

struct Spawn {
    prefab: Template,
    stack: Option<Template>,
}

struct Template {
    line: u32,
    pieces: Vec<Piece>,
}

fn line_of<T>(value: &Spanned<T>) -> u32 {
    value.referenced.line() as u32
}

/// A wrong rule is an error. What isn't simulated adds a note, and gives `None`.
fn settle<T>(
    result: Result<T, Problem>,
    file: &str,
    line: u32,
    notes: &mut Vec<Finding>,
) -> Result<Option<T>, Box<Finding>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Problem::Wrong(message)) => Err(Box::new(
            Finding::new(BAD_RULE, message)
                .at(file, line)
                .help("fix the rule; the last good rules stay until then"),
        )),
        Err(Problem::Unsimulated(what)) => {
            let note = Finding::new(
                Code::UNMODELLED,
                format!("towerhost doesn't simulate {what}, so this drops nothing here"),
            );
            notes.push(
                note.at(file, line).about(what).help("this is the host's gap; EWP itself may well run it"),
            );
            Ok(None)
        }
    }
}

fn read<T: serde::de::DeserializeOwned>(file: &str, text: &str) -> Result<Vec<T>, Box<Finding>> {
    serde_saphyr::from_str_with_options::<Option<Vec<T>>>(
        text,
        serde_saphyr::options! { with_snippet: false },
    )
    .map(Option::unwrap_or_default)
    .map_err(|error| {
        let message = format!(
            "{file} isn't a valid YAML list of rules: {}",
            error.render_with_formatter(&serde_saphyr::UserMessageFormatter)
        );
        let line = error.location().map_or(1, |place| place.line() as usize);
        let help = match text.lines().nth(line.saturating_sub(1)).unwrap_or_default() {
            written if written.contains(": *") => "put a value that starts with * in quotes",
            written if written.contains(": [") => "list prefabs with commas, and no brackets",
            written if written.contains('\t') => "indent with spaces, not tabs",
            _ => "each rule starts with `- prefab: NAME`, and has each key once, in lower case",
        };
        Box::new(Finding::new(BAD_RULE, message).at(file, line as u32).help(help))
    })
}

/// The rules of a file, and notes on those that were left out.
pub fn parse(file: &str, text: &str, field: &Field) -> Result<(Vec<Rule>, Vec<Finding>), Box<Finding>> {
    let (mut rules, mut notes) = (Vec::new(), Vec::new());
    for (written, keys) in read::<WrittenRule>(file, text)?.into_iter().zip(read::<Keys>(file, text)?) {
        let mut spawns = Vec::new();
        for (spawn, keys) in written.spawn.iter().zip(&keys.spawn) {
            let parsed = parse_spawn(spawn, file, field, &mut notes)?;
            let templates = parsed.iter().flat_map(|spawn| spawn.stack.iter().chain([&spawn.prefab]));
            notes.extend(templates.filter_map(|template| misspelt_level(template, file)));
            let known = known_keys(keys, &["prefab", "data"]);
            spawns.extend(settle(known, file, line_of(&spawn.prefab), &mut notes)?.and(parsed));
        }
        let (trigger, line) = match &written.trigger {
            Some(trigger) if trigger.value.trim().eq_ignore_ascii_case("destroy") => {
                (Ok(()), line_of(&written.prefab))
            }
            Some(trigger) if strsim::damerau_levenshtein(trigger.value.trim(), "destroy") == 1 => (
                Err(format!("there is no type `{}`; did you mean `destroy`?", trigger.value).into()),
                line_of(trigger),
            ),
            Some(trigger) => {
                (Err(Problem::Unsimulated(format!("rules of type `{}`", trigger.value))), line_of(trigger))
            }
            None if keys.others.contains_key("types") => (Ok(()), line_of(&written.prefab)),
            None => (
                Err(Problem::Wrong("the rule has no `type`; write `type: destroy`".into())),
                line_of(&written.prefab),
            ),
        };
        let known = known_keys(&keys.others, &["prefab", "type"]);
        if settle(trigger.and(known), file, line, &mut notes)?.is_some() {
            let prefabs = written
                .prefab
                .value
                .split(',')
                .map(|name| WildMatch::new_case_insensitive(name.trim()))
                .collect();
            rules.push(Rule { file: file.to_owned(), prefabs, spawns });
        }
    }
    Ok((rules, notes))
}

fn misspelt_level(template: &Template, file: &str) -> Option<Finding> {
    let key = template::misspelt_level(&template.pieces)?;
    let message = format!("no creature here has `{key}`, so `<int_{key}>` is the same at every level");
    let mut finding = Finding::new(BAD_RULE, message).at(file, template.line).help("did you mean `level`?");
    finding.severity = Severity::Warning;
    Some(finding)
}

/// Another key could be a chance or a filter, so running the rule without it would be a guess.
fn known_keys(keys: &BTreeMap<String, IgnoredAny>, known: &[&str]) -> Result<(), Problem> {
    match keys.keys().find(|key| !known.contains(&key.as_str())) {
        Some(key) if known.contains(&key.to_lowercase().as_str()) || key.eq_ignore_ascii_case("spawn") => {
            Err(Problem::Wrong(format!("the key `{key}` must be in lower case")))
        }
        Some(key) => Err(Problem::Unsimulated(format!("EWP's key `{key}`"))),
        None => Ok(()),
    }
}

fn parse_spawn(
    written: &WrittenSpawn,
    file: &str,
    field: &Field,
    notes: &mut Vec<Finding>,
) -> Result<Option<Spawn>, Box<Finding>> {
    let compile = |text: &str, line: u32| {
        let pieces = template::parse(text.trim())?;
        template::check(&pieces, field).map(|()| Template { line, pieces })
    };
    let line = line_of(&written.prefab);
    let prefab = settle(compile(&written.prefab.value, line), file, line, notes)?;
    let Some(data) = &written.data else { return Ok(prefab.map(|prefab| Spawn { prefab, stack: None })) };
    let stack = match data.value.splitn(3, ',').map(str::trim).collect::<Vec<_>>()[..] {
        [ty, key, value] if ty.eq_ignore_ascii_case("int") && key.eq_ignore_ascii_case("stack") => {
            if value.contains(['<', '>']) { Ok(1) } else { stack_size(value) }
                .and_then(|_| compile(value, line_of(data)))
        }
        _ => Err(Problem::Unsimulated("data other than `int, stack, VALUE`".into())),
    };
    Ok(prefab
        .zip(settle(stack, file, line_of(data), notes)?)
        .map(|(prefab, stack)| Spawn { prefab, stack: Some(stack) }))
}

fn stack_size(text: &str) -> Result<i64, Problem> {
    let size = template::number(text)?
        .filter(|size| size.fract() == 0.0 && (0.0..=f64::from(i32::MAX)).contains(size));
    size.map(|size| size as i64).ok_or_else(|| {
        format!("the stack is `{text}`, which isn't a whole number from 0 to {}", i32::MAX).into()
    })
}

/// What every matching rule drops.
pub fn run(
    rules: &[Rule],
    creature: &Creature,
    field: &Field,
    notes: &mut Vec<Finding>,
) -> Result<Vec<Stack>, Box<Finding>> {
    let mut dropped = Vec::new();
    for rule in rules.iter().filter(|rule| rule.prefabs.iter().any(|prefab| prefab.matches(&creature.prefab)))
    {
        for Spawn { prefab, stack } in &rule.spawns {
            let expand = |template: &Template| template::expand(&template.pieces, creature, field);
            let name = settle(expand(prefab), &rule.file, prefab.line, notes)?;
            let size = match stack {
                Some(stack) => {
                    settle(expand(stack).and_then(|text| stack_size(&text)), &rule.file, stack.line, notes)?
                }
                None => Some(1),
            };
            dropped.extend(name.zip(size));
        }
    }
    Ok(dropped)
}

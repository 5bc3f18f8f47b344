//! Reads the modding kit's `lua-typing` folder into the rows of an API table.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::path::Path;

use crate::{Error, Result};
use nodejs_semver::Version;

pub struct Typings {
    pub rows: String,
    pub version: Option<String>,
}

#[derive(Default)]
struct Declared {
    base: String,
    script: bool,
    /// Kind, name, and the remaining columns.
    members: Vec<(&'static str, String, String)>,
}

/// The kit keeps game classes in `tni` and engine classes in `godot`. `built_in` supplies the classes it lacks.
pub fn read(folder: &Path, built_in: &str) -> Result<Typings> {
    let nested = folder.join("lua-typing");
    let folder = if nested.is_dir() { &nested } else { folder };
    let (mut classes, mut version) = (BTreeMap::new(), None);
    folder.read_dir().map_err(Error::io(folder))?;
    for (place, script) in [(folder.join("godot"), false), (folder.join("tni"), true)] {
        for entry in place.read_dir().into_iter().flatten() {
            let path = entry.map_err(Error::io(&place))?.path();
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua")) {
                let bytes = std::fs::read(&path).map_err(Error::io(&path))?;
                let text = encoding_rs::UTF_8.decode(&bytes).0;
                let stated =
                    text.split_once("game version ").and_then(|(_, rest)| rest.split_whitespace().next());
                // A folder may hold stale files of an earlier version.
                version = version
                    .into_iter()
                    .chain(stated.map(str::to_owned))
                    .max_by_key(|it| Version::parse(it).ok());
                classes.extend(parse(&text, script));
            }
        }
    }
    if !classes.values().any(|class| class.script) {
        let reason =
            "holds no typings; give the modding kit's lua-typing folder, which has `tni` and `godot` inside";
        return Err(Error::Game(format!("{} {reason}", folder.display())));
    }
    let mut rows = render(&classes);
    for row in built_in
        .lines()
        .filter(|row| row.split('\t').nth(1).is_some_and(|class| !classes.contains_key(class)))
    {
        _ = writeln!(rows, "{row}");
    }
    Ok(Typings { rows, version })
}

fn parse(text: &str, script: bool) -> Option<(String, Declared)> {
    let (mut name, mut class) = (None, Declared { script, ..Declared::default() });
    let (mut parameters, mut returns) = (Vec::new(), String::new());
    for line in text.lines().map(str::trim) {
        let (code, comment) = line.split_once('#').unwrap_or((line, ""));
        let words: Vec<&str> = code.split_whitespace().collect();
        match words[..] {
            ["---@class", class_name, ref rest @ ..] if name.is_none() => {
                name = Some(class_name.to_owned());
                class.base = rest.get(1).copied().unwrap_or_default().to_owned();
            }
            ["---@field", field, ty, ..] => {
                class.members.push(match comment.split_once("Constant value: ") {
                    Some((_, value)) => ("const", field.into(), format!("{}\t{value}", type_name(ty))),
                    None => ("field", field.into(), type_name(ty)),
                })
            }
            ["---@enum", path] => class.members.push(("enum", last_part(path).into(), String::new())),
            [key, "=", value] if key.starts_with("[\"") => {
                if let Some(("enum", _, pairs)) = class.members.last_mut() {
                    _ = write!(pairs, "{}={value}", key.trim_matches(['[', ']', '"']));
                }
            }
            ["---@param", parameter, ref ty @ ..] => {
                let ty = ty.concat();
                let optional = if ty.ends_with('?') { "?" } else { "" };
                parameters.push(format!("{parameter}:{}{optional}", type_name(&ty)));
            }
            ["---@return", ty, ..] => returns = type_name(ty),
            ["function", head, ..] => {
                let method = last_part(head.split('(').next()?);
                let columns = format!(
                    "{}\t{}",
                    std::mem::take(&mut parameters).join(","),
                    std::mem::take(&mut returns)
                );
                class.members.push(("method", method.into(), columns));
            }
            _ => {}
        }
    }
    Some((name?, class))
}

fn last_part(path: &str) -> &str {
    path.rsplit(['.', ':']).next().unwrap_or(path)
}

/// A LuaLS type, spelled as Godot does.
fn type_name(annotation: &str) -> String {
    let annotation = annotation.trim_end_matches('?');
    match annotation {
        "boolean" => "bool".into(),
        "integer" => "int".into(),
        "number" => "float".into(),
        "string" => "String".into(),
        "any" => "Object".into(),
        "Array<any>" => "Array".into(),
        _ if annotation.starts_with("table") => "Dictionary".into(),
        _ if annotation.contains("Callable") => "Callable".into(),
        _ if annotation.contains(['|', ',']) => "Variant".into(),
        _ => match annotation.strip_prefix("Array<").map(|element| element.trim_end_matches('>')) {
            Some(element) => format!("Array[{}]", type_name(last_part(element))),
            None => annotation.into(),
        },
    }
}

/// The typings repeat inherited members on each game class; the table keeps them on the base alone.
fn render(classes: &BTreeMap<String, Declared>) -> String {
    let mut rows = String::new();
    for (name, class) in classes {
        let bases = std::iter::successors(classes.get(&class.base), |base| classes.get(&base.base))
            .take(classes.len());
        let inherited: Vec<_> = bases.flat_map(|base| &base.members).collect();
        let (names, methods): (HashSet<_>, HashSet<_>) = inherited.iter().map(|it| (&it.1, *it)).unzip();
        // A method that overrides another may have parameters of its own.
        let is_own = |it: &&(&str, String, String)| {
            !names.contains(&it.1) || (it.0 == "method" && !methods.contains(it))
        };
        _ = writeln!(rows, "class\t{name}\t{}\t{}", class.base, if class.script { "game" } else { "engine" });
        for (kind, member, columns) in class.members.iter().filter(is_own) {
            _ = writeln!(rows, "{kind}\t{name}\t{member}\t{columns}");
        }
    }
    rows
}

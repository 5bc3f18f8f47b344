//! The layers of ARCHITECTURE.md: no module imports from a row above its own.

use std::collections::BTreeMap;
use std::path::Path;

use crate::support::project;

/// Each row's name and modules, from the top, as the document's first table has them.
fn layers() -> Vec<(String, Vec<String>)> {
    let text = std::fs::read_to_string(project("ARCHITECTURE.md")).unwrap();
    let rows = text.lines().skip_while(|line| !line.starts_with("|---")).skip(1);
    rows.take_while(|line| line.starts_with('|'))
        .map(|row| {
            let cells: Vec<&str> = row.split('|').collect();
            (cells[1].trim().to_owned(), cells[2].split('`').skip(1).step_by(2).map(Into::into).collect())
        })
        .collect()
}

/// The code of a module's files by their paths, without comments and unit tests.
fn sources(path: &Path, found: &mut Vec<(String, String)>) {
    if path.is_dir() {
        path.read_dir().unwrap().for_each(|entry| sources(&entry.unwrap().path(), found));
    } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") {
        let text = std::fs::read_to_string(path).unwrap();
        let code = text.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<&str> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
        found.push((path.display().to_string(), code.join("\n")));
    }
}

fn modules() -> BTreeMap<String, Vec<(String, String)>> {
    let mut modules = BTreeMap::<_, Vec<_>>::new();
    for path in project("src").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        sources(&path, modules.entry(name).or_default());
    }
    modules.retain(|name, _| name != "lib" && name != "main");
    modules
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
}

/// The items of a list in braces, from just after its opening one, without what inner braces hold.
fn listed(text: &str) -> Vec<&str> {
    let (mut names, mut depth) = (vec![first_word(text)], 0);
    for (index, letter) in text.char_indices() {
        match letter {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => names.push(first_word(&text[index + 1..])),
            _ => {}
        }
    }
    names
}

/// The names that code takes from the crate's root.
fn imports(code: &str) -> Vec<&str> {
    let paths = code.split("crate::").skip(1);
    paths.flat_map(|path| path.strip_prefix('{').map_or_else(|| vec![first_word(path)], listed)).collect()
}

/// Each name that lib.rs exports, with its module.
fn exports() -> BTreeMap<String, String> {
    let text = std::fs::read_to_string(project("src/lib.rs")).unwrap();
    let mut exports = BTreeMap::new();
    for (module, rest) in
        text.split("pub use ").skip(1).filter_map(|line| line.split(';').next()?.split_once("::"))
    {
        let names = listed(rest.rsplit("::").next().unwrap().trim_start_matches('{'));
        exports.extend(names.into_iter().map(|name| (name.to_owned(), module.to_owned())));
    }
    exports
}

#[test]
fn imports_are_read_in_each_form() {
    let code = "use crate::{a::{X, y}, B,\n c}; crate::d::e(f, g);";
    assert_eq!(imports(code), ["a", "B", "c", "d"]);
    assert_eq!(exports()["Host"], "host");
}

#[test]
fn no_module_imports_from_a_higher_layer() {
    let (layers, exports, mut wrong) = (layers(), exports(), Vec::new());
    let row_of = |module: &str| layers.iter().position(|(_, modules)| modules.iter().any(|it| it == module));
    for (module, files) in modules() {
        let own = row_of(&module).unwrap_or_else(|| panic!("ARCHITECTURE.md gives `{module}` no layer"));
        for (path, code) in &files {
            let used = imports(code).into_iter().map(|name| exports.get(name).map_or(name, String::as_str));
            let higher = used.filter(|used| row_of(used).is_some_and(|row| row < own));
            wrong.extend(higher.map(|used| format!("{path} imports `{used}`")));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn lower_layers_neither_print_nor_exit_nor_know_lua() {
    let (layers, modules, mut wrong) = (layers(), modules(), Vec::new());
    for (first_layer, words) in [
        ("commands", &["println!", "io::stdout", "io::stderr", "anstream", "process::exit"][..]),
        ("world", &["mlua"]),
    ] {
        let rows = &layers[layers.iter().position(|(name, _)| name == first_layer).unwrap()..];
        for module in rows.iter().flat_map(|(_, modules)| modules) {
            // The error type converts Lua's errors, and `compile.rs` asks LuaJIT whether a file compiles. A worker's
            // `process.rs` speaks to its parent over standard output.
            let exempt: &[&str] =
                if first_layer == "world" { &["error.rs", "compile.rs"] } else { &["process.rs"] };
            let is_exempt = |path: &str| exempt.iter().any(|it| path.ends_with(it));
            for (path, code) in modules[module].iter().filter(|(path, _)| !is_exempt(path)) {
                wrong.extend(
                    words
                        .iter()
                        .filter(|word| code.contains(**word))
                        .map(|word| format!("{path} has {word}")),
                );
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

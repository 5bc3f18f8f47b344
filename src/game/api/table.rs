//! All the classes of one game version. Building it only finds where each class's rows start.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Class;

/// The base table and the deltas that make one version's classes.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub rows: &'static str,
    pub deltas: &'static [&'static str],
    /// Keeps the rows that the delta drops, for a version between two tables.
    pub keep_dropped: bool,
    /// The game classes that are up to date besides those in the delta, one on each line; `None` when all are.
    pub current: Option<&'static str>,
}

pub struct Table {
    classes: FxHashMap<&'static str, &'static Class>,
    /// Stands for an engine class that the table lacks.
    pub unlisted: &'static Class,
}

impl Table {
    /// Tables live as long as the process, so that objects and members can point into them.
    pub fn build(recipe: Recipe) -> Self {
        let starts: Vec<usize> = std::iter::once(0)
            .chain(memchr::memmem::find_iter(recipe.rows.as_bytes(), "\nclass\t").map(|at| at + 1))
            .chain([recipe.rows.len()])
            .collect();
        let mut classes: Vec<Class> =
            starts.windows(2).filter_map(|at| class(&recipe.rows[at[0]..at[1]])).collect();
        if let Some(current) = recipe.current {
            let current: FxHashSet<&str> = current.lines().collect();
            classes
                .iter_mut()
                .for_each(|class| class.current = !class.script || current.contains(class.name));
        }
        apply_delta(&mut classes, recipe);

        let classes: FxHashMap<_, _> = classes.leak().iter().map(|class| (class.name, class)).collect();
        let unlisted = class("class\tUnlisted\tNode\tengine").expect("the row is well formed");
        let unlisted = &*Box::leak(Box::new(Class { current: false, ..unlisted }));
        for class in classes.values().chain([&unlisted]) {
            let base = classes.get(class.base_name).or(classes.get("Object"));
            // Skip a base that would close a cycle, which typings from a user's folder could hold.
            if let Some(base) = base.filter(|base| !base.is_a(class.name)) {
                class.base.get_or_init(|| base);
            }
        }
        Self { classes, unlisted }
    }

    pub fn class(&self, name: &str) -> Option<&'static Class> {
        self.classes.get(name).copied()
    }

    pub fn classes(&self) -> impl Iterator<Item = &'static Class> {
        self.classes.values().copied()
    }
}

fn class(text: &'static str) -> Option<Class> {
    let (head, rows) = text.split_once('\n').unwrap_or((text, ""));
    let mut columns = head.strip_prefix("class\t")?.split('\t');
    Some(Class {
        name: columns.next()?,
        base_name: columns.next()?,
        script: columns.next()? == "game",
        current: true,
        base: OnceLock::new(),
        rows,
        dropped_rows: Vec::new(),
        added_rows: Vec::new(),
        members: OnceLock::new(),
    })
}

fn apply_delta(classes: &mut Vec<Class>, recipe: Recipe) {
    let mut latest = 0;
    for (sign, row) in
        recipe.deltas.iter().flat_map(|delta| delta.lines()).filter_map(|line| line.split_once('\t'))
    {
        let Some(name) = row.split('\t').nth(1) else { continue };
        // A delta groups its rows by class, so search only when the class changes.
        if classes.get(latest).is_none_or(|class| class.name != name) {
            latest = classes.iter().position(|class| class.name == name).unwrap_or(classes.len());
            classes.get_mut(latest).into_iter().for_each(|class| class.current = true);
        }
        match (sign, class(row), classes.get_mut(latest)) {
            ("+", Some(new), Some(old)) => old.base_name = new.base_name,
            ("+", Some(new), None) => classes.push(new),
            ("+", None, Some(class)) => class.added_rows.push(row),
            ("-", None, Some(class)) if !recipe.keep_dropped => class.dropped_rows.push(row),
            _ => {}
        }
    }
}

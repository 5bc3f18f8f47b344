//! Following types through a mod.
//!
//! Within a function, a local has the type of its latest assignment on each path (`flow`). Everything else that holds
//! a value (a global, a field, a parameter, a result, a local seen from a closure) has the join of all that is ever
//! put in it (`store`). The files are walked again until no join grows, so a type is claimed only where all agree.

mod calls;
mod expressions;
mod flow;
mod statements;
mod store;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::{Shape, Site};
use crate::Game;
use crate::package::File;
use crate::package::syntax::{CHUNK, Expr, Id, LocalId, Syntax};
use flow::{Flow, Witness};
use store::{Store, Table};

/// Each pass carries a type through one more call of a function that stands earlier in the source.
const MOST_PASSES: usize = 40;

/// What is known of the values in some files. A file is named by its index among them.
#[derive(Default)]
pub struct Types {
    /// For each file, by id.
    expressions: Vec<Vec<Shape>>,
    tables: FxHashMap<Site, TableFacts>,
    stray_names: FxHashSet<String>,
    modules: Modules,
}

/// What is known of the tables that one constructor makes.
pub struct TableFacts {
    /// Every name that is ever set in them, sorted.
    pub fields: Vec<(String, Shape)>,
    /// Whether fields that no expression names may be read: by a loop, through `__index`, or by code that isn't followed.
    pub is_read_whole: bool,
    /// Whether they may have other fields than `fields`.
    pub is_open: bool,
}

/// Each file's index, by its name in lower case.
#[derive(Default)]
struct Modules(FxHashMap<String, usize>);

struct Solver<'a> {
    game: Game,
    files: Vec<&'a Syntax>,
    modules: Modules,
    /// The mod's own `---@class` names, which may equal a game class's.
    own_types: FxHashSet<&'a str>,
    /// Some code reaches globals by computed name, so it may call any of them.
    has_dynamic_globals: bool,
    store: Store<'a>,
    expressions: Vec<Vec<Shape>>,
    witnesses: FxHashMap<(usize, LocalId), Witness>,
    /// The file and the function being walked.
    file: usize,
    function: Id,
    flow: Flow,
}

impl Types {
    /// Each of the files must parse.
    pub fn of(game: Game, files: &[Arc<File>]) -> Self {
        let names = files.iter().enumerate().map(|(index, file)| (file.name.to_lowercase(), index));
        let modules = Modules(names.rev().collect());
        let files: Vec<&Syntax> = files.iter().map(|file| super::syntax(file)).collect();
        let mut solver = Solver {
            game,
            modules,
            own_types: files.iter().flat_map(|file| &file.own_types).map(String::as_str).collect(),
            has_dynamic_globals: files.iter().any(|file| file.globals.dynamic),
            store: Store::new(&files),
            expressions: files.iter().map(|file| vec![Shape::Unknown; file.ids]).collect(),
            witnesses: FxHashMap::default(),
            file: 0,
            function: CHUNK,
            flow: Flow::default(),
            files,
        };
        for _ in 0..MOST_PASSES {
            for file in (0..solver.files.len()).rev() {
                solver.file = file;
                solver.function(&solver.files[file].chunk);
            }
            if solver.store.finish_pass() {
                return solver.into_types();
            }
        }
        // Half-followed types could be wrong.
        Self { modules: solver.modules, ..Self::default() }
    }

    pub fn shape(&self, file: usize, expr: &Expr) -> Shape {
        self.expressions.get(file).map_or(Shape::Unknown, |shapes| shapes[expr.id as usize])
    }

    pub fn table(&self, table: Site) -> Option<&TableFacts> {
        self.tables.get(&table)
    }

    /// Whether the mod sets a field of this name on something whose type isn't known, such as a metatable.
    pub fn is_set_on_unknown(&self, name: &str) -> bool {
        self.stray_names.contains(name)
    }

    /// The file that `require(name)` loads.
    pub fn module(&self, name: &str) -> Option<usize> {
        self.modules.find(name)
    }
}

impl Modules {
    fn find(&self, name: &str) -> Option<usize> {
        crate::analysis::wording::modules::file_names(name).find_map(|wanted| self.0.get(&wanted).copied())
    }
}

impl<'a> Solver<'a> {
    fn syntax(&self) -> &'a Syntax {
        self.files[self.file]
    }

    /// The shape of an expression that has been walked.
    fn shape(&self, expr: &Expr) -> Shape {
        self.expressions[self.file][expr.id as usize]
    }

    fn annotated(&self, annotation: &Option<String>) -> Option<Shape> {
        let annotation = annotation.as_deref()?;
        let is_own = crate::base::text::words(annotation).any(|name| self.own_types.contains(name));
        Shape::annotated(self.game, annotation).filter(|_| !is_own)
    }

    fn into_types(self) -> Types {
        let facts = |table: &Table| {
            let mut fields: Vec<_> =
                table.fields.iter().map(|(name, shape)| (name.to_string(), *shape)).collect();
            fields.sort_by(|a, b| a.0.cmp(&b.0));
            TableFacts {
                fields,
                is_read_whole: table.has_escaped || table.is_listed,
                is_open: table.has_escaped || table.has_computed_keys || table.metatable != Shape::Unset,
            }
        };
        Types {
            tables: self.store.tables.iter().map(|(site, table)| (*site, facts(table))).collect(),
            stray_names: self.store.strays.keys().map(|name| name.to_string()).collect(),
            expressions: self.expressions,
            modules: self.modules,
        }
    }
}

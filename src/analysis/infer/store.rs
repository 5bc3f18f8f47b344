//! The joins: all that each variable, field, parameter and result is ever given.
//!
//! A table or a function *escapes* when it goes where it isn't followed. From then on anything may be put in the
//! table, and the function may be called with anything.

use rustc_hash::FxHashMap;

use crate::analysis::shape::{Shape, Site};
use crate::game::api::Type;
use crate::package::syntax::{LocalId, Syntax};

/// How many `__index` tables a look-up goes through.
const DEEPEST_INHERITANCE: usize = 8;

#[derive(Default)]
pub struct Store<'a> {
    pub locals: Vec<Vec<Shape>>,
    globals: FxHashMap<&'a str, Shape>,
    pub tables: FxHashMap<Site, Table<'a>>,
    functions: FxHashMap<Site, Callee>,
    /// What is written to fields of values that aren't followed. Any escaped table may be one of them.
    pub strays: FxHashMap<&'a str, Shape>,
    has_changed: bool,
    /// Once nothing changes, what is still unset is taken as unknown, and that is followed through in turn.
    is_settled: bool,
}

#[derive(Default)]
pub struct Table<'a> {
    pub fields: FxHashMap<&'a str, Shape>,
    /// Under numbers and computed keys.
    items: Shape,
    /// Under computed keys that may be strings, so that any field may hold it.
    computed: Shape,
    /// Items and fields alike. Kept only once it is asked for, since joining unlike tables loses them.
    everything: Option<Shape>,
    pub metatable: Shape,
    pub has_computed_keys: bool,
    /// A loop goes over it, or another table inherits from it.
    pub is_listed: bool,
    pub has_escaped: bool,
}

#[derive(Default)]
struct Callee {
    arguments: Vec<Shape>,
    /// How many parameters it names, once its definition has been walked.
    parameters: Option<usize>,
    result: Shape,
    has_annotated_result: bool,
    has_escaped: bool,
    /// The game calls it, so its argument's type holds whoever else does.
    is_hook: bool,
}

#[derive(Clone, Copy)]
pub enum Holder<'a> {
    Local(usize, LocalId),
    Global(&'a str),
    Field(Site, &'a str),
    Stray(&'a str),
    Items(Site),
    Computed(Site),
    Everything(Site),
    Metatable(Site),
    Argument(Site, usize),
    Result(Site),
}

/// What a table is indexed with.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Name(&'a str),
    Number,
    Computed,
}

impl<'a> Key<'a> {
    pub fn of(name: Option<&'a str>, shape: Shape) -> Self {
        match (name, shape) {
            (Some(name), _) => Self::Name(name),
            // An unset key may turn out to be a number, and a later pass sees it again if not.
            (_, Shape::Plain(Type::Float) | Shape::Unset) => Self::Number,
            _ => Self::Computed,
        }
    }
}

impl<'a> Store<'a> {
    pub fn new(files: &[&Syntax]) -> Self {
        Self {
            locals: files.iter().map(|file| vec![Shape::Unset; file.locals.len()]).collect(),
            ..Self::default()
        }
    }

    /// Whether all is known that can be.
    pub fn finish_pass(&mut self) -> bool {
        !std::mem::take(&mut self.has_changed) && std::mem::replace(&mut self.is_settled, true)
    }

    fn table(&mut self, table: Site) -> &mut Table<'a> {
        self.tables.entry(table).or_default()
    }

    fn callee(&mut self, function: Site) -> &mut Callee {
        self.functions.entry(function).or_default()
    }

    fn slot(&mut self, holder: Holder<'a>) -> &mut Shape {
        match holder {
            Holder::Local(file, local) => &mut self.locals[file][local as usize],
            Holder::Global(name) => self.globals.entry(name).or_default(),
            Holder::Field(table, name) => self.table(table).fields.entry(name).or_default(),
            Holder::Stray(name) => self.strays.entry(name).or_default(),
            Holder::Items(table) => &mut self.table(table).items,
            Holder::Computed(table) => &mut self.table(table).computed,
            Holder::Everything(table) => self.table(table).everything.get_or_insert_default(),
            Holder::Metatable(table) => &mut self.table(table).metatable,
            Holder::Argument(function, index) => {
                let arguments = &mut self.callee(function).arguments;
                arguments.resize(arguments.len().max(index + 1), Shape::Unset);
                &mut arguments[index]
            }
            Holder::Result(function) => &mut self.callee(function).result,
        }
    }

    pub fn put(&mut self, holder: Holder<'a>, shape: Shape) {
        let old = *self.slot(holder);
        if old != shape && shape != Shape::Unset {
            let new = old.join(shape);
            *self.slot(holder) = new;
            self.has_changed |= new != old;
            self.escape_unless(new, [old, shape]);
        }
    }

    pub fn get(&mut self, holder: Holder<'a>) -> Shape {
        let shape = *self.slot(holder);
        self.or_unknown(shape)
    }

    fn or_unknown(&self, shape: Shape) -> Shape {
        if self.is_settled && shape == Shape::Unset { Shape::Unknown } else { shape }
    }

    pub fn join(&mut self, a: Shape, b: Shape) -> Shape {
        let joined = a.join(b);
        self.escape_unless(joined, [a, b]);
        joined
    }

    fn escape_unless(&mut self, kept: Shape, shapes: [Shape; 2]) {
        shapes.into_iter().filter(|shape| *shape != kept).for_each(|lost| self.escape(lost));
    }

    pub fn escape(&mut self, shape: Shape) {
        if !matches!(shape, Shape::Table(_) | Shape::Function(_)) {
            return;
        }
        let mut waiting = vec![shape];
        while let Some(shape) = waiting.pop() {
            match shape {
                Shape::Table(site) if !std::mem::replace(&mut self.table(site).has_escaped, true) => {
                    let table = self.table(site);
                    waiting.extend(table.fields.values().copied().chain([table.items, table.metatable]));
                }
                Shape::Function(site) if !std::mem::replace(&mut self.callee(site).has_escaped, true) => {
                    waiting.push(self.callee(site).result);
                }
                _ => continue,
            }
            self.has_changed = true;
        }
    }

    /// What a parameter starts as.
    pub fn argument(&mut self, function: Site, index: usize) -> Shape {
        let given = self.get(Holder::Argument(function, index));
        let callee = self.callee(function);
        if callee.has_escaped && !callee.is_hook { self.join(given, Shape::Unknown) } else { given }
    }

    pub fn call_as_hook(&mut self, function: Site, argument: Shape) {
        self.has_changed |= !std::mem::replace(&mut self.callee(function).is_hook, true);
        self.put(Holder::Argument(function, 0), argument);
    }

    pub fn declare(&mut self, function: Site, parameters: usize, annotated_result: Option<Shape>) {
        self.has_changed |= self.callee(function).parameters.replace(parameters).is_none();
        self.callee(function).has_annotated_result = annotated_result.is_some();
        self.put(Holder::Result(function), annotated_result.unwrap_or_default());
    }

    pub fn pass(&mut self, function: Site, index: usize, argument: Shape) {
        match self.callee(function).parameters {
            Some(parameters) if index >= parameters => self.escape(argument),
            _ => self.put(Holder::Argument(function, index), argument),
        }
    }

    /// For a last argument that may stand for several.
    pub fn pass_unknown_from(&mut self, function: Site, first: usize) {
        let parameters = self.callee(function).parameters.unwrap_or_default();
        (first..parameters).for_each(|index| self.pass(function, index, Shape::Unknown));
    }

    pub fn give_result(&mut self, function: Site, shape: Shape) {
        let Callee { has_annotated_result, has_escaped, .. } = *self.callee(function);
        if !has_annotated_result {
            self.put(Holder::Result(function), shape);
        }
        if has_annotated_result || has_escaped {
            self.escape(shape);
        }
    }

    pub fn write(&mut self, object: Shape, key: Key<'a>, value: Shape) {
        let Shape::Table(site) = object else {
            if let (Shape::Unknown, Key::Name(name)) = (object, key) {
                self.put(Holder::Stray(name), value);
            }
            return if object != Shape::Unset {
                self.escape(value)
            };
        };
        self.put(
            if let Key::Name(name) = key { Holder::Field(site, name) } else { Holder::Items(site) },
            value,
        );
        if let Key::Computed = key {
            self.table(site).has_computed_keys = true;
            self.put(Holder::Computed(site), value);
        }
        if self.table(site).everything.is_some() {
            self.put(Holder::Everything(site), value);
        }
        if self.table(site).has_escaped {
            self.escape(value);
        }
    }

    pub fn set_metatable(&mut self, object: Shape, metatable: Shape) {
        match object {
            Shape::Table(site) => {
                self.put(Holder::Metatable(site), metatable);
                // Lua hands the table to any other metamethod than an `__index` table, and those aren't followed.
                let is_called = |(name, shape): (&&str, &Shape)| {
                    name.starts_with("__")
                        && !matches!(shape, Shape::Table(_) | Shape::Plain(_) | Shape::Unset)
                };
                let is_followed = match *self.slot(Holder::Metatable(site)) {
                    Shape::Table(metatable) => !self.table(metatable).fields.iter().any(is_called),
                    other => other == Shape::Unset,
                };
                if !is_followed || self.table(site).has_escaped {
                    self.escape(object);
                    self.escape(metatable);
                }
            }
            Shape::Unset => {}
            _ => self.escape(metatable),
        }
    }

    pub fn read(&mut self, table: Site, key: Key<'a>) -> Shape {
        let (mut found, mut next) = (Shape::Unset, Shape::Table(table));
        for _ in 0..DEEPEST_INHERITANCE {
            let Shape::Table(table) = next else { break };
            let own = self.read_own(table, key);
            found = self.join(found, own);
            next = match self.table(table).metatable {
                Shape::Table(metatable) => self.read_own(metatable, Key::Name("__index")),
                other => other,
            };
            if let Shape::Table(inherited) = next {
                self.table(inherited).is_listed = true;
            }
        }
        if next == Shape::Unset { self.or_unknown(found) } else { self.join(found, Shape::Unknown) }
    }

    fn read_own(&mut self, site: Site, key: Key<'a>) -> Shape {
        let table = self.table(site);
        match key {
            Key::Name(name) => {
                let (field, computed) = (table.fields.get(name).copied().unwrap_or_default(), table.computed);
                let stray = table.has_escaped.then(|| self.strays.get(name).copied()).flatten();
                let own = self.join(field, computed);
                self.join(own, stray.unwrap_or_default())
            }
            _ if table.has_escaped => Shape::Unknown,
            Key::Number => table.items,
            Key::Computed => {
                if table.everything.is_none() {
                    let held: Vec<Shape> = table.fields.values().copied().chain([table.items]).collect();
                    held.into_iter().for_each(|shape| self.put(Holder::Everything(site), shape));
                }
                *self.slot(Holder::Everything(site))
            }
        }
    }

    /// What `pairs` finds in a table.
    pub fn list(&mut self, table: Site) -> Shape {
        self.table(table).is_listed = true;
        self.read(table, Key::Computed)
    }
}

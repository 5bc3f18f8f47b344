//! Following types through a mod. Each variable, field and result gets the join of all that is ever put in it,
//! whatever the order, so that a type is claimed only where every path agrees.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::{Shape, Site};
use crate::Game;
use crate::api::{Hook, Kind, Type};
use crate::diagnosis::modules;
use crate::package::File;
use crate::syntax::{Expr, ExprKind, Function, Id, Operator, Statement};

/// A type crosses one call to an earlier function in each pass.
const MOST_PASSES: usize = 40;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Holder {
    Local(Site),
    Global(String),
    Field(Site, String),
    /// What a computed key or a loop could find in a table.
    Items(Site),
    Result(Site),
}

pub struct Types {
    game: Game,
    file_names: Vec<String>,
    held: RefCell<FxHashMap<Holder, Shape>>,
    /// Each function's parameters, less those whose type is given.
    parameters: RefCell<FxHashMap<Site, Vec<Option<Id>>>>,
    /// The shape of each expression in the last pass, by its address.
    shapes: RefCell<FxHashMap<usize, Shape>>,
    /// Tables that went somewhere that isn't followed.
    escaped: RefCell<FxHashSet<Site>>,
    changed: Cell<bool>,
    /// Once nothing changes, what is still unset is taken as unknown, and that is followed through in turn.
    settled: Cell<bool>,
}

/// The function being walked.
#[derive(Clone, Copy)]
struct Within<'a> {
    file: usize,
    function: Id,
    syntax: &'a crate::syntax::Syntax,
}

impl Types {
    pub fn of(game: Game, files: &[Arc<File>]) -> Self {
        let types = Self {
            game,
            file_names: files.iter().map(|file| file.name.to_lowercase()).collect(),
            held: RefCell::default(),
            parameters: RefCell::default(),
            shapes: RefCell::default(),
            escaped: RefCell::default(),
            changed: Cell::new(false),
            settled: Cell::new(false),
        };
        for _ in 0..MOST_PASSES {
            for (index, file) in files.iter().enumerate().rev() {
                types.block(
                    Within { file: index, function: 0, syntax: super::syntax(file) },
                    &super::syntax(file).chunk.body,
                );
            }
            if !types.changed.take() && types.settled.replace(true) {
                return types;
            }
        }
        // Half-followed types could be wrong.
        types.shapes.take();
        types
    }

    pub fn shape(&self, expr: &Expr) -> Shape {
        self.shapes.borrow().get(&(std::ptr::from_ref(expr) as usize)).copied().unwrap_or(Shape::Unknown)
    }

    /// Whether code that isn't followed could read the table.
    pub fn has_escaped(&self, table: Site) -> bool {
        self.escaped.borrow().contains(&table) || self.shapes.borrow().is_empty()
    }

    fn escape(&self, shape: Shape) {
        if let Shape::Table(table) = shape {
            self.escaped.borrow_mut().insert(table);
        }
    }

    fn join(&self, a: Shape, b: Shape) -> Shape {
        let joined = a.join(b);
        [a, b].into_iter().filter(|shape| *shape != joined).for_each(|lost| self.escape(lost));
        joined
    }

    fn put(&self, holder: Holder, shape: Shape) {
        let old = self.held.borrow().get(&holder).copied().unwrap_or(Shape::Unset);
        let new = self.join(old, shape);
        if new != old {
            self.held.borrow_mut().insert(holder, new);
            self.changed.set(true);
        }
    }

    fn get(&self, holder: &Holder) -> Shape {
        self.held.borrow().get(holder).copied().unwrap_or(if self.settled.get() {
            Shape::Unknown
        } else {
            Shape::Unset
        })
    }

    fn block(&self, within: Within, block: &[Statement]) {
        for statement in block {
            match statement {
                Statement::Assign { targets, values, .. } => {
                    let shapes = self.all(within, values);
                    for (index, target) in targets.iter().enumerate() {
                        self.assign(within, target, self.nth(within, values, &shapes, index));
                    }
                }
                Statement::Call(call) => _ = self.expr(within, call),
                Statement::If { arms, otherwise, .. } => {
                    for arm in arms {
                        self.expr(within, &arm.condition);
                        self.block(within, &arm.body);
                    }
                    otherwise.iter().for_each(|body| self.block(within, body));
                }
                Statement::While { condition, body, .. } | Statement::Repeat { condition, body, .. } => {
                    self.expr(within, condition);
                    self.block(within, body);
                }
                Statement::Do(body) => self.block(within, body),
                Statement::Break | Statement::Goto | Statement::Label => {}
                Statement::For { locals, values, numeric, body, .. } => {
                    self.all(within, values);
                    for (index, local) in locals.iter().enumerate() {
                        let shape = if *numeric {
                            Shape::NUMBER
                        } else if index == 1 {
                            self.looped_over(&values[0])
                        } else {
                            Shape::Unknown
                        };
                        self.put(Holder::Local((within.file, *local)), shape);
                    }
                    self.block(within, body);
                }
                Statement::Return(values) => {
                    let shapes = self.all(within, values);
                    self.put(
                        Holder::Result((within.file, within.function)),
                        shapes.first().copied().unwrap_or(Shape::Unset),
                    );
                    shapes.into_iter().skip(1).for_each(|shape| self.escape(shape));
                }
            }
        }
    }

    fn all(&self, within: Within, values: &[Expr]) -> Vec<Shape> {
        values.iter().map(|value| self.expr(within, value)).collect()
    }

    /// The value at `index` of a list whose last expression may give several.
    fn nth(&self, within: Within, values: &[Expr], shapes: &[Shape], index: usize) -> Shape {
        shapes.get(index).copied().unwrap_or_else(|| match values.last().map(|last| &last.kind) {
            Some(ExprKind::Call { callee, arguments, .. })
                if callee.as_global() == Some("pcall") && index == values.len() =>
            {
                arguments
                    .split_first()
                    .map_or(Shape::Unknown, |(body, rest)| self.result(within, body, rest, false))
            }
            Some(ExprKind::Call { .. } | ExprKind::Vararg) => Shape::Unknown,
            _ => Shape::Unset,
        })
    }

    /// The second variable of `for _, item in array:iter()` or `in ipairs(list)`.
    fn looped_over(&self, iterator: &Expr) -> Shape {
        let ExprKind::Call { callee, arguments, .. } = &iterator.kind else { return Shape::Unknown };
        match (&callee.kind, arguments.first()) {
            (ExprKind::Index(array, key), _) if key.as_string() == Some("iter") => {
                self.item_of(self.shape(array))
            }
            (ExprKind::Global(name), Some(list)) if name.ends_with("pairs") => self.item_of(self.shape(list)),
            _ => Shape::Unknown,
        }
    }

    fn item_of(&self, container: Shape) -> Shape {
        match container {
            Shape::Array(Some(class)) => Shape::Object(class),
            Shape::Table(table) => self.get(&Holder::Items(table)),
            Shape::Unset => Shape::Unset,
            _ => Shape::Unknown,
        }
    }

    fn assign(&self, within: Within, target: &Expr, shape: Shape) {
        match &target.kind {
            ExprKind::Local(local) => self.put(Holder::Local((within.file, *local)), shape),
            ExprKind::Global(name) => {
                let hook = Hook::named(name)
                    .or(Hook::substitute_for(name))
                    .filter(|hook| hook.argument != Type::Void);
                if let (Some(hook), Shape::Function(function)) = (hook, shape) {
                    self.pass(function, [Shape::declared(self.game, hook.argument)]);
                }
                self.put(Holder::Global(name.clone()), shape);
            }
            ExprKind::Index(table, key) => {
                self.expr(within, key);
                let table = self.expr(within, table);
                self.store(table, key.as_string(), shape);
            }
            _ => {}
        }
    }

    fn store(&self, table: Shape, key: Option<&str>, shape: Shape) {
        match (table, key) {
            (Shape::Table(table), Some(name)) => {
                self.put(Holder::Field(table, name.to_owned()), shape);
                self.put(Holder::Items(table), Shape::Unknown);
            }
            (Shape::Table(table), None) => self.put(Holder::Items(table), shape),
            (Shape::Unset, _) => {}
            _ => self.escape(shape),
        }
    }

    fn pass(&self, function: Site, arguments: impl IntoIterator<Item = Shape>) {
        let parameters = self.parameters.borrow().get(&function).cloned().unwrap_or_default();
        for (index, shape) in arguments.into_iter().enumerate() {
            match parameters.get(index) {
                Some(Some(local)) => self.put(Holder::Local((function.0, *local)), shape),
                _ => self.escape(shape),
            }
        }
    }

    fn function(&self, within: Within, function: &Function) -> Shape {
        let site = (within.file, function.id);
        let open = function.parameters.iter().map(|parameter| {
            // A class of the mod's own may have a game class's name.
            let annotation = within.syntax.local(*parameter).annotation.as_deref();
            let shape = annotation.and_then(|name| {
                Shape::annotated(self.game, name)
                    .filter(|_| !within.syntax.own_types.iter().any(|own| own == name))
            });
            shape
                .inspect(|shape| self.put(Holder::Local((within.file, *parameter)), *shape))
                .is_none()
                .then_some(*parameter)
        });
        if !self.parameters.borrow().contains_key(&site) {
            let open = open.collect();
            self.parameters.borrow_mut().insert(site, open);
            self.changed.set(true);
        }
        self.block(Within { function: function.id, ..within }, &function.body);
        Shape::Function(site)
    }

    fn expr(&self, within: Within, expr: &Expr) -> Shape {
        let shape = crate::syntax::with_stack(|| match &expr.kind {
            ExprKind::Nil => Shape::Unset,
            ExprKind::Bool(_) => Shape::Plain(Type::Bool),
            ExprKind::Number(_) => Shape::NUMBER,
            ExprKind::String(_) => Shape::Plain(Type::String),
            ExprKind::Vararg => Shape::Unknown,
            ExprKind::Local(local) => self.get(&Holder::Local((within.file, *local))),
            ExprKind::Global(name) => {
                Shape::global(self.game, name).unwrap_or_else(|| self.get(&Holder::Global(name.clone())))
            }
            ExprKind::Function(function) => self.function(within, function),
            ExprKind::Table(fields) => {
                let table = Shape::Table((within.file, expr.id));
                for (key, value) in fields {
                    key.iter().for_each(|key| _ = self.expr(within, key));
                    self.store(table, key.as_ref().and_then(Expr::as_string), self.expr(within, value));
                }
                table
            }
            ExprKind::Index(object, key) => {
                self.index(self.expr(within, object), self.expr(within, key), key.as_string())
            }
            ExprKind::Call { callee, arguments, colon } => {
                self.expr(within, callee);
                self.all(within, arguments);
                self.result(within, callee, arguments, *colon)
            }
            ExprKind::Binary(operator, left, right) => {
                match (operator, self.expr(within, left), self.expr(within, right)) {
                    (Operator::And, _, right) => right,
                    (Operator::Or, left, right) => self.join(left, right),
                    (Operator::Equal | Operator::NotEqual | Operator::Order, ..) => Shape::Plain(Type::Bool),
                    (Operator::Concat, ..) => Shape::Plain(Type::String),
                    (Operator::Arithmetic, Shape::Plain(_), Shape::Plain(_)) => Shape::NUMBER,
                    (Operator::Arithmetic, Shape::Unset, _) | (Operator::Arithmetic, _, Shape::Unset) => {
                        Shape::Unset
                    }
                    (Operator::Arithmetic, ..) => Shape::Unknown,
                }
            }
            ExprKind::Not(operand) | ExprKind::Negate(operand) | ExprKind::Length(operand) => {
                self.expr(within, operand);
                if matches!(expr.kind, ExprKind::Not(_)) { Shape::Plain(Type::Bool) } else { Shape::NUMBER }
            }
        });
        self.shapes.borrow_mut().insert(std::ptr::from_ref(expr) as usize, shape);
        shape
    }

    fn index(&self, object: Shape, key: Shape, name: Option<&str>) -> Shape {
        match (object, name) {
            (Shape::Unset, _) => Shape::Unset,
            (Shape::Object(class), Some(name)) => {
                class.member(name).map_or(Shape::Unknown, |member| match member.kind {
                    Kind::Field(ty) | Kind::Constant(ty, _) => Shape::declared(self.game, ty),
                    Kind::Method(_) => Shape::Method(member),
                    Kind::Enum(_) => Shape::Unknown,
                })
            }
            (Shape::Table(table), Some(name)) => self.get(&Holder::Field(table, name.to_owned())),
            (Shape::Array(_), None) if key == Shape::Plain(Type::String) => Shape::Unknown,
            (Shape::Array(_) | Shape::Table(_), None) => self.item_of(object),
            _ => Shape::Unknown,
        }
    }

    /// What a call gives. Its parts have been walked already.
    fn result(&self, within: Within, callee: &Expr, arguments: &[Expr], colon: bool) -> Shape {
        let (object, name) = match &callee.kind {
            ExprKind::Index(object, key) => (Some(&**object), key.as_string()),
            _ => (None, callee.as_global()),
        };
        let literal = arguments.first().and_then(Expr::as_string);
        let given =
            object.filter(|_| colon).into_iter().chain(arguments).map(|argument| self.shape(argument));
        match (
            self.shape(callee),
            object.map(|object| (self.shape(object), object.as_global())),
            name.unwrap_or_default(),
        ) {
            (Shape::Function(function), ..) => {
                self.pass(function, given);
                return self.get(&Holder::Result(function));
            }
            (Shape::Method(_), _, "get_node" | "get_node_or_null")
                if let Some(class) =
                    literal.and_then(|path| self.game.class(path.strip_prefix("/root/")?)) =>
            {
                return Shape::Object(class);
            }
            (Shape::Method(method), ..) => {
                return method
                    .signature()
                    .map_or(Shape::Unknown, |it| Shape::declared(self.game, it.returns()));
            }
            (
                _,
                Some((array @ Shape::Array(_), _)),
                "get" | "front" | "back" | "pop_back" | "pop_front" | "pick_random",
            ) => return self.item_of(array),
            (_, Some((array @ Shape::Array(_), _)), "duplicate" | "slice") => return array,
            (_, Some((Shape::Array(_), _)), "size") => return Shape::NUMBER,
            (_, Some((_, Some("Array"))), "create") => return Shape::Array(None),
            (_, Some((_, Some("table"))), "insert") if let [list, .., item] = arguments => {
                self.store(self.shape(list), None, self.shape(item));
                return Shape::Unset;
            }
            (_, None, "create_node") => {
                return literal
                    .and_then(|class| self.game.class(class))
                    .map_or(Shape::Unknown, Shape::Object);
            }
            (_, None, "require") if let Some(file) = literal.and_then(|name| self.module(name)) => {
                return self.get(&Holder::Result((file, 0)));
            }
            (Shape::Unset | Shape::Unknown, None, "assert") if let Some(value) = arguments.first() => {
                return self.shape(value);
            }
            (Shape::Unset | Shape::Unknown, None, "error") if literal.is_some() => return Shape::Unset,
            (_, None, "tostring") => return Shape::Plain(Type::String),
            (_, None, "pcall") if let Some((body, rest)) = arguments.split_first() => {
                self.result(within, body, rest, false);
                return Shape::Plain(Type::Bool);
            }
            // Code that asks for a variable's type expects several, and guards what it does with each.
            (_, None, "type") if let Some(Expr { kind: ExprKind::Local(local), .. }) = arguments.first() => {
                self.put(Holder::Local((within.file, *local)), Shape::Unknown);
            }
            (Shape::Unset, ..) => return Shape::Unset,
            _ => {}
        }
        given.for_each(|shape| self.escape(shape));
        Shape::Unknown
    }

    fn module(&self, name: &str) -> Option<usize> {
        modules::file_names(name).find_map(|wanted| self.file_names.iter().position(|file| *file == wanted))
    }
}

//! The tree that analyses walk.

/// A local variable, a function or a table constructor, numbered within its file.
pub type Id = u32;

pub struct Function {
    pub id: Id,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Statement>,
    /// The ids of everything that is declared inside it.
    pub inner: std::ops::Range<Id>,
}

pub struct Parameter {
    pub local: Id,
    /// The type in its `---@param` annotation.
    pub annotation: Option<String>,
}

pub enum Statement {
    /// Declarations too: their targets are locals.
    Assign {
        targets: Vec<Expr>,
        values: Vec<Expr>,
    },
    Call(Expr),
    /// `if`, `while`, `repeat` and `do`: each block with the condition that goes with it.
    Branches(Vec<(Option<Expr>, Vec<Statement>)>),
    For {
        locals: Vec<Id>,
        values: Vec<Expr>,
        numeric: bool,
        body: Vec<Statement>,
    },
    Return(Vec<Expr>),
}

pub struct Expr {
    pub line: u32,
    pub column: u32,
    pub kind: ExprKind,
}

pub enum ExprKind {
    Nil,
    Bool,
    Number,
    String(String),
    Vararg,
    Local(Id),
    Global(String),
    Index(Box<Expr>, Box<Expr>),
    /// With `colon`, the callee is an index and its object is an unlisted first argument.
    Call {
        callee: Box<Expr>,
        arguments: Vec<Expr>,
        colon: bool,
    },
    Function(Box<Function>),
    Table(Id, Vec<(Option<Expr>, Expr)>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    /// `-x` and `#x`.
    Numeric(Box<Expr>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    And,
    Or,
    Concat,
    Equality,
    Order,
    Arithmetic,
}

impl Expr {
    pub fn as_string(&self) -> Option<&str> {
        if let ExprKind::String(text) = &self.kind { Some(text) } else { None }
    }

    pub fn as_global(&self) -> Option<&str> {
        if let ExprKind::Global(name) = &self.kind { Some(name) } else { None }
    }

    /// The callee and the arguments of a call, seen through `pcall(f, ...)`, and whether it has a colon.
    pub fn as_call(&self) -> Option<(&Self, &[Self], bool)> {
        let ExprKind::Call { callee, arguments, colon } = &self.kind else { return None };
        match arguments.split_first() {
            Some((body, rest)) if callee.as_global() == Some("pcall") => Some((body, rest, false)),
            _ => Some((callee, arguments, *colon)),
        }
    }

    /// The object and the name of `object.name`.
    pub fn as_member(&self) -> Option<(&Self, &str)> {
        if let ExprKind::Index(object, key) = &self.kind { Some((object, key.as_string()?)) } else { None }
    }

    /// The module of `require("name")`.
    pub fn as_require(&self) -> Option<&str> {
        self.as_call().filter(|(callee, ..)| callee.as_global() == Some("require"))?.1.first()?.as_string()
    }

    /// The global that `name` or `_G.name` stands for.
    pub fn as_any_global(&self) -> Option<&str> {
        let field = self.as_member().filter(|(table, _)| table.as_global() == Some("_G"));
        field.map(|(_, name)| name).or(self.as_global())
    }

    /// Visits this expression and every one inside it, function bodies included.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(Node<'a>)) {
        visit(Node::Expr(self));
        match &self.kind {
            ExprKind::Index(left, right) | ExprKind::Binary(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            ExprKind::Call { callee, arguments, .. } => {
                std::iter::once(&**callee).chain(arguments).for_each(|part| part.walk(visit));
            }
            ExprKind::Function(function) => walk(&function.body, visit),
            ExprKind::Table(_, fields) => {
                fields
                    .iter()
                    .flat_map(|(key, value)| key.iter().chain([value]))
                    .for_each(|part| part.walk(visit));
            }
            ExprKind::Not(operand) | ExprKind::Numeric(operand) => operand.walk(visit),
            _ => {}
        }
    }
}

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Statement(&'a Statement),
    Expr(&'a Expr),
}

/// Visits every statement and expression, each before its parts. A variable that is only assigned to isn't visited.
pub fn walk<'a>(block: &'a [Statement], visit: &mut impl FnMut(Node<'a>)) {
    for statement in block {
        visit(Node::Statement(statement));
        match statement {
            Statement::Assign { targets, values } => {
                for target in targets {
                    if let ExprKind::Index(object, key) = &target.kind {
                        object.walk(visit);
                        key.walk(visit);
                    }
                }
                values.iter().for_each(|value| value.walk(visit));
            }
            Statement::Call(call) => call.walk(visit),
            Statement::Branches(branches) => {
                for (condition, body) in branches {
                    condition.iter().for_each(|condition| condition.walk(visit));
                    walk(body, visit);
                }
            }
            Statement::For { values, body, .. } => {
                values.iter().for_each(|value| value.walk(visit));
                walk(body, visit);
            }
            Statement::Return(values) => values.iter().for_each(|value| value.walk(visit)),
        }
    }
}

//! The tree that analyses walk.

use std::ops::Range;

use super::{Span, with_stack};

/// An expression, numbered within its file. A function or a table is known by the expression that makes it.
pub type Id = u32;
/// An index into [`Syntax::locals`](super::Syntax).
pub type LocalId = u32;
pub type Block = Vec<Statement>;

/// The id of the function that is the whole file.
pub const CHUNK: Id = 0;

pub struct Local {
    pub name: String,
    /// Its name in the declaration. Empty for the `self` of a method.
    pub span: Span,
    /// The code that can see it.
    pub scope: Span,
    /// The function that declares it.
    pub function: Id,
    /// The type in its `---@param` or `---@type` comment.
    pub annotation: Option<String>,
    /// Where it is assigned after its declaration.
    pub writes: Vec<u32>,
    /// Whether a function other than its own assigns it, so that any call may change it.
    pub is_written_by_closure: bool,
}

pub struct Function {
    pub id: Id,
    pub span: Span,
    pub parameters: Vec<LocalId>,
    /// The offset just past the `)` of its parameters.
    pub body_start: u32,
    /// The type in its `---@return` comment.
    pub annotation: Option<String>,
    pub body: Block,
    /// Every local that is declared inside it.
    pub locals: Range<LocalId>,
}

pub enum Statement {
    /// `function name() end` too. With `declares` it starts with `local`, and its targets are new locals.
    Assign {
        targets: Vec<Expr>,
        values: Vec<Expr>,
        declares: bool,
        span: Span,
    },
    Call(Expr),
    If {
        arms: Vec<Arm>,
        otherwise: Option<Block>,
        span: Span,
    },
    While {
        condition: Expr,
        body: Block,
        span: Span,
    },
    Repeat {
        body: Block,
        condition: Expr,
        span: Span,
    },
    For {
        locals: Vec<LocalId>,
        values: Vec<Expr>,
        numeric: bool,
        body: Block,
        span: Span,
    },
    Do(Block, Span),
    Return(Vec<Expr>),
    Break,
    Goto,
    Label,
}

/// An `if` or an `elseif`.
pub struct Arm {
    pub condition: Expr,
    pub body: Block,
    /// From `then` to the next arm, `else` or `end`.
    pub span: Span,
}

pub struct Expr {
    pub id: Id,
    /// All of its text.
    pub span: Span,
    /// The token that a finding points at: a member's or a callee's name, an operator, or the first token.
    pub focus: Span,
    /// The line of `focus`.
    pub line: u32,
    pub kind: ExprKind,
}

pub enum ExprKind {
    Nil,
    Bool,
    Number(f64),
    String(String),
    Vararg,
    Local(LocalId),
    Global(String),
    Index(Box<Expr>, Box<Expr>),
    /// With `colon`, the callee is an index and its object is an unlisted first argument.
    Call {
        callee: Box<Expr>,
        arguments: Vec<Expr>,
        colon: bool,
    },
    Function(Box<Function>),
    Table(Vec<(Option<Expr>, Expr)>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Length(Box<Expr>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    And,
    Or,
    Concat,
    Equal,
    NotEqual,
    /// `<`, `<=`, `>` and `>=`.
    Order,
    Arithmetic,
}

impl Expr {
    pub fn as_string(&self) -> Option<&str> {
        if let ExprKind::String(text) = &self.kind { Some(text) } else { None }
    }

    pub fn as_local(&self) -> Option<LocalId> {
        if let ExprKind::Local(local) = self.kind { Some(local) } else { None }
    }

    pub fn as_global(&self) -> Option<&str> {
        if let ExprKind::Global(name) = &self.kind { Some(name) } else { None }
    }

    pub fn as_function(&self) -> Option<&Function> {
        if let ExprKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    /// Whether it may give any number of values, when it is the last of a list.
    pub fn is_open_ended(&self) -> bool {
        matches!(self.kind, ExprKind::Call { .. } | ExprKind::Vararg)
    }

    /// The callee and the arguments of a call, seen through `pcall(f, ...)`, and whether it has a colon.
    pub fn as_call(&self) -> Option<(&Self, &[Self], bool)> {
        let ExprKind::Call { callee, arguments, colon } = &self.kind else { return None };
        match arguments.split_first() {
            Some((body, rest)) if callee.as_global() == Some("pcall") => Some((body, rest, false)),
            _ => Some((callee, arguments, *colon)),
        }
    }

    /// The value of `pcall(function() return value end)`.
    pub fn as_probe(&self) -> Option<&Self> {
        match &self.as_call()?.0.as_function()?.body[..] {
            [Statement::Return(values)] => values.first(),
            _ => None,
        }
    }

    /// The arguments of a call of the global function `name`.
    pub fn as_call_of(&self, name: &str) -> Option<&[Self]> {
        self.as_call()
            .filter(|(callee, ..)| callee.as_global() == Some(name))
            .map(|(_, arguments, _)| arguments)
    }

    /// The object and the name of `object.name`.
    pub fn as_member(&self) -> Option<(&Self, &str)> {
        if let ExprKind::Index(object, key) = &self.kind { Some((object, key.as_string()?)) } else { None }
    }

    /// The module of `require("name")`.
    pub fn as_require(&self) -> Option<&str> {
        self.as_call_of("require")?.first()?.as_string()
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
            ExprKind::Index(left, right) | ExprKind::Binary(_, left, right) => with_stack(|| {
                left.walk(visit);
                right.walk(visit);
            }),
            ExprKind::Call { callee, arguments, .. } => with_stack(|| {
                std::iter::once(&**callee).chain(arguments).for_each(|part| part.walk(visit));
            }),
            ExprKind::Function(function) => walk(&function.body, visit),
            ExprKind::Table(fields) => with_stack(|| {
                let parts = fields.iter().flat_map(|(key, value)| key.iter().chain([value]));
                parts.for_each(|part| part.walk(visit));
            }),
            ExprKind::Not(operand) | ExprKind::Negate(operand) | ExprKind::Length(operand) => {
                with_stack(|| operand.walk(visit))
            }
            _ => {}
        }
    }
}

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Statement(&'a Statement),
    Expr(&'a Expr),
}

/// Visits every statement and expression, each before its parts. An assignment's target isn't visited; its parts are.
pub fn walk<'a>(block: &'a [Statement], visit: &mut impl FnMut(Node<'a>)) {
    with_stack(|| block.iter().for_each(|statement| statement.walk(visit)));
}

impl Statement {
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(Node<'a>)) {
        visit(Node::Statement(self));
        match self {
            Self::Assign { targets, values, .. } => {
                for target in targets {
                    if let ExprKind::Index(object, key) = &target.kind {
                        object.walk(visit);
                        key.walk(visit);
                    }
                }
                values.iter().for_each(|value| value.walk(visit));
            }
            Self::Call(call) => call.walk(visit),
            Self::If { arms, otherwise, .. } => {
                for arm in arms {
                    arm.condition.walk(visit);
                    walk(&arm.body, visit);
                }
                otherwise.iter().for_each(|body| walk(body, visit));
            }
            Self::While { condition, body, .. } => {
                condition.walk(visit);
                walk(body, visit);
            }
            Self::Repeat { body, condition, .. } => {
                walk(body, visit);
                condition.walk(visit);
            }
            Self::For { values, body, .. } => {
                values.iter().for_each(|value| value.walk(visit));
                walk(body, visit);
            }
            Self::Do(body, _) => walk(body, visit),
            Self::Return(values) => values.iter().for_each(|value| value.walk(visit)),
            Self::Break | Self::Goto | Self::Label => {}
        }
    }
}

//! Lowers expressions, giving each its id and its spans.

use full_moon::ast::{self, BinOp, Expression, FunctionArgs, FunctionBody, Suffix, UnOp, Var};
use full_moon::tokenizer::{Symbol, TokenReference, TokenType};

use super::{Lowering, span, text};
use crate::package::syntax::literals::{number_value, string_value};
use crate::package::syntax::{Expr, ExprKind, Function, Id, LocalId, Operator, Span, with_stack};

fn operator(operator: &BinOp) -> Operator {
    match operator {
        BinOp::And(_) => Operator::And,
        BinOp::Or(_) => Operator::Or,
        BinOp::TwoDots(_) => Operator::Concat,
        BinOp::TwoEqual(_) => Operator::Equal,
        BinOp::TildeEqual(_) => Operator::NotEqual,
        BinOp::LessThan(_) | BinOp::LessThanEqual(_) => Operator::Order,
        BinOp::GreaterThan(_) | BinOp::GreaterThanEqual(_) => Operator::Order,
        _ => Operator::Arithmetic,
    }
}

impl Lowering {
    fn fresh(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    /// The span of a token that may be the last of its statement.
    fn pass(&mut self, token: &TokenReference) -> Span {
        self.last_line = self.last_line.max(token.token().end_position().line() as u32);
        span(token)
    }

    /// An expression of one token.
    pub(super) fn at(&mut self, token: &TokenReference, kind: ExprKind) -> Expr {
        let (span, line) = (self.pass(token), token.token().start_position().line() as u32);
        Expr { id: self.fresh(), span, focus: span, line, kind }
    }

    /// Stands for syntax of other Lua dialects, about which nothing is known.
    fn unreadable(&mut self) -> Expr {
        Expr {
            id: self.fresh(),
            span: Span::default(),
            focus: Span::default(),
            line: 0,
            kind: ExprKind::Vararg,
        }
    }

    fn string(&mut self, token: &TokenReference) -> Expr {
        self.at(token, ExprKind::String(string_value(token.token()).unwrap_or_default()))
    }

    pub(super) fn variable(&mut self, token: &TokenReference) -> Expr {
        let name = text(token);
        let local = self.visible.iter().rev().find(|local| self.locals[**local as usize].name == name);
        let kind = local.map_or_else(|| ExprKind::Global(name.to_owned()), |local| ExprKind::Local(*local));
        self.at(token, kind)
    }

    pub(super) fn member(&mut self, object: Expr, name: &TokenReference) -> Expr {
        let key = self.at(name, ExprKind::String(text(name).to_owned()));
        self.index(object, key, span(name))
    }

    fn index(&mut self, object: Expr, key: Expr, last: Span) -> Expr {
        let (span, focus, line) = (object.span.through(last), key.focus, key.line);
        Expr { id: self.fresh(), span, focus, line, kind: ExprKind::Index(Box::new(object), Box::new(key)) }
    }

    pub(super) fn function(&mut self, keyword: &TokenReference, body: &FunctionBody, has_self: bool) -> Expr {
        let (head, annotations) = (self.at(keyword, ExprKind::Nil), std::mem::take(&mut self.annotations));
        let outer = std::mem::replace(&mut self.function, head.id);
        let (first_local, start) =
            (self.locals.len() as LocalId, span(body.parameters_parentheses().tokens().1).end);
        let named = body.parameters().iter().filter_map(|parameter| match parameter {
            ast::Parameter::Name(name) => Some((text(name), span(name))),
            _ => None,
        });
        let names = has_self.then_some(("self", Span { start, end: start })).into_iter().chain(named);
        let (parameters, statements) = self.scoped(span(body.end_token()).start, |this| {
            let parameters =
                names.map(|(name, span)| this.declare(name, span, start, annotations.parameter(name)));
            (parameters.collect(), this.statements(body.block()))
        });
        self.function = outer;
        let span = head.span.through(self.pass(body.end_token()));
        let function = Function {
            id: head.id,
            span,
            parameters,
            body_start: start,
            annotation: annotations.type_of("return"),
            body: statements,
            locals: first_local..self.locals.len() as LocalId,
        };
        Expr { span, kind: ExprKind::Function(Box::new(function)), ..head }
    }

    pub(super) fn all<'a>(&mut self, expressions: impl IntoIterator<Item = &'a Expression>) -> Vec<Expr> {
        expressions.into_iter().map(|expression| self.expr(expression)).collect()
    }

    pub(super) fn var(&mut self, var: &Var) -> Expr {
        match var {
            Var::Name(name) => self.variable(name),
            Var::Expression(chain) => self.chain(chain.prefix(), chain.suffixes()),
            _ => self.unreadable(),
        }
    }

    pub(super) fn chain<'a>(
        &mut self,
        prefix: &ast::Prefix,
        suffixes: impl Iterator<Item = &'a Suffix>,
    ) -> Expr {
        let start = match prefix {
            ast::Prefix::Name(name) => self.variable(name),
            ast::Prefix::Expression(inner) => self.expr(inner),
            _ => self.unreadable(),
        };
        suffixes.fold(start, |object, suffix| match suffix {
            Suffix::Index(ast::Index::Dot { name, .. }) => self.member(object, name),
            Suffix::Index(ast::Index::Brackets { expression, brackets }) => {
                let (key, last) = (self.expr(expression), self.pass(brackets.tokens().1));
                self.index(object, key, last)
            }
            Suffix::Call(ast::Call::AnonymousCall(arguments)) => self.call(object, arguments, false),
            Suffix::Call(ast::Call::MethodCall(call)) => {
                let callee = self.member(object, call.name());
                self.call(callee, call.args(), true)
            }
            _ => self.unreadable(),
        })
    }

    fn call(&mut self, callee: Expr, arguments: &FunctionArgs, colon: bool) -> Expr {
        let only = |argument: Expr| (argument.span, vec![argument]);
        let (last, arguments) = match arguments {
            FunctionArgs::Parentheses { arguments, parentheses } => {
                (self.pass(parentheses.tokens().1), self.all(arguments))
            }
            FunctionArgs::String(token) => only(self.string(token)),
            FunctionArgs::TableConstructor(table) => only(self.table(table)),
            _ => (callee.span, vec![self.unreadable()]),
        };
        let (span, focus, line) = (callee.span.through(last), callee.focus, callee.line);
        Expr {
            id: self.fresh(),
            span,
            focus,
            line,
            kind: ExprKind::Call { callee: Box::new(callee), arguments, colon },
        }
    }

    fn table(&mut self, table: &ast::TableConstructor) -> Expr {
        let fields = table.fields().iter().map(|field| match field {
            ast::Field::ExpressionKey { key, value, .. } => (Some(self.expr(key)), self.expr(value)),
            ast::Field::NameKey { key, value, .. } => {
                (Some(self.at(key, ExprKind::String(text(key).to_owned()))), self.expr(value))
            }
            ast::Field::NoKey(value) => (None, self.expr(value)),
            _ => (None, self.unreadable()),
        });
        let (kind, (open, close)) = (ExprKind::Table(fields.collect()), table.braces().tokens());
        Expr { span: span(open).through(self.pass(close)), ..self.at(open, kind) }
    }

    pub(super) fn expr(&mut self, expression: &Expression) -> Expr {
        with_stack(|| match expression {
            Expression::BinaryOperator { lhs, binop, rhs } => {
                let (left, right) = (Box::new(self.expr(lhs)), Box::new(self.expr(rhs)));
                let span = left.span.through(right.span);
                Expr { span, ..self.at(binop.token(), ExprKind::Binary(operator(binop), left, right)) }
            }
            Expression::UnaryOperator { unop, expression } => {
                let operand = Box::new(self.expr(expression));
                let kind = match unop {
                    UnOp::Not(_) => ExprKind::Not,
                    UnOp::Hash(_) => ExprKind::Length,
                    _ => ExprKind::Negate,
                };
                Expr {
                    span: span(unop.token()).through(operand.span),
                    ..self.at(unop.token(), kind(operand))
                }
            }
            Expression::Parentheses { expression, contained } => {
                let (open, close) = contained.tokens();
                Expr { span: span(open).through(self.pass(close)), ..self.expr(expression) }
            }
            Expression::Function(function) => {
                self.function(function.function_token(), function.body(), false)
            }
            Expression::FunctionCall(call) => self.chain(call.prefix(), call.suffixes()),
            Expression::TableConstructor(table) => self.table(table),
            Expression::Number(token) => self.at(token, ExprKind::Number(number_value(text(token)))),
            Expression::String(token) => self.string(token),
            Expression::Symbol(token) => match token.token_type() {
                TokenType::Symbol { symbol: Symbol::Nil } => self.at(token, ExprKind::Nil),
                TokenType::Symbol { symbol: Symbol::True | Symbol::False } => self.at(token, ExprKind::Bool),
                _ => self.at(token, ExprKind::Vararg),
            },
            Expression::Var(var) => self.var(var),
            _ => self.unreadable(),
        })
    }
}

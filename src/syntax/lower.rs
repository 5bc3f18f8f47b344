//! Turns full_moon's lossless tree into ours, resolving each name to a local or a global.

use full_moon::ast::{
    self, Ast, BinOp, Block, Expression, FunctionArgs, FunctionBody, LastStmt, Stmt, Suffix, Var,
};
use full_moon::node::Node as _;
use full_moon::tokenizer::{StringLiteralQuoteType, Symbol, Token, TokenReference, TokenType};

use super::LongWrite;
use super::tree::{Expr, ExprKind, Function, Id, Operator, Parameter, Statement};

pub fn chunk(ast: &Ast) -> (Function, Vec<LongWrite>) {
    let mut lowering =
        Lowering { long_writes: Vec::new(), visible: Vec::new(), next_id: 1, comments: Vec::new() };
    let body = lowering.block(ast.nodes());
    (Function { id: 0, parameters: Vec::new(), body, inner: 1..lowering.next_id }, lowering.long_writes)
}

struct Lowering {
    visible: Vec<(String, Id)>,
    next_id: Id,
    /// The comment lines above the statement being lowered.
    comments: Vec<String>,
    long_writes: Vec<LongWrite>,
}

fn at(token: &TokenReference, kind: ExprKind) -> Expr {
    let position = token.token().start_position();
    Expr { line: position.line() as u32, column: position.character() as u32, kind }
}

fn text(token: &TokenReference) -> String {
    token.token().to_string()
}

fn index(object: Expr, name: &TokenReference) -> Expr {
    at(name, ExprKind::Index(Box::new(object), Box::new(at(name, ExprKind::String(text(name))))))
}

/// An expression of `kind` in the place of another.
fn beside(place: &Expr) -> impl FnOnce(ExprKind) -> Expr + use<> {
    let (line, column) = (place.line, place.column);
    move |kind| Expr { line, column, kind }
}

/// What a string literal means; `None` for any other token.
pub fn string_value(token: &Token) -> Option<String> {
    let TokenType::StringLiteral { literal, quote_type, .. } = token.token_type() else { return None };
    if *quote_type == StringLiteralQuoteType::Brackets {
        return Some(literal.trim_start_matches(['\r', '\n']).to_owned());
    }
    let (mut bytes, mut rest) = (Vec::new(), literal.as_bytes());
    while let Some((&byte, tail)) = rest.split_first() {
        let number = |digits: &[u8], radix| u8::from_str_radix(std::str::from_utf8(digits).ok()?, radix).ok();
        let digits = tail.iter().take(3).take_while(|digit| digit.is_ascii_digit()).count();
        let (value, used) = match (byte, tail) {
            (b'\\', _) if digits > 0 => (number(&tail[..digits], 10)?, digits),
            (b'\\', [b'x', high, low, ..]) => (number(&[*high, *low], 16)?, 3),
            (b'\\', [escape, ..]) => (
                b"abfnrtv"
                    .iter()
                    .position(|known| known == escape)
                    .map_or(*escape, |at| b"\x07\x08\x0c\n\r\t\x0b"[at]),
                1,
            ),
            _ => (byte, 0),
        };
        bytes.push(value);
        rest = &tail[used..];
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

impl Lowering {
    fn fresh(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    fn declare(&mut self, name: String) -> Id {
        let id = self.fresh();
        self.visible.push((name, id));
        id
    }

    fn declared(&mut self, name: &TokenReference) -> Expr {
        at(name, ExprKind::Local(self.declare(text(name))))
    }

    fn variable(&self, token: &TokenReference) -> Expr {
        let name = text(token);
        let local = self.visible.iter().rev().find(|(visible, _)| *visible == name);
        at(token, local.map_or(ExprKind::Global(name), |(_, id)| ExprKind::Local(*id)))
    }

    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.visible.len();
        let lowered = lower(self);
        self.visible.truncate(outer);
        lowered
    }

    fn block(&mut self, block: &Block) -> Vec<Statement> {
        self.scoped(|this| this.statements(block))
    }

    fn statements(&mut self, block: &Block) -> Vec<Statement> {
        let mut statements: Vec<_> =
            block.stmts().filter_map(|statement| self.statement(statement)).collect();
        if let Some(LastStmt::Return(last)) = block.last_stmt() {
            statements.push(Statement::Return(self.all(last.returns())));
        }
        statements
    }

    fn remember_comments(&mut self, first: Option<&TokenReference>) {
        let above = first.into_iter().flat_map(TokenReference::leading_trivia);
        self.comments = above.map(Token::to_string).filter(|line| line.starts_with("---")).collect();
    }

    fn statement(&mut self, statement: &Stmt) -> Option<Statement> {
        self.comments.clear();
        Some(match statement {
            Stmt::Assignment(assignment) => {
                self.remember_comments(assignment.variables().tokens().next());
                let targets: Vec<_> = assignment.variables().iter().map(|target| self.var(target)).collect();
                let last = assignment.expressions().last().and_then(|it| it.value().end_position());
                let last = last.map_or(0, |end| end.line() as u32);
                for target in targets.iter().filter(|target| target.line < last) {
                    self.long_writes
                        .extend(target.as_member().map(|(_, name)| (name.to_owned(), target.line..=last)));
                }
                Statement::Assign { targets, values: self.all(assignment.expressions()) }
            }
            Stmt::LocalAssignment(local) => {
                self.remember_comments(Some(local.local_token()));
                let values = self.all(local.expressions());
                Statement::Assign {
                    targets: local.names().iter().map(|name| self.declared(name)).collect(),
                    values,
                }
            }
            Stmt::LocalFunction(local) => {
                self.remember_comments(Some(local.local_token()));
                let targets = vec![self.declared(local.name())];
                Statement::Assign { targets, values: vec![self.function(local.name(), local.body(), false)] }
            }
            Stmt::FunctionDeclaration(declaration) => {
                self.remember_comments(Some(declaration.function_token()));
                let (mut names, method) =
                    (declaration.name().names().iter(), declaration.name().method_name());
                let first = self.variable(names.next()?);
                let target = names.chain(method).fold(first, index);
                let function =
                    self.function(declaration.function_token(), declaration.body(), method.is_some());
                Statement::Assign { targets: vec![target], values: vec![function] }
            }
            Stmt::FunctionCall(call) => Statement::Call(self.chain(call.prefix(), call.suffixes())),
            Stmt::Do(block) => Statement::Branches(vec![(None, self.block(block.block()))]),
            Stmt::If(branch) => {
                let others =
                    branch.else_if().into_iter().flatten().map(|other| (other.condition(), other.block()));
                let arms = [(branch.condition(), branch.block())].into_iter().chain(others);
                let mut arms: Vec<_> =
                    arms.map(|(test, body)| (Some(self.expr(test)), self.block(body))).collect();
                arms.extend(branch.else_block().map(|body| (None, self.block(body))));
                Statement::Branches(arms)
            }
            Stmt::While(repeat) => {
                Statement::Branches(vec![(Some(self.expr(repeat.condition())), self.block(repeat.block()))])
            }
            Stmt::Repeat(repeat) => self.scoped(|this| {
                let body = this.statements(repeat.block());
                Statement::Branches(vec![(None, body), (Some(this.expr(repeat.until())), Vec::new())])
            }),
            Stmt::NumericFor(each) => {
                let bounds = [each.start(), each.end()].into_iter().chain(each.step());
                self.for_loop([each.index_variable()], bounds, true, each.block())
            }
            Stmt::GenericFor(each) => self.for_loop(each.names(), each.expressions(), false, each.block()),
            _ => return None,
        })
    }

    fn for_loop<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a TokenReference>,
        values: impl IntoIterator<Item = &'a Expression>,
        numeric: bool,
        body: &Block,
    ) -> Statement {
        let values = self.all(values);
        self.scoped(|this| {
            let locals = names.into_iter().map(|name| this.declare(text(name))).collect();
            Statement::For { locals, values, numeric, body: this.block(body) }
        })
    }

    fn function(&mut self, place: &TokenReference, body: &FunctionBody, has_self: bool) -> Expr {
        let (id, comments) = (self.fresh(), std::mem::take(&mut self.comments));
        let named = body.parameters().iter().filter_map(|parameter| match parameter {
            ast::Parameter::Name(name) => Some(text(name)),
            _ => None,
        });
        let annotation = |name: &str| {
            comments.iter().find_map(|line| {
                match line.trim_start_matches('-').split_whitespace().collect::<Vec<_>>()[..] {
                    ["@param", annotated, ty, ..] if annotated.trim_end_matches('?') == name => {
                        Some(ty.to_owned())
                    }
                    _ => None,
                }
            })
        };
        self.scoped(|this| {
            let names = has_self.then(|| "self".to_owned()).into_iter().chain(named);
            let parameters = names
                .map(|name| Parameter { annotation: annotation(&name), local: this.declare(name) })
                .collect();
            let body = this.block(body.block());
            at(
                place,
                ExprKind::Function(Box::new(Function { id, parameters, body, inner: id..this.next_id })),
            )
        })
    }

    fn all<'a>(&mut self, expressions: impl IntoIterator<Item = &'a Expression>) -> Vec<Expr> {
        expressions.into_iter().map(|expression| self.expr(expression)).collect()
    }

    fn var(&mut self, var: &Var) -> Expr {
        match var {
            Var::Name(name) => self.variable(name),
            Var::Expression(chain) => self.chain(chain.prefix(), chain.suffixes()),
            _ => UNREADABLE,
        }
    }

    fn chain<'a>(&mut self, prefix: &ast::Prefix, suffixes: impl Iterator<Item = &'a Suffix>) -> Expr {
        let start = match prefix {
            ast::Prefix::Name(name) => self.variable(name),
            ast::Prefix::Expression(inner) => self.expr(inner),
            _ => UNREADABLE,
        };
        suffixes.fold(start, |object, suffix| match suffix {
            Suffix::Index(ast::Index::Dot { name, .. }) => index(object, name),
            Suffix::Index(ast::Index::Brackets { expression, .. }) => {
                let key = self.expr(expression);
                beside(&key)(ExprKind::Index(Box::new(object), Box::new(key)))
            }
            Suffix::Call(ast::Call::AnonymousCall(arguments)) => self.call(object, arguments, false),
            Suffix::Call(ast::Call::MethodCall(call)) => {
                self.call(index(object, call.name()), call.args(), true)
            }
            _ => UNREADABLE,
        })
    }

    fn call(&mut self, callee: Expr, arguments: &FunctionArgs, colon: bool) -> Expr {
        let arguments = match arguments {
            FunctionArgs::Parentheses { arguments, .. } => self.all(arguments),
            FunctionArgs::String(token) => vec![string(token)],
            FunctionArgs::TableConstructor(table) => vec![self.table(table)],
            _ => vec![UNREADABLE],
        };
        beside(&callee)(ExprKind::Call { callee: Box::new(callee), arguments, colon })
    }

    fn table(&mut self, table: &ast::TableConstructor) -> Expr {
        let id = self.fresh();
        let fields = table.fields().iter().map(|field| match field {
            ast::Field::ExpressionKey { key, value, .. } => (Some(self.expr(key)), self.expr(value)),
            ast::Field::NameKey { key, value, .. } => {
                (Some(at(key, ExprKind::String(text(key)))), self.expr(value))
            }
            ast::Field::NoKey(value) => (None, self.expr(value)),
            _ => (None, UNREADABLE),
        });
        at(table.braces().tokens().0, ExprKind::Table(id, fields.collect()))
    }

    fn expr(&mut self, expression: &Expression) -> Expr {
        match expression {
            Expression::BinaryOperator { lhs, binop, rhs } => {
                let operator = match binop {
                    BinOp::And(_) => Operator::And,
                    BinOp::Or(_) => Operator::Or,
                    BinOp::TwoDots(_) => Operator::Concat,
                    BinOp::TwoEqual(_) | BinOp::TildeEqual(_) => Operator::Equality,
                    BinOp::LessThan(_) | BinOp::LessThanEqual(_) => Operator::Order,
                    BinOp::GreaterThan(_) | BinOp::GreaterThanEqual(_) => Operator::Order,
                    _ => Operator::Arithmetic,
                };
                at(
                    binop.token(),
                    ExprKind::Binary(operator, Box::new(self.expr(lhs)), Box::new(self.expr(rhs))),
                )
            }
            Expression::UnaryOperator { unop, expression } => {
                let kind = if matches!(unop, ast::UnOp::Not(_)) { ExprKind::Not } else { ExprKind::Numeric };
                at(unop.token(), kind(Box::new(self.expr(expression))))
            }
            Expression::Parentheses { expression, .. } => self.expr(expression),
            Expression::Function(function) => {
                self.function(function.function_token(), function.body(), false)
            }
            Expression::FunctionCall(call) => self.chain(call.prefix(), call.suffixes()),
            Expression::TableConstructor(table) => self.table(table),
            Expression::Number(token) => at(token, ExprKind::Number),
            Expression::String(token) => string(token),
            Expression::Symbol(token) => match token.token_type() {
                TokenType::Symbol { symbol: Symbol::Nil } => at(token, ExprKind::Nil),
                TokenType::Symbol { symbol: Symbol::True | Symbol::False } => at(token, ExprKind::Bool),
                _ => at(token, ExprKind::Vararg),
            },
            Expression::Var(var) => self.var(var),
            _ => UNREADABLE,
        }
    }
}

fn string(token: &TokenReference) -> Expr {
    at(token, ExprKind::String(string_value(token.token()).unwrap_or_default()))
}

/// Stands for syntax of other Lua dialects, about which nothing is known.
const UNREADABLE: Expr = Expr { line: 0, column: 0, kind: ExprKind::Vararg };

//! Turns full_moon's lossless tree into ours, resolving each name to a local or a global.

mod expressions;

use std::sync::OnceLock;

use full_moon::ast::{self, Ast, Expression, LastStmt, Stmt};
use full_moon::tokenizer::{TokenReference, TokenType};

use super::annotations::Annotations;
use super::tree::{Arm, Block, CHUNK, Expr, ExprKind, Function, Id, Local, LocalId, Statement};
use super::{Globals, LongWrite, Span, Syntax, with_stack};

pub fn file(ast: &Ast, length: usize) -> Syntax {
    let mut lowering = Lowering { next_id: CHUNK + 1, function: CHUNK, ..Lowering::default() };
    let span = Span::new(0, length);
    let body = lowering.scoped(span.end, |this| this.statements(ast.nodes()));
    let Lowering { locals, next_id, long_writes, .. } = lowering;
    let chunk = Function {
        id: CHUNK,
        span,
        parameters: Vec::new(),
        body_start: 0,
        annotation: None,
        body,
        locals: 0..locals.len() as LocalId,
    };
    Syntax {
        globals: Globals::of(&chunk),
        chunk,
        locals,
        ids: next_id as usize,
        long_writes,
        own_types: Vec::new(),
        guards: OnceLock::new(),
        printing_hooks: OnceLock::new(),
        accessors: OnceLock::new(),
    }
}

#[derive(Default)]
struct Lowering {
    locals: Vec<Local>,
    visible: Vec<LocalId>,
    next_id: Id,
    /// The function being lowered.
    function: Id,
    /// Those above the statement being lowered.
    annotations: Annotations,
    /// The line on which the latest expression ends.
    last_line: u32,
    long_writes: Vec<LongWrite>,
}

fn span(token: &TokenReference) -> Span {
    Span::new(token.token().start_position().bytes(), token.token().end_position().bytes())
}

fn text(token: &TokenReference) -> &str {
    match token.token_type() {
        TokenType::Identifier { identifier: text } | TokenType::Number { text } => text,
        _ => "",
    }
}

fn assign(start: Span, targets: Vec<Expr>, values: Vec<Expr>, declares: bool) -> Statement {
    let span = start.through(values.last().or(targets.last()).map_or(start, |last| last.span));
    Statement::Assign { targets, values, declares, span }
}

impl Lowering {
    /// Makes a local that the code from `visible_from` on can see.
    fn declare(&mut self, name: &str, span: Span, visible_from: u32, annotation: Option<String>) -> LocalId {
        let id = self.locals.len() as LocalId;
        self.locals.push(Local {
            name: name.to_owned(),
            span,
            scope: Span { start: visible_from, end: visible_from },
            function: self.function,
            annotation,
            writes: Vec::new(),
            is_written_by_closure: false,
        });
        self.visible.push(id);
        id
    }

    fn declared(&mut self, name: &TokenReference, visible_from: u32, annotation: Option<String>) -> Expr {
        let local = self.declare(text(name), span(name), visible_from, annotation);
        self.at(name, ExprKind::Local(local))
    }

    fn note_write(&mut self, target: &Expr) {
        if let Some(local) = target.as_local() {
            let local = &mut self.locals[local as usize];
            local.writes.push(target.span.start);
            local.is_written_by_closure |= local.function != self.function;
        }
    }

    /// The locals that `lower` declares go out of scope at the offset `end`.
    fn scoped<T>(&mut self, end: u32, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.visible.len();
        let lowered = with_stack(|| lower(self));
        for local in self.visible.drain(outer..) {
            self.locals[local as usize].scope.end = end;
        }
        lowered
    }

    fn block(&mut self, block: &ast::Block, closer: &TokenReference) -> Block {
        self.scoped(span(closer).start, |this| this.statements(block))
    }

    fn statements(&mut self, block: &ast::Block) -> Block {
        let mut statements: Block = block.stmts().filter_map(|statement| self.statement(statement)).collect();
        match block.last_stmt() {
            Some(LastStmt::Return(last)) => statements.push(Statement::Return(self.all(last.returns()))),
            Some(LastStmt::Break(_)) => statements.push(Statement::Break),
            _ => {}
        }
        statements
    }

    fn statement(&mut self, statement: &Stmt) -> Option<Statement> {
        self.annotations = Annotations::default();
        Some(match statement {
            Stmt::Assignment(assignment) => self.assignment(assignment),
            Stmt::LocalAssignment(local) => {
                self.annotations = Annotations::above(local.local_token());
                // With several names, the comment may list a type for each.
                let mut annotation = self.annotations.type_of("type").filter(|_| local.names().len() == 1);
                let values = self.all(local.expressions());
                let end = values.last().map_or(span(local.local_token()), |last| last.span).end;
                let targets =
                    local.names().iter().map(|name| self.declared(name, end, annotation.take())).collect();
                assign(span(local.local_token()), targets, values, true)
            }
            Stmt::LocalFunction(local) => {
                self.annotations = Annotations::above(local.local_token());
                let target = self.declared(local.name(), span(local.name()).end, None);
                let function = self.function(local.function_token(), local.body(), false);
                assign(span(local.local_token()), vec![target], vec![function], true)
            }
            Stmt::FunctionDeclaration(declaration) => {
                self.annotations = Annotations::above(declaration.function_token());
                let (mut names, method) =
                    (declaration.name().names().iter(), declaration.name().method_name());
                let first = self.variable(names.next()?);
                let target = names.chain(method).fold(first, |object, name| self.member(object, name));
                self.note_write(&target);
                let function =
                    self.function(declaration.function_token(), declaration.body(), method.is_some());
                assign(span(declaration.function_token()), vec![target], vec![function], false)
            }
            Stmt::FunctionCall(call) => Statement::Call(self.chain(call.prefix(), call.suffixes())),
            Stmt::Do(block) => Statement::Do(
                self.block(block.block(), block.end_token()),
                span(block.do_token()).through(span(block.end_token())),
            ),
            Stmt::If(branch) => self.branches(branch),
            Stmt::While(repeat) => Statement::While {
                condition: self.expr(repeat.condition()),
                body: self.block(repeat.block(), repeat.end_token()),
                span: span(repeat.while_token()).through(span(repeat.end_token())),
            },
            Stmt::Repeat(repeat) => {
                let end = full_moon::node::Node::end_position(repeat.until())?.bytes() as u32;
                self.scoped(end, |this| Statement::Repeat {
                    body: this.statements(repeat.block()),
                    condition: this.expr(repeat.until()),
                    span: Span { start: span(repeat.repeat_token()).start, end },
                })
            }
            Stmt::NumericFor(each) => {
                let bounds = [each.start(), each.end()].into_iter().chain(each.step());
                let keywords = [each.for_token(), each.do_token(), each.end_token()];
                self.for_loop(keywords, [each.index_variable()], bounds, true, each.block())
            }
            Stmt::GenericFor(each) => {
                let keywords = [each.for_token(), each.do_token(), each.end_token()];
                self.for_loop(keywords, each.names(), each.expressions(), false, each.block())
            }
            Stmt::Goto(_) => Statement::Goto,
            Stmt::Label(_) => Statement::Label,
            _ => return None,
        })
    }

    fn assignment(&mut self, assignment: &ast::Assignment) -> Statement {
        let first_name = assignment.variables().iter().next().and_then(|first| match first {
            ast::Var::Name(name) => Some(name),
            ast::Var::Expression(chain) if let ast::Prefix::Name(name) = chain.prefix() => Some(name),
            _ => None,
        });
        self.annotations = first_name.map(Annotations::above).unwrap_or_default();
        let targets: Vec<_> = assignment.variables().iter().map(|target| self.var(target)).collect();
        let values = self.all(assignment.expressions());
        for target in &targets {
            self.note_write(target);
            if let Some((_, name)) = target.as_member().filter(|_| target.line < self.last_line) {
                self.long_writes.push((name.to_owned(), target.line..=self.last_line));
            }
        }
        assign(targets.first().map(|first| first.span).unwrap_or_default(), targets, values, false)
    }

    fn branches(&mut self, branch: &ast::If) -> Statement {
        let others = || branch.else_if().into_iter().flatten();
        let arms = std::iter::once((branch.condition(), branch.then_token(), branch.block()))
            .chain(others().map(|other| (other.condition(), other.then_token(), other.block())));
        let closers =
            others().map(ast::ElseIf::else_if_token).chain(branch.else_token()).chain([branch.end_token()]);
        let arms = arms.zip(closers).map(|((condition, then, body), closer)| Arm {
            condition: self.expr(condition),
            body: self.block(body, closer),
            span: Span { start: span(then).end, end: span(closer).start },
        });
        Statement::If {
            arms: arms.collect(),
            otherwise: branch.else_block().map(|body| self.block(body, branch.end_token())),
            span: span(branch.if_token()).through(span(branch.end_token())),
        }
    }

    fn for_loop<'a>(
        &mut self,
        [opener, then, closer]: [&TokenReference; 3],
        names: impl IntoIterator<Item = &'a TokenReference>,
        values: impl IntoIterator<Item = &'a Expression>,
        numeric: bool,
        body: &ast::Block,
    ) -> Statement {
        let values = self.all(values);
        self.scoped(span(closer).start, |this| Statement::For {
            locals: names
                .into_iter()
                .map(|name| this.declare(text(name), span(name), span(then).end, None))
                .collect(),
            values,
            numeric,
            body: this.statements(body),
            span: span(opener).through(span(closer)),
        })
    }
}

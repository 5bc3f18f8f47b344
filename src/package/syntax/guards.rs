//! Which names a file tests for, as in `if Vector2 then`, and which code runs only after such a test.

use rustc_hash::{FxHashMap, FxHashSet};

use super::variables::{Variable, variable};
use super::{Block, Expr, ExprKind, Node, Operator, Span, Statement, Syntax, with_stack};

/// How many variables a test is followed through, as from `if found` to `local found = user.name`.
const MOST_STEPS: usize = 2;
/// How many of one variable's assignments are followed.
const MOST_VALUES: usize = 4;
/// A longer run of `and` or `or` is followed only this far.
const MOST_GUARDS: usize = 32;

/// A global or a member that a condition reads.
#[derive(Clone)]
pub struct Guard {
    pub name: String,
    /// The code of the object whose member it is.
    pub object: Option<Span>,
    /// The guarded code runs only if the name exists. If false, it merely depends on the name.
    pub exists: bool,
    /// The test is a `has_method` call, so there is no read to report.
    pub is_asked: bool,
}

struct Region {
    span: Span,
    guards: Vec<Guard>,
    /// The name of the function that this is the body of.
    function: Option<String>,
    parent: Option<usize>,
}

#[derive(Default)]
pub struct Guards {
    /// The reads whose result is tested, by the start of their focus. A computed key has no name.
    tested: FxHashMap<u32, Option<String>>,
    tested_names: FxHashSet<String>,
    /// The lines that test a computed key, or use one after that.
    computed_lines: FxHashSet<u32>,
    /// Sorted by start. Two are either apart, or one is inside the other.
    regions: Vec<Region>,
    /// Where each function's name is used.
    uses: FxHashMap<String, Vec<u32>>,
}

impl Guards {
    pub(super) fn of(syntax: &Syntax) -> Self {
        let mut finder = Finder { syntax, held: FxHashMap::default(), found: Self::default() };
        super::walk(&syntax.chunk.body, &mut |node| finder.note_values(node));
        finder.exits(&syntax.chunk.body, syntax.chunk.span.end);
        super::walk(&syntax.chunk.body, &mut |node| finder.visit(node));
        let regions = &mut finder.found.regions;
        regions.sort_by_key(|region| (region.span.start, std::cmp::Reverse(region.span.end)));
        for index in 1..regions.len() {
            let start = regions[index].span.start;
            let mut outer = std::iter::successors(Some(index - 1), |at| regions[*at].parent);
            regions[index].parent = outer.find(|at| regions[*at].span.contains(start));
        }
        finder.found
    }

    /// Whether the result of this read is tested, at once or through a variable.
    pub fn is_tested(&self, read: &Expr) -> bool {
        self.tested.contains_key(&read.focus.start)
    }

    pub fn tests_anywhere(&self, name: &str) -> bool {
        self.tested_names.contains(name)
    }

    pub fn tests_computed_key(&self, line: u32) -> bool {
        self.computed_lines.contains(&line)
    }

    /// Whether a use of `name` at this offset tests for it, or comes after a test that it exists.
    pub fn expects_absence(&self, name: &str, offset: u32) -> bool {
        self.tests_anywhere(name)
            && (self.tested.get(&offset).is_some_and(|tested| tested.as_deref() == Some(name))
                || self.around(offset).iter().any(|guard| guard.exists && guard.name == name))
    }

    /// The tests that decide whether the code at `offset` runs, and those around any use of its function.
    pub fn around(&self, offset: u32) -> Vec<&Guard> {
        let (mut guards, mut waiting, mut seen) = (Vec::new(), vec![offset], FxHashSet::default());
        while let Some(offset) = waiting.pop() {
            let last = self.regions.partition_point(|region| region.span.start <= offset).checked_sub(1);
            let outwards = std::iter::successors(last, |at| self.regions[*at].parent);
            let inside = outwards.filter(|at| self.regions[*at].span.contains(offset));
            for region in inside.take_while(|at| seen.insert(*at)).map(|at| &self.regions[at]) {
                guards.extend(&region.guards);
                waiting.extend(region.function.iter().filter_map(|name| self.uses.get(name)).flatten());
            }
        }
        guards
    }
}

/// Whether the block's end is never reached.
fn leaves(block: &Block) -> bool {
    match block.last() {
        Some(Statement::Return(_) | Statement::Break | Statement::Goto) => true,
        Some(Statement::Call(call)) => call.as_call_of("error").is_some(),
        _ => false,
    }
}

struct Finder<'a> {
    syntax: &'a Syntax,
    /// The values that each variable is given.
    held: FxHashMap<Variable<'a>, Vec<&'a Expr>>,
    found: Guards,
}

impl<'a> Finder<'a> {
    fn note_values(&mut self, node: Node<'a>) {
        let Node::Statement(Statement::Assign { targets, values, .. }) = node else { return };
        // `local ok, value = pcall(function() return x end)` gives `value` the `x`.
        let protected = values.first().and_then(Expr::as_call).and_then(|(body, ..)| body.as_function());
        let returned = protected.and_then(|function| match function.body.last()? {
            Statement::Return(results) => results.first(),
            _ => None,
        });
        for (target, value) in targets.iter().zip(values.iter().chain(returned)) {
            variable(target).into_iter().for_each(|it| self.held.entry(it).or_default().push(value));
            if let (Some(name), Some(function)) = (self.syntax.variable_name(target), value.as_function()) {
                self.found.uses.insert(name.to_owned(), Vec::new());
                let region = Region {
                    span: function.span,
                    guards: Vec::new(),
                    function: Some(name.into()),
                    parent: None,
                };
                self.found.regions.push(region);
            }
        }
    }

    fn visit(&mut self, node: Node<'a>) {
        match node {
            Node::Statement(Statement::If { arms, otherwise, span }) => {
                for arm in arms {
                    self.guard(&arm.condition, true, arm.span);
                    self.guard(&arm.condition, false, Span { start: arm.span.end, end: span.end });
                    self.exits(&arm.body, arm.span.end);
                }
                otherwise.iter().for_each(|body| self.exits(body, span.end));
            }
            Node::Statement(Statement::While { condition, body, span }) => {
                self.guard(condition, true, Span { start: condition.span.end, end: span.end });
                self.exits(body, span.end);
            }
            Node::Statement(Statement::Repeat { body, condition, span }) => {
                self.guard(condition, true, Span::default());
                self.exits(body, span.end);
            }
            Node::Statement(Statement::For { body, span, .. } | Statement::Do(body, span)) => {
                self.exits(body, span.end)
            }
            Node::Statement(_) => {}
            Node::Expr(expr) => self.visit_expr(expr),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        if let Some(uses) = self.syntax.variable_name(expr).and_then(|name| self.found.uses.get_mut(name)) {
            uses.push(expr.focus.start);
        }
        match &expr.kind {
            ExprKind::Function(function) => self.exits(&function.body, function.span.end),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                self.guard(left, *operator == Operator::And, right.span)
            }
            ExprKind::Not(_) => self.guard(expr, true, Span::default()),
            ExprKind::Binary(Operator::Equal | Operator::NotEqual, left, right)
                if [left, right].iter().any(|side| matches!(side.kind, ExprKind::Nil)) =>
            {
                self.guard(expr, true, Span::default())
            }
            _ if let Some([asked]) = expr.as_call_of("type") => self.guard(asked, true, Span::default()),
            _ => {}
        }
    }

    /// Guards the rest of a block after `if not x then return end` or `assert(x)`.
    fn exits(&mut self, block: &'a Block, end: u32) {
        for statement in block {
            match statement {
                Statement::If { arms, otherwise, span } => {
                    let rest = Span { start: span.end, end };
                    for arm in arms.iter().take_while(|arm| leaves(&arm.body)) {
                        self.guard(&arm.condition, false, rest);
                    }
                    if let ([arm], true) = (&arms[..], otherwise.as_ref().is_some_and(leaves)) {
                        self.guard(&arm.condition, true, rest);
                    }
                }
                Statement::Call(call) if let Some([condition, ..]) = call.as_call_of("assert") => {
                    self.guard(condition, true, Span { start: call.span.end, end });
                }
                _ => {}
            }
        }
    }

    /// Notes that `span` runs only if `condition` comes out as `holds`.
    fn guard(&mut self, condition: &'a Expr, holds: bool, span: Span) {
        let mut guards = Vec::new();
        self.test(condition, Some(holds), MOST_STEPS, &mut guards);
        if !guards.is_empty() && span.start < span.end {
            self.found.regions.push(Region { span, guards, function: None, parent: None });
        }
    }

    /// `is_true` is `None` where the value is tested, but the outcome doesn't show how it came out.
    fn test(&mut self, value: &'a Expr, is_true: Option<bool>, steps: usize, guards: &mut Vec<Guard>) {
        if guards.len() >= MOST_GUARDS {
            return;
        }
        let guard = |name: &str, object: Option<&Expr>, is_asked| Guard {
            name: name.to_owned(),
            object: object.map(|object| object.span),
            exists: is_true == Some(true),
            is_asked,
        };
        with_stack(|| match &value.kind {
            ExprKind::Not(operand) => self.test(operand, is_true.map(|it| !it), steps, guards),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let each = is_true.filter(|it| *it == (*operator == Operator::And));
                [right, left].into_iter().for_each(|side| self.test(side, each, steps, guards));
            }
            ExprKind::Binary(operator @ (Operator::Equal | Operator::NotEqual), left, right) => {
                let is_equal = is_true.map(|it| it == (*operator == Operator::Equal));
                for (side, other) in [(left, right), (right, left)] {
                    match (side.as_call_of("type"), &other.kind) {
                        (Some([asked]), ExprKind::String(name)) if name != "nil" => {
                            self.test(asked, is_equal.filter(|it| *it), steps, guards)
                        }
                        (Some([asked]), _) => self.test(asked, is_equal.map(|it| !it), steps, guards),
                        (_, ExprKind::Nil) => self.test(side, is_equal.map(|it| !it), steps, guards),
                        _ => self.depend(side, guards),
                    }
                }
            }
            ExprKind::Binary(_, left, right) => {
                [left, right].into_iter().for_each(|side| self.depend(side, guards))
            }
            ExprKind::Call { callee, arguments, .. } => match (callee.as_member(), &arguments[..]) {
                (Some((object, "has_method")), [name]) if let Some(name) = name.as_string() => {
                    self.found.tested_names.insert(name.to_owned());
                    guards.push(guard(name, Some(object), true));
                }
                _ => self.depend(callee, guards),
            },
            ExprKind::Global(_) | ExprKind::Local(_) | ExprKind::Index(..) => {
                let (object, name) =
                    value.as_member().map_or((None, value.as_global()), |(it, name)| (Some(it), Some(name)));
                if name.is_none() && value.as_local().is_none() {
                    self.found.computed_lines.insert(value.line);
                }
                if value.as_local().is_none() {
                    self.found.tested.insert(value.focus.start, name.map(str::to_owned));
                }
                self.found.tested_names.extend(name.map(str::to_owned));
                guards.extend(name.map(|name| guard(name, object, false)));
                let held = variable(value).and_then(|it| self.held.get(&it)).filter(|_| steps > 0);
                let held: Vec<_> = held.into_iter().flatten().take(MOST_VALUES).copied().collect();
                held.into_iter().for_each(|held| self.test(held, is_true, steps - 1, guards));
            }
            _ => {}
        })
    }

    /// For a value that is compared or called: the code depends on it, though it isn't tested for nil.
    fn depend(&self, value: &Expr, guards: &mut Vec<Guard>) {
        let member = value.as_call().map_or(value, |(callee, ..)| callee).as_member();
        guards.extend(member.map(|(object, name)| Guard {
            name: name.to_owned(),
            object: Some(object.span),
            exists: false,
            is_asked: false,
        }));
    }
}

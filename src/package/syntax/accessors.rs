//! Generic helpers such as `function set(object, key, value) object[key] = value end`, whose callers choose the member.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Expr, ExprKind, Id, LocalId, Node, Operator, Statement, Syntax, walk};

/// One `object[key]` whose key is a parameter.
pub struct Accessor {
    pub function: Id,
    /// The position of the key among the function's parameters.
    pub key: usize,
    /// That of the object, if it is a parameter too and the function uses the key for nothing else.
    pub object: Option<usize>,
    /// From the access to the end of its statement, where Lua places a write.
    pub lines: RangeInclusive<u32>,
    pub writes: bool,
}

pub struct Accessors {
    pub all: Vec<Accessor>,
    /// For each string that is an argument, the lines of the call and the string's own.
    passed: FxHashMap<String, Vec<(RangeInclusive<u32>, u32)>>,
    /// The lines of each `pcall(function() return ... end)` whose result is used.
    probes: Vec<RangeInclusive<u32>>,
}

impl Accessors {
    pub(super) fn of(syntax: &Syntax) -> Self {
        let mut passed = FxHashMap::<_, Vec<_>>::default();
        walk(&syntax.chunk.body, &mut |node| {
            let Node::Expr(Expr { kind: ExprKind::Call { arguments, .. }, line, .. }) = node else { return };
            let last = arguments.last().map_or(*line, |last| last.line);
            for (name, argument) in arguments.iter().filter_map(|it| Some((it.as_string()?, it))) {
                if crate::base::text::is_identifier(name) {
                    passed.entry(name.to_owned()).or_default().push((*line..=last, argument.line));
                }
            }
        });
        Self { all: find(syntax), passed, probes: probes(syntax) }
    }

    /// Whether the line asks for a value inside a pcall, and so is ready to do without it.
    pub fn is_probe(&self, line: u32) -> bool {
        self.probes.iter().any(|lines| lines.contains(&line))
    }

    pub fn cover(&self, line: u32) -> bool {
        self.all.iter().any(|accessor| accessor.lines.contains(&line))
    }

    /// The line of the string `name`, if a call on `line` has it as an argument.
    pub fn line_passing(&self, name: &str, line: u32) -> Option<u32> {
        self.passed.get(name)?.iter().find(|(call, _)| call.contains(&line)).map(|(_, own)| *own)
    }
}

fn find(syntax: &Syntax) -> Vec<Accessor> {
    let mut parameters = FxHashMap::<LocalId, (Id, usize)>::default();
    let mut indexes = Vec::<(&Expr, Option<u32>)>::new();
    // A helper that compares its key, or looks it up elsewhere, may treat some names in a way of its own.
    let mut compared = FxHashSet::default();
    walk(&syntax.chunk.body, &mut |node| match node {
        Node::Statement(Statement::Assign { targets, values, .. }) => {
            let last = values.last().map(|value| value.line);
            indexes.extend(targets.iter().map(|target| (target, last.or(Some(target.line)))));
        }
        Node::Statement(_) => {}
        Node::Expr(expr) => match &expr.kind {
            ExprKind::Function(function) => {
                let constant = function
                    .parameters
                    .iter()
                    .enumerate()
                    .filter(|(_, it)| syntax.local(**it).writes.is_empty());
                parameters.extend(constant.map(|(index, local)| (*local, (function.id, index))));
            }
            ExprKind::Index(_, key) if key.as_local().is_some() => indexes.push((expr, None)),
            ExprKind::Binary(Operator::Equal | Operator::NotEqual, left, right) => {
                let pairs = [(left, right), (right, left)]
                    .into_iter()
                    .filter(|(_, it)| !matches!(it.kind, ExprKind::Nil));
                compared.extend(pairs.filter_map(|(side, _)| side.as_local()));
            }
            _ => {}
        },
    });
    let parts = |index: &Expr| match &index.kind {
        ExprKind::Index(object, key) => Some((object.as_local(), key.as_local()?)),
        _ => None,
    };
    let mut objects = FxHashMap::default();
    for (object, key) in indexes.iter().filter_map(|(index, _)| parts(index)) {
        if *objects.entry(key).or_insert(object) != object {
            compared.insert(key);
        }
    }
    let accessor = |&(index, last_line): &(&Expr, Option<u32>)| {
        let (object, key_local) = parts(index)?;
        let (function, key) = *parameters.get(&key_local)?;
        let object = object
            .and_then(|it| parameters.get(&it))
            .filter(|it| it.0 == function && !compared.contains(&key_local));
        let lines = index.line..=last_line.unwrap_or(index.line);
        Some(Accessor { function, key, object: object.map(|it| it.1), lines, writes: last_line.is_some() })
    };
    indexes.iter().filter_map(accessor).collect()
}

fn probes(syntax: &Syntax) -> Vec<RangeInclusive<u32>> {
    let (mut unused, mut probes) = (FxHashSet::default(), Vec::new());
    walk(&syntax.chunk.body, &mut |node| match node {
        Node::Statement(Statement::Call(call)) => _ = unused.insert(call.id),
        Node::Expr(call) if !unused.contains(&call.id) => {
            probes.extend(call.as_probe().map(|value| call.line..=value.line))
        }
        _ => {}
    });
    probes
}

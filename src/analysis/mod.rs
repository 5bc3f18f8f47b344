//! Reading a mod for what would go wrong. Nothing here runs the mod's code.

mod compile;
mod effects;
mod infer;
mod reach;
mod rules;
mod shape;
pub mod wording;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use compile::{check_syntax, lines_with_code};
pub use infer::Types;
pub use shape::Shape;

use crate::package::syntax::{CHUNK, Expr, Function, Node, Statement, Syntax, walk};
use crate::package::{Collection, File, Package, dependency_findings};
use crate::{Code, Finding, Game, Result};
use shape::Site;

/// A mod, parsed and typed, as each rule sees it.
pub struct Analysis<'a> {
    game: Game,
    package: &'a Package,
    /// The files that parse, the entry file first if it does.
    files: &'a [Arc<File>],
    /// The same files, with their trees and types.
    sources: Vec<Source<'a>>,
    /// Those that don't parse. Only their text can be searched.
    unread: Vec<Arc<File>>,
    types: &'a Types,
    functions: FxHashMap<Site, &'a Function>,
    extensions: &'a ExtensionNames,
}

/// What the host's extensions add for a mod. It is empty when the mod is judged as the game would.
#[derive(Default)]
pub struct ExtensionNames {
    /// As `require` takes them.
    pub modules: Vec<String>,
    pub hooks: Vec<String>,
}

/// One file that parses.
struct Source<'a> {
    index: usize,
    file: &'a File,
    syntax: &'a Syntax,
    types: &'a Types,
    /// Every expression that is evaluated, each before its parts.
    expressions: Vec<&'a Expr>,
    /// Every target of an assignment, with its value if it has one of its own.
    assignments: Vec<(&'a Expr, Option<&'a Expr>)>,
}

fn syntax(file: &File) -> &Syntax {
    file.syntax().expect("only files that parse are analysed")
}

/// What reading finds in one of the collection's mods.
pub fn read(
    package: &Package,
    collection: &Collection,
    game: Game,
    extensions: &ExtensionNames,
) -> Result<Vec<Finding>> {
    let mut findings = package.problems.clone();
    findings.extend(dependency_findings(package, &collection.packages, &collection.native, game));
    let (mut files, mut unread) = (Vec::new(), Vec::new());
    for file in package.sources()? {
        let problem = check_syntax(&file).or_else(|| unparsable(&file));
        if problem.is_some() { &mut unread } else { &mut files }.push(file);
        findings.extend(problem);
    }

    let types = &Types::of(game, &files);
    let unreached = reach::unreached(&[&files[..], &unread].concat());
    let sources: Vec<_> =
        files.iter().enumerate().map(|(index, file)| Source::new(index, file, types)).collect();
    let functions = sources.iter().flat_map(Source::functions).collect();
    let read =
        rules::run(&Analysis { game, package, files: &files, sources, unread, types, functions, extensions });
    findings.extend(read.into_iter().map(|finding| {
        let never_runs = finding.file.as_ref().is_some_and(|file| unreached.contains(file));
        finding.note_if(never_runs)
    }));
    Ok(crate::base::finding::merge(
        findings.into_iter().filter_map(|it| package.attribute_unless_allowed(it)),
    ))
}

impl<'a> Source<'a> {
    fn new(index: usize, file: &'a File, types: &'a Types) -> Self {
        let (syntax, mut expressions, mut assignments) = (syntax(file), Vec::new(), Vec::new());
        walk(&syntax.chunk.body, &mut |node| match node {
            Node::Expr(expr) => expressions.push(expr),
            Node::Statement(Statement::Assign { targets, values, .. }) => {
                assignments
                    .extend(targets.iter().enumerate().map(|(index, target)| (target, values.get(index))));
            }
            Node::Statement(_) => {}
        });
        Self { index, file, syntax, types, expressions, assignments }
    }

    fn functions(&self) -> impl Iterator<Item = (Site, &'a Function)> {
        let inner = self.expressions.iter().filter_map(|expr| expr.as_function());
        inner
            .map(|function| ((self.index, function.id), function))
            .chain([((self.index, CHUNK), &self.syntax.chunk)])
    }

    fn shape(&self, expr: &Expr) -> Shape {
        self.types.shape(self.index, expr)
    }

    fn text(&self, span: crate::package::syntax::Span) -> &'a str {
        &self.file.text[span.range()]
    }
}

/// Why a file that LuaJIT compiles can't be analysed, if it can't.
fn unparsable(file: &File) -> Option<Finding> {
    let refusal = file.syntax().err()?;
    let finding =
        file.line(refusal.line).and_then(crate::analysis::wording::foreign_letter).unwrap_or_else(|| {
            let message = format!("{} can't be analysed: {}", file.name, refusal.reason);
            Finding::new(Code::UNMODELLED, message).help("split the expression, so that it can be checked")
        });
    Some(finding.at(&file.name, refusal.line))
}

//! What lua-language-server says already, when it runs beside this server. Where in doubt, both speak.
//!
//! With the types of `towerhost init` it knows the bridge's globals, annotated variables, and what their declared
//! members lead to. It doesn't know a hook's or a helper's parameter that has no annotation.

use super::workspace::Workspace;
use crate::analysis::Shape;
use crate::analysis::wording::NOTHING_RUNS;
use crate::commands::reference::driver;
use crate::commands::scaffold::{CLASSES_FILE, SPEC_TYPES};
use crate::game::api::Kind;
use crate::package::syntax::{Expr, ExprKind, LocalId, Node, Statement, Syntax, walk};
use crate::package::{Package, choose_game};
use crate::{Code, Finding, Game};

/// How many members and variables are followed back from a name.
const LONGEST_CHAIN: usize = 32;

#[derive(Clone, Copy)]
pub struct Overlap<'a>(Option<Beside<'a>>);

#[derive(Clone, Copy)]
struct Beside<'a> {
    package: &'a Package,
    game: Game,
    has_types: bool,
    /// That server reads `.luarc.json` only at the top of a folder that the editor has open.
    has_settings: bool,
}

impl<'a> Overlap<'a> {
    pub const NONE: Self = Self(None);

    pub fn of(workspace: &Workspace, package: &'a Package) -> Self {
        Self(workspace.options.beside_luals.then(|| {
            let (root, folders) = (&package.files.root, &workspace.folders);
            // A folder of mods has one set of types for all.
            let home = root.ancestors().take(2).find(|it| it.join(CLASSES_FILE).is_file());
            let has_types = home.is_some_and(|home| folders.iter().any(|it| home.starts_with(it)));
            let game = choose_game(workspace.options.setup.game, std::slice::from_ref(package)).0;
            Beside {
                package,
                game,
                has_types,
                has_settings: home.is_some_and(|home| folders.iter().any(|it| it == home)),
            }
        }))
    }

    pub fn is_there(self) -> bool {
        self.0.is_some()
    }

    pub fn has_types(self) -> bool {
        self.0.is_some_and(|beside| beside.has_types)
    }

    /// Whether that server underlines the same mistake.
    pub fn reports(self, finding: &Finding) -> bool {
        let reports = || {
            let beside = self.0?;
            let file = beside.package.files.get(finding.file.as_ref()?).filter(|file| !file.is_utf16)?;
            let start = || Some(file.offset(finding.line?, finding.column?)? as usize);
            Some(match finding.code {
                // That server knows none of LuaJIT's limits, such as 60 upvalues, and lets some foreign operators
                // pass. Those get a help of their own, all but `~`.
                Code::SYNTAX_ERROR => {
                    let has_tilde = file.line(finding.line?)?.replace("~=", "").contains('~');
                    file.syntax().is_err() && finding.help.as_deref() == Some(NOTHING_RUNS) && !has_tilde
                }
                Code::UNDEFINED_GLOBAL if beside.has_settings => {
                    let (name, text) =
                        (crate::base::text::words(&file.text[start()?..]).next()?, &file.text[..start()?]);
                    let mut only_in_specs =
                        [SPEC_TYPES, driver::TYPES].into_iter().flat_map(crate::base::text::words);
                    !text.ends_with(['.', ':']) && !only_in_specs.any(|word| word == name)
                }
                Code::UNKNOWN_MEMBER => {
                    let syntax = file.syntax().ok()?;
                    let shape = self.declared_shape(syntax, object_before(syntax, start()?)?)?;
                    // The types leave the engine's classes open to any member.
                    matches!(shape, Shape::Object(class) if class.script && class.member(&finding.subject).is_none())
                }
                _ => false,
            })
        };
        reports().unwrap_or(false)
    }

    /// The type that the annotations and the editor types alone give an expression.
    pub fn declared_shape(self, syntax: &Syntax, expr: &Expr) -> Option<Shape> {
        self.0.filter(|beside| beside.has_types)?.shape(syntax, expr, LONGEST_CHAIN)
    }
}

impl Beside<'_> {
    fn shape(self, syntax: &Syntax, expr: &Expr, steps: usize) -> Option<Shape> {
        let inner = |expr| self.shape(syntax, expr, steps.checked_sub(1)?);
        let from_driver = |expr: &Expr| {
            let (_, name) = expr.as_member().filter(|(table, _)| table.as_global() == Some("game"))?;
            Shape::annotated(self.game, driver::OBJECTS.iter().find(|(call, _)| *call == name)?.1)
        };
        match &expr.kind {
            ExprKind::Global(name) => Shape::global(self.game, name),
            ExprKind::Local(id) => match &syntax.local(*id).annotation {
                Some(annotation) => Shape::annotated(self.game, annotation.trim_end_matches("|any")),
                None if syntax.local(*id).writes.is_empty() => inner(first_value(syntax, *id)?),
                None => None,
            },
            ExprKind::Index(object, key) => from_driver(expr).or_else(|| {
                let Shape::Object(class) = inner(object)? else { return None };
                let member = class.member(key.as_string()?)?;
                let is_method = matches!(member.kind, Kind::Method(_));
                if is_method {
                    Some(Shape::Method(member))
                } else {
                    Some(Shape::declared(self.game, member.field_type()?))
                }
            }),
            ExprKind::Call { callee, .. } => from_driver(callee).or_else(|| {
                let Shape::Method(method) = inner(callee)? else { return None };
                Some(Shape::declared(self.game, method.signature()?.returns()))
            }),
            _ => None,
        }
    }
}

/// The value in a local's declaration.
fn first_value(syntax: &Syntax, local: LocalId) -> Option<&Expr> {
    let mut found = None;
    walk(&syntax.chunk.body, &mut |node| {
        if let Node::Statement(Statement::Assign { targets, values, declares: true, .. }) = node
            && let Some(index) = targets.iter().position(|target| target.as_local() == Some(local))
        {
            found = values.get(index);
        }
    });
    found
}

/// The object of the `object.name` or `object:name` whose name starts at `offset`.
pub fn object_before(syntax: &Syntax, offset: usize) -> Option<&Expr> {
    let mut found = None;
    walk(&syntax.chunk.body, &mut |node| {
        let exprs = match node {
            Node::Expr(expr) => std::slice::from_ref(expr),
            Node::Statement(Statement::Assign { targets, .. }) => targets,
            Node::Statement(_) => &[],
        };
        let named_there = exprs.iter().filter(|expr| expr.focus.start as usize == offset);
        found = found.or(named_there.filter_map(Expr::as_member).map(|(object, _)| object).next());
    });
    found
}
